// The form: a column for each side, and a card for each of its units.

import { html, nothing } from "lit-html";
import type { Owner } from "../engine/protocol";
import { fields } from "../state/queries";
import { icon } from "../components/icons";
import { addFighter, addUnit, give, nameOf, remove, rename, sides } from "../data/edits";
import { type Unit, UNITS } from "../data/workspace";
import { change, replace, work } from "../state/store";
import { contact } from "./engagements";
import { nextOnEnter, selectAll, typed } from "./controls";
import { commonFields, moreFields } from "./fields";
import { focusField, foldAll, idOf, unfold } from "../state/form";

/** A name takes effect once it is finished, because others refer to it. */
function nameBox(owner: Owner, label: string) {
  const commit = (event: Event) => {
    change(({ combat }) => rename(combat, fields(), owner, typed(event)));
    const side = owner.side == null ? undefined : sides(work.combat)[place];
    (event.target as HTMLInputElement).value = nameOf(work.combat, { ...owner, side });
  };
  const place = sides(work.combat).indexOf(owner.side ?? "");
  return html`<input
    class="name"
    id=${idOf(owner, "name")}
    aria-label=${label}
    .value=${nameOf(work.combat, owner)}
    autocomplete="off"
    spellcheck="false"
    autocapitalize="words"
    enterkeyhint="next"
    @change=${commit}
    @focus=${selectAll}
    @keydown=${nextOnEnter}
  />`;
}

function remover(owner: Owner) {
  const name = nameOf(work.combat, owner);
  const press = () => {
    foldAll();
    replace(`Removed ${name}.`, ({ combat }) => remove(combat, fields(), owner));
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
    change(({ combat }) => addFighter(combat, index));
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
  const hasFriends = work.combat.unit.some((other) => other !== unit && other.side === unit.side);
  return html`
    <section class="card unit" aria-label=${unit.name}>
      <header>${nameBox(owner, "Unit's name")}${hasFriends ? remover(owner) : nothing}</header>
      <div class="stack">${commonFields(owner)}${contact(unit, index)}</div>
      <footer>${moreFields(owner, "More")}${fighters(unit, index)}</footer>
    </section>
  `;
}

function column(side: string, place: number) {
  const add = () => {
    change(({ combat }) => addUnit(combat, side));
    void focusField({ unit: work.combat.unit.length - 1 }, "name");
  };
  return html`
    <div class="column side-${place}">
      <header>${nameBox({ side }, place === 0 ? "First side's name" : "Second side's name")}</header>
      ${commonFields({ side })}${moreFields({ side }, "More about this side")}
      ${work.combat.unit.flatMap((unit, index) => (unit.side === side ? card(unit, index) : []))}
      <button
        class="add"
        aria-label="Add a unit to ${side}"
        ?disabled=${work.combat.unit.length >= UNITS}
        @click=${add}
      >
        ${icon("plus")}Add a unit
      </button>
    </div>
  `;
}

export function units() {
  const retitle = (event: Event) =>
    change(({ combat }) => give(combat, {}, "title", typed(event).trim() || undefined));
  return html`
    <section class="units" aria-label="Units">
      <div class="whole">
        <input
          class="name title"
          aria-label="Title"
          placeholder="Untitled combat"
          .value=${work.combat.title ?? ""}
          @change=${retitle}
        />
        ${commonFields({})}${moreFields({}, "More about this combat")}
      </div>
      ${sides(work.combat).map(column)}
    </section>
  `;
}
