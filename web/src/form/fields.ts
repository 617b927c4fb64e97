// The fields of one unit, fighter, side or combat, as the ruleset declares them.

import { html, nothing } from "lit-html";
import type { Field, Owner, OwnerKind } from "../engine/protocol";
import { getFields, getResolution } from "../state/queries";
import { icon } from "../components/icons";
import { setFact, factsOf, namesOfKind, nameOf, setRelation, getRelation } from "../data/edits";
import { getOwn, type Facts } from "../data/workspace";
import { updateWorkspace, workspace } from "../state/store";
import { control, isChip, formatValue, type FieldBinding } from "./controls";
import { fieldId, isExpanded, unfold } from "../state/form";

function thingOf({ side, unit, fighter }: Owner): OwnerKind {
  return side != null ? "side" : unit == null ? "combat" : fighter == null ? "unit" : "fighter";
}

const stated = (owner: Owner, field: Field) => getOwn(factsOf(workspace.combat, owner), field.key);

/** A unit has its troops' fields too. A field that is not offered appears only so that it can be taken back. */
export function fieldsOf(owner: Owner): Field[] {
  const thing = thingOf(owner);
  const isOwn = (field: Field) => field.owner === thing || (thing === "unit" && field.owner === "fighter");
  return getFields().filter(
    (field) =>
      isOwn(field) && field.key !== "engages" && (field.offered || stated(owner, field) !== undefined),
  );
}

function slot(owner: Owner, field: Field): FieldBinding {
  const inherited =
    owner.fighter != null && !field.own && !field.outcome ? stated({ unit: owner.unit }, field) : undefined;
  const fixed = inherited ?? field.default ?? undefined;
  const reading = getOwn(factsOf(getResolution().last?.readings, owner), field.key);
  return {
    id: fieldId(owner, field.key),
    label: field.title,
    field,
    value: stated(owner, field),
    fallback: fixed ?? reading,
    isWorkedOut: fixed === undefined && field.optional,
    set: (value) => updateWorkspace(({ combat }) => setFact(combat, owner, field.key, value)),
  };
}

function grid(slots: FieldBinding[]) {
  const order = ({ field }: FieldBinding) => (field.kind === "number" && !field.outcome ? 0 : 1);
  const [chips, others] = [
    slots.filter(isChip),
    slots.filter((it) => !isChip(it)).sort((a, b) => order(a) - order(b)),
  ];
  return html`
    ${others.length > 0 ? html`<div class="fields">${others.map(control)}</div>` : nothing}
    ${chips.length > 0 ? html`<div class="chips">${chips.map(control)}</div>` : nothing}
  `;
}

function related(owner: Owner, field: Field, per: OwnerKind) {
  const own = nameOf(workspace.combat, owner);
  const farEnd = (combat: typeof workspace.combat, name: string): Facts | undefined => {
    if (!field.mutual) return undefined;
    if (per === "side") return getOwn(combat.side, name);
    return combat.unit.flatMap((unit) => [unit, ...(unit.fighter ?? [])]).find((it) => it.name === name);
  };
  const towards = (other: string, index: number): FieldBinding => ({
    id: fieldId(owner, `${field.key}-${index}`),
    label: other,
    field,
    value:
      getOwn(getRelation(factsOf(workspace.combat, owner), field.key), other) ??
      getOwn(getRelation(farEnd(workspace.combat, other), field.key), own),
    fallback: field.default ?? undefined,
    isWorkedOut: field.default === null && field.optional,
    set: (value) =>
      updateWorkspace(({ combat }) => {
        setRelation(farEnd(combat, other) ?? {}, field.key, own, undefined);
        const keys = { [field.key]: getRelation(factsOf(combat, owner), field.key) };
        setRelation(keys, field.key, other, value);
        setFact(combat, owner, field.key, getOwn(keys, field.key));
      }),
  });
  const slots = namesOfKind(workspace.combat, per)
    .filter((other) => other !== own)
    .map(towards);
  return html`
    <fieldset id=${fieldId(owner, field.key)}>
      <legend>${field.title}</legend>
      ${field.text && html`<p class="hint">${field.text}</p>`} ${grid(slots)}
    </fieldset>
  `;
}

function section(owner: Owner, list: Field[]) {
  const plain = list.filter((field) => !field.per).map((field) => slot(owner, field));
  return html`${grid(plain)}${list.map((field) => field.per && related(owner, field, field.per))}`;
}

const isFirst = (field: Field) => field.common || field.on_trial;

export const commonFields = (owner: Owner) => section(owner, fieldsOf(owner).filter(isFirst));

export function packFields(owner: Owner) {
  const list = fieldsOf(owner).filter((field) => field.on_trial);
  return list.length > 0 ? section(owner, list) : undefined;
}

/** Says what is stated inside a fold, so that nothing which counts is hidden. */
function digest(owner: Owner, list: Field[]): string {
  const words = (field: Field) => {
    const value = stated(owner, field);
    if (value === undefined) return [];
    const title = field.key.length <= 2 ? field.key.toUpperCase() : field.title;
    return value === true || field.per ? title : `${title} ${formatValue(field, value)}`;
  };
  // A line breaks only between one fact and the next.
  return list
    .flatMap(words)
    .map((fact) => fact.replaceAll(" ", "\u00a0"))
    .join(", ");
}

/** The fields that are not common, behind a fold. `first` stands above them. */
export function moreFields(owner: Owner, words: string, first?: () => unknown) {
  const list = fieldsOf(owner).filter((field) => !isFirst(field));
  if (list.length === 0 && !first) return nothing;
  const [facts, outcomes] = [list.filter((field) => !field.outcome), list.filter((field) => field.outcome)];
  const isOpen = isExpanded(owner);
  const body = () => html`
    <div class="stack">
      ${first?.()}${section(owner, facts)}
      ${
        outcomes.length > 0
          ? html`<fieldset>
              <legend>What is known to have happened</legend>
              ${section(owner, outcomes)}
            </fieldset>`
          : nothing
      }
    </div>
  `;
  return html`
    <div class="fold">
      <button class="summary" aria-expanded=${isOpen} @click=${() => unfold(owner, !isOpen)}>
        ${icon("next")}<b>${words}</b> <span>${digest(owner, first ? fieldsOf(owner) : list)}</span>
      </button>
      ${isOpen ? body() : nothing}
    </div>
  `;
}
