// Reads and writes the browser's storage, which may be full or forbidden.

import { parseJson } from "../data/schema";

/** Every key starts with the page's path, so that two copies of the page on one host do not share their work. */
const KEY_PREFIX = `rankfile:${new URL(".", location.href).pathname}`;

/** `local` is shared by every tab. `session` belongs to one tab, and survives a reload. */
type Area = "local" | "session";

const areaOf = (area: Area): Storage => (area === "local" ? localStorage : sessionStorage);

export function readText(area: Area, key: string): string | undefined {
  try {
    return areaOf(area).getItem(KEY_PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Removes the key if `text` is undefined. Returns false if the browser refuses. */
export function writeText(area: Area, key: string, text: string | undefined): boolean {
  try {
    if (text === undefined) areaOf(area).removeItem(KEY_PREFIX + key);
    else areaOf(area).setItem(KEY_PREFIX + key, text);
    return true;
  } catch {
    return false;
  }
}

/** Lists what follows `prefix` in each key of local storage that starts with it. */
export function listKeys(prefix: string): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX + prefix));
    return keys.map((key) => key.slice(KEY_PREFIX.length + prefix.length));
  } catch {
    return [];
  }
}

export const readJson = (area: Area, key: string): unknown => parseJson(readText(area, key) ?? "");
