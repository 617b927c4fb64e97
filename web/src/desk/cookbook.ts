// Packs to start from: a new one on any ruleset, or a copy of one from the cookbook.

import { html } from "lit-html";
import type { Reply } from "../engine/api";
import { catalogue } from "../engine/current";
import { quick } from "../engine/lane";
import type { Entry } from "../engine/results";
import { closeDialog } from "../parts/dialog";
import { complain } from "../parts/notices";
import { titleOf } from "../table/rules";
import { shelve } from "../work/files";
import { replace, work } from "../work/store";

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
