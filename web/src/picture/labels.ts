// Positions each block's label so that it overlaps no block and no other label.

import type { UnitBlock } from "./blocks";
import {
  boundingBox,
  type Box,
  DOWN,
  LEFT,
  minBy,
  placeBeside,
  type Placement,
  RIGHT,
  type Size,
  UP,
} from "./geometry";
import type { PlacedBlock } from "./layout";

export interface PlacedLabel extends Box {
  block: UnitBlock;
}

/** Where a label may go on a block that faces up, best first: behind it, on a flank, or in front. */
const LABEL_DIRECTIONS = [DOWN, LEFT, RIGHT, UP];

export function layOutLabels(placed: PlacedBlock[], labelSize: (block: UnitBlock) => Size): PlacedLabel[] {
  const labels: PlacedLabel[] = [];
  for (const anchor of placed) {
    const obstacles = [...placed, ...labels];
    const label = { ...labelSize(anchor.block), x: 0, y: 0, block: anchor.block };
    const placements = LABEL_DIRECTIONS.map((direction) =>
      placeBeside(label, { anchor, direction: anchor.facing + direction, obstacles }),
    );
    // The picture is wider than it is tall, so extra height costs more than extra width.
    const cost = ({ box, slide }: Placement<PlacedLabel>): number => {
      const bounds = boundingBox([...obstacles, box]);
      return 2 * slide + bounds.height + bounds.width / 4;
    };
    labels.push(minBy(placements, cost).box);
  }
  return labels;
}
