// Moves the focus to one control of the form, from anywhere on the page.

import type { Owner } from "../data/combat";
import { playUnder } from "../state/choosing";
import { fieldId, reveal, setExpanded } from "../state/form";
import { goTo, place } from "../state/place";
import { subject } from "../state/subject";
import { nextRender } from "../util/render";
import { closeDialog } from "./dialog";

/** Reveals and focuses the control for a fact. If there is none, it focuses the owner's name. */
export async function focusField(owner: Owner, key: string): Promise<void> {
  const findField = (): HTMLElement | null => document.getElementById(fieldId(owner, key));
  closeDialog();
  // The desk's rules come along, because the fact may exist only in the pack.
  if (place.view === "desk" && !findField()) await playUnder(subject().rules, "Used the pack at the table");
  await nextRender();
  if (!findField()) {
    setExpanded(owner, true);
    reveal(owner, key);
  }
  const isFormHidden = place.view === "table" && !document.querySelector<HTMLElement>(".units")?.offsetParent;
  if (isFormHidden) goTo({ panel: "units" });
  // The second render comes after the panel's scroll position has been restored.
  await nextRender();
  await nextRender();
  const target = findField() ?? document.getElementById(fieldId(owner, "name"));
  const control = target?.matches("fieldset") ? target.querySelector<HTMLElement>("input, select") : target;
  (control ?? target)?.scrollIntoView({ block: "center" });
  control?.focus({ preventScroll: true });
}
