// The pack's own examples, passing or failing.

import { html } from "lit-html";
import type { RuleSelection } from "../engine/protocol";
import { backgroundEngine } from "../engine/client";
import { Query } from "../engine/query";
import type { TestReport } from "../engine/results";
import { icon } from "../components/icons";
import { sourceLink } from "../components/source-links";
import { problemList } from "../components/problems";
import { formatCount } from "../util/format";
import { pane } from "./pane";

const query = new Query(backgroundEngine, "test");

const verdict = ({ title, place, passed, errors }: TestReport["examples"][number]) => html`
  <li class=${passed ? "passed" : "failed"}>
    <span role="img" aria-label=${passed ? "Passes" : "Fails"}>${icon(passed ? "tick" : "close")}</span>
    <div>${sourceLink(place, title)}${problemList(errors)}</div>
  </li>
`;

function tally({ passed, failed }: TestReport) {
  if (failed > 0)
    return html`<span class="pill bad">${failed} of ${formatCount(passed + failed, "example")} failed</span>`;
  return passed > 0
    ? html`<span class="pill good">${formatCount(passed, "example")} passed</span>`
    : html`<span class="pill">None yet</span>`;
}

export function examplesPane(rules: RuleSelection) {
  const state = query.get({ rules });
  const hint = html`<p class="hint">Write an <code>example</code>, and it is checked here as you type.</p>`;
  const list = (tested: TestReport) =>
    tested.examples.length > 0
      ? html`<ul class="verdicts">
          ${tested.examples.map(verdict)}
        </ul>`
      : hint;
  return pane("Examples", state, list, state.value && tally(state.value));
}
