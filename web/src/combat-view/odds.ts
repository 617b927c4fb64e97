// The Odds panel: the chances of each result, over every possible roll of the dice.

import { html, nothing } from "lit-html";
import { segments } from "../components/choices";
import { problemList } from "../components/problems";
import { backgroundEngine } from "../engine/client";
import { Query } from "../engine/query";
import type { Odds } from "../engine/results";
import { QUICK_ERROR } from "../engine/sweep";
import { caveats } from "../results/caveats";
import {
  fieldChances,
  firstRoundChances,
  type LabelledChance,
  NEGLIGIBLE_CHANCE,
  samplingNote,
} from "../results/chances";
import { marginChart } from "../results/margin-chart";
import { outcomeTable } from "../results/outcomes";
import { activeRules } from "../state/queries";
import { subject } from "../state/subject";
import { formatPercent } from "../util/format";
import type { Html } from "../util/html";
import { scheduleRender } from "../util/render";
import { whatIfSection } from "./what-if";

const ROUNDS_OPTIONS: [rounds: number | null, label: string][] = [
  [null, "To the finish"],
  [1, "One round"],
  [2, "Two rounds"],
];

const oddsQuery = new Query(backgroundEngine, "odds");
let selectedRounds: number | null = null;
/** The combat for which the visitor has asked for the command's precision. */
let preciseCombat: unknown;

const chanceList = (chances: LabelledChance[]): Html => html`
  <dl class="chances">
    ${chances.map(
      ({ label, colourClass, chance }) =>
        html`<div class=${colourClass}>
          <dt>${label}</dt>
          <dd>${formatPercent(chance)}</dd>
        </div>`,
    )}
  </dl>
`;

const finalResultSection = (odds: Odds): Html => html`
  <section class="lead" aria-label="Who holds the field">
    <h2>Who holds the field</h2>
    ${chanceList(fieldChances(odds))}
    ${odds.rounds === 1 ? nothing : html`<p>They fight for ${odds.average_rounds.toFixed(1)} rounds on average.</p>`}
  </section>
`;

function preciseButton({ method }: Odds): Html {
  if (method === "exact" || preciseCombat === subject().combat) return nothing;
  const onClick = (): void => {
    preciseCombat = subject().combat;
    scheduleRender();
  };
  return html`<div><button @click=${onClick}>Take longer, for closer odds</button></div>`;
}

const firstRoundSection = (odds: Odds): Html => html`
  <section aria-label="The first round">
    <h2>The first round</h2>
    ${chanceList(firstRoundChances(odds))} ${marginChart(odds)}
  </section>
`;

const oddsSections = (odds: Odds): Html => html`
  ${finalResultSection(odds)} ${odds.scored ? firstRoundSection(odds) : nothing}
  <section aria-label="What becomes of them">
    <h2>What becomes of them</h2>
    ${outcomeTable(odds)}
    <p>
      The combat is still going ${formatPercent(odds.undecided < NEGLIGIBLE_CHANCE ? 0 : odds.undecided)} of
      the time. ${odds.method === "exact" ? "These odds are exact." : ""}
    </p>
    ${samplingNote(odds)} ${preciseButton(odds)} ${caveats(odds)}
  </section>
  ${problemList(odds.warnings.filter(({ code }) => code !== "ignored_outcome"))}
`;

export function oddsPanel(): Html {
  const { combat } = subject();
  const { value, errors, busy } = oddsQuery.get({
    rules: activeRules(),
    combat,
    rounds: selectedRounds,
    error: preciseCombat === combat ? null : QUICK_ERROR,
    before: false,
  });
  const onSelect = (rounds: number | null): unknown => (selectedRounds = rounds);
  return html`
    ${segments({ label: "How long they fight", options: ROUNDS_OPTIONS, selected: selectedRounds, onSelect })}
    <p class="hint">Over every possible roll, so the results that you entered play no part.</p>
    <div class="stack odds" aria-busy=${busy}>${value ? oddsSections(value) : problemList(errors)}</div>
    ${whatIfSection(selectedRounds)}
  `;
}
