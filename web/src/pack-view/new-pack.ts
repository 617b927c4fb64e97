// Starts a pack: a new one that extends a ruleset, a new game, or a copy of one from the cookbook.

import { html, nothing, type TemplateResult } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { closeDialog } from "../components/dialog";
import { rulesetLabel } from "../components/ruleset-label";
import type { Result } from "../data/problem";
import { interactiveEngine } from "../engine/client";
import type { CatalogueEntry } from "../engine/results";
import { setPack } from "../state/files";
import { showErrorAlert } from "../state/notifications";
import { getCatalogue, getGame } from "../state/queries";
import { updateWithUndo, workspace } from "../state/store";
import { inputValue } from "../util/dom";
import { scheduleRender } from "../util/render";

const NEW_PACK_NAME = "club";
const NEW_GAME_NAME = "my_game";
/** The ruleset that every game extends. */
const CORE = "core";

/** The menu's choice, once the visitor has made one. Until then it follows the table. */
let chosenBase: string | undefined;

async function startPack(baseName: string, pendingText: Promise<Result<string | null>>): Promise<void> {
  const { value: text, errors } = await pendingText;
  const name = `${baseName}.rules`;
  closeDialog();
  chosenBase = undefined;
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

function chooseBase(event: Event): void {
  chosenBase = inputValue(event);
  scheduleRender();
}

const cookbookSection = (packs: CatalogueEntry[]): TemplateResult => html`
  <section class="stack">
    <h3>Or copy one from the cookbook</h3>
    <ul class="cookbook">
      ${packs.map(cookbookCard)}
    </ul>
  </section>
`;

export function newPackChooser() {
  const { rulesets = [], cookbook = [] } = getCatalogue() ?? {};
  const games = rulesets.filter(({ playable }) => playable);
  const base =
    rulesets.find(({ name }) => name === chosenBase) ??
    games.find(({ name }) => name === workspace.names[0]) ??
    games.find(({ family }) => family === getGame()?.family) ??
    rulesets.find(({ name }) => name === CORE);
  const isNewGame = base?.name === CORE;
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    const name = isNewGame ? NEW_GAME_NAME : NEW_PACK_NAME;
    void startPack(name, interactiveEngine.request("starter", { name, bases: [base?.name ?? CORE] }));
  };
  const option = (name: string, label: string) =>
    html`<option value=${name} .selected=${live(name === base?.name)}>${label}</option>`;
  const packs = cookbook.filter(({ family }) => family === base?.family);
  return html`
    <section class="stack">
      <h3>Start your own</h3>
      <form class="row" @submit=${onSubmit}>
        <select aria-label="Ruleset to build on" @change=${chooseBase}>
          ${games.map((game) => option(game.name, rulesetLabel(game)))}${option(CORE, "A game of your own")}
        </select>
        <button class="primary" ?disabled=${rulesets.length === 0}>
          ${isNewGame ? "Start a game" : "Start a pack"}
        </button>
      </form>
    </section>
    ${packs.length > 0 ? cookbookSection(packs) : nothing}
  `;
}
