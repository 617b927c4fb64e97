// The pane that searches for the smallest combat whose result the pack changes.

import { html } from "lit-html";
import { batchEngine } from "../engine/client";
import type { ResponseBody, RuleSelection } from "../engine/protocol";
import { Query } from "../engine/query";
import { openCombat } from "../state/opening";
import { showErrorAlert } from "../state/notifications";
import { subject } from "../state/subject";
import type { Html } from "../util/html";
import { scheduleRender } from "../util/render";
import { diffReport } from "./diff-report";
import { pane } from "./pane";

const TITLE = "A combat that changes";

const searchQuery = new Query(batchEngine, "witness");
/** The search is slow, so it runs only on request. These are the rules that it was requested for, as JSON. */
let requestedRulesJson: string | undefined;

function searchResult(found: ResponseBody<"witness">): Html {
  if (!found) return html`<p>The search found none, though there may still be one.</p>`;
  const onOpen = async (): Promise<void> => {
    const errors = await openCombat({ name: "the combat that was found", text: found.toml }, subject().rules);
    if (errors) showErrorAlert("The combat did not open", errors);
  };
  return html`
    <pre class="edits" tabindex="0">${found.toml}</pre>
    ${diffReport(found.contrast)}
    <button @click=${onOpen}>Put it on the table</button>
  `;
}

export function changedCombatPane(rules: RuleSelection): Html {
  const rulesJson = JSON.stringify(rules);
  if (rulesJson !== requestedRulesJson) {
    const onSearch = (): void => {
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
