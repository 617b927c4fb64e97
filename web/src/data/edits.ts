// Changes to a combat that keep it whole: names stay distinct, and whatever refers to one follows it.

import type { Field, Owner, Thing } from "../engine/protocol";
import { at, type Combat, type Keys, put, type Unit } from "./workspace";

export function blank(): Combat {
  return {
    unit: [
      { name: "Unit 1", side: "Blue" },
      { name: "Unit 2", side: "Red", engages: { "Unit 1": "front" } },
    ],
  };
}

export function sides(combat: Combat): string[] {
  return [...new Set(combat.unit.map((unit) => unit.side))];
}

/** The names of all the things of a kind. A unit's name is also that of its troops. */
export function named(combat: Combat, thing: Thing): string[] {
  if (thing === "side") return sides(combat);
  const members = combat.unit.flatMap((unit) => [unit, ...(thing === "fighter" ? (unit.fighter ?? []) : [])]);
  return [...new Set(members.map((member) => member.name))];
}

export function keysOf(combat: Combat | undefined, { side, unit, fighter }: Owner): Keys | undefined {
  if (side != null) return at(combat?.side, side);
  if (unit == null) return combat;
  return fighter == null ? combat?.unit[unit] : combat?.unit[unit]?.fighter?.[fighter];
}

export function give(combat: Combat, owner: Owner, key: string, value: unknown): void {
  if (owner.side != null && !keysOf(combat, owner)) put((combat.side ??= {}), owner.side, {});
  put(keysOf(combat, owner) ?? {}, key, value);
}

export function relation(keys: Keys | undefined, key: string): Keys {
  const table = at(keys, key);
  return typeof table === "object" && table && !Array.isArray(table) ? (table as Keys) : {};
}

export function relate(keys: Keys, key: string, other: string, value: unknown): void {
  const table = relation(keys, key);
  put(table, other, value);
  put(keys, key, Object.keys(table).length > 0 ? table : undefined);
}

/** The name itself if it is free, and otherwise with the first number that makes it so. */
function distinct(name: string, taken: string[]): string {
  const isTaken = (wanted: string) => taken.some((other) => other.toLowerCase() === wanted.toLowerCase());
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${name.replace(/ \d+$/, "")} ${number}`;
  return free;
}

export function everyone(combat: Combat): Keys[] {
  return [
    combat,
    ...Object.values(combat.side ?? {}),
    ...combat.unit.flatMap((unit) => [unit, ...(unit.fighter ?? [])]),
  ];
}

/** Points every mention of a name at another, or with none takes the mentions out. */
function redirect(combat: Combat, fields: Field[], things: Thing[], from: string, to?: string): void {
  const isMeant = (kind: string | null) => things.some((thing) => thing === kind);
  const follow = (value: unknown): unknown =>
    Array.isArray(value) ? value.flatMap((it) => follow(it) ?? []) : value === from ? to : value;
  for (const keys of everyone(combat)) {
    for (const { key, per, kind } of fields) {
      const value = at(relation(keys, key), from);
      if (isMeant(per) && value !== undefined) {
        relate(keys, key, from, undefined);
        if (to !== undefined) relate(keys, key, to, value);
      }
      if (!per && isMeant(kind)) put(keys, key, follow(at(keys, key)));
    }
  }
}

function thingsOf(owner: Owner): Thing[] {
  return owner.side != null ? ["side"] : owner.fighter != null ? ["fighter"] : ["unit", "fighter"];
}

export function nameOf(combat: Combat, owner: Owner): string {
  return owner.side ?? (keysOf(combat, owner)?.name as string | undefined) ?? "";
}

export function rename(combat: Combat, fields: Field[], owner: Owner, typed: string): void {
  const from = nameOf(combat, owner);
  const others = named(combat, owner.side == null ? "fighter" : "side").filter((name) => name !== from);
  const to = distinct(typed.trim() || from, others);
  redirect(combat, fields, thingsOf(owner), from, to);
  if (owner.side == null) {
    give(combat, owner, "name", to);
    return;
  }
  const keys = at(combat.side, from);
  put(combat.side ?? {}, from, undefined);
  put(combat.side ?? {}, to, keys);
  for (const unit of combat.unit) if (unit.side === from) unit.side = to;
}

export function remove(combat: Combat, fields: Field[], owner: Owner): void {
  const unit = combat.unit[owner.unit ?? -1];
  const fighters = owner.fighter == null ? (unit?.fighter ?? []) : [];
  redirect(combat, fields, thingsOf(owner), nameOf(combat, owner));
  if (owner.fighter == null) combat.unit = combat.unit.filter((other) => other !== unit);
  else unit?.fighter?.splice(owner.fighter, 1);
  for (const { name } of fighters) {
    if (!named(combat, "fighter").includes(name)) redirect(combat, fields, ["fighter"], name);
  }
}

/** It begins front to front with the first enemy. */
export function addUnit(combat: Combat, side: string): void {
  const [first, second] = combat.unit;
  // Two units fight without saying so, but three do not.
  if (first && second && combat.unit.length === 2) engage(first, second, ...arcs(combat, first, second));
  const unit = { name: distinct(`Unit ${combat.unit.length + 1}`, named(combat, "fighter")), side };
  const enemy = combat.unit.find((other) => other.side !== side);
  if (enemy) engage(unit, enemy, "front", "front");
  combat.unit.push(unit);
}

export function addFighter(combat: Combat, index: number): void {
  const unit = combat.unit[index];
  if (unit) (unit.fighter ??= []).push({ name: distinct("Fighter", named(combat, "fighter")) });
}

/** The arc of `enemy` that `unit` attacks, and the arc of `unit` that `enemy` attacks. */
export function arcs(combat: Combat, unit: Unit, enemy: Unit): [string, string] {
  const stated = (from: Unit, to: Unit) => at(relation(from, "engages"), to.name) as string | undefined;
  const [ours, theirs] = [stated(unit, enemy), stated(enemy, unit)];
  return (ours ?? theirs) || combat.unit.length === 2
    ? [ours ?? "front", theirs ?? "front"]
    : ["none", "none"];
}

/** States an engagement on the attacker alone, as a combat file does. */
export function engage(unit: Unit, enemy: Unit, ours: string, theirs: string): void {
  const isAttacked = theirs !== "front" && theirs !== "none";
  relate(unit, "engages", enemy.name, isAttacked || ours === "none" ? undefined : ours);
  relate(enemy, "engages", unit.name, isAttacked ? theirs : undefined);
}
