// Which parts of the page are unfolded, and the way to any one field.

import type { Owner } from "../engine/protocol";
import { nextRender, scheduleRender } from "../util/render";
import { updateWorkspace, activeRules } from "./store";

/** On a wide screen the units are always in sight, and "units" shows the score sheet beside them. */
export type Panel = "units" | "sheet" | "odds";

export let activePanel: Panel = "sheet";
const unfolded = new Set<string>();

export function showPanel(wanted: Panel): void {
  activePanel = wanted;
  scheduleRender();
}

export const fieldId = ({ side, unit, fighter }: Owner, key = "") =>
  ["field", encodeURIComponent(side ?? ""), unit, fighter, key].join("-");

export const isExpanded = (owner: Owner) => unfolded.has(fieldId(owner));

export function unfold(owner: Owner, open: boolean): void {
  if (open) unfolded.add(fieldId(owner));
  else unfolded.delete(fieldId(owner));
  scheduleRender();
}

export function collapseAll(): void {
  unfolded.clear();
}

export async function focusField(owner: Owner, key: string): Promise<void> {
  const find = () => document.getElementById(fieldId(owner, key));
  const { names } = activeRules();
  updateWorkspace((draft) => Object.assign(draft, { view: "table", names }));
  await nextRender();
  if (!find()) unfold(owner, true);
  if (!document.querySelector<HTMLElement>(".units")?.offsetParent) showPanel("units");
  await nextRender();
  const target = find() ?? document.getElementById(fieldId(owner, "name"));
  const control = target?.matches("fieldset") ? target.querySelector<HTMLElement>("input, select") : target;
  control?.scrollIntoView({ block: "center" });
  control?.focus({ preventScroll: true });
}
