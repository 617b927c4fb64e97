// Leads from a file and line to the thing itself: a field of the form, the pack, or a shipped rule.

import { html } from "lit-html";
import { interactiveEngine } from "../engine/client";
import { focusField } from "../state/form";
import { nextRender } from "../util/render";
import { updateWorkspace, activeRules, workspace } from "../state/store";
import { closeDialog, showDialog } from "./dialog";
import { excerpt } from "./excerpt";
import { parseLocation } from "../util/format";

/** What the library calls the form's combat. */
export const COMBAT_FILE = "combat.toml";

export const canGoTo = (file: string) =>
  file === COMBAT_FILE || file === workspace.pack?.name || file.startsWith("rules/");

/** In the combat, `key` names a field to go to in place of the line's own. */
export async function goToSource(file: string, line: number, key?: string): Promise<void> {
  if (file === COMBAT_FILE) {
    const { value: spot } = await interactiveEngine.request("locate", {
      rules: activeRules(),
      combat: workspace.combat,
      line,
    });
    closeDialog();
    if (spot) await focusField(spot, key ?? spot.key);
  } else if (file === workspace.pack?.name) {
    closeDialog();
    updateWorkspace((draft) => (draft.view = "desk"));
    const [{ goToLine }] = await Promise.all([import("../code/editor"), nextRender()]);
    await nextRender();
    goToLine(line);
  } else {
    await showDialog(file.replace("rules/", ""), () => excerpt(file, line));
  }
}

export function sourceLink(place: string, words?: string) {
  const { file, line } = parseLocation(place);
  const shown = words ?? (file === COMBAT_FILE ? "as entered" : place.replace(/^rules\//, ""));
  return html`<button class="link" @click=${() => goToSource(file, line)}>${shown}</button>`;
}
