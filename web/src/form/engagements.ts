// How a unit stands to each enemy. Both units of a pair show the one engagement, each from its own end.

import { html } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { getFields } from "../state/queries";
import { underscoresToSpaces } from "../util/format";
import { engagementArcs, setEngagement } from "../data/edits";
import type { Unit } from "../data/workspace";
import { updateWorkspace, workspace } from "../state/store";
import { fieldId } from "../state/form";

interface Stance {
  words: string;
  ours: string;
  theirs: string;
}

function stances(): Stance[] {
  const options = getFields().find((field) => field.key === "engages")?.options ?? [];
  const others = options.filter((arc) => arc !== "none" && arc !== "front");
  return [
    { words: "Front to front", ours: "front", theirs: "front" },
    ...others.map((arc) => ({ words: `In their ${underscoresToSpaces(arc)}`, ours: arc, theirs: "front" })),
    ...others.map((arc) => ({ words: `Taken in ${underscoresToSpaces(arc)}`, ours: "front", theirs: arc })),
    ...(workspace.combat.unit.length > 2 ? [{ words: "Not in contact", ours: "none", theirs: "none" }] : []),
  ];
}

export function engagementFields(unit: Unit, index: number) {
  const list = stances();
  const row = (enemy: Unit, other: number) => {
    const [ours, theirs] = engagementArcs(workspace.combat, unit, enemy);
    const pick = (event: Event) =>
      updateWorkspace(({ combat }) => {
        const [from, to, stance] = [
          combat.unit[index],
          combat.unit[other],
          list[(event.target as HTMLSelectElement).selectedIndex],
        ];
        if (from && to && stance) setEngagement(from, to, stance.ours, stance.theirs);
      });
    const id = fieldId({ unit: index }, `engages-${other}`);
    const option = (it: Stance) =>
      html`<option .selected=${live(it.ours === ours && it.theirs === theirs)}>${it.words}</option>`;
    return html`<label for=${id}>Against ${enemy.name}</label
      ><select id=${id} @change=${pick}>
        ${list.map(option)}
      </select>`;
  };
  const rows = workspace.combat.unit.flatMap((enemy, other) =>
    enemy.side === unit.side ? [] : row(enemy, other),
  );
  return html`<fieldset class="contact" id=${fieldId({ unit: index }, "engages")}>${rows}</fieldset>`;
}
