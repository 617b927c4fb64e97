// The bar at the top: the two views, and files and links.

import { html } from "lit-html";
import { download, openFiles, saveCombat } from "../state/files";
import type { Workspace } from "../data/workspace";
import { updateWorkspace, workspace } from "../state/store";
import { icon } from "../components/icons";
import { showShareDialog } from "./share";

const tab = (view: Workspace["view"], words: string) => html`
  <button
    aria-current=${workspace.view === view ? "page" : "false"}
    @click=${() => updateWorkspace((draft) => (draft.view = view))}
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
  const pack = workspace.view === "desk" ? workspace.pack : null;
  return html`
    <header class="masthead">
      <h1><img src="icon.svg" alt="" width="32" height="32" />rankfile</h1>
      <nav aria-label="Views">${tab("table", "Table")}${tab("desk", "Desk")}</nav>
      ${action("open", "Open", () => document.getElementById("picker")?.click())}
      ${pack ? action("save", "Save pack", () => download(pack)) : action("save", "Save combat", saveCombat)}
      ${action("link", "Share", showShareDialog)}
      <input id="picker" type="file" multiple hidden @change=${picked} />
    </header>
  `;
}
