// Binds each field to the workspace: reads its value and default, and writes changes back.

import {
  type Combat,
  type Facts,
  factsOf,
  getRelation,
  nameOf,
  namesOfKind,
  type Owner,
  type OwnerKind,
  unitsAndFighters,
} from "../data/combat";
import { setFact, setRelation } from "../data/edits";
import type { Field } from "../data/field";
import { fieldId } from "../state/form";
import { getResolution } from "../state/queries";
import { updateWorkspace, workspace } from "../state/store";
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

export const statedValue = (owner: Owner, field: Field) =>
  getOwn(factsOf(workspace.combat, owner), field.key);

export function bindField(owner: Owner, field: Field): FieldBinding {
  const inheritsFromUnit = owner.fighter != null && !field.own && !field.outcome;
  const inherited = inheritsFromUnit ? statedValue({ unit: owner.unit }, field) : undefined;
  const fixedDefault = inherited ?? field.default ?? undefined;
  const computedDefault = getOwn(factsOf(getResolution().lastSuccess?.readings, owner), field.key);
  return {
    id: fieldId(owner, field.key),
    label: field.title,
    field,
    value: statedValue(owner, field),
    defaultValue: fixedDefault ?? computedDefault,
    isDefaultComputed: fixedDefault === undefined && field.optional,
    set: (value) => updateWorkspace(({ combat }) => setFact(combat, owner, field.key, value)),
  };
}

/** Binds a relation, with one binding for each other unit, fighter or side. */
export function bindRelation(owner: Owner, field: Field, per: OwnerKind): FieldBinding[] {
  const ownName = nameOf(workspace.combat, owner);
  // A mutual relation may be stated at either end. Both are read, and a change is written to this end only.
  const mutualEnd = (combat: Combat, name: string): Facts | undefined => {
    if (!field.mutual) return undefined;
    if (per === "side") return getOwn(combat.side, name);
    return unitsAndFighters(combat).find((member) => member.name === name);
  };
  const bindEntry = (otherName: string, index: number): FieldBinding => ({
    id: fieldId(owner, `${field.key}-${index}`),
    label: otherName,
    field,
    value:
      getOwn(getRelation(factsOf(workspace.combat, owner), field.key), otherName) ??
      getOwn(getRelation(mutualEnd(workspace.combat, otherName), field.key), ownName),
    defaultValue: field.default ?? undefined,
    isDefaultComputed: field.default === null && field.optional,
    set: (value) =>
      updateWorkspace(({ combat }) => {
        const otherFacts = mutualEnd(combat, otherName);
        if (otherFacts) setRelation(otherFacts, field.key, ownName, undefined);
        // This goes through `setFact` because a side may have no record of facts yet.
        const updated = { [field.key]: getRelation(factsOf(combat, owner), field.key) };
        setRelation(updated, field.key, otherName, value);
        setFact(combat, owner, field.key, getOwn(updated, field.key));
      }),
  });
  return namesOfKind(workspace.combat, per)
    .filter((name) => name !== ownName)
    .map(bindEntry);
}
