// Decides which of the ruleset's fields belong to one unit, fighter, side or combat, and which of those to show.

import { kindOf, type Owner } from "../data/combat";
import type { Field } from "../data/field";
import { isRevealed } from "../state/form";
import { getFields } from "../state/queries";
import { subject } from "../state/subject";
import { statedValue } from "./bindings";

/** A field this short is a characteristic, which players know by its abbreviation, such as WS. */
export const isCharacteristic = (field: Field): boolean =>
  field.key.length <= 2 && field.kind === "number" && field.default !== 0;

export const isCommon = (field: Field): boolean => field.common || field.on_trial;

/** Whether a field describes one moment of one combat, so that an army has no use for it. */
const isPassing = ({ key, outcome, per }: Field): boolean => outcome || per !== null || key === "charged";

export function fieldsOf(owner: Owner): Field[] {
  const [kind, fields, { isArmyUnit }] = [kindOf(owner), getFields(), subject()];
  const ownKeys = new Set(fields.flatMap((field) => (field.owner === kind ? [field.key] : [])));
  // A unit also has the fields of a fighter, which describe its troops. A key that both declare is the unit's.
  const applies = (field: Field): boolean =>
    field.owner === kind || (kind === "unit" && field.owner === "fighter" && !ownKeys.has(field.key));
  // A field that is not normally offered still appears while it has a value, so that it can be cleared.
  const isOffered = (field: Field): boolean =>
    (field.offered && !(isArmyUnit && isPassing(field))) || statedValue(owner, field) !== undefined;
  // Engagements have menus of their own, in engagements.ts.
  return fields.filter((field) => applies(field) && field.key !== "engages" && isOffered(field));
}

/** The other fields are found by name. */
export const isShown = (owner: Owner, field: Field): boolean =>
  isCommon(field) ||
  isCharacteristic(field) ||
  statedValue(owner, field) !== undefined ||
  isRevealed(owner, field.key);
