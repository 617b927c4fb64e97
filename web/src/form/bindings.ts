// Binds each field to the subject's combat: reads its value and default, and writes changes back.

import {
  type Combat,
  type Facts,
  factsOf,
  getRelation,
  nameOf,
  namesOfKind,
  type Owner,
  type OwnerKind,
  printedNames,
  unitsAndFighters,
} from "../data/combat";
import { setFact, setRelation } from "../data/edits";
import type { Field } from "../data/field";
import { interactiveEngine } from "../engine/client";
import { Query } from "../engine/query";
import { fieldId, reveal } from "../state/form";
import { activeRules, getFields, getResolution } from "../state/queries";
import { subject } from "../state/subject";
import { underscoresToSpaces } from "../util/format";
import { getOwn } from "../util/records";

/** Everything that one control needs. */
export interface FieldBinding {
  id: string;
  label: string;
  field: Field;
  /** The value that the combat states, if any. */
  value: unknown;
  /** The value that the rules use if none is stated. */
  defaultValue: unknown;
  /** Whether the rules compute that default from other facts. */
  isDefaultComputed: boolean;
  /** States a value. Undefined returns the field to its default. */
  set: (value: unknown) => void;
}

export const statedValue = (owner: Owner, field: Field): unknown =>
  getOwn(factsOf(subject().combat, owner), field.key);

/** A field's title, with its key as well if another field has the same title. */
export function labelOf({ key, title }: Field): string {
  const isShared = getFields().some((other) => other.title === title && other.key !== key);
  const words = underscoresToSpaces(key);
  return isShared && words !== title.toLowerCase() ? `${title} (${words})` : title;
}

function editField(owner: Owner, field: Field, id: string, edit: (combat: Combat) => void): void {
  const { id: subjectId, combat } = subject();
  const label = `Changed ${field.title} for ${nameOf(combat, owner) || "the combat"}`;
  // The control stays, although it may now be empty.
  reveal(owner, field.key);
  subject().edit({ label, typingIn: field.kind === "flag" ? undefined : subjectId + id }, edit);
}

export function bindField(owner: Owner, field: Field): FieldBinding {
  const [id, value] = [fieldId(owner, field.key), statedValue(owner, field)];
  const { combat } = subject();
  // The value may come from a printed name, or from the unit. Only the rules know whether it does.
  const mayBeImplied =
    (owner.fighter != null && !field.own && !field.outcome) ||
    (!field.outcome && printedNames(factsOf(combat, owner)).length > 0);
  const isUnrolled = field.outcome && field.kind === "flag";
  const isDefaultComputed = isUnrolled || mayBeImplied || (field.default === null && field.optional);
  const reading = getOwn(factsOf(getResolution().lastSuccess?.readings ?? undefined, owner), field.key);
  return {
    id,
    label: labelOf(field),
    field,
    value,
    defaultValue: (isDefaultComputed ? reading : undefined) ?? field.default ?? undefined,
    isDefaultComputed,
    set: (newValue) => editField(owner, field, id, (draft) => setFact(draft, owner, field.key, newValue)),
  };
}

const farEndQueries = new Map<string, Query<"far_ends">>();

/** Those of `names` that the rules allow at the far end of a relation. All of them, until the rules have said. */
function allowedEnds(owner: Owner, field: Field, names: string[]): string[] {
  const id = fieldId(owner, field.key);
  const query = farEndQueries.get(id) ?? new Query(interactiveEngine, "far_ends");
  farEndQueries.set(id, query);
  const value = field.kind === "flag" ? true : (field.options[0] ?? Math.max(1, field.low ?? 1));
  const path = { ...owner, key: field.key };
  return query.get({ rules: activeRules(), combat: subject().combat, path, names, value }).value ?? names;
}

/** Binds a relation, with one binding for each other unit, fighter or side that it can have. */
export function bindRelation(owner: Owner, field: Field, per: OwnerKind): FieldBinding[] {
  const { combat } = subject();
  const ownName = nameOf(combat, owner);
  // A mutual relation may be stated at either end. Both are read, and a change is written to this end only.
  const mutualEnd = (within: Combat, name: string): Facts | undefined => {
    if (!field.mutual) return undefined;
    if (per === "side") return getOwn(within.side, name);
    return unitsAndFighters(within).find((member) => member.name === name);
  };
  const bindEntry = (otherName: string, index: number): FieldBinding => {
    const id = fieldId(owner, `${field.key}-${index}`);
    return {
      id,
      label: otherName,
      field,
      value:
        getOwn(getRelation(factsOf(combat, owner), field.key), otherName) ??
        getOwn(getRelation(mutualEnd(combat, otherName), field.key), ownName),
      defaultValue: field.default ?? undefined,
      isDefaultComputed: field.default === null && field.optional,
      set: (value) =>
        editField(owner, field, id, (draft) => {
          const otherFacts = mutualEnd(draft, otherName);
          if (otherFacts) setRelation(otherFacts, field.key, ownName, undefined);
          // This goes through `setFact` because a side may have no record of facts yet.
          const updated = { [field.key]: getRelation(factsOf(draft, owner), field.key) };
          setRelation(updated, field.key, otherName, value);
          setFact(draft, owner, field.key, getOwn(updated, field.key));
        }),
    };
  };
  const names = namesOfKind(combat, per).filter((name) => name !== ownName);
  const allowed = allowedEnds(owner, field, names);
  return names.map(bindEntry).filter(({ label, value }) => value !== undefined || allowed.includes(label));
}
