// The card of one unit: its name, its keys, its fighters, and what is wrong with it.

import { html, nothing } from "lit-html";
import { focusField } from "../components/focus-field";
import { icon } from "../components/icons";
import { nameBox } from "../components/name-box";
import { problemList } from "../components/problems";
import { type Fighter, nameOf, type Owner, sideNames, type Unit } from "../data/combat";
import { acceptedName, addFighter, removeMember, rename, sameOwner } from "../data/edits";
import type { Problem } from "../data/problem";
import { collapseAll, fieldId, setExpanded } from "../state/form";
import { fieldAt, getFields, getGame, getResolution } from "../state/queries";
import { subject } from "../state/subject";
import type { Html } from "../util/html";
import { singleTap } from "../util/taps";
import { collapsibleFields, commonFields } from "./fields";

/** A name is the same in every round, so that a correction can find its unit in the next. */
export function nameInput(owner: Owner, label: string): Html {
  const { combat: shown, editAll, id: subjectId } = subject();
  // A side is known by its name, which is about to change.
  const id = fieldId(
    owner.side == null ? owner : { side: `${sideNames(shown).indexOf(owner.side)}` },
    "name",
  );
  const onInput = (typed: string): void => {
    const name = acceptedName(shown, owner, typed, subject().related);
    editAll({ label: `Renamed ${nameOf(shown, owner)}`, typingIn: subjectId + id }, (combat) => {
      const found = sameOwner(owner, shown, combat);
      if (found) rename(combat, getFields(), found, name);
    });
  };
  return nameBox({ id, label, name: nameOf(shown, owner), onInput });
}

export function removeButton(owner: Owner): Html {
  const name = nameOf(subject().combat, owner);
  const onClick = (): void => {
    collapseAll();
    subject().edit({ label: `Removed ${name}`, announce: true }, (combat) =>
      removeMember(combat, getFields(), owner),
    );
  };
  return html`<button class="plain" aria-label="Remove ${name}" title="Remove" @click=${singleTap(onClick)}>
    ${icon("close")}
  </button>`;
}

const fighterSection = (owner: Owner, { name, models }: Fighter): Html => html`
  <div class="fighter" role="group" aria-label=${name}>
    <header>
      ${nameInput(owner, "Fighter's name")}${models === 0 ? html`<span class="pill">Slain</span>` : nothing}
      ${removeButton(owner)}
    </header>
    ${collapsibleFields(owner, "Profile", { includeCommon: true })}
  </div>
`;

function fighterList(unit: Unit, unitIndex: number): Html {
  const game = getGame();
  const onAdd = (): void => {
    const owner = { unit: unitIndex, fighter: unit.fighter?.length ?? 0 };
    subject().edit({ label: `Added to ${unit.name}` }, (combat) =>
      addFighter(combat, unitIndex, game?.joiner ?? {}, subject().related),
    );
    setExpanded(owner, true);
    void focusField(owner, "name");
  };
  const noun = game?.listed_fighter?.toLowerCase();
  const addButton = (label: string): Html =>
    html`<button class="summary" @click=${singleTap(onAdd)}>${icon("plus")}<b>${label}</b></button>`;
  return html`
    ${unit.fighter?.map((fighter, index) => fighterSection({ unit: unitIndex, fighter: index }, fighter))}
    ${noun ? addButton(`Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`) : nothing}
  `;
}

function problemsOf(unitIndex: number): Problem[] {
  const { value, errors } = getResolution();
  const isOwn = ({ places }: Problem): boolean =>
    places.slice(0, 1).some((it) => fieldAt(it)?.unit === unitIndex);
  return [...errors, ...(value?.result?.warnings ?? [])].filter(isOwn);
}

interface CardParts {
  /** Beside the name. */
  buttons: Html;
  /** Below the common fields. */
  extras: Html;
}

export function unitCard(unit: Unit, unitIndex: number, { buttons, extras }: CardParts): Html {
  const owner = { unit: unitIndex };
  return html`
    <section class="card unit" aria-label=${unit.name}>
      <header>${nameInput(owner, "Unit's name")}${buttons}</header>
      <div class="stack">${commonFields(owner)}${extras}</div>
      <footer>${collapsibleFields(owner, "More")}${fighterList(unit, unitIndex)}</footer>
      ${problemList(problemsOf(unitIndex))}
    </section>
  `;
}
