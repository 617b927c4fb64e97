// The ruleset menu, with the FAQ switch and the Options button beside it.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { optionsButton } from "../components/options";
import { rulesetLabel } from "../components/ruleset-label";
import { toggleSwitch } from "../components/switch";
import type { CatalogueEntry } from "../engine/results";
import { getCatalogue, getGame } from "../state/queries";
import { updateWorkspace, workspace } from "../state/store";
import { inputValue } from "../util/dom";

/** `whfb6_faq` is `whfb6` with its FAQ. The menu lists only the latter, and the switch adds the suffix. */
const FAQ_SUFFIX = "_faq";
/** Joins the names of several rulesets into one option of the menu. */
const NAME_SEPARATOR = " + ";

const setRulesets = (names: string[]) => updateWorkspace((draft) => (draft.names = names));

/** A menu entry for rules that are not in the catalogue. */
const customEntry = (name: string): CatalogueEntry => ({
  name,
  title: name,
  text: null,
  playable: true,
  family: "",
});

export function rulesetPicker() {
  const { rulesets = [], cookbook = [] } = getCatalogue() ?? {};
  const isShipped = (name: string) => rulesets.some((entry) => entry.name === name);
  const withoutFaq = (name: string) => {
    const base = name.slice(0, -FAQ_SUFFIX.length);
    return name.endsWith(FAQ_SUFFIX) && isShipped(base) ? base : name;
  };
  const activeName = workspace.names.join(NAME_SEPARATOR);
  const selectedName = withoutFaq(activeName);
  const sections = [
    {
      label: "Rulesets",
      entries: rulesets.filter(({ name, playable }) => playable && withoutFaq(name) === name),
    },
    { label: "On your desk", entries: workspace.pack ? [customEntry(workspace.pack.name)] : [] },
    {
      label: "House rules from the cookbook",
      entries: cookbook.filter(({ family }) => family === getGame()?.family),
    },
  ];
  const isListed = sections.some(({ entries }) => entries.some(({ name }) => name === selectedName));
  const option = (entry: CatalogueEntry) => {
    const isSelected = entry.name === selectedName;
    return html`<option value=${entry.name} .selected=${live(isSelected)}>${rulesetLabel(entry)}</option>`;
  };
  const optionGroups = sections.map(({ label, entries }) =>
    entries.length > 0 ? html`<optgroup label=${label}>${entries.map(option)}</optgroup>` : nothing,
  );
  const onChange = (event: Event) => setRulesets(inputValue(event).split(NAME_SEPARATOR));
  const isFaqOn = activeName !== selectedName;
  const faqSwitch = toggleSwitch({
    name: FAQ_SUFFIX,
    label: "FAQ",
    checked: isFaqOn,
    onToggle: () => setRulesets([isFaqOn ? selectedName : selectedName + FAQ_SUFFIX]),
  });
  return html`
    <div class="ruleset-picker">
      <select aria-label="Ruleset" @change=${onChange}>
        ${isListed ? nothing : option(customEntry(selectedName))} ${optionGroups}
      </select>
      ${isShipped(selectedName + FAQ_SUFFIX) ? faqSwitch : nothing} ${optionsButton()}
    </div>
  `;
}
