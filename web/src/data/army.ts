// An army's points, its characters, and what its units leave out.

import { getOwn } from "../util/records";
import { type Facts, getNames } from "./combat";
import type { ArmyDoc, ArmyUnit } from "./documents";
import { uniqueName } from "./edits";

export const costOf = (unit: ArmyUnit): number => Number(unit.cost ?? 0);

/** The printed names that a unit or its fighters have, and that the rules do not model. */
export const leftOutOf = (unit: ArmyUnit): string[] => [
  ...new Set([unit, ...(unit.fighter ?? [])].flatMap((member) => getNames(member, "left_out"))),
];

/** The units that have the keys of one who joins a unit or, if none has, those of one model. */
export function charactersOf({ units }: ArmyDoc, joiner: Facts): ArmyUnit[] {
  const keys = Object.entries(joiner);
  const marked = units.filter(
    (unit) => keys.length > 0 && keys.every(([key, it]) => getOwn(unit, key) === it),
  );
  return marked.length > 0 ? marked : units.filter(({ models }) => models === 1);
}

/** The characters that the army's own file puts in a unit. */
export function usualJoiners({ units }: ArmyDoc, unit: ArmyUnit): ArmyUnit[] {
  const names = getNames(unit, "joined_by").map((name) => name.toLowerCase());
  return units.filter(({ name }) => names.includes(name.toLowerCase()));
}

/** Keeps the unit's name unique, and keeps a renamed character in the units that he joins. */
export function replaceUnit(units: ArmyUnit[], index: number, unit: ArmyUnit): void {
  const oldName = units[index]?.name;
  const others = units.toSpliced(index, 1);
  const name = uniqueName(
    unit.name,
    others.map((other) => other.name),
  );
  units[index] = { ...unit, name };
  for (const other of others.filter(({ joined_by: joiners }) => joiners !== undefined)) {
    other.joined_by = getNames(other, "joined_by").map((joiner) => (joiner === oldName ? name : joiner));
  }
}
