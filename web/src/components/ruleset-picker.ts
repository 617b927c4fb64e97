// The subject's rules: the menu of editions, the FAQ switch, and the House rules and Options buttons.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { chooseEdition, chooseFaq, currentEdition, hasFaq, withFaq, withoutFaq } from "../state/choosing";
import { getCatalogue } from "../state/games";
import { place } from "../state/place";
import { getGame } from "../state/queries";
import { inputValue } from "../util/dom";
import type { Html } from "../util/html";
import { houseRulesButton, packsInForce } from "./house-rules";
import { optionsButton } from "./options";
import { rulesetLabel, rulesLabel } from "./ruleset-label";
import { toggleSwitch } from "./switch";

function editionMenu(selected: string): Html {
  // An army or a pack belongs to one game. The table can turn to another.
  const editions = getCatalogue().rulesets.filter(
    ({ name, playable, family }) =>
      playable && withoutFaq(name) === name && (place.view === "table" || family === getGame()?.family),
  );
  const option = (name: string, label: string): Html =>
    html`<option value=${name} .selected=${live(name === selected)}>${label}</option>`;
  return html`<select aria-label="Ruleset" @change=${(event: Event) => chooseEdition(inputValue(event))}>
    ${editions.some(({ name }) => name === selected) ? nothing : option(selected, selected)}
    ${editions.map((edition) => option(edition.name, rulesetLabel(edition)))}
  </select>`;
}

export function rulesetPicker(): Html {
  const edition = currentEdition();
  const isFaqOn = edition === withFaq(edition);
  const faqSwitch = toggleSwitch({
    name: "faq",
    label: "FAQ",
    checked: isFaqOn,
    onToggle: () => chooseFaq(!isFaqOn),
  });
  const packs = packsInForce().filter((name) => name !== edition);
  return html`
    <div class="ruleset-picker">
      <div class="edition">${editionMenu(withoutFaq(edition))}${hasFaq(edition) ? faqSwitch : nothing}</div>
      ${houseRulesButton()}${optionsButton()}
      ${packs.length > 0 ? html`<p class="hint">With ${rulesLabel(packs)}.</p>` : nothing}
    </div>
  `;
}
