// The entry point: loads the library, listens for global events, and renders the whole page.

import { html, render } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { armyView } from "./army-view/view";
import { combatView } from "./combat-view/view";
import { dialog } from "./components/dialog";
import { libraryView } from "./library-view/view";
import { packView } from "./pack-view/view";
import { banners, storageFooter } from "./shell/banners";
import { header, onShortcut } from "./shell/header";
import { registerServiceWorker } from "./shell/offline";
import { dialogAlert, toasts } from "./shell/toasts";
import { hasUnsavedWork, refreshLibrary } from "./state/library";
import { openFiles } from "./state/opening";
import { checkPersistence } from "./state/persistence";
import { pinOpenEntries, place } from "./state/place";
import { openLink, startUp } from "./state/startup";
import { setRenderer } from "./util/render";
import { guardAgainstDoubleTaps } from "./util/taps";

const VIEWS = { table: combatView, armies: armyView, desk: packView, library: libraryView };

let isLoaded = false;
let shownView = place.view;

/** A button that leads to another view goes with its own, so the focus must move to the new one. */
function followView(): void {
  const main = document.querySelector("main");
  if (main && shownView !== place.view && document.activeElement === document.body) {
    main.tabIndex = -1;
    main.focus({ preventScroll: true });
  }
  shownView = place.view;
}

function renderPage(): void {
  if (isLoaded) pinOpenEntries();
  const main = isLoaded
    ? html`${keyed(place.view, VIEWS[place.view]())}${storageFooter()}`
    : html`<main class="loading"><p>Forming ranks…</p></main>`;
  render(html`${header()}${banners()}${main}${dialog(dialogAlert())}${toasts()}`, document.body);
  followView();
}

async function load(): Promise<void> {
  await startUp();
  isLoaded = true;
  renderPage();
  registerServiceWorker();
  await checkPersistence();
}

function onFileDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "drop") void openFiles(Array.from(event.dataTransfer.files));
}

function onLeave(event: BeforeUnloadEvent): void {
  if (hasUnsavedWork()) event.preventDefault();
}

addEventListener("hashchange", () => void openLink());
// A tab that was frozen, or kept for the Back button, hears of no change to storage.
for (const type of ["storage", "pageshow", "visibilitychange"]) addEventListener(type, refreshLibrary);
addEventListener("beforeunload", onLeave);
addEventListener("keydown", onShortcut);
addEventListener("dragover", onFileDrag, { capture: true });
addEventListener("drop", onFileDrag, { capture: true });
guardAgainstDoubleTaps();
setRenderer(renderPage);
void load();
