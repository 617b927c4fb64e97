// Edits a combat in place, keeping names unique and references to them up to date.

import { getOwn, setOwn } from "../util/records";
import {
  type Combat,
  type EngagementArcs,
  engagementArcs,
  type Facts,
  factsOf,
  getRelation,
  nameOf,
  namesOfKind,
  type Owner,
  type OwnerKind,
  type Unit,
  unitsAndFighters,
} from "./combat";
import type { Field } from "./field";

/** Sets a fact, or clears it if `value` is undefined. */
export function setFact(combat: Combat, owner: Owner, key: string, value: unknown): void {
  if (owner.side != null && !factsOf(combat, owner)) {
    combat.side ??= {};
    setOwn(combat.side, owner.side, {});
  }
  const facts = factsOf(combat, owner);
  if (facts) setOwn(facts, key, value);
}

/** Sets or clears the entry for `other` in a relation. A relation that becomes empty is deleted. */
export function setRelation(facts: Facts, key: string, other: string, value: unknown): void {
  const relation = getRelation(facts, key);
  setOwn(relation, other, value);
  setOwn(facts, key, Object.keys(relation).length > 0 ? relation : undefined);
}

/** Records an engagement on the attacking unit only, as a combat file does. */
export function setEngagement(unit: Unit, enemy: Unit, { enemyArc, ownArc }: EngagementArcs): void {
  const isEnemyAttacking = ownArc !== "front" && ownArc !== "none";
  setRelation(unit, "engages", enemy.name, isEnemyAttacking || enemyArc === "none" ? undefined : enemyArc);
  setRelation(enemy, "engages", unit.name, isEnemyAttacking ? ownArc : undefined);
}

/** Returns `name`, with the lowest number that makes it unique if it is taken. Ignores case. */
function uniqueName(name: string, taken: string[]): string {
  const isTaken = (candidate: string) =>
    taken.some((other) => other.toLowerCase() === candidate.toLowerCase());
  let candidate = name;
  for (let number = 2; isTaken(candidate); number++) candidate = `${name.replace(/ \d+$/, "")} ${number}`;
  return candidate;
}

interface NameChange {
  /** A reference is affected only if it is to one of these kinds. */
  kinds: OwnerKind[];
  from: string;
  /** If undefined, the references are removed. */
  to?: string;
}

/** Rewrites every reference to a name, both in the keys of relations and in the values of facts. */
function updateReferences(combat: Combat, fields: Field[], { kinds, from, to }: NameChange): void {
  const isAffected = (kind: string | null) => kinds.some((affected) => affected === kind);
  const rewrite = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.flatMap((item) => rewrite(item) ?? []);
    return value === from ? to : value;
  };
  for (const facts of [combat, ...Object.values(combat.side ?? {}), ...unitsAndFighters(combat)]) {
    for (const { key, per, kind } of fields) {
      const entry = getOwn(getRelation(facts, key), from);
      if (isAffected(per) && entry !== undefined) {
        setRelation(facts, key, from, undefined);
        if (to !== undefined) setRelation(facts, key, to, entry);
      }
      if (!per && isAffected(kind)) setOwn(facts, key, rewrite(getOwn(facts, key)));
    }
  }
}

/** The kinds of reference that can hold this owner's name. A unit's troops count as a fighter. */
function referenceKinds(owner: Owner): OwnerKind[] {
  if (owner.side != null) return ["side"];
  return owner.fighter != null ? ["fighter"] : ["unit", "fighter"];
}

/** Renames a side, unit or fighter. A blank name is ignored, and one that is taken gets a number. */
export function rename(combat: Combat, fields: Field[], owner: Owner, newName: string): void {
  const from = nameOf(combat, owner);
  const taken = namesOfKind(combat, owner.side == null ? "fighter" : "side").filter((name) => name !== from);
  const to = uniqueName(newName.trim() || from, taken);
  updateReferences(combat, fields, { kinds: referenceKinds(owner), from, to });
  if (owner.side == null) {
    setFact(combat, owner, "name", to);
    return;
  }
  if (combat.side) {
    const facts = getOwn(combat.side, from);
    setOwn(combat.side, from, undefined);
    setOwn(combat.side, to, facts);
  }
  for (const unit of combat.unit) {
    if (unit.side === from) unit.side = to;
  }
}

/** Removes one fighter, or a unit and all its fighters. */
export function removeMember(combat: Combat, fields: Field[], owner: Owner): void {
  const unit = owner.unit == null ? undefined : combat.unit[owner.unit];
  updateReferences(combat, fields, { kinds: referenceKinds(owner), from: nameOf(combat, owner) });
  if (owner.fighter != null) {
    unit?.fighter?.splice(owner.fighter, 1);
    return;
  }
  combat.unit = combat.unit.filter((other) => other !== unit);
  for (const { name } of unit?.fighter ?? []) {
    const isStillUsed = namesOfKind(combat, "fighter").includes(name);
    if (!isStillUsed) updateReferences(combat, fields, { kinds: ["fighter"], from: name });
  }
}

/** Adds a unit, engaged front to front with the first enemy. */
export function addUnit(combat: Combat, side: string): void {
  const [first, second] = combat.unit;
  // Contact is implied only between two units, so it must be stated before a third joins.
  if (first && second && combat.unit.length === 2) {
    setEngagement(first, second, engagementArcs(combat, first, second));
  }
  const unit = { name: uniqueName(`Unit ${combat.unit.length + 1}`, namesOfKind(combat, "fighter")), side };
  const enemy = combat.unit.find((other) => other.side !== side);
  if (enemy) setEngagement(unit, enemy, { enemyArc: "front", ownArc: "front" });
  combat.unit.push(unit);
}

export function addFighter(combat: Combat, unitIndex: number): void {
  const unit = combat.unit[unitIndex];
  if (!unit) return;
  unit.fighter ??= [];
  unit.fighter.push({ name: uniqueName("Fighter", namesOfKind(combat, "fighter")) });
}
