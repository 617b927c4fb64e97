// What the pack changes, in the words of `rankfile diff`.

import { html } from "lit-html";
import type { RuleSelection } from "../engine/protocol";
import { batchEngine, backgroundEngine } from "../engine/client";
import { Query } from "../engine/query";
import { pane } from "./pane";
import { diffReport } from "./diff-report";

const queries = { changes: new Query(backgroundEngine, "changes"), upsets: new Query(batchEngine, "upsets") };

export function changePanes(rules: RuleSelection) {
  const [clauses, upsets] = [queries.changes.get({ rules }), queries.upsets.get({ rules })];
  const tally =
    upsets.value &&
    html`<span class="pill">${upsets.value.changed.length} of ${upsets.value.compared}</span>`;
  const lead = html`<p class="hint">
    Every example of the pack and of all that it extends, run with and without it.
  </p>`;
  return html`
    ${pane("What the pack changes", clauses, (blocks) => (blocks.length > 0 ? diffReport(blocks) : html`<p class="hint">No clause differs.</p>`))}
    ${pane("Examples that change", upsets, ({ changed }) => diffReport(changed.flat()), tally, lead)}
  `;
}
