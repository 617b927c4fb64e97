// Holds the library's documents. Each has a key of its own in the browser's storage, so tabs do not overwrite each other.

import type { DocKind, DocOf } from "../data/documents";
import { pageError } from "../data/problem";
import { parseJson, readStoredDoc, type StoredDoc } from "../data/schema";
import { scheduleRender } from "../util/render";
import { showErrorAlert } from "./notifications";
import { listKeys, readText, writeText } from "./storage";

const DOC_KEY = "#doc:";

const STORAGE_FAILED = pageError(
  "unsaved",
  "this browser's storage is full or switched off",
  "save the library as a file before you leave; emptying its bin may make room",
);

export type Entry<Kind extends DocKind = DocKind> = StoredDoc & { id: string; doc: { kind: Kind } };

/** Newest first. Nothing in it is ever mutated, so caches can compare it and its parts by identity. */
export let library: Entry[] = [];

/** What storage held for each id when it was last read or written. An entry is undefined if it is unreadable. */
const known = new Map<string, { text: string; entry: Entry | undefined }>();
/** The ids whose latest version the browser refused to store. */
const unsaved = new Set<string>();

export const hasUnsavedWork = (): boolean => unsaved.size > 0;

/** How many stored documents this version of the page cannot read. They are left as they are. */
export const unreadableCount = (): number => known.size - library.length;

function remember(id: string, text: string | undefined): void {
  if (text === undefined) {
    known.delete(id);
    return;
  }
  const stored = readStoredDoc(parseJson(text));
  known.set(id, { text, entry: stored && { ...stored, id } });
}

function publish(): void {
  library = [...known.values()].flatMap(({ entry }) => entry ?? []).sort((a, b) => b.changed - a.changed);
  scheduleRender();
}

/** Takes in what other tabs have stored. */
export function refreshLibrary(): void {
  let hasChanged = false;
  for (const id of new Set([...known.keys(), ...listKeys(DOC_KEY)])) {
    const text = readText("local", DOC_KEY + id);
    if (unsaved.has(id) || text === known.get(id)?.text) continue;
    remember(id, text);
    hasChanged = true;
  }
  if (hasChanged) publish();
}

/** A document and whether it is in the bin, as JSON. It is empty if there is no such document. */
export function contentOf(id: string): string {
  const entry = known.get(id)?.entry;
  return entry ? JSON.stringify({ binned: entry.binned, doc: entry.doc }) : "";
}

/** Stores what `contentOf` is to return for each id. */
export function storeContents(contents: Map<string, string>): void {
  const wasSaved = !hasUnsavedWork();
  for (const [id, content] of contents) {
    const text = content ? `{"changed":${Date.now()},${content.slice(1)}` : undefined;
    remember(id, text);
    unsaved.add(id);
  }
  // Deletions go first, since they may make room for the rest.
  for (const id of [...unsaved].sort((a, b) => Number(known.has(a)) - Number(known.has(b)))) {
    if (writeText("local", DOC_KEY + id, known.get(id)?.text) || !known.has(id)) unsaved.delete(id);
  }
  if (wasSaved && hasUnsavedWork()) showErrorAlert("Your work is not being kept", [STORAGE_FAILED]);
  publish();
}

/** The documents of one kind that are not in the bin. */
export const entriesOf = <Kind extends DocKind>(kind: Kind, from: Entry[] = library): Entry<Kind>[] =>
  from.filter(({ doc, binned }) => doc.kind === kind && !binned) as Entry<Kind>[];

export const allPacks = (from: Entry[] = library): DocOf<"pack">[] =>
  entriesOf("pack", from).map(({ doc }) => doc);

export const findPack = (name: string | undefined): Entry<"pack"> | undefined =>
  entriesOf("pack").find(({ doc }) => doc.name === name);
