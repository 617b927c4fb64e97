// Upright rectangles, each known by its centre. Directions are quarter turns clockwise, from 0 for up.

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Between blocks in contact. */
export const GAP = 0.5;

/** The room between two boxes along each axis, which is negative where they overlap. */
export const separation = (a: Box, b: Box): [number, number] => [
  Math.abs(a.x - b.x) - (a.width + b.width) / 2,
  Math.abs(a.y - b.y) - (a.height + b.height) / 2,
];

/** Puts a box on one side of another, and slides it along that side no further than it must to be clear. */
export function placeBeside<T extends Box>(
  box: T,
  anchor: Box,
  direction: number,
  taken: Box[],
  wanted = 0,
): { box: T; slide: number } {
  const [across, along, thickness, length] =
    direction % 2 ? (["x", "y", "width", "height"] as const) : (["y", "x", "height", "width"] as const);
  const sign = direction % 4 === 1 || direction % 4 === 2 ? 1 : -1;
  const out = anchor[across] + sign * ((anchor[thickness] + box[thickness]) / 2 + GAP);
  const ideal = anchor[along] + wanted;
  const stops = taken.flatMap((other) =>
    [1, -1].map((way) => other[along] + way * ((other[length] + box[length]) / 2 + GAP)),
  );
  const at = (stop: number) => ({ ...box, [across]: out, [along]: stop });
  const isClear = (stop: number) =>
    taken.every((other) => Math.max(...separation(at(stop), other)) > GAP / 2);
  const stop =
    [ideal, ...stops].sort((a, b) => Math.abs(a - ideal) - Math.abs(b - ideal)).find(isClear) ?? ideal;
  return { box: at(stop), slide: Math.abs(stop - ideal) };
}

export const minBy = <T>(options: T[], cost: (option: T) => number) =>
  options.reduce((best, it) => (cost(it) < cost(best) - 1e-6 ? it : best));

export function boundingBox(boxes: Box[]): Box {
  const [left, right] = [
    Math.min(...boxes.map((it) => it.x - it.width / 2)),
    Math.max(...boxes.map((it) => it.x + it.width / 2)),
  ];
  const [top, bottom] = [
    Math.min(...boxes.map((it) => it.y - it.height / 2)),
    Math.max(...boxes.map((it) => it.y + it.height / 2)),
  ];
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}
