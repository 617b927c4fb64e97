// Sets the blocks against one another, each on the face that it attacks, and finds room for their names.

import type { ResultHeader } from "../engine/results";
import type { UnitBlock } from "./blocks";
import { placeBeside, boundingBox, type Box, GAP, minBy } from "./boxes";

export interface PlacedBlock extends Box {
  block: UnitBlock;
  facing: number;
}

export interface Contact {
  attacker: PlacedBlock;
  target: PlacedBlock;
  arc: string;
}

const TURNS: Partial<Record<string, number[]>> = { front: [0], right_flank: [1], rear: [2], left_flank: [3] };
const turnsTo = (arc: string) => TURNS[arc] ?? [1, 3];

function turned(block: UnitBlock, facing: number): PlacedBlock {
  const [width, height] = facing % 2 ? [block.depth, block.width] : [block.width, block.depth];
  return { block, facing: facing % 4, x: 0, y: 0, width, height };
}

/** An enemy that is yet to be placed, with the faces that touch. */
interface Foe {
  block: UnitBlock;
  face: string;
  own: string;
}

/** Where one of a row of enemies stands, from the middle of the face. Both ends of the row reach the face alike. */
function offset(row: Foe[], foe: Foe): number {
  const lengths = row.map(({ block, own }) => ((turnsTo(own)[0] ?? 0) % 2 ? block.depth : block.width) + GAP);
  const start = (index: number) => lengths.slice(0, index).reduce((sum, length) => sum + length, 0);
  const place = row.indexOf(foe);
  return (start(place) + start(place + 1) - start(1) - start(row.length - 1)) / 2;
}

export function layOutBlocks(
  blocks: UnitBlock[],
  engagements: ResultHeader["engagements"],
): { placed: PlacedBlock[]; contacts: Contact[] } {
  const placed: PlacedBlock[] = [];
  const find = (name: string) => placed.find((it) => it.block.name === name);
  const waiting = (name: string): Foe[] =>
    engagements.flatMap(({ unit, attacks, arc }) => {
      const other = unit === name ? attacks : attacks === name ? unit : undefined;
      const block = blocks.find((it) => it.name === other && !find(other));
      return block
        ? [{ block, face: unit === name ? "front" : arc, own: unit === name ? arc : "front" }]
        : [];
    });
  const surround = (anchor: PlacedBlock, foes: Foe[]) => {
    for (const foe of foes) {
      // Enemies on an unnamed flank take one flank each.
      const row = foes.filter((it) => it === foe || (it.face === foe.face && foe.face in TURNS));
      const options = turnsTo(foe.face).map((turn) => {
        const direction = anchor.facing + turn;
        const box = turned(foe.block, direction + 6 - (turnsTo(foe.own)[0] ?? 0));
        return placeBeside(box, anchor, direction, placed, offset(row, foe));
      });
      placed.push(minBy(options, ({ box, slide }) => slide + boundingBox([...placed, box]).height / 100).box);
    }
  };
  /** The battle line comes first, and unnamed flanks last, so that they take the room that is left. */
  const grow = (): boolean => {
    for (const isDue of [({ face }: Foe) => face === "front", ({ face }: Foe) => face in TURNS, () => true]) {
      const anchor = placed.find(({ block }) => waiting(block.name).some(isDue));
      if (!anchor) continue;
      surround(anchor, waiting(anchor.block.name).filter(isDue));
      return true;
    }
    return false;
  };
  const isEngaged = ({ name }: UnitBlock) =>
    engagements.some(({ unit, attacks }) => unit === name || attacks === name);
  for (const block of [...blocks.filter(isEngaged), ...blocks]) {
    if (find(block.name)) continue;
    const first = turned(block, block.side === 0 ? 0 : 2);
    const field = placed.length > 0 ? boundingBox(placed) : undefined;
    placed.push(
      field
        ? placeBeside(first, { ...field, width: field.width + 6 }, block.side === 0 ? 3 : 1, placed).box
        : first,
    );
    while (grow());
  }
  const contacts = engagements.flatMap(({ unit, attacks, arc }) => {
    const [attacker, target] = [find(unit), find(attacks)];
    return attacker && target ? [{ attacker, target, arc }] : [];
  });
  return { placed, contacts };
}

/** A box for each block's name: behind it, or failing that beside it. */
export function layOutLabels(
  placed: PlacedBlock[],
  size: (block: UnitBlock) => Pick<Box, "width" | "height">,
): (Box & { block: UnitBlock })[] {
  const labels: (Box & { block: UnitBlock })[] = [];
  for (const anchor of placed) {
    const taken = [...placed, ...labels];
    const options = [2, 3, 1, 0].map((turn) =>
      placeBeside(
        { ...size(anchor.block), x: 0, y: 0, block: anchor.block },
        anchor,
        anchor.facing + turn,
        taken,
      ),
    );
    // The picture is wider than it is tall, so height is the dearer.
    const cost = ({ box, slide }: (typeof options)[number]) => {
      const whole = boundingBox([...taken, box]);
      return 2 * slide + whole.height + whole.width / 4;
    };
    labels.push(minBy(options, cost).box);
  }
  return labels;
}
