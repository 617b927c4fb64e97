// The pane that compares the current combat's odds without the pack and with it.

import { html, nothing } from "lit-html";
import { menu } from "../components/choices";
import { combatTitle } from "../data/documents";
import { backgroundEngine } from "../engine/client";
import type { RuleSelection } from "../engine/protocol";
import { Query } from "../engine/query";
import type { Odds } from "../engine/results";
import { caveats } from "../results/caveats";
import { packFields } from "../form/fields";
import {
  chanceBar,
  firstRoundChances,
  type LabelledChance,
  samplingNote,
  sideChances,
  sideClass,
} from "../results/chances";
import { marginChart } from "../results/margin-chart";
import { QUICK_ERROR } from "../engine/sweep";
import { getGame } from "../state/queries";
import { fitsTable, getTrialSample, subject, tryOn } from "../state/subject";
import { tableRound } from "../state/table";
import type { Html } from "../util/html";
import { formatPercent, formatPoints, MIN_VISIBLE_CHANCE } from "../util/format";
import { getOwn } from "../util/records";
import { pane } from "./pane";

const beforeQuery = new Query(backgroundEngine, "odds");
const afterQuery = new Query(backgroundEngine, "odds");

interface ChanceChange {
  label: string;
  colourClass: string;
  before: number;
  after: number;
}

function changeRow({ label, colourClass, before, after }: ChanceChange): Html {
  return html`<tr class=${colourClass}>
    <th scope="row">${label}</th>
    <td>${chanceBar(before, "before")}${chanceBar(after)}</td>
    <td>${formatPercent(before)}</td>
    <td>${formatPercent(after)}</td>
    <td>${Math.abs(after - before) < MIN_VISIBLE_CHANCE ? "" : formatPoints(after - before)}</td>
  </tr>`;
}

function winChanges(oddsBefore: Odds, oddsAfter: Odds): ChanceChange[] {
  const chances = (odds: Odds): LabelledChance[] => [
    ...sideChances(odds.prevails, " hold the field"),
    ...firstRoundChances(odds).map((it) => ({
      ...it,
      label: `${it.label} ${it.colourClass === "neutral" ? "in " : ""}the first round`,
    })),
  ];
  const chancesBefore = chances(oddsBefore);
  return chances(oddsAfter).map(({ label, colourClass, chance }, index) => ({
    label,
    colourClass,
    before: chancesBefore[index]?.chance ?? 0,
    after: chance,
  }));
}

/** Each unit's outcomes whose chances change. The first outcome is also listed whenever it can happen. */
function outcomeChanges(oddsBefore: Odds, oddsAfter: Odds): ChanceChange[] {
  const titles = { ...oddsBefore.titles, ...oddsAfter.titles };
  return subject().combat.unit.flatMap(({ name }) =>
    Object.entries(titles).flatMap(([key, title], index) => {
      const before = getOwn(getOwn(oddsBefore.chances, name), key) ?? 0;
      const after = getOwn(getOwn(oddsAfter.chances, name), key) ?? 0;
      const hasChanged = Math.abs(after - before) >= MIN_VISIBLE_CHANCE;
      const isListed = hasChanged || (index === 0 && after >= MIN_VISIBLE_CHANCE);
      if (!isListed) return [];
      return { label: `${name}: ${title.toLowerCase()}`, colourClass: sideClass(name), before, after };
    }),
  );
}

const comparison = ({ before, after }: { before: Odds; after: Odds }): Html => html`
  ${caveats(after)}
  <table class="outcomes comparison">
    <tr>
      <td colspan="2"></td>
      <th scope="col"><i class="swatch before"></i>Before</th>
      <th scope="col"><i class="swatch"></i>After</th>
      <td></td>
    </tr>
    ${winChanges(before, after).map(changeRow)}${outcomeChanges(before, after).map(changeRow)}
  </table>
  ${after.scored ? marginChart(after, before) : nothing} ${samplingNote(after)}
`;

/** Each unit's controls for the facts that the pack adds. Most packs change nothing until one is set. */
function packFieldsets(): Html[] {
  return subject().combat.unit.map(({ name }, index) => {
    const fields = packFields({ unit: index });
    if (!fields) return nothing;
    return html`<fieldset class="pack-fields ${sideClass(name)}">
      <legend>${name}</legend>
      ${fields}
    </fieldset>`;
  });
}

/** Chooses the combat that the pack is tried on. A sample leaves the table's combat as it is. */
function trialMenu(): Html {
  const { rules } = subject();
  const samples = getGame()?.samples ?? [];
  const table: [string | undefined, string] = [undefined, `The table's: ${combatTitle(tableRound().combat)}`];
  return menu<string | undefined>({
    label: "Combat, to the finish",
    options: [
      ...(fitsTable(rules) ? [table] : []),
      ...samples.map(({ name }): [string, string] => [name, name]),
    ],
    selected: getTrialSample(rules)?.name,
    onSelect: (name) => tryOn(samples.find((sample) => sample.name === name)),
  });
}

export function oddsComparisonPane(rules: RuleSelection): Html {
  const request = { rules, combat: subject().combat, rounds: null, error: QUICK_ERROR };
  const before = beforeQuery.get({ ...request, before: true });
  const after = afterQuery.get({ ...request, before: false });
  return pane({
    title: "Odds before and after",
    state: {
      value: before.value && after.value && { before: before.value, after: after.value },
      errors: after.errors.length > 0 ? after.errors : before.errors,
      busy: before.busy || after.busy,
    },
    renderValue: comparison,
    intro: html`${trialMenu()}${packFieldsets()}`,
  });
}
