// What the pack changes, in the words of `rankfile diff`.

import { html } from "lit-html";
import type { Choice } from "../engine/protocol";
import { long, slow } from "../engine/client";
import { Query } from "../engine/query";
import { pane } from "./pane";
import { report } from "./diff-report";

const queries = { changes: new Query(slow, "changes"), upsets: new Query(long, "upsets") };

export function changes(rules: Choice) {
  const [clauses, upsets] = [queries.changes.get({ rules }), queries.upsets.get({ rules })];
  const tally =
    upsets.value &&
    html`<span class="pill">${upsets.value.changed.length} of ${upsets.value.compared}</span>`;
  const lead = html`<p class="hint">
    Every example of the pack and of all that it extends, run with and without it.
  </p>`;
  return html`
    ${pane("What the pack changes", clauses, (blocks) => (blocks.length > 0 ? report(blocks) : html`<p class="hint">No clause differs.</p>`))}
    ${pane("Examples that change", upsets, ({ changed }) => report(changed.flat()), tally, lead)}
  `;
}
