// Holds the work and keeps it across reloads. Work that came by a link is kept apart from the visitor's own.

import { type RuleSelection, pageError } from "../engine/protocol";
import { showToast, showErrorAlert, hideToast } from "./notifications";
import { scheduleRender } from "../util/render";
import { blankCombat } from "../data/edits";
import { decodeLink } from "../data/link";
import { parseWorkspace, type Workspace } from "../data/workspace";

/** Each copy of the page on a host has work of its own. */
const KEY = `rankfile:${new URL(".", location.href).pathname}`;

const UNSAVED = pageError(
  "unsaved",
  "this browser will not keep your work",
  "save it as files before you leave",
);

export let workspace: Workspace = fresh();
/** The fragment of the link that is being visited. */
export let openLink: string | undefined;

function fresh(): Workspace {
  return { view: "table", names: ["whfb6"], with: [], without: [], pack: null, combat: blankCombat() };
}

/** A visitor's changes to a link last only as long as the tab. */
function shelf(): [Storage, string] {
  return openLink ? [sessionStorage, KEY + openLink] : [localStorage, KEY];
}

function recall(): Workspace | undefined {
  try {
    const [storage, key] = shelf();
    return parseWorkspace(storage.getItem(key) ?? "");
  } catch {
    return undefined;
  }
}

function keep(next: Workspace): void {
  workspace = next;
  try {
    const [storage, key] = shelf();
    storage.setItem(key, JSON.stringify(workspace));
  } catch {
    showErrorAlert("Your work is not being kept", [UNSAVED]);
  }
  scheduleRender();
}

export function updateWorkspace(edit: (draft: Workspace) => void): void {
  const draft = structuredClone(workspace);
  edit(draft);
  // An Undo that is still offered would take this change away too.
  if (draft.view === workspace.view) hideToast();
  keep(draft);
}

/** A change that discards something, and so offers to put it back. */
export function updateWithUndo(news: string, edit: (draft: Workspace) => void): void {
  const before = workspace;
  updateWorkspace(edit);
  offerUndo(news, before);
}

function offerUndo(news: string, before: Workspace): void {
  const where = openLink;
  showToast(news, {
    label: "Undo",
    run: () => {
      if (openLink === where) keep(before);
    },
  });
}

/** Takes up the link in the address, or else the saved work. Says whether there was either. */
export async function loadWorkspace(): Promise<boolean> {
  const fragment = location.hash;
  const link = fragment ? await decodeLink(fragment) : undefined;
  if (link?.errors) {
    showErrorAlert("That link did not open", link.errors);
    forgetLink();
  }
  openLink = link?.value && fragment;
  const found = recall() ?? link?.value;
  workspace = found ?? fresh();
  scheduleRender();
  return found !== undefined;
}

function forgetLink(): void {
  openLink = undefined;
  history.replaceState(null, "", location.pathname + location.search);
}

export function leaveLink(): void {
  forgetLink();
  void loadWorkspace();
}

/** Makes the link's work the visitor's own. Their pack stays, unless the link has one. */
export function adoptLink(): void {
  forgetLink();
  const before = recall() ?? fresh();
  keep({ ...workspace, pack: workspace.pack ?? before.pack });
  offerUndo("This is now your own work.", before);
}

/** Follows another tab, so that neither writes stale work over the other's. */
export function syncFromOtherTab(event: StorageEvent): void {
  if (event.key !== KEY || openLink) return;
  workspace = { ...(recall() ?? workspace), view: workspace.view };
  scheduleRender();
}

export function selectRules(names: string[]): RuleSelection {
  const pack = workspace.pack && names.includes(workspace.pack.name) ? workspace.pack : null;
  return { names, with: workspace.with, without: workspace.without, pack };
}

const choices = new WeakMap<Workspace, RuleSelection>();

/** The rules of the view in sight. The desk always uses its pack. */
export function activeRules(): RuleSelection {
  const choice =
    choices.get(workspace) ??
    selectRules(workspace.view === "desk" && workspace.pack ? [workspace.pack.name] : workspace.names);
  choices.set(workspace, choice);
  return choice;
}
