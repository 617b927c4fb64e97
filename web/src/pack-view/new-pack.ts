// Packs to start from: a new one on any ruleset, or a copy of one from the cookbook.

import { html } from "lit-html";
import type { Reply } from "../engine/protocol";
import { catalogue } from "../state/queries";
import { quick } from "../engine/client";
import type { Entry } from "../engine/results";
import { closeDialog } from "../components/dialog";
import { complain } from "../state/notifications";
import { titleOf } from "../combat-view/ruleset-picker";
import { shelve } from "../state/files";
import { replace, work } from "../state/store";

const NEW = "club";

async function begin(stem: string, asked: Promise<Reply<string | null>>): Promise<void> {
  const { value: text, errors } = await asked;
  const name = `${stem}.rules`;
  closeDialog();
  if (errors) complain("The pack did not open", errors);
  else replace(`Started ${name}.`, (draft) => shelve(draft, { name, text: text ?? "" }));
}

function recipe({ name, title }: Entry) {
  const [heading, gist] = (title ?? name).split(/: (.*)/);
  const copy = () => begin(name.replace(/.*\//, ""), quick.ask("shipped", { name: `rules/${name}.rules` }));
  return html`<li>
    <button class="card" @click=${copy}><b>${heading}</b> <small>${gist}</small></button>
  </li>`;
}

function submit(event: SubmitEvent): void {
  event.preventDefault();
  const base = (event.target as HTMLFormElement).querySelector("select")?.value ?? "";
  void begin(NEW, quick.ask("starter", { name: NEW, bases: [base] }));
}

export function cookbook() {
  const { rulesets = [], cookbook = [] } = catalogue() ?? {};
  const option = (entry: Entry) =>
    html`<option value=${entry.name} ?selected=${entry.name === work.names[0]}>${titleOf(entry)}</option>`;
  return html`
    <section class="stack">
      <h3>Start your own</h3>
      <form class="row" @submit=${submit}>
        <select aria-label="Ruleset to build on">
          ${rulesets.filter(({ playable }) => playable).map(option)}
        </select>
        <button class="primary" ?disabled=${rulesets.length === 0}>Start a pack</button>
      </form>
    </section>
    <section class="stack">
      <h3>Or copy one from the cookbook</h3>
      <ul class="recipes">
        ${cookbook.map(recipe)}
      </ul>
    </section>
  `;
}
