// The units of an army: what each leaves out, and a form to change it.

import { html, nothing } from "lit-html";
import { focusField } from "../components/focus-field";
import { icon } from "../components/icons";
import { nameBox } from "../components/name-box";
import { costOf, leftOutOf } from "../data/army";
import { printedNames } from "../data/combat";
import type { ArmyUnit } from "../data/documents";
import { uniqueName } from "../data/edits";
import { unitCard } from "../form/unit-card";
import { setAsideNote } from "../results/score-sheet";
import { changeDoc } from "../state/changes";
import type { Entry } from "../state/library";
import { getResolution } from "../state/queries";
import { editArmyUnit, editedUnitIndex, subject } from "../state/subject";
import { formatCount } from "../util/format";
import type { Html } from "../util/html";
import { singleTap } from "../util/taps";

/** As many as an army file may have. */
const MAX_ARMY_UNITS = 500;

function unitForm(army: Entry<"army">): Html {
  const [unit] = subject().combat.unit;
  if (!unit) return nothing;
  const setAside = getResolution().value?.set_aside ?? [];
  return unitCard(unit, 0, {
    buttons: html`<button @click=${() => editArmyUnit(army.id, undefined)}>Done</button>`,
    extras: setAsideNote(setAside.filter(({ owner }) => owner === unit.name)),
  });
}

function unitSummary(army: Entry<"army">, unit: ArmyUnit, index: number): Html {
  const onRemove = (): void => {
    editArmyUnit(army.id, undefined);
    changeDoc(army, { label: `Removed ${unit.name}`, announce: true }, ({ units }) => units.splice(index, 1));
  };
  const size = [
    typeof unit.models === "number" ? formatCount(unit.models, "model") : "",
    costOf(unit) > 0 ? formatCount(costOf(unit), "point") : "",
  ];
  const details = [...size, ...(unit.fighter ?? []).map(({ name }) => name), ...printedNames(unit)];
  const leftOut = leftOutOf(unit);
  return html`
    <div class="entry">
      <button class="open" @click=${() => editArmyUnit(army.id, index)}>
        <b>${unit.name}</b> <small>${details.filter(Boolean).join(", ")}</small>
        ${leftOut.length > 0 ? html`<small class="left-out">Left out: ${leftOut.join("; ")}</small>` : nothing}
        ${typeof unit.notes === "string" ? html`<small>${unit.notes}</small>` : nothing}
      </button>
      <button class="plain" aria-label="Remove ${unit.name}" title="Remove" @click=${singleTap(onRemove)}>
        ${icon("bin")}
      </button>
    </div>
  `;
}

function addArmyUnit(army: Entry<"army">): void {
  const name = uniqueName(
    "Unit",
    army.doc.units.map((unit) => unit.name),
  );
  changeDoc(army, { label: `Added a unit to ${army.doc.title}` }, ({ units }) => units.push({ name }));
  editArmyUnit(army.id, army.doc.units.length);
  void focusField({ unit: 0 }, "name");
}

export function rosterPanel(army: Entry<"army">): Html {
  const { title, units } = army.doc;
  const onInput = (typed: string): void =>
    changeDoc(
      army,
      { label: "Renamed the army", typingIn: army.id },
      (doc) => (doc.title = typed.trim() || title),
    );
  const item = (unit: ArmyUnit, index: number): Html =>
    html`<li>${index === editedUnitIndex(army.id) ? unitForm(army) : unitSummary(army, unit, index)}</li>`;
  return html`
    ${nameBox({ id: "army-title", label: "Army's name", name: title, onInput })}
    <ul class="entries">
      ${units.map(item)}
    </ul>
    <button
      class="add"
      ?disabled=${units.length >= MAX_ARMY_UNITS}
      @click=${singleTap(() => addArmyUnit(army))}
    >
      ${icon("plus")}Add a unit
    </button>
  `;
}
