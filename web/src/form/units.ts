// The combat's form: a column for each side, with a card for each of its units.

import { html, nothing } from "lit-html";
import { focusField } from "../components/focus-field";
import { icon } from "../components/icons";
import { MAX_UNITS, nameOf, type Owner, sideNames, type Unit } from "../data/combat";
import { addFighter, addUnit, removeMember, rename, setFact } from "../data/edits";
import { collapseAll, expand, fieldId } from "../state/form";
import { getFields, getGame } from "../state/queries";
import { updateWithUndo, updateWorkspace, workspace } from "../state/store";
import { inputValue, selectAll } from "../util/dom";
import { focusNextOnEnter } from "./controls";
import { engagementFields } from "./engagements";
import { collapsibleFields, commonFields } from "./fields";

/** Renames on `change` rather than on every keystroke, because a rename also rewrites references. */
function nameInput(owner: Owner, label: string) {
  const sideIndex = sideNames(workspace.combat).indexOf(owner.side ?? "");
  const onChange = (event: Event) => {
    updateWorkspace(({ combat }) => rename(combat, getFields(), owner, inputValue(event)));
    // Show the accepted name, which may differ from what was typed. A renamed side is found by index.
    const side = owner.side == null ? undefined : sideNames(workspace.combat)[sideIndex];
    (event.target as HTMLInputElement).value = nameOf(workspace.combat, { ...owner, side });
  };
  return html`<input
    class="name"
    id=${fieldId(owner, "name")}
    aria-label=${label}
    .value=${nameOf(workspace.combat, owner)}
    autocomplete="off"
    spellcheck="false"
    autocapitalize="words"
    enterkeyhint="next"
    @change=${onChange}
    @focus=${selectAll}
    @keydown=${focusNextOnEnter}
  />`;
}

function removeButton(owner: Owner) {
  const name = nameOf(workspace.combat, owner);
  const onClick = () => {
    collapseAll();
    updateWithUndo(`Removed ${name}.`, ({ combat }) => removeMember(combat, getFields(), owner));
  };
  return html`<button class="plain" aria-label="Remove ${name}" title="Remove" @click=${onClick}>
    ${icon("close")}
  </button>`;
}

const fighterSection = (owner: Owner, name: string) => html`
  <section class="fighter" aria-label=${name}>
    <header>${nameInput(owner, "Fighter's name")}${removeButton(owner)}</header>
    ${collapsibleFields(owner, "Profile", { includeCommon: true })}
  </section>
`;

function fighterList(unit: Unit, unitIndex: number) {
  const onAdd = () => {
    const owner = { unit: unitIndex, fighter: unit.fighter?.length ?? 0 };
    updateWorkspace(({ combat }) => addFighter(combat, unitIndex));
    expand(owner);
    void focusField(owner, "name");
  };
  const noun = getGame()?.listed_fighter?.toLowerCase();
  const addButton = (label: string) =>
    html`<button class="summary" @click=${onAdd}>${icon("plus")}<b>${label}</b></button>`;
  return html`
    ${unit.fighter?.map(({ name }, index) => fighterSection({ unit: unitIndex, fighter: index }, name))}
    ${noun ? addButton(`Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`) : nothing}
  `;
}

function unitCard(unit: Unit, unitIndex: number) {
  const owner = { unit: unitIndex };
  // A side must keep at least one unit.
  const canRemove = workspace.combat.unit.some((other) => other !== unit && other.side === unit.side);
  return html`
    <section class="card unit" aria-label=${unit.name}>
      <header>${nameInput(owner, "Unit's name")}${canRemove ? removeButton(owner) : nothing}</header>
      <div class="stack">${commonFields(owner)}${engagementFields(unit, unitIndex)}</div>
      <footer>${collapsibleFields(owner, "More")}${fighterList(unit, unitIndex)}</footer>
    </section>
  `;
}

function sideColumn(side: string, sideIndex: number) {
  const onAdd = () => {
    updateWorkspace(({ combat }) => addUnit(combat, side));
    void focusField({ unit: workspace.combat.unit.length - 1 }, "name");
  };
  return html`
    <div class="column side-${sideIndex}">
      <header>${nameInput({ side }, sideIndex === 0 ? "First side's name" : "Second side's name")}</header>
      ${commonFields({ side })}${collapsibleFields({ side }, "More about this side")}
      ${workspace.combat.unit.flatMap((unit, index) => (unit.side === side ? unitCard(unit, index) : []))}
      <button
        class="add"
        aria-label="Add a unit to ${side}"
        ?disabled=${workspace.combat.unit.length >= MAX_UNITS}
        @click=${onAdd}
      >
        ${icon("plus")}Add a unit
      </button>
    </div>
  `;
}

export function combatForm() {
  const wholeCombat: Owner = {};
  const onTitleChange = (event: Event) =>
    updateWorkspace(({ combat }) =>
      setFact(combat, wholeCombat, "title", inputValue(event).trim() || undefined),
    );
  return html`
    <section class="units" aria-label="Units">
      <div class="combat-fields">
        <input
          class="name title"
          aria-label="Title"
          placeholder="Untitled combat"
          .value=${workspace.combat.title ?? ""}
          @change=${onTitleChange}
        />
        ${commonFields(wholeCombat)}${collapsibleFields(wholeCombat, "More about this combat")}
      </div>
      ${sideNames(workspace.combat).map(sideColumn)}
    </section>
  `;
}
