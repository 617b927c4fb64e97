// The chances over every roll, before any dice are thrown.

import { html } from "lit-html";
import { slow } from "../engine/lane";
import { Query } from "../engine/query";
import type { Odds } from "../engine/results";
import { problems } from "../parts/problems";
import { percent } from "../parts/words";
import { refresh } from "../refresh";
import { chosen, work } from "../work/store";
import { caveat, colourOf, fates } from "./fates";
import { margins } from "./margins";

const LENGTHS: [string, number | null][] = [
  ["One round", 1],
  ["Two rounds", 2],
  ["To the finish", null],
];

const query = new Query(slow, "odds");
let rounds: number | null = 1;

/** One side's win, the draw, and the other side's win. */
export function results({ wins, draw }: Odds) {
  const won = Object.entries(wins).map(([name, chance]) => ({
    words: `${name} win`,
    colour: colourOf(name),
    chance,
  }));
  return won.toSpliced(1, 0, { words: "Draw", colour: "drawn", chance: draw });
}

const figures = (odds: Odds) => html`
  <section aria-label="The first round">
    <h3>The first round</h3>
    <dl class="wins">
      ${results(odds).map(
        ({ words, colour, chance }) =>
          html`<div class=${colour}>
            <dt>${words}</dt>
            <dd>${percent(chance)}</dd>
          </div>`,
      )}
    </dl>
    ${margins(odds)}
  </section>
  <section aria-label="What becomes of them">
    <h3>What becomes of them</h3>
    ${fates(odds)}
    <p>
      The combat is still going ${percent(odds.undecided)} of the time.
      ${odds.method === "exact" ? "These odds are exact." : ""}
    </p>
    ${caveat(odds)}
  </section>
  ${problems(odds.warnings.filter(({ code }) => code !== "ignored_outcome"))}
`;

export function odds() {
  const { value, errors, busy } = query.get({ rules: chosen(), combat: work.combat, rounds, before: false });
  const length = ([words, wanted]: (typeof LENGTHS)[number]) => {
    const pick = () => {
      rounds = wanted;
      refresh();
    };
    return html`<button aria-pressed=${rounds === wanted} @click=${pick}>${words}</button>`;
  };
  return html`
    <div class="segments" role="group" aria-label="How long they fight">${LENGTHS.map(length)}</div>
    <p class="hint">Over every possible roll, so the wounds that you entered play no part.</p>
    <div class="stack odds" aria-busy=${busy}>${value ? figures(value) : problems(errors)}</div>
  `;
}
