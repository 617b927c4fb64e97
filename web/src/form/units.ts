// The form: a column for each side, and a card for each of its units.

import { html, nothing } from "lit-html";
import type { Owner } from "../engine/protocol";
import { getFields } from "../state/queries";
import { icon } from "../components/icons";
import { addFighter, addUnit, setFact, nameOf, removeMember, rename, sideNames } from "../data/edits";
import { type Unit, MAX_UNITS } from "../data/workspace";
import { updateWorkspace, updateWithUndo, workspace } from "../state/store";
import { engagementFields } from "./engagements";
import { focusNextOnEnter, selectAll, inputValue } from "./controls";
import { commonFields, moreFields } from "./fields";
import { focusField, collapseAll, fieldId, unfold } from "../state/form";

/** A name takes effect once it is finished, because others refer to it. */
function nameBox(owner: Owner, label: string) {
  const commit = (event: Event) => {
    updateWorkspace(({ combat }) => rename(combat, getFields(), owner, inputValue(event)));
    const side = owner.side == null ? undefined : sideNames(workspace.combat)[place];
    (event.target as HTMLInputElement).value = nameOf(workspace.combat, { ...owner, side });
  };
  const place = sideNames(workspace.combat).indexOf(owner.side ?? "");
  return html`<input
    class="name"
    id=${fieldId(owner, "name")}
    aria-label=${label}
    .value=${nameOf(workspace.combat, owner)}
    autocomplete="off"
    spellcheck="false"
    autocapitalize="words"
    enterkeyhint="next"
    @change=${commit}
    @focus=${selectAll}
    @keydown=${focusNextOnEnter}
  />`;
}

function remover(owner: Owner) {
  const name = nameOf(workspace.combat, owner);
  const press = () => {
    collapseAll();
    updateWithUndo(`Removed ${name}.`, ({ combat }) => removeMember(combat, getFields(), owner));
  };
  return html`<button class="plain" aria-label="Remove ${name}" title="Remove" @click=${press}>
    ${icon("close")}
  </button>`;
}

function fighters(unit: Unit, index: number) {
  const listed = (name: string, fighter: number) => {
    const owner = { unit: index, fighter };
    return html`
      <section class="fighter" aria-label=${name}>
        <header>${nameBox(owner, "Fighter's name")}${remover(owner)}</header>
        ${moreFields(owner, "Profile", () => commonFields(owner))}
      </section>
    `;
  };
  const add = () => {
    const owner = { unit: index, fighter: unit.fighter?.length ?? 0 };
    updateWorkspace(({ combat }) => addFighter(combat, index));
    unfold(owner, true);
    void focusField(owner, "name");
  };
  return html`
    ${unit.fighter?.map(({ name }, fighter) => listed(name, fighter))}
    <button class="summary" @click=${add}>${icon("plus")}<b>Add a champion, character or mount</b></button>
  `;
}

function card(unit: Unit, index: number) {
  const owner = { unit: index };
  const hasFriends = workspace.combat.unit.some((other) => other !== unit && other.side === unit.side);
  return html`
    <section class="card unit" aria-label=${unit.name}>
      <header>${nameBox(owner, "Unit's name")}${hasFriends ? remover(owner) : nothing}</header>
      <div class="stack">${commonFields(owner)}${engagementFields(unit, index)}</div>
      <footer>${moreFields(owner, "More")}${fighters(unit, index)}</footer>
    </section>
  `;
}

function column(side: string, place: number) {
  const add = () => {
    updateWorkspace(({ combat }) => addUnit(combat, side));
    void focusField({ unit: workspace.combat.unit.length - 1 }, "name");
  };
  return html`
    <div class="column side-${place}">
      <header>${nameBox({ side }, place === 0 ? "First side's name" : "Second side's name")}</header>
      ${commonFields({ side })}${moreFields({ side }, "More about this side")}
      ${workspace.combat.unit.flatMap((unit, index) => (unit.side === side ? card(unit, index) : []))}
      <button
        class="add"
        aria-label="Add a unit to ${side}"
        ?disabled=${workspace.combat.unit.length >= MAX_UNITS}
        @click=${add}
      >
        ${icon("plus")}Add a unit
      </button>
    </div>
  `;
}

export function combatForm() {
  const retitle = (event: Event) =>
    updateWorkspace(({ combat }) => setFact(combat, {}, "title", inputValue(event).trim() || undefined));
  return html`
    <section class="units" aria-label="Units">
      <div class="whole">
        <input
          class="name title"
          aria-label="Title"
          placeholder="Untitled combat"
          .value=${workspace.combat.title ?? ""}
          @change=${retitle}
        />
        ${commonFields({})}${moreFields({}, "More about this combat")}
      </div>
      ${sideNames(workspace.combat).map(column)}
    </section>
  `;
}
