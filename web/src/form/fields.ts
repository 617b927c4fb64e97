// The fields of one unit, fighter, side or combat, as the ruleset declares them.

import { html, nothing } from "lit-html";
import type { Field, Owner, Thing } from "../engine/protocol";
import { fields, resolved } from "../state/queries";
import { icon } from "../components/icons";
import { give, keysOf, named, nameOf, relate, relation } from "../data/edits";
import { at, type Keys } from "../data/workspace";
import { change, work } from "../state/store";
import { control, isChip, shown, type Slot } from "./controls";
import { idOf, isUnfolded, unfold } from "../state/form";

function thingOf({ side, unit, fighter }: Owner): Thing {
  return side != null ? "side" : unit == null ? "combat" : fighter == null ? "unit" : "fighter";
}

const stated = (owner: Owner, field: Field) => at(keysOf(work.combat, owner), field.key);

/** A unit has its troops' fields too. A field that is not offered appears only so that it can be taken back. */
export function fieldsOf(owner: Owner): Field[] {
  const thing = thingOf(owner);
  const isOwn = (field: Field) => field.owner === thing || (thing === "unit" && field.owner === "fighter");
  return fields().filter(
    (field) =>
      isOwn(field) && field.key !== "engages" && (field.offered || stated(owner, field) !== undefined),
  );
}

function slot(owner: Owner, field: Field): Slot {
  const inherited =
    owner.fighter != null && !field.own && !field.outcome ? stated({ unit: owner.unit }, field) : undefined;
  const fixed = inherited ?? field.default ?? undefined;
  const reading = at(keysOf(resolved().last?.readings, owner), field.key);
  return {
    id: idOf(owner, field.key),
    label: field.title,
    field,
    value: stated(owner, field),
    fallback: fixed ?? reading,
    isWorkedOut: fixed === undefined && field.optional,
    set: (value) => change(({ combat }) => give(combat, owner, field.key, value)),
  };
}

function grid(slots: Slot[]) {
  const order = ({ field }: Slot) => (field.kind === "number" && !field.outcome ? 0 : 1);
  const [chips, others] = [
    slots.filter(isChip),
    slots.filter((it) => !isChip(it)).sort((a, b) => order(a) - order(b)),
  ];
  return html`
    ${others.length > 0 ? html`<div class="fields">${others.map(control)}</div>` : nothing}
    ${chips.length > 0 ? html`<div class="chips">${chips.map(control)}</div>` : nothing}
  `;
}

function related(owner: Owner, field: Field, per: Thing) {
  const own = nameOf(work.combat, owner);
  const farEnd = (combat: typeof work.combat, name: string): Keys | undefined => {
    if (!field.mutual) return undefined;
    if (per === "side") return at(combat.side, name);
    return combat.unit.flatMap((unit) => [unit, ...(unit.fighter ?? [])]).find((it) => it.name === name);
  };
  const towards = (other: string, index: number): Slot => ({
    id: idOf(owner, `${field.key}-${index}`),
    label: other,
    field,
    value:
      at(relation(keysOf(work.combat, owner), field.key), other) ??
      at(relation(farEnd(work.combat, other), field.key), own),
    fallback: field.default ?? undefined,
    isWorkedOut: field.default === null && field.optional,
    set: (value) =>
      change(({ combat }) => {
        relate(farEnd(combat, other) ?? {}, field.key, own, undefined);
        const keys = { [field.key]: relation(keysOf(combat, owner), field.key) };
        relate(keys, field.key, other, value);
        give(combat, owner, field.key, at(keys, field.key));
      }),
  });
  const slots = named(work.combat, per)
    .filter((other) => other !== own)
    .map(towards);
  return html`
    <fieldset id=${idOf(owner, field.key)}>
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

export function trialFields(owner: Owner) {
  const list = fieldsOf(owner).filter((field) => field.on_trial);
  return list.length > 0 ? section(owner, list) : undefined;
}

/** Says what is stated inside a fold, so that nothing which counts is hidden. */
function digest(owner: Owner, list: Field[]): string {
  const words = (field: Field) => {
    const value = stated(owner, field);
    if (value === undefined) return [];
    const title = field.key.length <= 2 ? field.key.toUpperCase() : field.title;
    return value === true || field.per ? title : `${title} ${shown(field, value)}`;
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
  const isOpen = isUnfolded(owner);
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
