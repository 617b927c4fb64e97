// Which panel of the combat view is selected. This is not saved.

import { scheduleRender } from "../util/render";

/** A wide screen always shows the units, so there "units" shows the score sheet beside them. */
export type Panel = "units" | "sheet" | "odds";

export let activePanel: Panel = "sheet";

export function showPanel(panel: Panel): void {
  activePanel = panel;
  scheduleRender();
}
