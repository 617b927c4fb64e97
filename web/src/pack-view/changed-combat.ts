// The smallest combat that the pack decides differently. The search is long, so it waits to be asked.

import { html } from "lit-html";
import type { Answer, Choice } from "../engine/protocol";
import { long } from "../engine/client";
import { Query } from "../engine/query";
import { refresh } from "../util/render";
import { openCombat } from "../state/files";
import { complain } from "../state/notifications";
import { pane } from "./pane";
import { report } from "./diff-report";

const TITLE = "A combat that changes";

const query = new Query(long, "witness");
let wanted: string | undefined;

function found(witness: Answer<"witness">) {
  if (!witness) return html`<p>The search found none, though there may still be one.</p>`;
  const open = async () => {
    const errors = await openCombat({ name: "the combat that was found", text: witness.toml });
    if (errors) complain("The combat did not open", errors);
  };
  return html`
    <pre class="edits">${witness.toml}</pre>
    ${report(witness.contrast)}
    <button @click=${open}>Put it on the table</button>
  `;
}

export function witness(rules: Choice) {
  const key = JSON.stringify(rules);
  const search = () => {
    wanted = key;
    refresh();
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
