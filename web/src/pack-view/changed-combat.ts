// The pane that searches for the smallest combat whose result the pack changes.

import { html } from "lit-html";
import { batchEngine } from "../engine/client";
import type { ResponseBody, RuleSelection } from "../engine/protocol";
import { Query } from "../engine/query";
import { openCombat } from "../state/files";
import { showErrorAlert } from "../state/notifications";
import { scheduleRender } from "../util/render";
import { diffReport } from "./diff-report";
import { pane } from "./pane";

const TITLE = "A combat that changes";

const searchQuery = new Query(batchEngine, "witness");
/** The search is slow, so it runs only on request. These are the rules that it was requested for, as JSON. */
let requestedRulesJson: string | undefined;

function searchResult(found: ResponseBody<"witness">) {
  if (!found) return html`<p>The search found none, though there may still be one.</p>`;
  const onOpen = async () => {
    const errors = await openCombat({ name: "the combat that was found", text: found.toml });
    if (errors) showErrorAlert("The combat did not open", errors);
  };
  return html`
    <pre class="edits">${found.toml}</pre>
    ${diffReport(found.contrast)}
    <button @click=${onOpen}>Put it on the table</button>
  `;
}

export function changedCombatPane(rules: RuleSelection) {
  const rulesJson = JSON.stringify(rules);
  if (rulesJson !== requestedRulesJson) {
    const onSearch = () => {
      requestedRulesJson = rulesJson;
      scheduleRender();
    };
    return pane({
      title: TITLE,
      state: { value: null, errors: [], busy: false },
      renderValue: () => html`<button @click=${onSearch}>Search for the smallest</button>`,
    });
  }
  const state = searchQuery.get({ rules });
  // While searching, hide the combat that was found for earlier rules.
  return pane({
    title: TITLE,
    state: state.busy ? { errors: [], busy: true } : state,
    renderValue: searchResult,
  });
}
