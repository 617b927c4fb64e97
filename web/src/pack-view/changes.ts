// The panes that list the clauses and the examples that the pack changes, as `rankfile diff` reports them.

import { html } from "lit-html";
import { problemList } from "../components/problems";
import { backgroundEngine, batchEngine } from "../engine/client";
import type { RuleSelection } from "../engine/protocol";
import { Query } from "../engine/query";
import type { Html } from "../util/html";
import { diffReport } from "./diff-report";
import { foldedPane, pane } from "./pane";

const changedClausesQuery = new Query(backgroundEngine, "changes");
const changedExamplesQuery = new Query(batchEngine, "upsets");

export function changedClausesPane(rules: RuleSelection): Html {
  return pane({
    title: "What the pack changes",
    state: changedClausesQuery.get({ rules }),
    renderValue: (blocks) =>
      blocks.length > 0 ? diffReport(blocks) : html`<p class="hint">No clause differs.</p>`,
  });
}

export function changedExamplesPane(rules: RuleSelection): Html {
  const { value, errors, busy } = changedExamplesQuery.get({ rules });
  const summary =
    value && !busy ? `${value.changed.length} of ${value.compared}` : busy ? "Working…" : "No result";
  return foldedPane(
    "Examples that change",
    summary,
    html`<p class="hint">Every example of the pack and of all that it extends, run with and without it.</p>
      ${value ? diffReport(value.changed.flat()) : problemList(errors)}`,
  );
}
