// Turns each unit into a block of bases, from what the rules' `drawn_` values say of it.

import type { DrawnFighter, DrawnUnit } from "../engine/protocol";

/** A unit with more models than this is drawn as one rectangle. */
const MAX_DRAWN_MODELS = 300;
/** Every length in the picture is a multiple of this many millimetres, the side of a plain base. */
const PLAIN_BASE_MM = 20;
/** A smaller base could not hold its mark. */
const MIN_BASE_SIDE = 0.75;

export interface BaseSize {
  width: number;
  depth: number;
}

export interface Model {
  /** Its centre, relative to the centre of the block. The front rank has the lowest `y`. */
  x: number;
  y: number;
  isSlain: boolean;
  emblem?: "leader" | "banner";
}

export interface UnitBlock {
  name: string;
  sideIndex: number;
  base: BaseSize;
  width: number;
  depth: number;
  /** Empty if there are too many to draw. */
  models: Model[];
  /** Null if the rules do not count its models. It is then drawn as one. */
  modelCount: number | null;
  slainCount: number;
}

const modelsOf = ({ models }: DrawnFighter): number => Math.max(0, models ?? 1);
const slainOf = (fighter: DrawnFighter): number =>
  Math.min(Math.max(0, fighter.slain ?? 0), modelsOf(fighter));
const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const baseSide = (millimetres = PLAIN_BASE_MM): number =>
  Math.max(MIN_BASE_SIDE, millimetres / PLAIN_BASE_MM);

/** Puts leaders and the banner in the middle of the front rank, and takes casualties from the back. */
function markModels(models: Model[], { fighters: [troops, ...leaders], banner }: DrawnUnit): void {
  const frontToBack = models.toSorted((a, b) => a.y - b.y || Math.abs(a.x) - Math.abs(b.x));
  for (const leader of leaders) {
    const leaderModels = frontToBack.splice(0, modelsOf(leader));
    for (const [index, model] of leaderModels.entries()) {
      model.emblem = "leader";
      model.isSlain = index < slainOf(leader);
    }
  }
  const [bearer] = frontToBack;
  if (bearer && banner) bearer.emblem = "banner";
  for (const model of frontToBack.toReversed().slice(0, troops ? slainOf(troops) : 0)) model.isSlain = true;
}

function unitBlock(unit: DrawnUnit, sideIndex: number): UnitBlock {
  const modelCount = Math.max(1, sum(unit.fighters.map(modelsOf)));
  const files = Math.max(1, Math.min(modelCount, unit.width ?? modelCount));
  const ranks = Math.ceil(modelCount / files);
  const base = { width: baseSide(unit.base?.width), depth: baseSide(unit.base?.depth) };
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
  markModels(models, unit);
  return {
    name: unit.name,
    sideIndex,
    base,
    width: files * base.width,
    depth: ranks * base.depth,
    models,
    modelCount: unit.fighters.some((fighter) => fighter.models === null) ? null : modelCount,
    slainCount: sum(unit.fighters.map(slainOf)),
  };
}

export function unitBlocks(units: DrawnUnit[]): UnitBlock[] {
  const sides = [...new Set(units.map(({ side }) => side))];
  return units.map((unit) => unitBlock(unit, sides.indexOf(unit.side)));
}
