// Edits a combat in place, keeping names unique and references to them up to date.

import { getOwn, setOwn } from "../util/records";
import {
  type Combat,
  type EngagementArcs,
  engagementArcs,
  type Facts,
  factsOf,
  type FieldPath,
  getNames,
  getRelation,
  nameOf,
  type Owner,
  type OwnerKind,
  sideNames,
  type Unit,
  unitsAndFighters,
} from "./combat";
import type { ArmyUnit } from "./documents";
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
export function setEngagement(combat: Combat, unit: Unit, enemy: Unit, arcs: EngagementArcs): void {
  const { enemyArc, ownArc } = arcs;
  const isEnemyAttacking = ownArc !== "front" && ownArc !== "none";
  const isImplied = enemyArc === "none" && combat.unit.length > 2;
  setRelation(unit, "engages", enemy.name, isEnemyAttacking || isImplied ? undefined : enemyArc);
  setRelation(enemy, "engages", unit.name, isEnemyAttacking ? ownArc : undefined);
}

/** Returns `name`, with the lowest number that makes it unique if it is taken. Ignores case. */
export function uniqueName(name: string, taken: string[]): string {
  const isTaken = (candidate: string): boolean =>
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
  const isAffected = (kind: string | null): boolean => kinds.some((affected) => affected === kind);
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

/** The name that an owner gets when `typed` is entered. A blank one is ignored, and one that is taken gets a number. */
export function acceptedName(combat: Combat, owner: Owner, typed: string, related: Combat[]): string {
  const from = nameOf(combat, owner);
  const rivals =
    owner.unit == null ? sideNames(combat) : takenNames([combat, ...related], combat.unit[owner.unit]);
  return uniqueName(
    typed.trim() || from,
    rivals.filter((name) => name !== from),
  );
}

/** The names of all units in some rounds, and of one unit's fighters. A fighter's need be unique only in its unit. */
function takenNames(rounds: Combat[], unit?: Unit): string[] {
  const units = rounds.flatMap((round) => round.unit);
  const fighters = units.flatMap(({ name, fighter = [] }) => (name === unit?.name ? fighter : []));
  return [...units, ...fighters].map(({ name }) => name);
}

/** Finds in one round of a combat the side, unit or fighter that `owner` is in another. */
export function sameOwner(owner: Owner, known: Combat, other: Combat): Owner | undefined {
  if (owner.unit == null) return owner;
  const unit = other.unit.findIndex(({ name }) => name === nameOf(known, { unit: owner.unit }));
  if (unit < 0) return undefined;
  if (owner.fighter == null) return { unit };
  const fighter = other.unit[unit]?.fighter?.findIndex(({ name }) => name === nameOf(known, owner)) ?? -1;
  return fighter < 0 ? undefined : { unit, fighter };
}

/** Updates the references to a fighter's name. If another unit's fighter has that name too, only its own unit's. */
function updateFighterReferences(combat: Combat, fields: Field[], unit: Unit, change: NameChange): void {
  const others = unitsAndFighters({ unit: combat.unit.filter((other) => other !== unit) });
  const isShared = others.some(({ name }) => name === change.from);
  updateReferences(isShared ? { unit: [unit] } : combat, fields, change);
}

export function rename(combat: Combat, fields: Field[], owner: Owner, to: string): void {
  const from = nameOf(combat, owner);
  const change = { kinds: referenceKinds(owner), from, to };
  const unit = combat.unit[owner.unit ?? -1];
  if (unit && owner.fighter != null) updateFighterReferences(combat, fields, unit, change);
  else updateReferences(combat, fields, change);
  if (owner.side == null) {
    setFact(combat, owner, "name", to);
    return;
  }
  if (combat.side) {
    const facts = getOwn(combat.side, from);
    setOwn(combat.side, from, undefined);
    setOwn(combat.side, to, facts);
  }
  for (const member of combat.unit) {
    if (member.side === from) member.side = to;
  }
}

function removeUnit(combat: Combat, fields: Field[], unit: Unit): void {
  const [firstSide] = sideNames(combat);
  const remaining = combat.unit.filter((other) => other !== unit);
  // The first unit's side is the first side, which must not change.
  const lead = remaining.findIndex(({ side }) => side === firstSide);
  remaining.unshift(...remaining.splice(lead, 1));
  const [first, second] = remaining;
  const arcs = first && second && engagementArcs(combat, second, first);
  for (const { name } of unit.fighter ?? []) {
    updateFighterReferences(combat, fields, unit, { kinds: ["fighter"], from: name });
  }
  combat.unit = remaining;
  updateReferences(combat, fields, { kinds: ["unit", "fighter"], from: unit.name });
  // Two units are in contact unless one says otherwise.
  if (arcs && remaining.length === 2) setEngagement(combat, second, first, arcs);
}

/** Removes one fighter, or a unit and all its fighters. */
export function removeMember(combat: Combat, fields: Field[], owner: Owner): void {
  const unit = combat.unit[owner.unit ?? -1];
  if (!unit) return;
  if (owner.fighter == null) {
    removeUnit(combat, fields, unit);
    return;
  }
  updateFighterReferences(combat, fields, unit, { kinds: ["fighter"], from: nameOf(combat, owner) });
  unit.fighter?.splice(owner.fighter, 1);
}

/** Adds a unit, engaged front to front with the first enemy. */
export function addUnit(combat: Combat, side: string, related: Combat[], profile?: ArmyUnit): void {
  const [first, second] = combat.unit;
  const arcs = first && second && combat.unit.length === 2 && engagementArcs(combat, second, first);
  const name = uniqueName(
    profile?.name ?? `Unit ${combat.unit.length + 1}`,
    takenNames([combat, ...related]),
  );
  const unit: Unit = { ...structuredClone(profile), name, side };
  const enemy = combat.unit.find((other) => other.side !== side);
  combat.unit.push(unit);
  // Contact is implied only between two units, so it must be stated when a third joins.
  if (arcs) setEngagement(combat, second, first, arcs);
  if (enemy) setEngagement(combat, unit, enemy, { enemyArc: "front", ownArc: "front" });
}

/** `keys` are those that the rules need of any fighter who joins a unit. */
export function addFighter(combat: Combat, unitIndex: number, keys: Facts, related: Combat[]): void {
  const unit = combat.unit[unitIndex];
  if (!unit) return;
  unit.fighter ??= [];
  const taken = takenNames([combat, ...related], unit);
  unit.fighter.push({ name: uniqueName("Fighter", taken), ...keys });
}

/** Adds a name to a list of names, or takes it out. A list that becomes empty is deleted. */
export function setListed(
  combat: Combat,
  { key, ...owner }: FieldPath,
  name: string,
  isListed: boolean,
): void {
  const names = getNames(factsOf(combat, owner), key).filter((other) => other !== name);
  if (isListed) names.push(name);
  setFact(combat, owner, key, names.length > 0 ? names : undefined);
}
