// Starts the page, and draws it from the work.

import { html, render } from "lit-html";
import { packView } from "./pack-view/view";
import { registerServiceWorker } from "./shell/offline";
import { banners, toasts } from "./shell/banners";
import { dialog } from "./components/dialog";
import { header } from "./shell/header";
import { setRenderer } from "./util/render";
import { combatView } from "./combat-view/view";
import { readFigure } from "./state/figures";
import { openFiles } from "./state/files";
import { loadWorkspace, updateWorkspace, syncFromOtherTab, workspace } from "./state/store";

/** A first visit shows Figure 2, which has a little of everything. */
const WELCOME = 1;

let isReady = false;

function draw(): void {
  const view = workspace.view === "desk" ? packView : combatView;
  const main = isReady ? view() : html`<main class="loading"><p>Forming ranks…</p></main>`;
  render(html`${header()}${banners()}${main}${dialog()}${toasts()}`, document.body);
}

async function enter(): Promise<void> {
  const combat = (await loadWorkspace()) ? undefined : await readFigure(WELCOME);
  if (combat) updateWorkspace((draft) => (draft.combat = combat));
  isReady = true;
  draw();
}

function dropped(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "drop") void openFiles(Array.from(event.dataTransfer.files));
}

addEventListener("hashchange", () => void enter());
addEventListener("storage", syncFromOtherTab);
addEventListener("dragover", dropped, { capture: true });
addEventListener("drop", dropped, { capture: true });
setRenderer(draw);
void enter().then(registerServiceWorker);
