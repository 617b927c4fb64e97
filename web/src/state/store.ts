// Holds the current workspace, and saves it in the browser after every change.

import { blankCombat, type Combat } from "../data/combat";
import { decodeLink } from "../data/link";
import { pageError } from "../data/problem";
import { parseWorkspace, type Workspace } from "../data/workspace";
import { scheduleRender } from "../util/render";
import { hideToast, showErrorAlert, showToast } from "./notifications";

/** The key includes the page's path, so that two copies of the page on one host do not share a workspace. */
const STORAGE_KEY = `rankfile:${new URL(".", location.href).pathname}`;

const STORAGE_FAILED = pageError(
  "unsaved",
  "this browser will not keep your work",
  "save it as files before you leave",
);

/** Never mutated: every update replaces it, so caches can compare it and its parts by identity. */
export let workspace: Workspace = blankWorkspace();
/** The fragment of the shared link that is open, or undefined if the workspace is the user's own. */
export let linkFragment: string | undefined;

function blankWorkspace(): Workspace {
  return { view: "table", names: ["whfb6"], with: [], without: [], pack: null, combat: blankCombat() };
}

/** Changes to a shared link go to session storage, so that they never overwrite the user's own workspace. */
function storageLocation(): { storage: Storage; key: string } {
  if (linkFragment) return { storage: sessionStorage, key: STORAGE_KEY + linkFragment };
  return { storage: localStorage, key: STORAGE_KEY };
}

function readStoredWorkspace(): Workspace | undefined {
  try {
    const { storage, key } = storageLocation();
    return parseWorkspace(storage.getItem(key) ?? "");
  } catch {
    return undefined;
  }
}

function setWorkspace(next: Workspace): void {
  workspace = next;
  try {
    const { storage, key } = storageLocation();
    storage.setItem(key, JSON.stringify(workspace));
  } catch {
    showErrorAlert("Your work is not being kept", [STORAGE_FAILED]);
  }
  scheduleRender();
}

/** Applies `edit` to a copy of the workspace, and makes that copy current. */
export function updateWorkspace(edit: (draft: Workspace) => void): void {
  const draft = structuredClone(workspace);
  edit(draft);
  // Withdraw any offer to undo an earlier change, which would undo this one too. Switching tabs keeps it.
  if (draft.view === workspace.view) hideToast();
  setWorkspace(draft);
}

/** Replaces the combat as a consequence of the last update, so any offer to undo that update stands. */
export function substituteCombat(combat: Combat): void {
  setWorkspace({ ...workspace, combat });
}

/** For an update that discards something: also shows `message` with an Undo button. */
export function updateWithUndo(message: string, edit: (draft: Workspace) => void): void {
  const previous = workspace;
  updateWorkspace(edit);
  offerUndo(message, previous);
}

function offerUndo(message: string, previous: Workspace): void {
  const fragmentWhenOffered = linkFragment;
  showToast(message, {
    label: "Undo",
    run: () => {
      if (linkFragment === fragmentWhenOffered) setWorkspace(previous);
    },
  });
}

/** Loads the link in the address bar, or else the stored workspace. Returns false if there is neither. */
export async function loadWorkspace(): Promise<boolean> {
  const fragment = location.hash;
  const link = fragment ? await decodeLink(fragment) : undefined;
  if (link?.errors) {
    showErrorAlert("That link did not open", link.errors);
    clearLinkFragment();
  }
  linkFragment = link?.value ? fragment : undefined;
  const loaded = readStoredWorkspace() ?? link?.value;
  workspace = loaded ?? blankWorkspace();
  scheduleRender();
  return loaded !== undefined;
}

function clearLinkFragment(): void {
  linkFragment = undefined;
  history.replaceState(null, "", location.pathname + location.search);
}

/** Closes the shared link, and returns to the user's own workspace. */
export function leaveLink(): void {
  clearLinkFragment();
  void loadWorkspace();
}

/** Replaces the user's own workspace with the link's. Their pack is kept if the link has none. */
export function adoptLink(): void {
  clearLinkFragment();
  const previous = readStoredWorkspace() ?? blankWorkspace();
  setWorkspace({ ...workspace, pack: workspace.pack ?? previous.pack });
  offerUndo("This is now your own work.", previous);
}

/** Loads what another browser tab has saved, so that this tab does not overwrite it with stale data. */
export function syncFromOtherTab(event: StorageEvent): void {
  if (event.key !== STORAGE_KEY || linkFragment) return;
  workspace = { ...(readStoredWorkspace() ?? workspace), view: workspace.view };
  scheduleRender();
}
