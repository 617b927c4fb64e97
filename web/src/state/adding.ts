// Adds documents to the library. Nothing is ever replaced, and nothing is added twice.

import { type Doc, docName, type PackDoc } from "../data/documents";
import { candidateNames, followRenames, namesIn } from "../data/packs";
import { canonicalJson } from "../util/records";
import { changeLibrary, type Draft } from "./changes";
import { allPacks, findPack, library } from "./library";
import { showToast } from "./notifications";
import { goTo, placeOf } from "./place";

/** The name that each pack was given, by the name that it came with. */
export type Renames = Map<string, string>;

/** Puts each pack after those that it names. */
function basesFirst(packs: PackDoc[]): PackDoc[] {
  const [waiting, ordered] = [[...packs], [] as PackDoc[]];
  const isReady = (pack: PackDoc): boolean =>
    !waiting.some((other) => other !== pack && namesIn(pack).includes(other.name));
  while (waiting.length > 0) ordered.push(...waiting.splice(Math.max(0, waiting.findIndex(isReady)), 1));
  return ordered;
}

/** Gives each pack the name of its twin in the library, or else a name that is free. */
function namePacks(packs: PackDoc[]): Renames {
  const renames: Renames = new Map();
  const texts = new Map(allPacks().map(({ name, text }) => [name, text]));
  for (const pack of basesFirst(packs)) {
    const renamed = structuredClone(pack);
    followRenames(renamed, renames);
    for (const name of candidateNames(pack.name)) {
      const isAnothers = name !== pack.name && packs.some((other) => other.name === name);
      if (isAnothers || (texts.get(name) ?? renamed.text) !== renamed.text) continue;
      texts.set(name, renamed.text);
      if (!renames.has(pack.name)) renames.set(pack.name, name);
      pack.name = name;
      break;
    }
  }
  return renames;
}

function twinOf(doc: Doc): string | undefined {
  if (doc.kind === "pack") return findPack(doc.name)?.id;
  const json = canonicalJson(doc);
  return library.find((entry) => !entry.binned && canonicalJson(entry.doc) === json)?.id;
}

/** Adds those of `originals` that the library lacks, and goes to the first unless `show` is false. */
export function addToDraft(draft: Draft, originals: Doc[], { show = true } = {}): Renames {
  const docs = structuredClone(originals);
  const renames = namePacks(docs.filter((doc) => doc.kind === "pack"));
  for (const doc of docs) followRenames(doc, renames);
  const added = docs.map((doc) => ({ id: twinOf(doc) ?? draft.add(doc), doc }));
  // The last place to be set wins, so each view opens the first document of its kind.
  if (show) goTo(Object.assign({}, ...added.map(placeOf).reverse()) as object);
  return renames;
}

/** Adds documents as one step, and shows the first. */
export function addDocuments(docs: Doc[], label = `Opened ${docs.slice(0, 1).map(docName).join()}`): Renames {
  let renames: Renames = new Map();
  const hasChanged = changeLibrary({ label, announce: true }, (draft) => {
    renames = addToDraft(draft, docs);
  });
  const clashes = [...renames].filter(([from, to]) => from !== to);
  const notes = clashes.map(([from, to]) => `You have another ${from}, so this one is ${to}.`);
  if (!hasChanged || notes.length > 0) showToast([`${label}.`, ...notes].join(" "));
  return renames;
}

/** A pack's name that no pack in the library has. */
export function freePackName(wanted: string): string {
  const candidates = candidateNames(wanted);
  let name = candidates.next().value;
  while (allPacks().some((pack) => pack.name === name)) name = candidates.next().value;
  return name;
}
