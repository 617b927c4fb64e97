// How a unit stands to each enemy. Both units of a pair show the one engagement, each from its own end.

import { html } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { fields } from "../state/queries";
import { spaced } from "../util/format";
import { arcs, engage } from "../data/edits";
import type { Unit } from "../data/workspace";
import { change, work } from "../state/store";
import { idOf } from "../state/form";

interface Stance {
  words: string;
  ours: string;
  theirs: string;
}

function stances(): Stance[] {
  const options = fields().find((field) => field.key === "engages")?.options ?? [];
  const others = options.filter((arc) => arc !== "none" && arc !== "front");
  return [
    { words: "Front to front", ours: "front", theirs: "front" },
    ...others.map((arc) => ({ words: `In their ${spaced(arc)}`, ours: arc, theirs: "front" })),
    ...others.map((arc) => ({ words: `Taken in ${spaced(arc)}`, ours: "front", theirs: arc })),
    ...(work.combat.unit.length > 2 ? [{ words: "Not in contact", ours: "none", theirs: "none" }] : []),
  ];
}

export function contact(unit: Unit, index: number) {
  const list = stances();
  const row = (enemy: Unit, other: number) => {
    const [ours, theirs] = arcs(work.combat, unit, enemy);
    const pick = (event: Event) =>
      change(({ combat }) => {
        const [from, to, stance] = [
          combat.unit[index],
          combat.unit[other],
          list[(event.target as HTMLSelectElement).selectedIndex],
        ];
        if (from && to && stance) engage(from, to, stance.ours, stance.theirs);
      });
    const id = idOf({ unit: index }, `engages-${other}`);
    const option = (it: Stance) =>
      html`<option .selected=${live(it.ours === ours && it.theirs === theirs)}>${it.words}</option>`;
    return html`<label for=${id}>Against ${enemy.name}</label
      ><select id=${id} @change=${pick}>
        ${list.map(option)}
      </select>`;
  };
  const rows = work.combat.unit.flatMap((enemy, other) =>
    enemy.side === unit.side ? [] : row(enemy, other),
  );
  return html`<fieldset class="contact" id=${idOf({ unit: index }, "engages")}>${rows}</fieldset>`;
}
