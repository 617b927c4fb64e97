// The pieces that displays of chances share: labels, the sides' colours, bars, and the note on sampling.

import { html, nothing } from "lit-html";
import { sideNames } from "../data/combat";
import type { Odds, OddsMethod } from "../engine/results";
import { subject } from "../state/subject";
import type { Html } from "../util/html";

export interface LabelledChance {
  label: string;
  colourClass: string;
  chance: number;
}

/** The CSS class for a side's colour, given the name of the side or of one of its units. */
export function sideClass(name: string): string {
  const side = subject().combat.unit.find((unit) => unit.name === name)?.side ?? name;
  return `side-${sideNames(subject().combat).indexOf(side)}`;
}

export const sideChances = (chances: Record<string, number>, labelSuffix = ""): LabelledChance[] =>
  Object.entries(chances).map(([name, chance]) => ({
    label: name + labelSuffix,
    colourClass: sideClass(name),
    chance,
  }));

/** The engine follows a fight to the finish until less than this chance is left, so less counts as zero. */
export const NEGLIGIBLE_CHANCE = 1e-12;

/** The chances that each side holds the field, with the chance that neither does between them, if there is one. */
export function fieldChances({ prevails, parted, undecided, rounds }: Odds): LabelledChance[] {
  const sides = sideChances(prevails);
  const label = rounds === null ? "Neither" : "Neither yet";
  const neither = { label, colourClass: "neutral", chance: parted + undecided };
  return neither.chance < NEGLIGIBLE_CHANCE ? sides : sides.toSpliced(1, 0, neither);
}

/** The chances that the first side wins, that the round is drawn, and that the second side wins. */
export function firstRoundChances({ wins, draw }: Odds): LabelledChance[] {
  return sideChances(wins, " win").toSpliced(1, 0, { label: "Draw", colourClass: "neutral", chance: draw });
}

export const chanceBar = (chance: number, className = ""): Html =>
  html`<span class="bar ${className}"><i style="width: ${chance * 100}%"></i></span>`;

export function samplingNote(odds: OddsMethod): Html {
  if (odds.method === "exact") return nothing;
  return html`<p class="hint">
    Too large for exact odds, so sampled from ${odds.trials.toLocaleString("en")} trials: each chance is
    within ${(odds.error * 100).toFixed(1)} points of the truth, 95 times in 100.
  </p>`;
}
