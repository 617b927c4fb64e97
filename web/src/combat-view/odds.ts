// The chances over every roll, before any dice are thrown.

import { html, nothing } from "lit-html";
import { backgroundEngine } from "../engine/client";
import { Query } from "../engine/query";
import type { Odds } from "../engine/results";
import { problemList } from "../components/problems";
import { formatPercent } from "../util/format";
import { scheduleRender } from "../util/render";
import { activeRules, workspace } from "../state/store";
import { samplingNote, colourClass, outcomeTable } from "../results/outcomes";
import { marginChart } from "../results/margin-chart";

const LENGTHS: [string, number | null][] = [
  ["One round", 1],
  ["Two rounds", 2],
  ["To the finish", null],
];

/** A fight to the finish is worked out until less than this chance is left. */
const NEGLIGIBLE = 1e-12;

const query = new Query(backgroundEngine, "odds");
let rounds: number | null = 1;

/** A chance, with its label and the class that colours it. */
interface Share {
  words: string;
  colour: string;
  chance: number;
}

const bySide = (chances: Record<string, number>, suffix = ""): Share[] =>
  Object.entries(chances).map(([name, chance]) => ({
    words: name + suffix,
    colour: colourClass(name),
    chance,
  }));

/** One side's win, the draw, and the other side's win. */
export function firstRoundChances({ wins, draw }: Odds): Share[] {
  return bySide(wins, " win").toSpliced(1, 0, { words: "Draw", colour: "drawn", chance: draw });
}

const chances = (shares: Share[]) => html`
  <dl class="wins">
    ${shares.map(
      ({ words, colour, chance }) =>
        html`<div class=${colour}>
          <dt>${words}</dt>
          <dd>${formatPercent(chance)}</dd>
        </div>`,
    )}
  </dl>
`;

function field({ prevails, parted, undecided, rounds, average_rounds: length }: Odds) {
  const held = bySide(prevails);
  const open = {
    words: rounds === null ? "Neither" : "Neither yet",
    colour: "drawn",
    chance: parted + undecided,
  };
  return html`<section aria-label="Who holds the field">
    <h3>Who holds the field</h3>
    ${chances(open.chance < NEGLIGIBLE ? held : held.toSpliced(1, 0, open))}
    ${rounds === 1 ? nothing : html`<p>They fight for ${length.toFixed(1)} rounds on average.</p>`}
  </section>`;
}

const firstRound = (odds: Odds) => html`
  <section aria-label="The first round">
    <h3>The first round</h3>
    ${chances(firstRoundChances(odds))} ${marginChart(odds)}
  </section>
`;

const figures = (odds: Odds) => html`
  ${odds.rounds === 1 && odds.scored ? nothing : field(odds)} ${odds.scored ? firstRound(odds) : nothing}
  <section aria-label="What becomes of them">
    <h3>What becomes of them</h3>
    ${outcomeTable(odds)}
    <p>
      The combat is still going ${formatPercent(odds.undecided < NEGLIGIBLE ? 0 : odds.undecided)} of the
      time. ${odds.method === "exact" ? "These odds are exact." : ""}
    </p>
    ${samplingNote(odds)}
  </section>
  ${problemList(odds.warnings.filter(({ code }) => code !== "ignored_outcome"))}
`;

export function oddsPanel() {
  const { value, errors, busy } = query.get({
    rules: activeRules(),
    combat: workspace.combat,
    rounds,
    before: false,
  });
  const length = ([words, wanted]: (typeof LENGTHS)[number]) => {
    const pick = () => {
      rounds = wanted;
      scheduleRender();
    };
    return html`<button aria-pressed=${rounds === wanted} @click=${pick}>${words}</button>`;
  };
  return html`
    <div class="segments" role="group" aria-label="How long they fight">${LENGTHS.map(length)}</div>
    <p class="hint">Over every possible roll, so the wounds that you entered play no part.</p>
    <div class="stack odds" aria-busy=${busy}>${value ? figures(value) : problemList(errors)}</div>
  `;
}
