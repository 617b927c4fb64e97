// The labels of rulesets and packs.

import type { CatalogueEntry } from "../engine/results";
import { getCatalogue } from "../state/games";

/** Turns "Game, 6th edition" into "6th edition · Game", because a phone's menu shows only the start. */
export function rulesetLabel({ name, title }: CatalogueEntry): string {
  const label = title ?? name;
  const [game = "", edition = ""] = label.split(/, (.*)/);
  return /^\d/.test(edition) ? `${edition} · ${game}` : label;
}

/** Lists rulesets and packs by their titles, where they have them. */
export function rulesLabel(names: string[]): string {
  const { rulesets, cookbook } = getCatalogue();
  const titleOf = (name: string): string =>
    [...rulesets, ...cookbook].find((entry) => entry.name === name)?.title?.replace(/: .*/, "") ?? name;
  return names.map(titleOf).join(" + ");
}
