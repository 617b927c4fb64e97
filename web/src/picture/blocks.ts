// Turns each unit into a block of bases, using facts such as `models` and `width` if the rules have them.

import { type Combat, type Facts, type Fighter, sideNames, type Unit } from "../data/combat";

/** A unit with more models than this is drawn as one rectangle. */
const MAX_DRAWN_MODELS = 300;

/** In widths of an infantry base, like every length in the picture. */
export interface BaseSize {
  width: number;
  depth: number;
}

const INFANTRY_BASE: BaseSize = { width: 1, depth: 1 };

/** The first pattern that matches a unit's troop type gives its base. */
const BASES: { troopType: RegExp; size: BaseSize }[] = [
  { troopType: /chariot/, size: { width: 2.5, depth: 4 } },
  { troopType: /monstrous_cavalry/, size: { width: 2, depth: 3 } },
  { troopType: /monster|war_machine/, size: { width: 2.5, depth: 2.5 } },
  { troopType: /monstrous|swarm/, size: { width: 2, depth: 2 } },
  { troopType: /cavalry|beasts/, size: { width: 1.15, depth: 2 } },
];

export interface Model {
  /** Its centre, relative to the centre of the block. The front rank has the lowest `y`. */
  x: number;
  y: number;
  isSlain: boolean;
  emblem?: "leader" | "standard";
}

export interface UnitBlock {
  name: string;
  sideIndex: number;
  base: BaseSize;
  width: number;
  depth: number;
  /** Empty if there are too many to draw. */
  models: Model[];
  modelCount: number;
  slainCount: number;
}

const numberOr = (facts: Facts, key: string, fallback: number) =>
  typeof facts[key] === "number" ? facts[key] : fallback;
const modelsOf = (facts: Facts) => numberOr(facts, "models", 1);
const casualtiesOf = (facts: Facts) => numberOr(facts, "casualties", 0);
const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** Puts leaders and the standard in the middle of the front rank, and takes casualties from the back. */
function markModels(models: Model[], unit: Unit, leaders: Fighter[]): void {
  const frontToBack = models.toSorted((a, b) => a.y - b.y || Math.abs(a.x) - Math.abs(b.x));
  for (const leader of leaders) {
    const leaderModels = frontToBack.splice(0, modelsOf(leader));
    for (const [index, model] of leaderModels.entries()) {
      model.emblem = "leader";
      model.isSlain = index < casualtiesOf(leader);
    }
  }
  const [bearer] = frontToBack;
  if (bearer && (unit.standard === true || unit.battle_standard === true)) bearer.emblem = "standard";
  const slainTroops = Math.max(0, casualtiesOf(unit) - sum(leaders.map(casualtiesOf)));
  for (const model of frontToBack.toReversed().slice(0, slainTroops)) model.isSlain = true;
}

function unitBlock(unit: Unit, sideIndex: number): UnitBlock {
  const leaders = (unit.fighter ?? []).filter((fighter) => fighter.role !== "mount");
  const modelCount = Math.max(1, modelsOf(unit) + sum(leaders.map(modelsOf)));
  const files = Math.max(1, Math.min(modelCount, numberOr(unit, "width", modelCount)));
  const ranks = Math.ceil(modelCount / files);
  const base = BASES.find(({ troopType }) => troopType.test(String(unit.type)))?.size ?? INFANTRY_BASE;
  const modelAt = (index: number): Model => {
    const rank = Math.floor(index / files);
    const modelsInRank = Math.min(files, modelCount - rank * files);
    // An incomplete rear rank is centred.
    const indent = Math.floor((files - modelsInRank) / 2);
    return {
      x: ((index % files) + indent - (files - 1) / 2) * base.width,
      y: (rank - (ranks - 1) / 2) * base.depth,
      isSlain: false,
    };
  };
  const models =
    modelCount > MAX_DRAWN_MODELS ? [] : Array.from({ length: modelCount }, (_, index) => modelAt(index));
  markModels(models, unit, leaders);
  return {
    name: unit.name,
    sideIndex,
    base,
    width: files * base.width,
    depth: ranks * base.depth,
    models,
    modelCount,
    slainCount: casualtiesOf(unit),
  };
}

/** `combat` should have its defaults filled in, as the `readings` of a `resolve` response do. */
export const unitBlocks = (combat: Combat) =>
  combat.unit.map((unit) => unitBlock(unit, sideNames(combat).indexOf(unit.side)));
