// A chart of who wins the first round, and by how much. A second set of odds stands beside the first.

import { html } from "lit-html";
import type { Odds } from "../engine/results";
import { formatPercent } from "../util/format";
import { sideNames } from "../data/edits";
import { getOwn } from "../data/workspace";
import { workspace } from "../state/store";

/** Margins of this or more share the last column. */
const WIDEST = 7;
/** Margins rarer than this do not widen the chart. */
const RARE = 0.004;

export function marginChart(odds: Odds, before?: Odds) {
  const series = before ? [before, odds] : [odds];
  const names = sideNames(workspace.combat);
  const spread = (it: Odds, place: number) => getOwn(it.margins, names[place] ?? "") ?? [];
  const columns = (place: number) => {
    const likely = series.flatMap((it) => spread(it, place)).filter(({ chance }) => chance >= RARE);
    const last = Math.min(WIDEST, Math.max(1, ...likely.map(({ value }) => value)));
    return Array.from({ length: last }, (_, index) => {
      const by = index + 1;
      // A tiebreak can win a round by nothing, which is counted with the narrowest wins.
      const chance = (it: Odds) =>
        spread(it, place).reduce(
          (sum, { value, chance }) => sum + (Math.min(last, Math.max(1, value)) === by ? chance : 0),
          0,
        );
      const words = by === last ? `${by}+` : `${by}`;
      return {
        words,
        title: `${names[place] ?? ""} by ${words}`,
        colour: `side-${place}`,
        chances: series.map(chance),
      };
    });
  };
  const all = [
    ...columns(0).reverse(),
    { words: "=", title: "Draw", colour: "drawn", chances: series.map((it) => it.draw) },
    ...columns(1),
  ];
  const tallest = Math.max(RARE, ...all.flatMap(({ chances }) => chances));
  const column = ({ words, title, colour, chances }: (typeof all)[number]) => {
    const told = `${title}: ${chances.map(formatPercent).join(" before, and then ")}`;
    const pillar = (chance: number, index: number) =>
      html`<i
        class=${index < series.length - 1 ? "before" : ""}
        style="height: ${(100 * chance) / tallest}%"
      ></i>`;
    return html`<div class=${colour} role="img" aria-label=${told} title=${told}>
      <span>${chances.map(pillar)}</span>${words}
    </div>`;
  };
  return html`
    <figure class="margins">
      <div class="columns">${all.map(column)}</div>
      <figcaption>
        <span class="side-0">← ${names[0]} win by</span><span class="side-1">${names[1]} win by →</span>
      </figcaption>
    </figure>
  `;
}
