// The pane that runs the pack's own examples, and shows which pass.

import { html } from "lit-html";
import { icon } from "../components/icons";
import { problemList } from "../components/problems";
import { sourceLink } from "../components/source-links";
import { backgroundEngine } from "../engine/client";
import type { RuleSelection } from "../engine/protocol";
import { Query } from "../engine/query";
import type { ExampleResult, TestReport } from "../engine/results";
import { formatCount } from "../util/format";
import { pane } from "./pane";

const testQuery = new Query(backgroundEngine, "test");

const exampleItem = ({ title, place, passed, errors }: ExampleResult) => html`
  <li class=${passed ? "passed" : "failed"}>
    <span role="img" aria-label=${passed ? "Passes" : "Fails"}>${icon(passed ? "tick" : "close")}</span>
    <div>${sourceLink(place, title)}${problemList(errors)}</div>
  </li>
`;

function exampleList({ examples }: TestReport) {
  if (examples.length === 0) {
    return html`<p class="hint">Write an <code>example</code>, and it is checked here as you type.</p>`;
  }
  return html`<ul class="examples">
    ${examples.map(exampleItem)}
  </ul>`;
}

function summaryBadge({ passed, failed }: TestReport) {
  if (failed > 0) {
    return html`<span class="pill bad">${failed} of ${formatCount(passed + failed, "example")} failed</span>`;
  }
  if (passed > 0) return html`<span class="pill good">${formatCount(passed, "example")} passed</span>`;
  return html`<span class="pill">None yet</span>`;
}

export function examplesPane(rules: RuleSelection) {
  const state = testQuery.get({ rules });
  return pane({
    title: "Examples",
    state,
    renderValue: exampleList,
    badge: state.value && summaryBadge(state.value),
  });
}
