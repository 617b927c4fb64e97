// What may become of each unit, as bars.

import { html, nothing } from "lit-html";
import type { Outcomes, Method } from "../engine/results";
import { formatAverage, formatPercent } from "../util/format";
import { sideNames } from "../data/edits";
import { getOwn } from "../data/workspace";
import { workspace } from "../state/store";

/** The class that gives a side's colour to it, or to one of its units. */
export function colourClass(name: string): string {
  const side = workspace.combat.unit.find((unit) => unit.name === name)?.side ?? name;
  return `side-${sideNames(workspace.combat).indexOf(side)}`;
}

export const chanceBar = (chance: number, kind = "") =>
  html`<span class="bar ${kind}"><i style="width: ${chance * 100}%"></i></span>`;

export function outcomeTable({ chances, averages, titles }: Outcomes) {
  const rows = (owner: string) => html`
    <tbody class=${colourClass(owner)} data-unit=${owner}>
      <tr>
        <th colspan="3" scope="rowgroup">${owner}</th>
      </tr>
      ${Object.entries(getOwn(chances, owner) ?? {}).map(
        ([key, chance]) =>
          html`<tr data-fate=${key}>
            <th scope="row">${titles[key]}</th>
            <td>${chanceBar(chance)}</td>
            <td>${formatPercent(chance)}</td>
          </tr>`,
      )}
      ${Object.entries(getOwn(averages, owner) ?? {}).map(
        ([key, figure]) =>
          html`<tr>
            <th scope="row" colspan="2">${titles[key]}, on average</th>
            <td>${formatAverage(figure)}</td>
          </tr>`,
      )}
    </tbody>
  `;
  const owners = [...new Set([...Object.keys(averages), ...Object.keys(chances)])];
  return owners.length > 0
    ? html`<table class="fates">
        ${owners.map(rows)}
      </table>`
    : nothing;
}

export function samplingNote(odds: Method) {
  if (odds.method === "exact") return nothing;
  return html`<p class="hint">
    Too large for exact odds, so sampled from ${odds.trials.toLocaleString("en")} trials: each chance is
    within ${(odds.error * 100).toFixed(1)} points of the truth, 95 times in 100.
  </p>`;
}
