// The ids of the form's controls, and which sections and fields are showing. This is not saved.

import type { Owner } from "../data/combat";
import { scheduleRender } from "../util/render";
import { subject } from "./subject";

/** The DOM id of the control for one fact. Without a key, it identifies the owner. */
export const fieldId = ({ side, unit, fighter }: Owner, key = ""): string =>
  ["field", encodeURIComponent(side ?? ""), unit, fighter, key].join("-");

/** The ids of the owners that are expanded and of the fields that are revealed, for one subject. */
let showing = { subject: "", ids: new Set<string>() };

function showingIds(): Set<string> {
  const { id } = subject();
  if (showing.subject !== id) showing = { subject: id, ids: new Set() };
  return showing.ids;
}

export const isExpanded = (owner: Owner): boolean => showingIds().has(fieldId(owner));

export function setExpanded(owner: Owner, isOpen: boolean): void {
  if (isOpen) showingIds().add(fieldId(owner));
  else showingIds().delete(fieldId(owner));
  scheduleRender();
}

export const isRevealed = (owner: Owner, key: string): boolean => showingIds().has(fieldId(owner, key));

/** Keeps a field in the form, even while it has no value. */
export function reveal(owner: Owner, key: string): void {
  showingIds().add(fieldId(owner, key));
  scheduleRender();
}

/** Owners are identified by index, so call this before an update that removes one. */
export function collapseAll(): void {
  showingIds().clear();
}
