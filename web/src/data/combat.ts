// A combat, in the shape of a JSON combat file, and functions that read one.

import { getOwn, isRecord } from "../util/records";

export const MAX_UNITS = 64;

type Scalar = string | number | boolean;
/** The record form is a relation: it maps the name at the other end to a value. */
export type FactValue = Scalar | Scalar[] | Record<string, Scalar | Scalar[]>;

/** Stated facts and outcomes, by key. The ruleset decides which keys exist. */
export type Facts = Record<string, unknown>;
export type Fighter = Facts & { name: string };
export type Unit = Fighter & { side: string; fighter?: Fighter[] };
export type Combat = Facts & { title?: string; side?: Record<string, Facts>; unit: Unit[] };

export type OwnerKind = "combat" | "side" | "unit" | "fighter";

/** Identifies what a fact belongs to. If no property is set, that is the combat itself. */
export interface Owner {
  side?: string | null;
  /** An index into `Combat.unit`. */
  unit?: number | null;
  /** An index into that unit's `fighter`. */
  fighter?: number | null;
}

/** One fact, and its owner. */
export type FieldPath = Owner & { key: string };

/** An engagement, seen from one of its two units. Both arcs are "none" if the units are not in contact. */
export interface EngagementArcs {
  /** The enemy's arc that this unit attacks. */
  enemyArc: string;
  /** This unit's arc that the enemy attacks. */
  ownArc: string;
}

export function blankCombat(): Combat {
  return {
    unit: [
      { name: "Unit 1", side: "Blue" },
      { name: "Unit 2", side: "Red", engages: { "Unit 1": "front" } },
    ],
  };
}

export function sideNames(combat: Combat): string[] {
  return [...new Set(combat.unit.map((unit) => unit.side))];
}

export function unitsAndFighters(combat: Combat): Fighter[] {
  return combat.unit.flatMap((unit) => [unit, ...(unit.fighter ?? [])]);
}

/** The names of all sides, units or fighters. A unit's troops count as a fighter with the unit's name. */
export function namesOfKind(combat: Combat, kind: OwnerKind): string[] {
  if (kind === "side") return sideNames(combat);
  const members = kind === "fighter" ? unitsAndFighters(combat) : combat.unit;
  return [...new Set(members.map((member) => member.name))];
}

export function kindOf({ side, unit, fighter }: Owner): OwnerKind {
  if (side != null) return "side";
  if (unit == null) return "combat";
  return fighter == null ? "unit" : "fighter";
}

export function factsOf(combat: Combat | undefined, { side, unit, fighter }: Owner): Facts | undefined {
  if (side != null) return getOwn(combat?.side, side);
  if (unit == null) return combat;
  return fighter == null ? combat?.unit[unit] : combat?.unit[unit]?.fighter?.[fighter];
}

export function nameOf(combat: Combat, owner: Owner): string {
  return owner.side ?? (factsOf(combat, owner)?.name as string | undefined) ?? "";
}

/** A relation's values, by the name at the other end. Empty if the relation is not stated. */
export function getRelation(facts: Facts | undefined, key: string): Record<string, unknown> {
  const value = getOwn(facts, key);
  return isRecord(value) ? value : {};
}

/** The keys that list a model's rules and items by their printed names. */
export const NAME_LISTS = ["equipment", "special"];

/** A list of names, which a file may give as one name alone. */
export const getNames = (facts: Facts | undefined, key: string): string[] =>
  [getOwn(facts, key)].flat().filter((name) => typeof name === "string");

export const printedNames = (facts: Facts | undefined): string[] =>
  NAME_LISTS.flatMap((list) => getNames(facts, list));

export function engagementArcs(combat: Combat, unit: Unit, enemy: Unit): EngagementArcs {
  const statedArc = (attacker: Unit, target: Unit): string | undefined =>
    getOwn(getRelation(attacker, "engages"), target.name) as string | undefined;
  const enemyArc = statedArc(unit, enemy);
  const ownArc = statedArc(enemy, unit);
  // In a combat of two units, they are in contact unless one says otherwise.
  const arc = enemyArc ?? ownArc ?? (combat.unit.length === 2 ? "front" : "none");
  if (arc === "none") return { enemyArc: "none", ownArc: "none" };
  return { enemyArc: enemyArc ?? "front", ownArc: ownArc ?? "front" };
}
