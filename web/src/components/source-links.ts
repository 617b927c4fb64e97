// Links from a file and line to what is there: a control of the form, a line of the pack, or a shipped rule.

import { html } from "lit-html";
import { interactiveEngine } from "../engine/client";
import { activeRules } from "../state/rules";
import { updateWorkspace, workspace } from "../state/store";
import { nextRender } from "../util/render";
import { closeDialog, showDialog } from "./dialog";
import { excerpt } from "./excerpt";
import { focusField } from "./focus-field";

/** The file name that the engine reports for the combat in the form. */
export const COMBAT_FILE = "combat.toml";

/** Splits a place such as `club.rules:4`. */
export function parsePlace(place: string): { file: string; line: number } {
  const colon = place.lastIndexOf(":");
  return { file: place.slice(0, colon), line: Number(place.slice(colon + 1)) };
}

export const canGoTo = (file: string) =>
  file === COMBAT_FILE || file === workspace.pack?.name || file.startsWith("rules/");

/** Focuses the fact that a line of the combat states, or else the fact `key` of the same owner. */
export async function goToCombatLine(line: number, key?: string): Promise<void> {
  const { value: fact } = await interactiveEngine.request("locate", {
    rules: activeRules(),
    combat: workspace.combat,
    line,
  });
  closeDialog();
  if (fact) await focusField(fact, key ?? fact.key);
}

async function goToPackLine(line: number): Promise<void> {
  closeDialog();
  updateWorkspace((draft) => (draft.view = "desk"));
  const [{ goToLine }] = await Promise.all([import("../code/editor"), nextRender()]);
  // If the editor's module has only just loaded, it takes another render to attach the editor.
  await nextRender();
  goToLine(line);
}

function goToSource(file: string, line: number): Promise<void> {
  if (file === COMBAT_FILE) return goToCombatLine(line);
  if (file === workspace.pack?.name) return goToPackLine(line);
  return showDialog(file.replace("rules/", ""), () => excerpt(file, line));
}

export function sourceLink(place: string, label?: string) {
  const { file, line } = parsePlace(place);
  const text = label ?? (file === COMBAT_FILE ? "as entered" : place.replace(/^rules\//, ""));
  return html`<button class="link" @click=${() => goToSource(file, line)}>${text}</button>`;
}
