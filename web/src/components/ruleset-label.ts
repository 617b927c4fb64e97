// The label of a ruleset in a menu.

import type { CatalogueEntry } from "../engine/results";

/** Turns "Game, 6th edition" into "6th edition · Game", because a phone's menu shows only the start. */
export function rulesetLabel({ name, title }: CatalogueEntry): string {
  const label = title ?? name;
  const [game = "", edition = ""] = label.split(/, (.*)/);
  return /^\d/.test(edition) ? `${edition} · ${game}` : label;
}
