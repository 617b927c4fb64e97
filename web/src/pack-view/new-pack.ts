// Starts a pack: a new one that extends a ruleset, a new game, or a copy of one from the cookbook.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { closeDialog } from "../components/dialog";
import { fitsEdition, splitTitle } from "../components/house-rules";
import { rulesetLabel } from "../components/ruleset-label";
import { choiceOf, PACK_EXTENSION, packDoc } from "../data/documents";
import { COOKBOOK, stemOf } from "../data/packs";
import type { Result } from "../data/problem";
import { interactiveEngine } from "../engine/client";
import type { CatalogueEntry } from "../engine/results";
import { addDocuments, freePackName } from "../state/adding";
import { currentEdition } from "../state/choosing";
import { getCatalogue } from "../state/games";
import { showErrorAlert } from "../state/notifications";
import { getGame } from "../state/queries";
import { subject } from "../state/subject";
import { inputValue } from "../util/dom";
import type { Html } from "../util/html";
import { scheduleRender } from "../util/render";
import { singleTap } from "../util/taps";

const NEW_PACK_NAME = "club.rules";
const NEW_GAME_NAME = "my_game.rules";
/** The ruleset that every game extends. */
const CORE = "core";

/** The menu's choice, once the visitor has made one. Until then it follows the rules in use. */
let chosenBase: string | undefined;

/** `bases` are named beside the pack, for one that fits several editions. */
async function startPack(
  name: string,
  bases: string[],
  pendingText: Promise<Result<string | null>>,
): Promise<void> {
  // The options in use stay, if the edition does.
  const switches = (chosenBase ?? currentEdition()) === currentEdition() ? subject().rules : choiceOf();
  const { value: text, errors } = await pendingText;
  closeDialog();
  chosenBase = undefined;
  if (errors) showErrorAlert("The pack did not open", errors);
  else
    addDocuments(
      [packDoc({ name, text: text ?? "" }, { ...switches, names: [...bases, name] })],
      `Started ${name}`,
    );
}

function cookbookCard(pack: CatalogueEntry, base: string): Html {
  const [heading, description] = splitTitle(pack);
  const name = pack.name.replace(COOKBOOK, "") + PACK_EXTENSION;
  const onClick = (): Promise<void> =>
    startPack(
      name,
      [base],
      interactiveEngine.request("shipped", { name: `rules/${pack.name}${PACK_EXTENSION}` }),
    );
  return html`<li>
    <button class="card" @click=${singleTap(onClick)}><b>${heading}</b> <small>${description}</small></button>
  </li>`;
}

function chooseBase(event: Event): void {
  chosenBase = inputValue(event);
  scheduleRender();
}

function cookbookSection(base: CatalogueEntry): Html {
  const packs = getCatalogue().cookbook.filter((pack) => fitsEdition(pack, base.name));
  if (packs.length === 0) return nothing;
  return html`
    <section class="stack">
      <h3>Or copy one from the cookbook, for that ruleset</h3>
      <ul class="cookbook">
        ${packs.map((pack) => cookbookCard(pack, base.name))}
      </ul>
    </section>
  `;
}

export function newPackChooser(): Html {
  const { rulesets } = getCatalogue();
  const games = rulesets.filter(({ playable }) => playable);
  const base =
    rulesets.find(({ name }) => name === chosenBase) ??
    games.find(({ name }) => name === currentEdition()) ??
    games.find(({ family }) => family === getGame()?.family) ??
    rulesets.find(({ name }) => name === CORE);
  const isNewGame = base?.name === CORE;
  const onStart = (): Promise<void> => {
    const name = freePackName(isNewGame ? NEW_GAME_NAME : NEW_PACK_NAME);
    return startPack(
      name,
      [],
      interactiveEngine.request("starter", { name: stemOf(name), bases: [base?.name ?? CORE] }),
    );
  };
  const option = (name: string, label: string): Html =>
    html`<option value=${name} .selected=${live(name === base?.name)}>${label}</option>`;
  return html`
    <section class="stack">
      <h3>Start your own</h3>
      <div class="row start-pack">
        <select aria-label="Ruleset to build on" @change=${chooseBase}>
          ${games.map((game) => option(game.name, rulesetLabel(game)))}${option(CORE, "A game of your own")}
        </select>
        <button class="primary" ?disabled=${rulesets.length === 0} @click=${singleTap(onStart)}>
          ${isNewGame ? "Start a game" : "Start a pack"}
        </button>
      </div>
    </section>
    ${base ? cookbookSection(base) : nothing}
  `;
}
