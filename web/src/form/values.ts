// Formats and parses the values of facts, and lists the values that a menu offers.

import { namesOfKind } from "../data/combat";
import type { Field } from "../data/field";
import { subject } from "../state/subject";
import { capitalize, underscoresToSpaces } from "../util/format";

/** How a combat file writes a target that no roll can reach, such as no armour save. */
export const IMPOSSIBLE_TARGET = "-";
/** A target of 7 is impossible too, unless the field allows higher ones. */
const IMPOSSIBLE_ON_D6 = 7;

const isD6Target = ({ high }: Field): boolean => high === null || high <= IMPOSSIBLE_ON_D6;

export const isImpossibleTarget = (field: Field, value: unknown): boolean =>
  field.kind === "target" &&
  (value === IMPOSSIBLE_TARGET || (value === IMPOSSIBLE_ON_D6 && isD6Target(field)));

export function formatValue(field: Field, value: unknown): string {
  const { kind } = field;
  if (isImpossibleTarget(field, value)) return "None";
  if (Array.isArray(value)) return value.join(", ");
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "string") return kind === "choice" ? capitalize(underscoresToSpaces(value)) : value;
  if (typeof value !== "number") return "";
  return kind === "target" ? `${value}+` : `${value}`;
}

/** Text that is not a whole number is returned unchanged, so that the engine can report the mistake. */
export const parseInteger = (text: string): string | number =>
  /^(0|-?[1-9]\d{0,14})$/.test(text) ? Number(text) : text;

export function allowedValues(field: Field): unknown[] {
  const { kind, options, low, high } = field;
  if (kind === "flag") return [true, false];
  if (kind === "choice") return options;
  if (kind === "number" || kind === "dimensions") return [];
  if (kind !== "target") return namesOfKind(subject().combat, kind);
  const hardest = Math.min(high ?? 6, isD6Target(field) ? 6 : 100);
  const targets = Array.from(
    { length: hardest - Math.min(0, (low ?? 1) - 1) },
    (_, index) => hardest - index,
  );
  return [IMPOSSIBLE_TARGET, ...targets.filter((target) => target >= (low ?? 0))];
}
