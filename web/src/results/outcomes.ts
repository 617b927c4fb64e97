// A table of each unit's outcomes: the chance of each event, and the average of each number.

import { html, nothing } from "lit-html";
import type { Outcomes } from "../engine/results";
import { formatAverage, formatPercent } from "../util/format";
import type { Html } from "../util/html";
import { getOwn } from "../util/records";
import { chanceBar, sideClass } from "./chances";

export function outcomeTable({ chances, averages, titles }: Outcomes): Html {
  const ownerRows = (owner: string): Html => html`
    <tbody class=${sideClass(owner)} data-unit=${owner}>
      <tr>
        <th colspan="3" scope="rowgroup">${owner}</th>
      </tr>
      ${Object.entries(getOwn(chances, owner) ?? {}).map(
        ([key, chance]) =>
          html`<tr data-outcome=${key}>
            <th scope="row">${titles[key]}</th>
            <td>${chanceBar(chance)}</td>
            <td>${formatPercent(chance)}</td>
          </tr>`,
      )}
      ${Object.entries(getOwn(averages, owner) ?? {}).map(
        ([key, average]) =>
          html`<tr>
            <th scope="row" colspan="2">${titles[key]}, on average</th>
            <td>${formatAverage(average)}</td>
          </tr>`,
      )}
    </tbody>
  `;
  const owners = [...new Set([...Object.keys(averages), ...Object.keys(chances)])];
  if (owners.length === 0) return nothing;
  return html`<table class="outcomes">
    ${owners.map(ownerRows)}
  </table>`;
}

/** What became of each unit, once the dice have been rolled. */
export const describeFates = ({ chances, titles }: Outcomes): string[] =>
  Object.entries(chances).flatMap(([owner, flags]) => {
    const fates = Object.keys(flags).map((key) => titles[key]?.toLowerCase());
    return fates.length > 0 ? `${owner}: ${fates.join(", ")}` : [];
  });
