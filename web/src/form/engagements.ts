// The menus that set how a unit is engaged with each enemy. Both units of a pair edit the same engagement.

import { html } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { type EngagementArcs, engagementArcs, type Unit } from "../data/combat";
import { setEngagement } from "../data/edits";
import { fieldId } from "../state/form";
import { getFields } from "../state/queries";
import { subject } from "../state/subject";
import { selectedIndex } from "../util/dom";
import { underscoresToSpaces } from "../util/format";
import type { Html } from "../util/html";

interface EngagementOption extends EngagementArcs {
  label: string;
}

function engagementOptions(): EngagementOption[] {
  const allArcs = getFields().find((field) => field.key === "engages")?.options ?? [];
  const arcs = allArcs.filter((arc) => arc !== "none" && arc !== "front");
  const options = [
    { label: "Front to front", enemyArc: "front", ownArc: "front" },
    ...arcs.map((arc) => ({ label: `In their ${underscoresToSpaces(arc)}`, enemyArc: arc, ownArc: "front" })),
    ...arcs.map((arc) => ({ label: `Taken in ${underscoresToSpaces(arc)}`, enemyArc: "front", ownArc: arc })),
  ];
  return [...options, { label: "Not in contact", enemyArc: "none", ownArc: "none" }];
}

export function engagementFields(unit: Unit, unitIndex: number): Html {
  const options = engagementOptions();
  const row = (enemy: Unit, enemyIndex: number): Html => {
    const current = engagementArcs(subject().combat, unit, enemy);
    const onChange = (event: Event): void =>
      subject().edit({ label: `Moved ${unit.name}` }, (combat) => {
        const draftUnit = combat.unit[unitIndex];
        const draftEnemy = combat.unit[enemyIndex];
        const selected = options[selectedIndex(event)];
        if (draftUnit && draftEnemy && selected) setEngagement(combat, draftUnit, draftEnemy, selected);
      });
    const id = fieldId({ unit: unitIndex }, `engages-${enemyIndex}`);
    const optionElement = ({ label, enemyArc, ownArc }: EngagementOption): Html => {
      const isSelected = enemyArc === current.enemyArc && ownArc === current.ownArc;
      return html`<option .selected=${live(isSelected)}>${label}</option>`;
    };
    return html`<label for=${id}>Against ${enemy.name}</label
      ><select id=${id} @change=${onChange}>
        ${options.map(optionElement)}
      </select>`;
  };
  const rows = subject().combat.unit.flatMap((other, index) =>
    other.side === unit.side ? [] : row(other, index),
  );
  return html`<fieldset
    class="engagements"
    aria-label="Who it fights"
    id=${fieldId({ unit: unitIndex }, "engages")}
  >
    ${rows}
  </fieldset>`;
}
