// The bar at the top of the page: the tabs of the views, and the Undo, Redo, Open, Save and Share buttons.

import { html } from "lit-html";
import { icon, type IconName } from "../components/icons";
import type { Doc } from "../data/documents";
import { redo, redoLabel, undo, undoLabel } from "../state/history";
import { openFiles, chooseFiles } from "../state/opening";
import { goTo, openEntry, type Place, place } from "../state/place";
import { saveDoc, saveLibrary } from "../state/saving";
import { roundIndex, tableDoc } from "../state/table";
import type { Html } from "../util/html";
import { showShareDialog } from "./share";

const TABS: [view: Place["view"], label: string][] = [
  ["table", "Table"],
  ["armies", "Armies"],
  ["desk", "Desk"],
  ["library", "Library"],
];

const viewTab = ([view, label]: (typeof TABS)[number]): Html => html`
  <button aria-current=${place.view === view ? "page" : "false"} @click=${() => goTo({ view })}>
    ${label}
  </button>
`;

/** It is disabled if there is nothing for it to do. */
const actionButton = (name: IconName, label: string, onClick?: () => unknown, detail?: string): Html => html`
  <button
    class="action"
    title=${detail ? `${label}: ${detail}` : label}
    aria-disabled=${!onClick}
    @click=${onClick}
  >
    ${icon(name)}<span>${label}</span>
  </button>
`;

function docInView(): Doc | undefined {
  if (place.view === "table") return tableDoc();
  return place.view === "library" ? undefined : openEntry(place.view === "desk" ? "pack" : "army")?.doc;
}

function saveButton(doc: Doc | undefined): Html {
  if (!doc) return actionButton("save", "Save library", saveLibrary);
  return actionButton("save", `Save ${doc.kind}`, () => saveDoc(doc, roundIndex()));
}

function onFilesPicked(event: Event): void {
  const input = event.target as HTMLInputElement;
  void openFiles(Array.from(input.files ?? []));
  input.value = "";
}

/** Ctrl+Z and Ctrl+Shift+Z. A box of text has an undo of its own. */
export function onShortcut(event: KeyboardEvent): void {
  const isTyping = (event.target as Element).matches("input:not([type=checkbox]), [contenteditable]");
  if (isTyping || event.key.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (event.shiftKey) redo();
  else undo();
}

export function header(): Html {
  const doc = docInView();
  return html`
    <header class="masthead">
      <h1><img src="icon.svg" alt="" width="32" height="32" />rankfile</h1>
      <nav aria-label="Views">${TABS.map(viewTab)}</nav>
      <div class="actions">
        ${actionButton("undo", "Undo", undoLabel() === undefined ? undefined : undo, undoLabel())}
        ${actionButton("redo", "Redo", redoLabel() === undefined ? undefined : redo, redoLabel())}
        ${actionButton("open", "Open", chooseFiles)} ${saveButton(doc)}
        ${actionButton("link", "Share", doc && (() => showShareDialog(doc)))}
      </div>
      <input id="picker" type="file" multiple hidden @change=${onFilesPicked} />
    </header>
  `;
}
