// The table's combat under the pack: its odds before and after, and its score sheet.

import { html, nothing } from "lit-html";
import type { RuleSelection } from "../engine/protocol";
import { getResolution } from "../state/queries";
import { backgroundEngine } from "../engine/client";
import { Query } from "../engine/query";
import type { Odds } from "../engine/results";
import { packFields } from "../form/fields";
import { formatPercent, formatVerdict } from "../util/format";
import { chanceBar, samplingNote, colourClass } from "../results/outcomes";
import { marginChart } from "../results/margin-chart";
import { firstRoundChances } from "../combat-view/odds";
import { scoreSheet } from "../results/score-sheet";
import { figureButtons } from "../combat-view/view";
import { getOwn } from "../data/workspace";
import { workspace } from "../state/store";
import { pane } from "./pane";

const queries = { before: new Query(backgroundEngine, "odds"), after: new Query(backgroundEngine, "odds") };

/** Changes smaller than this print as nothing. */
const SLIGHT = 0.0005;

function row(words: string, colour: string, before: number, after: number) {
  const points = 100 * (after - before);
  const change =
    Math.abs(after - before) < SLIGHT ? "" : `${points > 0 ? "+" : "−"}${Math.abs(points).toFixed(1)}`;
  return html`<tr class=${colour}>
    <th scope="row">${words}</th>
    <td>${chanceBar(before, "before")}${chanceBar(after)}</td>
    <td>${formatPercent(before)}</td>
    <td>${formatPercent(after)}</td>
    <td>${change}</td>
  </tr>`;
}

function contrast(before: Odds, after: Odds) {
  const wins = firstRoundChances(after).map(({ words, colour, chance }, index) =>
    row(words, colour, firstRoundChances(before)[index]?.chance ?? 0, chance),
  );
  const titles = { ...before.titles, ...after.titles };
  const fates = workspace.combat.unit.flatMap(({ name }) =>
    Object.entries(titles).flatMap(([key, title], index) => {
      const [old = 0, now = 0] = [before, after].map((odds) => getOwn(getOwn(odds.chances, name), key));
      const isNews = Math.abs(now - old) >= SLIGHT || (index === 0 && now >= SLIGHT);
      return isNews ? row(`${name}: ${title.toLowerCase()}`, colourClass(name), old, now) : [];
    }),
  );
  return html`
    ${marginChart(after, before)}
    <table class="fates contrast">
      <tr>
        <td colspan="2"></td>
        <th scope="col"><i class="key before"></i>Before</th>
        <th scope="col"><i class="key"></i>After</th>
        <td></td>
      </tr>
      ${wins}${fates}
    </table>
    ${samplingNote(after)}
  `;
}

/** The facts that the pack brings, for each unit, since most packs change nothing until one is given. */
function trials() {
  const rows = workspace.combat.unit.map(({ name }, unit) => ({ name, form: packFields({ unit }) }));
  return rows.map(({ name, form }) =>
    form
      ? html`<fieldset class="trial ${colourClass(name)}">
          <legend>${name}</legend>
          ${form}
        </fieldset>`
      : nothing,
  );
}

export function combatPanes(rules: RuleSelection) {
  const request = { rules, combat: workspace.combat, rounds: 1 };
  const before = queries.before.get({ ...request, before: true });
  const after = queries.after.get({ ...request, before: false });
  const errors = after.errors.length > 0 ? after.errors : before.errors;
  const value = before.value && after.value && contrast(before.value, after.value);
  const busy = before.busy || after.busy;
  const score = getResolution().value?.result;
  const lead = html`<p class="hint">
      One round of “${workspace.combat.title ?? "your combat"}”, from the table.
    </p>
    ${figureButtons()}${trials()}`;
  return html`
    ${pane("Odds before and after", { value, errors, busy }, (chart) => chart, nothing, lead)}
    <details class="card pane">
      <summary>
        <h2>Score sheet</h2>
        <span class="pill">${score ? formatVerdict(score) : "No result"}</span>
      </summary>
      <div class="stack">${scoreSheet()}</div>
    </details>
  `;
}
