// What the form, the menu of rules and the results are about. That depends on the view:
// a round of the table's combat, the combat that the desk tries a pack on, or one unit of an army.

import { blankCombat, type Combat, type Unit } from "../data/combat";
import { replaceUnit } from "../data/army";
import { type ArmyUnit, combatsOf, type PackDoc, type RuleChoice } from "../data/documents";
import { namesIn } from "../data/packs";
import type { Sample } from "../engine/protocol";
import { scheduleRender } from "../util/render";
import { changeDoc, type ChangeOptions } from "./changes";
import { getGameOf } from "./games";
import { entriesOf, type Entry } from "./library";
import { openEntry, place } from "./place";
import { changeRound, changeTable, roundIndex, tableDoc, tableRound } from "./table";

type Edit = (options: ChangeOptions, edit: (combat: Combat) => void) => void;

export interface Subject {
  /** Differs from one subject to the next. */
  id: string;
  isArmyUnit?: true;
  rules: RuleChoice;
  setRules: (options: ChangeOptions, rules: RuleChoice) => void;
  combat: Combat;
  /** Its other rounds. A name that any of them has is not free. */
  related: Combat[];
  edit: Edit;
  /** Edits every round, for what must agree between them, such as a name. */
  editAll: Edit;
}

const NO_COMBAT = blankCombat();

function tableSubject(): Subject {
  return {
    id: `${place.combat ?? ""} ${roundIndex()}`,
    rules: tableDoc().rules,
    setRules: (options, rules) => changeTable(options, (doc) => (doc.rules = rules)),
    combat: tableRound().combat,
    related: combatsOf(tableDoc()),
    edit: (options, edit) => changeRound(options, ({ combat }) => edit(combat)),
    editAll: (options, edit) => changeTable(options, (doc) => combatsOf(doc).forEach(edit)),
  };
}

/** The sample that the desk tries its pack on, in place of the table's combat. Its edits are not kept. */
let trialSample: { family: string; sample: Sample } | undefined;

export function tryOn(sample: Sample | undefined): void {
  const family = getGameOf("desk", subject().rules).lastSuccess?.family ?? "";
  trialSample = sample && { family, sample };
  scheduleRender();
}

/** Whether the table's combat is of the same game as some rules of the desk. */
export function fitsTable(rules: RuleChoice): boolean {
  const [own, table] = [getGameOf("desk", rules), getGameOf("table", tableDoc().rules)];
  return !own.lastSuccess || !table.lastSuccess || own.lastSuccess.family === table.lastSuccess.family;
}

/** Undefined if the desk uses the table's combat. */
export function getTrialSample(rules: RuleChoice): Sample | undefined {
  const game = getGameOf("desk", rules).lastSuccess;
  if (trialSample && trialSample.family === game?.family) return trialSample.sample;
  return fitsTable(rules) ? undefined : game?.samples[0];
}

/** The pack that a file is a part of, by `include`, or else the file itself. */
export function wholePack(entry: Entry<"pack">): Entry<"pack"> {
  const includesIt = ({ doc }: { doc: PackDoc }): boolean => namesIn(doc).includes(entry.doc.name);
  return /^\s*(ruleset|bundle)\b/im.test(entry.doc.text)
    ? entry
    : (entriesOf("pack").find(includesIt) ?? entry);
}

function deskSubject(entry: Entry<"pack">): Subject {
  const { rules } = entry.doc;
  const setRules: Subject["setRules"] = (options, chosen) =>
    changeDoc(entry, options, (doc) => (doc.rules = chosen));
  const sample = getTrialSample(rules);
  if (!sample) return { ...tableSubject(), rules, setRules };
  const edit: Edit = (_, editCombat) => {
    const copy = structuredClone(sample);
    editCombat(copy.combat);
    tryOn(copy);
  };
  return { id: sample.name, rules, setRules, combat: sample.combat, related: [], edit, editAll: edit };
}

/** The unit of an army whose form is open. */
let editedUnit: { army: string; index: number } | undefined;

export const editedUnitIndex = (army: string): number | undefined =>
  editedUnit?.army === army ? editedUnit.index : undefined;

export function editArmyUnit(army: string, index: number | undefined): void {
  editedUnit = index === undefined ? undefined : { army, index };
  scheduleRender();
}

/** A unit is checked by setting it against a copy of itself. */
function sparring(unit: ArmyUnit): Combat {
  const fielded = { ...unit, joined_by: undefined };
  return {
    unit: [
      { ...fielded, side: "Own" },
      { ...structuredClone(fielded), name: "The enemy", side: "Enemy" },
    ],
  };
}

const sparringCombats = new WeakMap<ArmyUnit, Combat>();

function armySubject(entry: Entry<"army">): Subject {
  const index = editedUnitIndex(entry.id) ?? -1;
  const unit = entry.doc.units[index];
  if (unit && !sparringCombats.has(unit)) sparringCombats.set(unit, sparring(unit));
  const edit: Edit = (options, editCombat) =>
    changeDoc(entry, options, ({ units }) => {
      const original = units[index];
      if (!original) return;
      const combat = sparring(original);
      editCombat(combat);
      replaceUnit(units, index, {
        ...(combat.unit[0] as Unit),
        side: undefined,
        joined_by: original.joined_by,
      });
    });
  return {
    id: `${entry.id} ${index}`,
    isArmyUnit: true,
    rules: entry.doc.rules,
    setRules: (options, rules) => changeDoc(entry, options, (doc) => (doc.rules = rules)),
    combat: (unit && sparringCombats.get(unit)) ?? NO_COMBAT,
    related: [],
    edit,
    editAll: edit,
  };
}

export function subject(): Subject {
  const pack = place.view === "desk" && openEntry("pack");
  if (pack) return deskSubject(wholePack(pack));
  const army = place.view === "armies" && openEntry("army");
  return army ? armySubject(army) : tableSubject();
}
