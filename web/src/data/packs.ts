// The file names of packs, and the references to them from documents and from other packs.

import { type Doc, PACK_EXTENSION, type TextFile } from "./documents";

/** The prefix of every cookbook pack's name. */
export const COOKBOOK = "house/";

export const isOwnPack = (name: string): boolean => name.endsWith(PACK_EXTENSION);
export const isPackName = (name: string): boolean => isOwnPack(name) || name.startsWith(COOKBOOK);

export const stemOf = (name: string): string => name.replace(/\.rules$/i, "");

/** Makes a file name of what was typed or downloaded. A browser calls a second download "club (1).rules". */
export const tidyPackName = (name: string): string =>
  (stemOf(name.trim())
    .replace(/ ?\(\d+\)$/, "")
    .replace(/[/\\"]/g, "_") || "pack") + PACK_EXTENSION;

/** Yields "club.rules", "club_2.rules", and so on without end. */
export function* candidateNames(name: string): Generator<string, never> {
  yield name;
  for (let number = 2; ; number++) yield `${stemOf(name)}_${number}${PACK_EXTENSION}`;
}

/** Matches a quoted path that ends in a file name. The page has no folders, so any such path means that pack. */
const PATH = /(?<!bundled file )"(?:[^"\n]*\/)?([^"\n/]+\.rules)"/g;

export const isBundle = (text: string): boolean => /^bundled file "/m.test(text);

/** The file names that a pack extends or includes. A bundle holds all of its own. */
export function namesIn({ text }: TextFile): string[] {
  if (isBundle(text)) return [];
  return Array.from(text.matchAll(PATH), ([, name = ""]) => name);
}

/** Returns the packs with these names, and all that they name in turn. */
export function packsNeeded<Pack extends TextFile>(names: string[], packs: Pack[]): Pack[] {
  const needed = new Set(packs.filter(({ name }) => names.includes(name)));
  for (const pack of needed) {
    const named = namesIn(pack);
    for (const other of packs.filter(({ name }) => named.includes(name))) needed.add(other);
  }
  return [...needed];
}

/** Makes a document's references follow packs to their new names. */
export function followRenames(doc: Doc, renamed: Map<string, string>): void {
  doc.rules.names = doc.rules.names.map((name) => renamed.get(name) ?? name);
  if (doc.kind !== "pack" || namesIn(doc).length === 0) return;
  doc.text = doc.text.replace(PATH, (path, name: string) => {
    const newName = renamed.get(name) ?? name;
    return newName === name ? path : `"${newName}"`;
  });
}

/** Finds a line of a rule file among some packs. The file may be one of them, or inside a bundle. */
export function findLine<Pack extends TextFile>(
  file: string,
  line: number,
  packs: Pack[],
): { pack: Pack; line: number } | undefined {
  for (const pack of packs) {
    const header = pack.text.split("\n").indexOf(`bundled file "${file}"`);
    if (header >= 0) return { pack, line: header + 1 + line };
  }
  const pack = packs.find(({ name }) => name === file);
  return pack && { pack, line };
}
