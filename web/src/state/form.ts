// The ids of the form's controls, and which of its "More" sections are expanded. This is not saved.

import type { Combat, Owner } from "../data/combat";
import { scheduleRender } from "../util/render";
import { updateWithUndo } from "./store";

/** The DOM id of the control for one fact. Without a key, it identifies the owner. */
export const fieldId = ({ side, unit, fighter }: Owner, key = "") =>
  ["field", encodeURIComponent(side ?? ""), unit, fighter, key].join("-");

const expandedOwners = new Set<string>();

export const isExpanded = (owner: Owner) => expandedOwners.has(fieldId(owner));

export function expand(owner: Owner): void {
  expandedOwners.add(fieldId(owner));
  scheduleRender();
}

export function collapse(owner: Owner): void {
  expandedOwners.delete(fieldId(owner));
  scheduleRender();
}

/** Owners are identified by index, so call this before an update that removes or replaces units. */
export function collapseAll(): void {
  expandedOwners.clear();
}

/** Puts another combat in the form, with every section collapsed. */
export function replaceCombat(message: string, combat: Combat): void {
  collapseAll();
  updateWithUndo(message, (draft) => (draft.combat = combat));
}
