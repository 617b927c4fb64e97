// Axis-aligned rectangles, and how to place one beside another.

/** Directions are numbers of quarter turns clockwise from up, so they can be added. They wrap round at 4. */
export const UP = 0;
export const RIGHT = 1;
export const DOWN = 2;
export const LEFT = 3;

export const isHorizontal = (direction: number): boolean => direction % 2 === 1;

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` give its centre. */
export interface Box extends Size {
  x: number;
  y: number;
}

/** The space between two blocks that are in contact. */
export const GAP = 0.5;

/** The space between two boxes along each axis. It is negative where they overlap on that axis. */
export const separation = (a: Box, b: Box): { x: number; y: number } => ({
  x: Math.abs(a.x - b.x) - (a.width + b.width) / 2,
  y: Math.abs(a.y - b.y) - (a.height + b.height) / 2,
});

function isClearOf(a: Box, b: Box): boolean {
  const { x, y } = separation(a, b);
  return Math.max(x, y) > GAP / 2;
}

interface PlacementOptions {
  anchor: Box;
  /** Which edge of the anchor to use. */
  direction: number;
  obstacles: Box[];
  /** The preferred distance from the middle of that edge. */
  offset?: number;
}

export interface Placement<T extends Box> {
  box: T;
  /** How far the box had to move from its preferred position. */
  slide: number;
}

/** Places a copy of `box` against an edge of the anchor, and slides it until it overlaps no obstacle. */
export function placeBeside<T extends Box>(
  box: T,
  { anchor, direction, obstacles, offset = 0 }: PlacementOptions,
): Placement<T> {
  // `across` is the axis that leads away from the anchor, and `along` is the one that the box slides on.
  const { across, along, thickness, length } = isHorizontal(direction)
    ? ({ across: "x", along: "y", thickness: "width", length: "height" } as const)
    : ({ across: "y", along: "x", thickness: "height", length: "width" } as const);
  const sign = direction % 4 === RIGHT || direction % 4 === DOWN ? 1 : -1;
  const acrossPosition = anchor[across] + sign * ((anchor[thickness] + box[thickness]) / 2 + GAP);
  const boxAt = (position: number): T => ({ ...box, [across]: acrossPosition, [along]: position });

  // The nearest clear position is either the preferred one, or just past one end of an obstacle.
  const preferred = anchor[along] + offset;
  const pastObstacles = obstacles.flatMap((obstacle) => {
    const clearance = (obstacle[length] + box[length]) / 2 + GAP;
    return [obstacle[along] + clearance, obstacle[along] - clearance];
  });
  const slideTo = (position: number): number => Math.abs(position - preferred);
  const candidates = [preferred, ...pastObstacles].sort((a, b) => slideTo(a) - slideTo(b));
  const isClear = (position: number): boolean =>
    obstacles.every((obstacle) => isClearOf(boxAt(position), obstacle));
  const best = candidates.find(isClear) ?? preferred;
  return { box: boxAt(best), slide: slideTo(best) };
}

/** The option with the lowest cost. If costs differ only by rounding error, the earlier option wins. */
export const minBy = <T>(options: T[], cost: (option: T) => number): T =>
  options.reduce((best, option) => (cost(option) < cost(best) - 1e-6 ? option : best));

export function boundingBox(boxes: Box[]): Box {
  const left = Math.min(...boxes.map((box) => box.x - box.width / 2));
  const right = Math.max(...boxes.map((box) => box.x + box.width / 2));
  const top = Math.min(...boxes.map((box) => box.y - box.height / 2));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height / 2));
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}
