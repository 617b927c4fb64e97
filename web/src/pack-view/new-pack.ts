// Packs to start from: a new one on any ruleset, or a copy of one from the cookbook.

import { html } from "lit-html";
import type { Result } from "../engine/protocol";
import { getCatalogue } from "../state/queries";
import { interactiveEngine } from "../engine/client";
import type { CatalogueEntry } from "../engine/results";
import { closeDialog } from "../components/dialog";
import { showErrorAlert } from "../state/notifications";
import { rulesetLabel } from "../combat-view/ruleset-picker";
import { setPack } from "../state/files";
import { updateWithUndo, workspace } from "../state/store";

const NEW = "club";

async function begin(stem: string, asked: Promise<Result<string | null>>): Promise<void> {
  const { value: text, errors } = await asked;
  const name = `${stem}.rules`;
  closeDialog();
  if (errors) showErrorAlert("The pack did not open", errors);
  else updateWithUndo(`Started ${name}.`, (draft) => setPack(draft, { name, text: text ?? "" }));
}

function recipe({ name, title }: CatalogueEntry) {
  const [heading, gist] = (title ?? name).split(/: (.*)/);
  const copy = () =>
    begin(name.replace(/.*\//, ""), interactiveEngine.request("shipped", { name: `rules/${name}.rules` }));
  return html`<li>
    <button class="card" @click=${copy}><b>${heading}</b> <small>${gist}</small></button>
  </li>`;
}

function submit(event: SubmitEvent): void {
  event.preventDefault();
  const base = (event.target as HTMLFormElement).querySelector("select")?.value ?? "";
  void begin(NEW, interactiveEngine.request("starter", { name: NEW, bases: [base] }));
}

export function newPackChooser() {
  const { rulesets = [], cookbook = [] } = getCatalogue() ?? {};
  const option = (entry: CatalogueEntry) =>
    html`<option value=${entry.name} ?selected=${entry.name === workspace.names[0]}>
      ${rulesetLabel(entry)}
    </option>`;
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
