// The panes that list the clauses and the examples that the pack changes, as `rankfile diff` reports them.

import { html } from "lit-html";
import { backgroundEngine, batchEngine } from "../engine/client";
import type { RuleSelection } from "../engine/protocol";
import { Query } from "../engine/query";
import { diffReport } from "./diff-report";
import { pane } from "./pane";

const changedClausesQuery = new Query(backgroundEngine, "changes");
const changedExamplesQuery = new Query(batchEngine, "upsets");

export function changedClausesPane(rules: RuleSelection) {
  return pane({
    title: "What the pack changes",
    state: changedClausesQuery.get({ rules }),
    renderValue: (blocks) =>
      blocks.length > 0 ? diffReport(blocks) : html`<p class="hint">No clause differs.</p>`,
  });
}

export function changedExamplesPane(rules: RuleSelection) {
  const state = changedExamplesQuery.get({ rules });
  const { value } = state;
  return pane({
    title: "Examples that change",
    state,
    renderValue: ({ changed }) => diffReport(changed.flat()),
    badge: value && html`<span class="pill">${value.changed.length} of ${value.compared}</span>`,
    intro: html`<p class="hint">
      Every example of the pack and of all that it extends, run with and without it.
    </p>`,
  });
}
