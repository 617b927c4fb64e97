// Keeps Old World Builder's index of profiles between visits. It would crowd the library, so it goes in a cache.

import type { TextFile } from "../data/documents";

const CACHE_NAME = "rankfile-profiles";
const FILE_NAME = "rules-index-export.json";

let text: string | undefined;

/** A browser may have no caches, or refuse them. The index then lasts for this visit. */
async function useCache<T>(use: (cache: Cache) => Promise<T>): Promise<T | undefined> {
  try {
    return await use(await caches.open(CACHE_NAME));
  } catch {
    return undefined;
  }
}

export async function keepProfiles(index: string): Promise<void> {
  text = index;
  await useCache((cache) => cache.put(FILE_NAME, new Response(index)));
}

export async function loadProfiles(): Promise<TextFile | null> {
  text ??= await useCache(async (cache) => (await cache.match(FILE_NAME))?.text());
  return text === undefined ? null : { name: FILE_NAME, text };
}
