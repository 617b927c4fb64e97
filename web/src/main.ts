// The entry point: loads the workspace, listens for global events, and renders the whole page.

import { html, render } from "lit-html";
import { combatView } from "./combat-view/view";
import { dialog } from "./components/dialog";
import { packView } from "./pack-view/view";
import { banners } from "./shell/banners";
import { header } from "./shell/header";
import { registerServiceWorker } from "./shell/offline";
import { toasts } from "./shell/toasts";
import { openFiles } from "./state/files";
import { followGame, readFirstSample } from "./state/samples";
import { loadWorkspace, syncFromOtherTab, updateWorkspace, workspace } from "./state/store";
import { setRenderer } from "./util/render";

let isLoaded = false;

function renderPage(): void {
  if (isLoaded) followGame();
  const view = workspace.view === "desk" ? packView : combatView;
  const main = isLoaded ? view() : html`<main class="loading"><p>Forming ranks…</p></main>`;
  render(html`${header()}${banners()}${main}${dialog()}${toasts()}`, document.body);
}

async function load(): Promise<void> {
  const wasFound = await loadWorkspace();
  if (!wasFound) {
    const combat = await readFirstSample();
    if (combat) updateWorkspace((draft) => (draft.combat = combat));
  }
  isLoaded = true;
  renderPage();
}

function onFileDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "drop") void openFiles(Array.from(event.dataTransfer.files));
}

addEventListener("hashchange", () => void load());
addEventListener("storage", syncFromOtherTab);
addEventListener("dragover", onFileDrag, { capture: true });
addEventListener("drop", onFileDrag, { capture: true });
setRenderer(renderPage);
void load().then(registerServiceWorker);
