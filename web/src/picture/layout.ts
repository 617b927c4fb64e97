// Positions the blocks, so that each touches the arc of the enemy that it attacks.

import type { Engagement } from "../engine/results";
import type { UnitBlock } from "./blocks";
import {
  boundingBox,
  type Box,
  DOWN,
  GAP,
  isHorizontal,
  LEFT,
  minBy,
  placeBeside,
  RIGHT,
  UP,
} from "./geometry";

export interface PlacedBlock extends Box {
  block: UnitBlock;
  /** The direction of its front. */
  facing: number;
}

export interface Contact {
  attacker: PlacedBlock;
  target: PlacedBlock;
  arc: string;
}

/** An enemy that has not been placed yet, but is engaged with one that has: its anchor. */
interface Neighbour {
  block: UnitBlock;
  /** The arc of the anchor that it touches. */
  anchorArc: string;
  /** Its own arc that touches the anchor. */
  ownArc: string;
}

/** The direction of each arc of a block that faces up. Any other arc may be on either flank. */
const ARC_DIRECTIONS: Partial<Record<string, number>> = {
  front: UP,
  right_flank: RIGHT,
  rear: DOWN,
  left_flank: LEFT,
};

/** The extra space between groups of units that are not engaged with each other. */
const GROUP_MARGIN = 3;

const hasFixedDirection = (arc: string): boolean => arc in ARC_DIRECTIONS;

function possibleDirections(arc: string): number[] {
  const direction = ARC_DIRECTIONS[arc];
  return direction === undefined ? [RIGHT, LEFT] : [direction];
}

const ownArcDirection = ({ ownArc }: Neighbour): number => ARC_DIRECTIONS[ownArc] ?? RIGHT;

/** The front line is placed first. Enemies that may take either flank come last, to use the space left. */
const PLACEMENT_ORDER: ((neighbour: Neighbour) => boolean)[] = [
  ({ anchorArc }) => anchorArc === "front",
  ({ anchorArc }) => hasFixedDirection(anchorArc),
  () => true,
];

const findPlaced = (placed: PlacedBlock[], name: string): PlacedBlock | undefined =>
  placed.find(({ block }) => block.name === name);

/** The block at the origin, turned to face a direction. */
function rotated(block: UnitBlock, facing: number): PlacedBlock {
  const size = isHorizontal(facing)
    ? { width: block.depth, height: block.width }
    : { width: block.width, height: block.depth };
  return { block, facing: facing % 4, x: 0, y: 0, ...size };
}

/**
 * The distance from the middle of the anchor's edge to the centre of one neighbour, when a row of them shares
 * that edge. The row is shifted so that its first and last blocks overlap the edge equally.
 */
function offsetInRow(row: Neighbour[], neighbour: Neighbour): number {
  const lengths = row.map(
    (member) => (isHorizontal(ownArcDirection(member)) ? member.block.depth : member.block.width) + GAP,
  );
  const startOf = (index: number): number => lengths.slice(0, index).reduce((sum, length) => sum + length, 0);
  const index = row.indexOf(neighbour);
  return (startOf(index) + startOf(index + 1) - startOf(1) - startOf(row.length - 1)) / 2;
}

/** Adds each neighbour to `placed`, against the anchor. */
function placeNeighbours(placed: PlacedBlock[], anchor: PlacedBlock, neighbours: Neighbour[]): void {
  const directionByArc = new Map<string, number>();
  for (const neighbour of neighbours) {
    // Neighbours on the same arc form a row. They are scored as sharing it, so they must not make a pincer.
    const row = neighbours.filter(({ anchorArc }) => anchorArc === neighbour.anchorArc);
    const taken = directionByArc.get(neighbour.anchorArc);
    const directions = taken === undefined ? possibleDirections(neighbour.anchorArc) : [taken];
    const placements = directions.map((arcDirection) => {
      const direction = anchor.facing + arcDirection;
      // Turn the neighbour so that its own arc points back at the anchor. Adding 4 keeps the result positive.
      const towardsAnchor = direction + 2;
      const box = rotated(neighbour.block, towardsAnchor - ownArcDirection(neighbour) + 4);
      return placeBeside(box, { anchor, direction, obstacles: placed, offset: offsetInRow(row, neighbour) });
    });
    // Prefer the smaller slide, and then the shorter picture.
    const best = minBy(placements, ({ box, slide }) => slide + boundingBox([...placed, box]).height / 100);
    placed.push(best.box);
    directionByArc.set(neighbour.anchorArc, directions[placements.indexOf(best)] ?? RIGHT);
  }
}

/** Adds a block that is engaged with none in `placed`: on the left if it is of the first side. */
function startGroup(placed: PlacedBlock[], block: UnitBlock): void {
  const isFirstSide = block.sideIndex === 0;
  const box = rotated(block, isFirstSide ? UP : DOWN);
  if (placed.length === 0) {
    placed.push(box);
    return;
  }
  const bounds = boundingBox(placed);
  const anchor = { ...bounds, width: bounds.width + 2 * GROUP_MARGIN };
  placed.push(placeBeside(box, { anchor, direction: isFirstSide ? LEFT : RIGHT, obstacles: placed }).box);
}

/** Places one block, then its enemies, then theirs, and so on. Repeats this for each separate group. */
export function layOutBlocks(
  blocks: UnitBlock[],
  engagements: Engagement[],
): { placed: PlacedBlock[]; contacts: Contact[] } {
  const placed: PlacedBlock[] = [];

  const unplacedNeighbours = ({ block: { name } }: PlacedBlock): Neighbour[] =>
    engagements.flatMap(({ unit, attacks, arc }) => {
      if (unit !== name && attacks !== name) return [];
      const isAnchorAttacking = unit === name;
      const enemyName = isAnchorAttacking ? attacks : unit;
      const block = blocks.find((candidate) => candidate.name === enemyName);
      if (!block || findPlaced(placed, enemyName)) return [];
      return isAnchorAttacking
        ? { block, anchorArc: "front", ownArc: arc }
        : { block, anchorArc: arc, ownArc: "front" };
    });

  const nextBatch = (): { anchor: PlacedBlock; neighbours: Neighbour[] } | undefined => {
    for (const isInBatch of PLACEMENT_ORDER) {
      for (const anchor of placed) {
        const neighbours = unplacedNeighbours(anchor).filter(isInBatch);
        if (neighbours.length > 0) return { anchor, neighbours };
      }
    }
    return undefined;
  };

  const isEngaged = ({ name }: UnitBlock): boolean =>
    engagements.some(({ unit, attacks }) => unit === name || attacks === name);
  // Engaged blocks go first, so that bystanders end up at the edges.
  for (const block of [...blocks.filter(isEngaged), ...blocks]) {
    if (findPlaced(placed, block.name)) continue;
    startGroup(placed, block);
    for (let batch = nextBatch(); batch; batch = nextBatch()) {
      placeNeighbours(placed, batch.anchor, batch.neighbours);
    }
  }

  const contacts = engagements.flatMap(({ unit, attacks, arc }) => {
    const attacker = findPlaced(placed, unit);
    const target = findPlaced(placed, attacks);
    return attacker && target ? [{ attacker, target, arc }] : [];
  });
  return { placed, contacts };
}
