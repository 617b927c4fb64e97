// The choice of ruleset, of its FAQ, and of its optional rules.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import type { Group } from "../engine/protocol";
import { getCatalogue, getGroups } from "../state/queries";
import type { CatalogueEntry } from "../engine/results";
import { inputValue } from "../form/controls";
import { showDialog } from "../components/dialog";
import { icon } from "../components/icons";
import { updateWorkspace, workspace } from "../state/store";

/** A ruleset with this after its name is the same one with its FAQ. */
const FAQ = "_faq";
const JOIN = " + ";

const isOn = ({ name, on }: Group) =>
  workspace.with.includes(name) || (on && !workspace.without.includes(name));
const use = (names: string[]) => updateWorkspace((draft) => (draft.names = names));

const toggle = (name: string, words: unknown, on: boolean, flip: () => void) => html`
  <label class="switch"
    ><input id="switch-${name}" type="checkbox" role="switch" .checked=${live(on)} @change=${flip} /><span
      >${words}</span
    ></label
  >
`;

function groupSwitch(group: Group) {
  const wanted = !isOn(group);
  const flip = () =>
    updateWorkspace((draft) => {
      for (const [list, on] of [
        ["with", true],
        ["without", false],
      ] as const) {
        draft[list] = draft[list].filter((name) => name !== group.name);
        if (wanted === on && wanted !== group.on) draft[list].push(group.name);
      }
    });
  return toggle(group.name, html`<b>${group.title}</b> <small>${group.text}</small>`, !wanted, flip);
}

function sections() {
  const all = getGroups();
  const isRuling = ({ kind }: Group) => kind !== "special rule";
  const lists = {
    "Optional rules": all.filter((group) => !group.on),
    "Rulings and house rules in force": all.filter((group) => group.on && isRuling(group)),
    "Special rules that vary by edition": all.filter(
      (group) => group.on && group.optional && !isRuling(group),
    ),
  };
  return Object.entries(lists).filter(([, list]) => list.length > 0);
}

const switches = () =>
  sections().map(
    ([title, list]) =>
      html`<section class="switches">
        <h3>${title}</h3>
        ${list.map(groupSwitch)}
      </section>`,
  );

export function optionsButton() {
  const all = sections().flatMap(([, list]) => list);
  const changed = all.filter((group) => isOn(group) !== group.on).length;
  if (all.length === 0) return nothing;
  return html`
    <button class="options" title="Options" @click=${() => showDialog("Options", switches)}>
      ${icon("sliders")}<span>Options</span>${changed > 0 ? html`<i class="badge">${changed}</i>` : nothing}
    </button>
  `;
}

/** Puts the edition first, since a phone's menu has room for little else. */
export function rulesetLabel({ name, title }: CatalogueEntry): string {
  const [game, edition] = (title ?? name).split(/, (.*)/);
  return /^\d/.test(edition ?? "") ? `${edition ?? ""} · ${game ?? ""}` : (title ?? name);
}

export function rulesetPicker() {
  const { rulesets = [], cookbook = [] } = getCatalogue() ?? {};
  const isShipped = (name: string) => rulesets.some((entry) => entry.name === name);
  const plain = (name: string) =>
    name.endsWith(FAQ) && isShipped(name.slice(0, -FAQ.length)) ? name.slice(0, -FAQ.length) : name;
  const full = workspace.names.join(JOIN);
  const current = plain(full);
  const entry = (name: string, title = name): CatalogueEntry => ({ name, title, text: null, playable: true });
  const menus = {
    Rulesets: rulesets.filter(({ name, playable }) => playable && plain(name) === name),
    "On your desk": workspace.pack ? [entry(workspace.pack.name)] : [],
    "House rules from the cookbook": cookbook,
  };
  const isListed = Object.values(menus).some((list) => list.some(({ name }) => name === current));
  const option = (it: CatalogueEntry) =>
    html`<option value=${it.name} .selected=${live(it.name === current)}>${rulesetLabel(it)}</option>`;
  const flip = () => use([full === current ? current + FAQ : current]);
  return html`
    <div class="rules">
      <select aria-label="Ruleset" @change=${(event: Event) => use(inputValue(event).split(JOIN))}>
        ${isListed ? nothing : option(entry(current))}
        ${Object.entries(menus).map(([title, list]) => (list.length > 0 ? html`<optgroup label=${title}>${list.map(option)}</optgroup>` : nothing))}
      </select>
      ${isShipped(current + FAQ) ? toggle(FAQ, "FAQ", full !== current, flip) : nothing} ${optionsButton()}
    </div>
  `;
}
