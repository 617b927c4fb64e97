// The bar at the top: the two views, and files and links.

import { html } from "lit-html";
import { download, openFiles, saveCombat } from "../state/files";
import type { Work } from "../data/workspace";
import { change, work } from "../state/store";
import { icon } from "../components/icons";
import { share } from "./share";

const tab = (view: Work["view"], words: string) => html`
  <button
    aria-current=${work.view === view ? "page" : "false"}
    @click=${() => change((draft) => (draft.view = view))}
  >
    ${words}
  </button>
`;

const action = (name: Parameters<typeof icon>[0], words: string, run: () => unknown) => html`
  <button class="action" title=${words} @click=${run}>${icon(name)}<span>${words}</span></button>
`;

function picked(event: Event): void {
  const input = event.target as HTMLInputElement;
  void openFiles(Array.from(input.files ?? []));
  input.value = "";
}

export function header() {
  const pack = work.view === "desk" ? work.pack : null;
  return html`
    <header class="masthead">
      <h1><img src="icon.svg" alt="" width="32" height="32" />rankfile</h1>
      <nav aria-label="Views">${tab("table", "Table")}${tab("desk", "Desk")}</nav>
      ${action("open", "Open", () => document.getElementById("picker")?.click())}
      ${pack ? action("save", "Save pack", () => download(pack)) : action("save", "Save combat", saveCombat)}
      ${action("link", "Share", share)}
      <input id="picker" type="file" multiple hidden @change=${picked} />
    </header>
  `;
}
