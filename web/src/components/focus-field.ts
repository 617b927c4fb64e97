// Moves the focus to one control of the combat's form, from anywhere on the page.

import type { Owner } from "../data/combat";
import { expand, fieldId } from "../state/form";
import { showPanel } from "../state/panel";
import { activeRules } from "../state/rules";
import { updateWorkspace } from "../state/store";
import { nextRender } from "../util/render";

/** Reveals and focuses the control for a fact. If there is none, it focuses the owner's name. */
export async function focusField(owner: Owner, key: string): Promise<void> {
  const findField = () => document.getElementById(fieldId(owner, key));
  // Keep the active rules when leaving the pack view, because the fact may exist only in the pack.
  const { names } = activeRules();
  updateWorkspace((draft) => Object.assign(draft, { view: "table", names }));
  await nextRender();
  if (!findField()) expand(owner);
  const isFormVisible = Boolean(document.querySelector<HTMLElement>(".units")?.offsetParent);
  if (!isFormVisible) showPanel("units");
  await nextRender();
  const target = findField() ?? document.getElementById(fieldId(owner, "name"));
  const control = target?.matches("fieldset") ? target.querySelector<HTMLElement>("input, select") : target;
  control?.scrollIntoView({ block: "center" });
  control?.focus({ preventScroll: true });
}
