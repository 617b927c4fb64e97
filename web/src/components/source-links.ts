// Links from a file and line to what is there: a control of the form, a line of a pack, or a shipped rule.

import { html } from "lit-html";
import { findLine } from "../data/packs";
import { findPack } from "../state/library";
import { goTo } from "../state/place";
import { activeRules, COMBAT_FILE, fieldAt } from "../state/queries";
import type { Html } from "../util/html";
import { closeDialog, showDialog } from "./dialog";
import { excerpt } from "./excerpt";
import { focusField } from "./focus-field";

/** Splits a place such as `club.rules:4`. */
export function parsePlace(place: string): { file: string; line: number } {
  const colon = place.lastIndexOf(":");
  return { file: place.slice(0, colon), line: Number(place.slice(colon + 1)) };
}

export const canGoTo = (file: string): boolean =>
  file.startsWith("rules/") || findLine(file, 1, activeRules().packs) !== undefined;

/** Puts the cursor on a line of the pack that is on the desk. */
export async function goToEditorLine(line: number): Promise<void> {
  closeDialog();
  const { goToLine } = await import("../code/editor");
  goToLine(line);
}

function goToSource(file: string, line: number): Promise<void> {
  const field = fieldAt({ file, line });
  if (field) return focusField(field, field.key);
  const own = findLine(file, line, activeRules().packs);
  if (!own) return showDialog(file.replace("rules/", ""), () => excerpt(file, line));
  goTo({ view: "desk", pack: findPack(own.pack.name)?.id });
  return goToEditorLine(own.line);
}

export function sourceLink(place: string, label?: string): Html {
  const { file, line } = parsePlace(place);
  const text = label ?? (file === COMBAT_FILE ? "as entered" : place.replace(/^rules\//, ""));
  return html`<button class="link" @click=${() => goToSource(file, line)}>${text}</button>`;
}
