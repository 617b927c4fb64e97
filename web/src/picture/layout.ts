// Sets the blocks against one another, each on the face that it attacks, and finds room for their names.

import type { Heading } from "../engine/results";
import type { Block } from "./blocks";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Directions are quarter turns clockwise, from 0 for up. */
export interface Placed extends Box {
  block: Block;
  facing: number;
}

export interface Contact {
  attacker: Placed;
  target: Placed;
  arc: string;
}

/** Between blocks in contact. */
export const GAP = 0.5;
const TURNS: Partial<Record<string, number[]>> = { front: [0], right_flank: [1], rear: [2], left_flank: [3] };
const turnsTo = (arc: string) => TURNS[arc] ?? [1, 3];

/** The room between two boxes along each axis, which is negative where they overlap. */
export const apart = (a: Box, b: Box): [number, number] => [
  Math.abs(a.x - b.x) - (a.width + b.width) / 2,
  Math.abs(a.y - b.y) - (a.height + b.height) / 2,
];

function turned(block: Block, facing: number): Placed {
  const [width, height] = facing % 2 ? [block.depth, block.width] : [block.width, block.depth];
  return { block, facing: facing % 4, x: 0, y: 0, width, height };
}

/** Puts a box on one side of another, and slides it along that side no further than it must to be clear. */
function beside<T extends Box>(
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
  const isClear = (stop: number) => taken.every((other) => Math.max(...apart(at(stop), other)) > GAP / 2);
  const stop =
    [ideal, ...stops].sort((a, b) => Math.abs(a - ideal) - Math.abs(b - ideal)).find(isClear) ?? ideal;
  return { box: at(stop), slide: Math.abs(stop - ideal) };
}

const least = <T>(options: T[], cost: (option: T) => number) =>
  options.reduce((best, it) => (cost(it) < cost(best) - 1e-6 ? it : best));

export function bounds(boxes: Box[]): Box {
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

export function arrange(
  blocks: Block[],
  engagements: Heading["engagements"],
): { placed: Placed[]; contacts: Contact[] } {
  const placed: Placed[] = [];
  const find = (name: string) => placed.find((it) => it.block.name === name);
  /** The enemies of a unit that are yet to be placed, with the faces that touch: the unit's, then the enemy's. */
  const waiting = (name: string) =>
    engagements.flatMap(({ unit, attacks, arc }) => {
      const other = unit === name ? attacks : attacks === name ? unit : undefined;
      const block = blocks.find((it) => it.name === other && !find(other));
      return block
        ? [{ block, face: unit === name ? "front" : arc, own: unit === name ? arc : "front" }]
        : [];
    });
  const surround = (anchor: Placed) => {
    const foes = waiting(anchor.block.name).sort((a, b) => turnsTo(a.face).length - turnsTo(b.face).length);
    const length = (foe: (typeof foes)[number]) =>
      ((turnsTo(foe.own)[0] ?? 0) % 2 ? foe.block.depth : foe.block.width) + GAP;
    for (const foe of foes) {
      // Enemies on one face stand side by side. Those on an unnamed flank take one flank each.
      const row = foes.filter((it) => it === foe || (it.face === foe.face && foe.face in TURNS));
      const total = (list: typeof foes) => list.reduce((sum, it) => sum + length(it), 0);
      const wanted = total(row.slice(0, row.indexOf(foe))) + (length(foe) - total(row)) / 2;
      const options = turnsTo(foe.face).map((turn) => {
        const direction = anchor.facing + turn;
        return beside(
          turned(foe.block, direction + 6 - (turnsTo(foe.own)[0] ?? 0)),
          anchor,
          direction,
          placed,
          wanted,
        );
      });
      placed.push(least(options, ({ box, slide }) => slide + bounds([...placed, box]).height / 100).box);
    }
  };
  const isEngaged = ({ name }: Block) =>
    engagements.some(({ unit, attacks }) => unit === name || attacks === name);
  for (const block of [...blocks.filter(isEngaged), ...blocks]) {
    if (find(block.name)) continue;
    const first = turned(block, block.side === 0 ? 0 : 2);
    const field = placed.length > 0 ? bounds(placed) : undefined;
    placed.push(
      field
        ? beside(first, { ...field, width: field.width + 6 }, block.side === 0 ? 3 : 1, placed).box
        : first,
    );
    for (let next = placed.length - 1; next < placed.length; next++) surround(placed[next] ?? first);
  }
  const contacts = engagements.flatMap(({ unit, attacks, arc }) => {
    const [attacker, target] = [find(unit), find(attacks)];
    return attacker && target ? [{ attacker, target, arc }] : [];
  });
  return { placed, contacts };
}

/** A box for each block's name: behind it, or failing that beside it. */
export function label(
  placed: Placed[],
  size: (block: Block) => Pick<Box, "width" | "height">,
): (Box & { block: Block })[] {
  const labels: (Box & { block: Block })[] = [];
  for (const anchor of placed) {
    const taken = [...placed, ...labels];
    const options = [2, 3, 1, 0].map((turn) =>
      beside({ ...size(anchor.block), x: 0, y: 0, block: anchor.block }, anchor, anchor.facing + turn, taken),
    );
    // The picture is wider than it is tall, so height is the dearer.
    const cost = ({ box, slide }: (typeof options)[number]) => {
      const whole = bounds([...taken, box]);
      return 2 * slide + whole.height + whole.width / 4;
    };
    labels.push(least(options, cost).box);
  }
  return labels;
}
