// The smallest combat that the pack decides differently. The search is long, so it waits to be asked.

import { html } from "lit-html";
import type { ResponseBody, RuleSelection } from "../engine/protocol";
import { batchEngine } from "../engine/client";
import { Query } from "../engine/query";
import { scheduleRender } from "../util/render";
import { openCombat } from "../state/files";
import { showErrorAlert } from "../state/notifications";
import { pane } from "./pane";
import { diffReport } from "./diff-report";

const TITLE = "A combat that changes";

const query = new Query(batchEngine, "witness");
let wanted: string | undefined;

function found(witness: ResponseBody<"witness">) {
  if (!witness) return html`<p>The search found none, though there may still be one.</p>`;
  const open = async () => {
    const errors = await openCombat({ name: "the combat that was found", text: witness.toml });
    if (errors) showErrorAlert("The combat did not open", errors);
  };
  return html`
    <pre class="edits">${witness.toml}</pre>
    ${diffReport(witness.contrast)}
    <button @click=${open}>Put it on the table</button>
  `;
}

export function changedCombatPane(rules: RuleSelection) {
  const key = JSON.stringify(rules);
  const search = () => {
    wanted = key;
    scheduleRender();
  };
  const idle = {
    value: html`<button @click=${search}>Search for the smallest</button>`,
    errors: [],
    busy: false,
  };
  if (wanted !== key) return pane(TITLE, idle, (button) => button);
  const state = query.get({ rules });
  return pane(TITLE, state.busy ? { errors: [], busy: true } : state, found);
}
