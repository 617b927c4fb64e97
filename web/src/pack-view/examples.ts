// The pack's own examples, passing or failing.

import { html } from "lit-html";
import type { Choice } from "../engine/protocol";
import { slow } from "../engine/client";
import { Query } from "../engine/query";
import type { Tested } from "../engine/results";
import { icon } from "../components/icons";
import { placeLink } from "../components/source-links";
import { problems } from "../components/problems";
import { counted } from "../util/format";
import { pane } from "./pane";

const query = new Query(slow, "test");

const verdict = ({ title, place, passed, errors }: Tested["examples"][number]) => html`
  <li class=${passed ? "passed" : "failed"}>
    <span role="img" aria-label=${passed ? "Passes" : "Fails"}>${icon(passed ? "tick" : "close")}</span>
    <div>${placeLink(place, title)}${problems(errors)}</div>
  </li>
`;

function tally({ passed, failed }: Tested) {
  if (failed > 0)
    return html`<span class="pill bad">${failed} of ${counted(passed + failed, "example")} failed</span>`;
  return passed > 0
    ? html`<span class="pill good">${counted(passed, "example")} passed</span>`
    : html`<span class="pill">None yet</span>`;
}

export function examples(rules: Choice) {
  const state = query.get({ rules });
  const hint = html`<p class="hint">Write an <code>example</code>, and it is checked here as you type.</p>`;
  const list = (tested: Tested) =>
    tested.examples.length > 0
      ? html`<ul class="verdicts">
          ${tested.examples.map(verdict)}
        </ul>`
      : hint;
  return pane("Examples", state, list, state.value && tally(state.value));
}
