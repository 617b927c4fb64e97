// A chart of how much each unit gains or loses by the house rules, over all its fights.

import { html } from "lit-html";
import { formatPoints, MIN_VISIBLE_CHANCE } from "../util/format";
import type { Html } from "../util/html";

/** How one unit's chance of holding the field changes, in one of its fights. */
export interface Pairing {
  name: string;
  change: number;
}

/** Each unit's average change, from the one that gains most to the one that loses most. */
function averages(pairings: Pairing[]): Pairing[] {
  const totals = new Map<string, number[]>();
  for (const { name, change } of pairings) totals.set(name, [...(totals.get(name) ?? []), change]);
  return [...totals]
    .map(([name, changes]) => ({ name, change: changes.reduce((sum, it) => sum + it, 0) / changes.length }))
    .sort((a, b) => b.change - a.change);
}

export function whoGains(pairings: Pairing[], isUnfinished: boolean): Html {
  const changed = averages(pairings).filter(({ change }) => Math.abs(change) >= MIN_VISIBLE_CHANCE);
  const largest = Math.max(...changed.map(({ change }) => Math.abs(change)));
  const row = ({ name, change }: Pairing): Html => html`
    <tr>
      <th scope="row">${name}</th>
      <td class="diverging">
        <i class=${change > 0 ? "gain" : "loss"} style="width: ${(50 * Math.abs(change)) / largest}%"></i>
      </td>
      <td>${formatPoints(change)}</td>
    </tr>
  `;
  const table = html`<table class="gains">
    ${changed.map(row)}
  </table>`;
  return html`
    <section class="stack" aria-label="Who gains">
      <h2>Who gains${isUnfinished ? ", so far" : ""}</h2>
      ${changed.length > 0 ? table : html`<p>Nobody. If the rules add a key, give it to some units first.</p>`}
      <p class="hint">
        The change in each unit's chance of holding the field, in points, averaged over its fights.
      </p>
    </section>
  `;
}
