// Changes to a combat that keep it whole: names stay distinct, and whatever refers to one follows it.

import type { Field, Owner, OwnerKind } from "../engine/protocol";
import { getOwn, type Combat, type Facts, setOwn, type Unit } from "./workspace";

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

/** The names of all the things of a kind. A unit's name is also that of its troops. */
export function namesOfKind(combat: Combat, thing: OwnerKind): string[] {
  if (thing === "side") return sideNames(combat);
  const members = combat.unit.flatMap((unit) => [unit, ...(thing === "fighter" ? (unit.fighter ?? []) : [])]);
  return [...new Set(members.map((member) => member.name))];
}

export function factsOf(combat: Combat | undefined, { side, unit, fighter }: Owner): Facts | undefined {
  if (side != null) return getOwn(combat?.side, side);
  if (unit == null) return combat;
  return fighter == null ? combat?.unit[unit] : combat?.unit[unit]?.fighter?.[fighter];
}

export function setFact(combat: Combat, owner: Owner, key: string, value: unknown): void {
  if (owner.side != null && !factsOf(combat, owner)) setOwn((combat.side ??= {}), owner.side, {});
  setOwn(factsOf(combat, owner) ?? {}, key, value);
}

export function getRelation(keys: Facts | undefined, key: string): Facts {
  const table = getOwn(keys, key);
  return typeof table === "object" && table && !Array.isArray(table) ? (table as Facts) : {};
}

export function setRelation(keys: Facts, key: string, other: string, value: unknown): void {
  const table = getRelation(keys, key);
  setOwn(table, other, value);
  setOwn(keys, key, Object.keys(table).length > 0 ? table : undefined);
}

/** The name itself if it is free, and otherwise with the first number that makes it so. */
function distinct(name: string, taken: string[]): string {
  const isTaken = (wanted: string) => taken.some((other) => other.toLowerCase() === wanted.toLowerCase());
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${name.replace(/ \d+$/, "")} ${number}`;
  return free;
}

export function everyone(combat: Combat): Facts[] {
  return [
    combat,
    ...Object.values(combat.side ?? {}),
    ...combat.unit.flatMap((unit) => [unit, ...(unit.fighter ?? [])]),
  ];
}

/** Points every mention of a name at another, or with none takes the mentions out. */
function redirect(combat: Combat, fields: Field[], things: OwnerKind[], from: string, to?: string): void {
  const isMeant = (kind: string | null) => things.some((thing) => thing === kind);
  const follow = (value: unknown): unknown =>
    Array.isArray(value) ? value.flatMap((it) => follow(it) ?? []) : value === from ? to : value;
  for (const keys of everyone(combat)) {
    for (const { key, per, kind } of fields) {
      const value = getOwn(getRelation(keys, key), from);
      if (isMeant(per) && value !== undefined) {
        setRelation(keys, key, from, undefined);
        if (to !== undefined) setRelation(keys, key, to, value);
      }
      if (!per && isMeant(kind)) setOwn(keys, key, follow(getOwn(keys, key)));
    }
  }
}

function thingsOf(owner: Owner): OwnerKind[] {
  return owner.side != null ? ["side"] : owner.fighter != null ? ["fighter"] : ["unit", "fighter"];
}

export function nameOf(combat: Combat, owner: Owner): string {
  return owner.side ?? (factsOf(combat, owner)?.name as string | undefined) ?? "";
}

export function rename(combat: Combat, fields: Field[], owner: Owner, typed: string): void {
  const from = nameOf(combat, owner);
  const others = namesOfKind(combat, owner.side == null ? "fighter" : "side").filter((name) => name !== from);
  const to = distinct(typed.trim() || from, others);
  redirect(combat, fields, thingsOf(owner), from, to);
  if (owner.side == null) {
    setFact(combat, owner, "name", to);
    return;
  }
  const keys = getOwn(combat.side, from);
  setOwn(combat.side ?? {}, from, undefined);
  setOwn(combat.side ?? {}, to, keys);
  for (const unit of combat.unit) if (unit.side === from) unit.side = to;
}

export function removeMember(combat: Combat, fields: Field[], owner: Owner): void {
  const unit = combat.unit[owner.unit ?? -1];
  const fighters = owner.fighter == null ? (unit?.fighter ?? []) : [];
  redirect(combat, fields, thingsOf(owner), nameOf(combat, owner));
  if (owner.fighter == null) combat.unit = combat.unit.filter((other) => other !== unit);
  else unit?.fighter?.splice(owner.fighter, 1);
  for (const { name } of fighters) {
    if (!namesOfKind(combat, "fighter").includes(name)) redirect(combat, fields, ["fighter"], name);
  }
}

/** It begins front to front with the first enemy. */
export function addUnit(combat: Combat, side: string): void {
  const [first, second] = combat.unit;
  // Two units fight without saying so, but three do not.
  if (first && second && combat.unit.length === 2)
    setEngagement(first, second, ...engagementArcs(combat, first, second));
  const unit = { name: distinct(`Unit ${combat.unit.length + 1}`, namesOfKind(combat, "fighter")), side };
  const enemy = combat.unit.find((other) => other.side !== side);
  if (enemy) setEngagement(unit, enemy, "front", "front");
  combat.unit.push(unit);
}

export function addFighter(combat: Combat, index: number): void {
  const unit = combat.unit[index];
  if (unit) (unit.fighter ??= []).push({ name: distinct("Fighter", namesOfKind(combat, "fighter")) });
}

/** The arc of `enemy` that `unit` attacks, and the arc of `unit` that `enemy` attacks. */
export function engagementArcs(combat: Combat, unit: Unit, enemy: Unit): [string, string] {
  const stated = (from: Unit, to: Unit) =>
    getOwn(getRelation(from, "engages"), to.name) as string | undefined;
  const [ours, theirs] = [stated(unit, enemy), stated(enemy, unit)];
  return (ours ?? theirs) || combat.unit.length === 2
    ? [ours ?? "front", theirs ?? "front"]
    : ["none", "none"];
}

/** States an engagement on the attacker alone, as a combat file does. */
export function setEngagement(unit: Unit, enemy: Unit, ours: string, theirs: string): void {
  const isAttacked = theirs !== "front" && theirs !== "none";
  setRelation(unit, "engages", enemy.name, isAttacked || ours === "none" ? undefined : ours);
  setRelation(enemy, "engages", unit.name, isAttacked ? theirs : undefined);
}
