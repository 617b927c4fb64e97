// The bar at the top of the page: the tabs of the two views, and the Open, Save and Share buttons.

import { html } from "lit-html";
import { icon, type IconName } from "../components/icons";
import type { Workspace } from "../data/workspace";
import { download, openFiles, saveCombat } from "../state/files";
import { updateWorkspace, workspace } from "../state/store";
import { showShareDialog } from "./share";

const viewTab = (view: Workspace["view"], label: string) => html`
  <button
    aria-current=${workspace.view === view ? "page" : "false"}
    @click=${() => updateWorkspace((draft) => (draft.view = view))}
  >
    ${label}
  </button>
`;

const actionButton = (name: IconName, label: string, onClick: () => unknown) => html`
  <button class="action" title=${label} @click=${onClick}>${icon(name)}<span>${label}</span></button>
`;

function saveButton() {
  const { view, pack } = workspace;
  if (view === "desk" && pack) return actionButton("save", "Save pack", () => download(pack));
  return actionButton("save", "Save combat", saveCombat);
}

function onFilesPicked(event: Event): void {
  const input = event.target as HTMLInputElement;
  void openFiles(Array.from(input.files ?? []));
  input.value = "";
}

export function header() {
  return html`
    <header class="masthead">
      <h1><img src="icon.svg" alt="" width="32" height="32" />rankfile</h1>
      <nav aria-label="Views">${viewTab("table", "Table")}${viewTab("desk", "Desk")}</nav>
      ${actionButton("open", "Open", () => document.getElementById("picker")?.click())} ${saveButton()}
      ${actionButton("link", "Share", showShareDialog)}
      <input id="picker" type="file" multiple hidden @change=${onFilesPicked} />
    </header>
  `;
}
