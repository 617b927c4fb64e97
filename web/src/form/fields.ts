// Lays out the fields of one unit, fighter, side or combat.

import { html, nothing } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { icon } from "../components/icons";
import { factsOf, getNames, NAME_LISTS, type Owner, type OwnerKind, printedNames } from "../data/combat";
import { setListed } from "../data/edits";
import type { Field } from "../data/field";
import { fieldId, isExpanded, setExpanded } from "../state/form";
import { subject } from "../state/subject";
import type { Html } from "../util/html";
import { singleTap } from "../util/taps";
import { bindField, bindRelation, type FieldBinding, labelOf, statedValue } from "./bindings";
import { fieldControl, isCheckbox } from "./controls";
import { showFinder } from "./finder";
import { fieldsOf, isCharacteristic, isCommon, isShown } from "./keys";
import { formatValue } from "./values";

/** The list is keyed, or the control that has the focus would pass to another fact when the fields change. */
const controlList = (bindings: FieldBinding[]): unknown => repeat(bindings, ({ id }) => id, fieldControl);

/** Lays out plain numbers first, then the other controls, and then the checkboxes. */
function controlGrid(bindings: FieldBinding[]): Html {
  const sortKey = ({ field }: FieldBinding): number => (field.kind === "number" && !field.outcome ? 0 : 1);
  const checkboxes = bindings.filter(isCheckbox);
  const others = bindings.filter((binding) => !isCheckbox(binding)).sort((a, b) => sortKey(a) - sortKey(b));
  return html`
    ${others.length > 0 ? html`<div class="fields">${controlList(others)}</div>` : nothing}
    ${checkboxes.length > 0 ? html`<div class="chips">${controlList(checkboxes)}</div>` : nothing}
  `;
}

const relationFieldset = (owner: Owner, field: Field, per: OwnerKind): Html => html`
  <fieldset id=${fieldId(owner, field.key)}>
    <legend>${labelOf(field)}</legend>
    ${field.text && html`<p class="hint">${field.text}</p>`} ${controlGrid(bindRelation(owner, field, per))}
  </fieldset>
`;

function fieldSection(owner: Owner, fields: Field[]): Html {
  const bindings = fields.filter((field) => !field.per).map((field) => bindField(owner, field));
  const relations = repeat(
    fields.filter((field) => field.per),
    ({ key }) => key,
    (field) => field.per && relationFieldset(owner, field, field.per),
  );
  return html`${controlGrid(bindings)}${relations}`;
}

/** The fields that are shown without expanding anything. */
export const commonFields = (owner: Owner): Html => fieldSection(owner, fieldsOf(owner).filter(isCommon));

/** The fields that a pack or an optional rule adds, or undefined if there are none. */
export function packFields(owner: Owner): Html | undefined {
  const fields = fieldsOf(owner).filter((field) => field.on_trial);
  return fields.length > 0 ? fieldSection(owner, fields) : undefined;
}

/** Lists what is stated on one line, so that a collapsed section hides nothing that affects the result. */
function summarize(owner: Owner, fields: Field[]): string {
  const describe = (field: Field): string | string[] => {
    const value = statedValue(owner, field);
    if (value === undefined || (Array.isArray(value) && value.length === 0)) return [];
    const title = isCharacteristic(field) ? field.key.toUpperCase() : field.title;
    if (value === false) return `${title}: no`;
    // A non-breaking space keeps a value beside its title.
    return value === true || field.per ? title : `${title}\u00a0${formatValue(field, value)}`;
  };
  return [...fields.flatMap(describe), ...printedNames(factsOf(subject().combat, owner))].join(", ");
}

/** The rules and items that an owner has by their printed names, and those that are not modelled. */
function printedChips(owner: Owner): Html {
  const facts = factsOf(subject().combat, owner);
  const chip = (key: string, name: string): Html => {
    const onRemove = (): void =>
      subject().edit({ label: `Removed ${name}`, announce: true }, (combat) =>
        setListed(combat, { ...owner, key }, name, false),
      );
    return html`<button class="chip listed" aria-label="Remove ${name}" @click=${singleTap(onRemove)}>
      ${key === "left_out" ? `Left out: ${name}` : name}${icon("close")}
    </button>`;
  };
  const chips = [...NAME_LISTS, "left_out"].flatMap((key) =>
    getNames(facts, key).map((name) => chip(key, name)),
  );
  return chips.length > 0 ? html`<div class="chips">${chips}</div>` : nothing;
}

/** A collapsible section with the keys that are not common. With `includeCommon`, it holds those too. */
export function collapsibleFields(owner: Owner, label: string, { includeCommon = false } = {}): Html {
  const all = fieldsOf(owner);
  const uncommon = all.filter((field) => !isCommon(field));
  if (uncommon.length === 0 && !includeCommon) return nothing;
  const isOpen = isExpanded(owner);
  const shown = (includeCommon ? all : uncommon).filter((field) => isShown(owner, field));
  const body = (): Html => html`
    <div class="stack">
      ${fieldSection(owner, shown)}${printedChips(owner)}
      <button class="add" @click=${() => showFinder(owner)}>
        ${icon("plus")}${owner.unit == null ? "Add something" : "Add a rule or an item"}
      </button>
    </div>
  `;
  return html`
    <div class="collapsible">
      <button class="summary" aria-expanded=${isOpen} @click=${() => setExpanded(owner, !isOpen)}>
        ${icon("next")}<b>${label}</b> <span>${isOpen ? "" : summarize(owner, shown)}</span>
      </button>
      ${isOpen ? body() : nothing}
    </div>
  `;
}
