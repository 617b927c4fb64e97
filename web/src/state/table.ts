// The combat that is on the table, and the round of it that is in view.

import { blankCombat } from "../data/combat";
import { choiceOf, type CombatDoc, combatDoc, type Round, type RuleChoice } from "../data/documents";
import { isOwnPack } from "../data/packs";
import { changeLibrary, type ChangeOptions } from "./changes";
import { allPacks } from "./library";
import { goTo, openEntry, place } from "./place";

export const DEFAULT_RULES = choiceOf("whfb6");

/** Stands in while the library has no combat. It is added when it is first changed. */
const BLANK = combatDoc(blankCombat(), DEFAULT_RULES);

export const tableDoc = (): CombatDoc => openEntry("combat")?.doc ?? BLANK;

export const roundIndex = (doc: CombatDoc = tableDoc()): number =>
  Math.min(place.round, doc.rounds.length - 1);

export const tableRound = (doc: CombatDoc = tableDoc()): Round =>
  doc.rounds[roundIndex(doc)] ?? { combat: blankCombat() };

/** The rules for a new document: the table's, without any pack that has left the library. */
export function rulesForNew(): RuleChoice {
  const { rules } = tableDoc();
  const names = rules.names.filter(
    (name) => !isOwnPack(name) || allPacks().some((pack) => pack.name === name),
  );
  return names.length > 0 ? { ...rules, names } : DEFAULT_RULES;
}

export function changeTable(options: ChangeOptions, edit: (doc: CombatDoc) => void): void {
  changeLibrary(options, (draft) => {
    const id = openEntry("combat")?.id ?? draft.add(structuredClone(BLANK));
    if (id !== place.combat) goTo({ combat: id });
    const doc = draft.get(id, "combat");
    if (doc) edit(doc);
  });
}

/** Changes the round in view. From then on, it is this version that later corrections are merged with. */
export function changeRound(options: ChangeOptions, edit: (round: Round) => void): void {
  changeTable(options, (doc) => {
    const round = tableRound(doc);
    delete round.edited;
    edit(round);
  });
}
