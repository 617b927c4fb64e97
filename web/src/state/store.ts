// Holds the work and keeps it across reloads. Work that came by a link is kept apart from the visitor's own.

import { type Choice, problem } from "../engine/protocol";
import { announce, complain, hush } from "./notifications";
import { refresh } from "../util/render";
import { blank } from "../data/edits";
import { decode } from "../data/link";
import { parse, type Work } from "../data/workspace";

/** Each copy of the page on a host has work of its own. */
const KEY = `rankfile:${new URL(".", location.href).pathname}`;

const UNSAVED = problem(
  "unsaved",
  "this browser will not keep your work",
  "save it as files before you leave",
);

export let work: Work = fresh();
/** The fragment of the link that is being visited. */
export let visiting: string | undefined;

function fresh(): Work {
  return { view: "table", names: ["whfb6"], with: [], without: [], pack: null, combat: blank() };
}

/** A visitor's changes to a link last only as long as the tab. */
function shelf(): [Storage, string] {
  return visiting ? [sessionStorage, KEY + visiting] : [localStorage, KEY];
}

function recall(): Work | undefined {
  try {
    const [storage, key] = shelf();
    return parse(storage.getItem(key) ?? "");
  } catch {
    return undefined;
  }
}

function keep(next: Work): void {
  work = next;
  try {
    const [storage, key] = shelf();
    storage.setItem(key, JSON.stringify(work));
  } catch {
    complain("Your work is not being kept", [UNSAVED]);
  }
  refresh();
}

export function change(edit: (draft: Work) => void): void {
  const draft = structuredClone(work);
  edit(draft);
  // An Undo that is still offered would take this change away too.
  if (draft.view === work.view) hush();
  keep(draft);
}

/** A change that discards something, and so offers to put it back. */
export function replace(news: string, edit: (draft: Work) => void): void {
  const before = work;
  change(edit);
  offerUndo(news, before);
}

function offerUndo(news: string, before: Work): void {
  const where = visiting;
  announce(news, {
    label: "Undo",
    run: () => {
      if (visiting === where) keep(before);
    },
  });
}

/** Takes up the link in the address, or else the saved work. Says whether there was either. */
export async function arrive(): Promise<boolean> {
  const fragment = location.hash;
  const link = fragment ? await decode(fragment) : undefined;
  if (link?.errors) {
    complain("That link did not open", link.errors);
    forgetLink();
  }
  visiting = link?.value && fragment;
  const found = recall() ?? link?.value;
  work = found ?? fresh();
  refresh();
  return found !== undefined;
}

function forgetLink(): void {
  visiting = undefined;
  history.replaceState(null, "", location.pathname + location.search);
}

export function leaveLink(): void {
  forgetLink();
  void arrive();
}

/** Makes the link's work the visitor's own. Their pack stays, unless the link has one. */
export function adoptLink(): void {
  forgetLink();
  const before = recall() ?? fresh();
  keep({ ...work, pack: work.pack ?? before.pack });
  offerUndo("This is now your own work.", before);
}

/** Follows another tab, so that neither writes stale work over the other's. */
export function followOtherTab(event: StorageEvent): void {
  if (event.key !== KEY || visiting) return;
  work = { ...(recall() ?? work), view: work.view };
  refresh();
}

export function choose(names: string[]): Choice {
  const pack = work.pack && names.includes(work.pack.name) ? work.pack : null;
  return { names, with: work.with, without: work.without, pack };
}

const choices = new WeakMap<Work, Choice>();

/** The rules of the view in sight. The desk always uses its pack. */
export function chosen(): Choice {
  const choice =
    choices.get(work) ?? choose(work.view === "desk" && work.pack ? [work.pack.name] : work.names);
  choices.set(work, choice);
  return choice;
}
