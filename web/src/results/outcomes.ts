// What may become of each unit, as bars.

import { html, nothing } from "lit-html";
import type { Fates, Method } from "../engine/results";
import { average, percent } from "../util/format";
import { sides } from "../data/edits";
import { at } from "../data/workspace";
import { work } from "../state/store";

/** The class that gives a side's colour to it, or to one of its units. */
export function colourOf(name: string): string {
  const side = work.combat.unit.find((unit) => unit.name === name)?.side ?? name;
  return `side-${sides(work.combat).indexOf(side)}`;
}

export const bar = (chance: number, kind = "") =>
  html`<span class="bar ${kind}"><i style="width: ${chance * 100}%"></i></span>`;

export function fates({ chances, averages, titles }: Fates) {
  const rows = (owner: string) => html`
    <tbody class=${colourOf(owner)} data-unit=${owner}>
      <tr>
        <th colspan="3" scope="rowgroup">${owner}</th>
      </tr>
      ${Object.entries(at(chances, owner) ?? {}).map(
        ([key, chance]) =>
          html`<tr data-fate=${key}>
            <th scope="row">${titles[key]}</th>
            <td>${bar(chance)}</td>
            <td>${percent(chance)}</td>
          </tr>`,
      )}
      ${Object.entries(at(averages, owner) ?? {}).map(
        ([key, figure]) =>
          html`<tr>
            <th scope="row" colspan="2">${titles[key]}, on average</th>
            <td>${average(figure)}</td>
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

export function caveat(odds: Method) {
  if (odds.method === "exact") return nothing;
  return html`<p class="hint">
    Too large for exact odds, so sampled from ${odds.trials.toLocaleString("en")} trials: each chance is
    within ${(odds.error * 100).toFixed(1)} points of the truth, 95 times in 100.
  </p>`;
}
