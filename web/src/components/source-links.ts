// Leads from a file and line to the thing itself: a field of the form, the pack, or a shipped rule.

import { html } from "lit-html";
import { quick } from "../engine/client";
import { focusField } from "../state/form";
import { drawn } from "../util/render";
import { change, chosen, work } from "../state/store";
import { closeDialog, showDialog } from "./dialog";
import { excerpt } from "./excerpt";
import { placeOf } from "../util/format";

/** What the library calls the form's combat. */
export const COMBAT = "combat.toml";

export const canVisit = (file: string) =>
  file === COMBAT || file === work.pack?.name || file.startsWith("rules/");

/** In the combat, `key` names a field to go to in place of the line's own. */
export async function visit(file: string, line: number, key?: string): Promise<void> {
  if (file === COMBAT) {
    const { value: spot } = await quick.ask("locate", { rules: chosen(), combat: work.combat, line });
    closeDialog();
    if (spot) await focusField(spot, key ?? spot.key);
  } else if (file === work.pack?.name) {
    closeDialog();
    change((draft) => (draft.view = "desk"));
    const [{ goToLine }] = await Promise.all([import("../code/editor"), drawn()]);
    await drawn();
    goToLine(line);
  } else {
    await showDialog(file.replace("rules/", ""), () => excerpt(file, line));
  }
}

export function placeLink(place: string, words?: string) {
  const { file, line } = placeOf(place);
  const shown = words ?? (file === COMBAT ? "as entered" : place.replace(/^rules\//, ""));
  return html`<button class="link" @click=${() => visit(file, line)}>${shown}</button>`;
}
