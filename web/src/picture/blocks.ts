// Each unit as a block of bases. This is the page's only knowledge of the game's own words, and any may be absent.

import { sideNames } from "../data/combat";
import type { Combat, Facts, Unit } from "../data/combat";

/** Beyond this many, a block is drawn whole. */
const MODELS = 300;

/** A base's width and length, in infantry bases. The first pattern that fits the troop type decides. */
const BASES: [RegExp, [number, number]][] = [
  [/chariot/, [2.5, 4]],
  [/monstrous_cavalry/, [2, 3]],
  [/monster|war_machine/, [2.5, 2.5]],
  [/monstrous|swarm/, [2, 2]],
  [/cavalry|beasts/, [1.15, 2]],
];

export interface Model {
  /** Its centre, with the middle of the block at 0, 0 and the front at the top. */
  x: number;
  y: number;
  isSlain: boolean;
  emblem?: "leader" | "standard";
}

export interface UnitBlock {
  name: string;
  side: number;
  base: [number, number];
  width: number;
  depth: number;
  models: Model[];
  count: number;
  slain: number;
}

const count = (keys: Facts, key: string, otherwise: number) =>
  typeof keys[key] === "number" ? keys[key] : otherwise;

function block(unit: Unit, side: number): UnitBlock {
  const leaders = (unit.fighter ?? []).filter((fighter) => fighter.role !== "mount");
  const sum = (key: string, otherwise: number) =>
    leaders.reduce((total, it) => total + count(it, key, otherwise), 0);
  const total = Math.max(1, count(unit, "models", 1) + sum("models", 1));
  const files = Math.max(1, Math.min(total, count(unit, "width", total)));
  const ranks = Math.ceil(total / files);
  const base = BASES.find(([pattern]) => pattern.test(String(unit.type)))?.[1] ?? [1, 1];
  const model = (index: number): Model => {
    const rank = Math.floor(index / files);
    const indent = Math.floor((files - Math.min(files, total - rank * files)) / 2);
    return {
      x: ((index % files) + indent - (files - 1) / 2) * base[0],
      y: (rank - (ranks - 1) / 2) * base[1],
      isSlain: false,
    };
  };
  const models = Array.from({ length: total > MODELS ? 0 : total }, (_, index) => model(index));

  // Leaders and the standard take the middle of the front rank, and the rank and file fall from the back.
  const places = models.toSorted((a, b) => a.y - b.y || Math.abs(a.x) - Math.abs(b.x));
  for (const leader of leaders) {
    places.splice(0, count(leader, "models", 1)).forEach((place, index) => {
      Object.assign(place, { emblem: "leader", isSlain: index < count(leader, "casualties", 0) });
    });
  }
  if (places[0] && (unit.standard === true || unit.battle_standard === true)) places[0].emblem = "standard";
  const slain = count(unit, "casualties", 0);
  for (const place of places.reverse().slice(0, Math.max(0, slain - sum("casualties", 0))))
    place.isSlain = true;
  return {
    name: unit.name,
    side,
    base,
    width: files * base[0],
    depth: ranks * base[1],
    models,
    count: total,
    slain,
  };
}

export const unitBlocks = (readings: Combat) =>
  readings.unit.map((unit) => block(unit, sideNames(readings).indexOf(unit.side)));
