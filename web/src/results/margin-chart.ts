// A histogram of who wins the first round, and by what margin.

import { html } from "lit-html";
import { sideNames } from "../data/combat";
import type { Odds } from "../engine/results";
import { subject } from "../state/subject";
import { formatPercent } from "../util/format";
import type { Html } from "../util/html";
import { getOwn } from "../util/records";

/** Larger margins are counted in the last column. */
const MAX_COLUMNS_PER_SIDE = 7;
/** A margin that is less likely than this does not add a column. */
const MIN_CHANCE = 0.004;

interface ChartColumn {
  axisLabel: string;
  title: string;
  colourClass: string;
  /** One for each series of odds. */
  chances: number[];
}

/** The columns for one side's wins, from the smallest margin to the largest. */
function winColumns(series: Odds[], side: string, colourClass: string): ChartColumn[] {
  const marginsOf = (odds: Odds): { value: number; chance: number }[] => getOwn(odds.margins, side) ?? [];
  const likely = series.flatMap(marginsOf).filter(({ chance }) => chance >= MIN_CHANCE);
  const lastMargin = Math.min(MAX_COLUMNS_PER_SIDE, Math.max(1, ...likely.map(({ value }) => value)));
  // A win on a tiebreak has a margin of 0, and is counted with the wins by 1.
  const clamp = (margin: number): number => Math.min(lastMargin, Math.max(1, margin));
  return Array.from({ length: lastMargin }, (_, index) => {
    const margin = index + 1;
    const chanceIn = (odds: Odds): number =>
      marginsOf(odds)
        .filter(({ value }) => clamp(value) === margin)
        .reduce((sum, { chance }) => sum + chance, 0);
    const axisLabel = margin === lastMargin ? `${margin}+` : `${margin}`;
    return { axisLabel, title: `${side} by ${axisLabel}`, colourClass, chances: series.map(chanceIn) };
  });
}

/** If `before` is given, each column has a second bar for it. */
export function marginChart(odds: Odds, before?: Odds): Html {
  const series = before ? [before, odds] : [odds];
  const [firstSide = "", secondSide = ""] = sideNames(subject().combat);
  const columns: ChartColumn[] = [
    ...winColumns(series, firstSide, "side-0").reverse(),
    { axisLabel: "=", title: "Draw", colourClass: "neutral", chances: series.map(({ draw }) => draw) },
    ...winColumns(series, secondSide, "side-1"),
  ];
  const maxChance = Math.max(MIN_CHANCE, ...columns.flatMap(({ chances }) => chances));
  const bar = (chance: number, seriesIndex: number): Html =>
    html`<i
      class=${seriesIndex < series.length - 1 ? "before" : ""}
      style="height: ${(100 * chance) / maxChance}%"
    ></i>`;
  const column = ({ axisLabel, title, colourClass, chances }: ChartColumn): Html => {
    const description = `${title}: ${chances.map(formatPercent).join(" before, and then ")}`;
    return html`<div class=${colourClass} role="img" aria-label=${description} title=${description}>
      <span>${chances.map(bar)}</span>${axisLabel}
    </div>`;
  };
  return html`
    <figure class="margin-chart">
      <div class="columns">${columns.map(column)}</div>
      <figcaption>
        <span class="side-0">← ${firstSide} win by</span><span class="side-1">${secondSide} win by →</span>
      </figcaption>
    </figure>
  `;
}
