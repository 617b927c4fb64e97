// Starts a pack: either a new one that extends a ruleset, or a copy of one from the cookbook.

import { html } from "lit-html";
import { closeDialog } from "../components/dialog";
import { rulesetLabel } from "../components/ruleset-label";
import type { Result } from "../data/problem";
import { interactiveEngine } from "../engine/client";
import type { CatalogueEntry } from "../engine/results";
import { setPack } from "../state/files";
import { showErrorAlert } from "../state/notifications";
import { getCatalogue } from "../state/queries";
import { updateWithUndo, workspace } from "../state/store";

const NEW_PACK_NAME = "club";

async function startPack(baseName: string, pendingText: Promise<Result<string | null>>): Promise<void> {
  const { value: text, errors } = await pendingText;
  const name = `${baseName}.rules`;
  closeDialog();
  if (errors) showErrorAlert("The pack did not open", errors);
  else updateWithUndo(`Started ${name}.`, (draft) => setPack(draft, { name, text: text ?? "" }));
}

function cookbookCard({ name, title }: CatalogueEntry) {
  const [heading, description] = (title ?? name).split(/: (.*)/);
  const baseName = name.replace(/.*\//, "");
  const onClick = () =>
    startPack(baseName, interactiveEngine.request("shipped", { name: `rules/${name}.rules` }));
  return html`<li>
    <button class="card" @click=${onClick}><b>${heading}</b> <small>${description}</small></button>
  </li>`;
}

function onSubmit(event: SubmitEvent): void {
  event.preventDefault();
  const ruleset = (event.target as HTMLFormElement).querySelector("select")?.value ?? "";
  void startPack(
    NEW_PACK_NAME,
    interactiveEngine.request("starter", { name: NEW_PACK_NAME, bases: [ruleset] }),
  );
}

export function newPackChooser() {
  const { rulesets = [], cookbook = [] } = getCatalogue() ?? {};
  const option = (entry: CatalogueEntry) => {
    const isSelected = entry.name === workspace.names[0];
    return html`<option value=${entry.name} ?selected=${isSelected}>${rulesetLabel(entry)}</option>`;
  };
  return html`
    <section class="stack">
      <h3>Start your own</h3>
      <form class="row" @submit=${onSubmit}>
        <select aria-label="Ruleset to build on">
          ${rulesets.filter(({ playable }) => playable).map(option)}
        </select>
        <button class="primary" ?disabled=${rulesets.length === 0}>Start a pack</button>
      </form>
    </section>
    <section class="stack">
      <h3>Or copy one from the cookbook</h3>
      <ul class="cookbook">
        ${cookbook.map(cookbookCard)}
      </ul>
    </section>
  `;
}
