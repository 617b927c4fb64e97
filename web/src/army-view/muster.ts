// Starts a combat from a unit of each army, and the characters who join them.

import { html, nothing } from "lit-html";
import { menu, segments } from "../components/choices";
import { charactersOf, usualJoiners } from "../data/army";
import type { ArmyDoc, ArmyUnit } from "../data/documents";
import type { Pick } from "../engine/protocol";
import { checkbox } from "../form/controls";
import type { Entry } from "../state/library";
import { getGame } from "../state/queries";
import type { Html } from "../util/html";
import { scheduleRender } from "../util/render";
import { singleTap } from "../util/taps";
import { armyMenu, enemyOf, sidesOf, startCombat } from "./armies";

/** What is picked for each side, by name. With no `joiners`, a unit has those that its army gives it. */
const picked: { unit?: string; joiners?: string[] }[] = [{}, {}];
/** The index of the side that charges, if one does. */
export let chargingSide: number | undefined = 0;

export const chargeButtons = (): Html =>
  segments<number | undefined>({
    label: "Who charges",
    options: [
      [0, "We charge"],
      [1, "They charge"],
      [undefined, "Neither"],
    ],
    selected: chargingSide,
    onSelect: (side) => (chargingSide = side),
  });

const characters = (army: ArmyDoc): ArmyUnit[] => charactersOf(army, getGame()?.joiner ?? {});

/** The unit that a side fields, and then the characters in it. */
function fielded(army: ArmyDoc, side: number): ArmyUnit[] {
  const { unit: name, joiners } = picked[side] ?? {};
  const unit =
    army.units.find((it) => it.name === name) ??
    army.units.find((it) => !characters(army).includes(it)) ??
    army.units[0];
  if (!unit) return [];
  const chosen = joiners && army.units.filter((it) => it !== unit && joiners.includes(it.name));
  return [unit, ...(chosen ?? usualJoiners(army, unit))];
}

function sidePicker(army: ArmyDoc, side: number, heading: Html): Html {
  const [unit, ...joiners] = fielded(army, side);
  const others = [...new Set([...characters(army), ...joiners])].filter((other) => other !== unit);
  const joinerChip = (character: ArmyUnit, index: number): Html => {
    const checked = joiners.includes(character);
    const onToggle = (): void => {
      const chosen = checked ? joiners.filter((other) => other !== character) : [...joiners, character];
      picked[side] = { unit: unit?.name, joiners: chosen.map(({ name }) => name) };
      scheduleRender();
    };
    return checkbox({ id: `joiner-${side}-${index}`, label: character.name, checked, onToggle });
  };
  const joinerList = html`<fieldset>
    <legend>Joined by</legend>
    <div class="chips">${others.map(joinerChip)}</div>
  </fieldset>`;
  return html`
    <section class="stack side-${side}" aria-label=${side === 0 ? "Our side" : "Their side"}>
      ${heading}
      ${menu({
        label: side === 0 ? "Our unit" : "Their unit",
        options: army.units.map(({ name }) => [name, name]),
        selected: unit?.name,
        onSelect: (name) => (picked[side] = { unit: name }),
      })}
      ${others.length > 0 ? joinerList : nothing}
    </section>
  `;
}

export function musterPanel(own: Entry<"army">): Html {
  const enemy = enemyOf(own);
  const picks = [own, enemy].map(({ doc }, side): Pick => ({
    units: fielded(doc, side),
    side: sidesOf(own, enemy)[side] ?? "",
    charged: side === chargingSide,
  }));
  const isReady = picks.every(({ units }) => units.length > 0);
  return html`
    <div class="sides">
      ${sidePicker(own.doc, 0, nothing)}${sidePicker(enemy.doc, 1, armyMenu("Their army", enemy, "enemy"))}
    </div>
    ${chargeButtons()}
    <button
      class="primary"
      ?disabled=${!isReady}
      @click=${singleTap(() => startCombat(own.doc.rules, picks, "units"))}
    >
      Start the combat
    </button>
  `;
}
