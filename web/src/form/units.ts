// The combat's form: a column for each side, with a card for each of its units.

import { html, nothing } from "lit-html";
import { focusField } from "../components/focus-field";
import { icon } from "../components/icons";
import { nameBox } from "../components/name-box";
import { MAX_UNITS, type Owner, sideNames, type Unit } from "../data/combat";
import { combatTitle } from "../data/documents";
import { addUnit, setFact } from "../data/edits";
import { entriesOf } from "../state/library";
import { subject } from "../state/subject";
import type { Html } from "../util/html";
import { singleTap } from "../util/taps";
import { showReinforcements } from "./armies";
import { engagementFields } from "./engagements";
import { collapsibleFields, commonFields } from "./fields";
import { nameInput, removeButton, unitCard } from "./unit-card";

function engagedUnitCard(unit: Unit, index: number): Html {
  // A side must keep at least one unit.
  const canRemove = subject().combat.unit.some((other) => other !== unit && other.side === unit.side);
  return unitCard(unit, index, {
    buttons: canRemove ? removeButton({ unit: index }) : nothing,
    extras: engagementFields(unit, index),
  });
}

function addButtons(side: string): Html {
  const isFull = subject().combat.unit.length >= MAX_UNITS;
  const onAdd = (): void => {
    subject().edit({ label: `Added a unit to ${side}` }, (combat) =>
      addUnit(combat, side, subject().related),
    );
    void focusField({ unit: subject().combat.unit.length - 1 }, "name");
  };
  const fromArmy = html`<button
    class="add"
    aria-label="From an army, for ${side}"
    ?disabled=${isFull}
    @click=${() => showReinforcements(side)}
  >
    ${icon("plus")}From an army
  </button>`;
  return html`<div class="row even">
    <button class="add" aria-label="Add a unit to ${side}" ?disabled=${isFull} @click=${singleTap(onAdd)}>
      ${icon("plus")}Add a unit
    </button>
    ${entriesOf("army").length > 0 ? fromArmy : nothing}
  </div>`;
}

const sideColumn = (side: string, sideIndex: number): Html => html`
  <div class="column side-${sideIndex}">
    <header>${nameInput({ side }, sideIndex === 0 ? "First side's name" : "Second side's name")}</header>
    ${commonFields({ side })}${collapsibleFields({ side }, "More about this side")}
    ${subject().combat.unit.flatMap((unit, index) => (unit.side === side ? engagedUnitCard(unit, index) : []))}
    ${addButtons(side)}
  </div>
`;

export function combatForm(): Html {
  const wholeCombat: Owner = {};
  const { combat, editAll, id } = subject();
  const onInput = (typed: string): void =>
    editAll({ label: "Renamed the combat", typingIn: `${id} title` }, (draft) =>
      setFact(draft, wholeCombat, "title", typed.trim() || undefined),
    );
  const placeholder = combatTitle({ unit: combat.unit });
  return html`
    <section class="units" aria-label="Units">
      <div class="combat-fields">
        ${nameBox({ id: "title", label: "Title", name: combat.title ?? "", placeholder, onInput })}
        ${commonFields(wholeCombat)}${collapsibleFields(wholeCombat, "More about this combat")}
      </div>
      ${sideNames(combat).map(sideColumn)}
    </section>
  `;
}
