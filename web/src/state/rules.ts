// Turns a document's choice of rules into what the engine loads, by adding the text of the packs.

import type { RuleChoice } from "../data/documents";
import { packsNeeded } from "../data/packs";
import type { RuleSelection } from "../engine/protocol";
import { scheduleRender } from "../util/render";
import { allPacks, type Entry, library } from "./library";

const TYPING_PAUSE_MS = 350;

/** The library as it was before the typing that is now going on in a pack. */
let held: Entry[] | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** Call this before each keystroke in a pack, so that the rules are loaded again only when typing pauses. */
export function holdRules(): void {
  held ??= library;
  clearTimeout(timer);
  timer = setTimeout(releaseRules, TYPING_PAUSE_MS);
}

export function releaseRules(): void {
  held = undefined;
  scheduleRender();
}

export function selectRules(choice: RuleChoice, from: Entry[] = library): RuleSelection {
  const packs = packsNeeded(choice.names, allPacks(from)).map(({ name, text }) => ({ name, text }));
  const byName = packs.toSorted((a, b) => a.name.localeCompare(b.name));
  return { names: choice.names, with: choice.with, without: choice.without, packs: byName };
}

/** The selections that were made from one library, by the JSON of their choices. */
let cache = { from: library, selections: new Map<string, RuleSelection>() };

/** Like `selectRules`, but it waits for a pause in typing, and gives equal choices the same object. */
export function settledRules(choice: RuleChoice): RuleSelection {
  const from = held ?? library;
  if (cache.from !== from) cache = { from, selections: new Map() };
  const key = JSON.stringify([choice.names, choice.with, choice.without]);
  const selection = cache.selections.get(key) ?? selectRules(choice, from);
  cache.selections.set(key, selection);
  return selection;
}
