// The engine queries that several views share, for the current subject.

import { type Combat, type FieldPath, printedNames, unitsAndFighters } from "../data/combat";
import type { Field } from "../data/field";
import type { Problem, SourcePlace } from "../data/problem";
import { interactiveEngine } from "../engine/client";
import type { Game, Group, ResolveResponse, RuleSelection } from "../engine/protocol";
import { Query, type QueryState } from "../engine/query";
import { getGameOf } from "./games";
import { place } from "./place";
import { settledRules } from "./rules";
import { subject } from "./subject";

/** The file name that the engine reports for the combat in the form. */
export const COMBAT_FILE = "combat.toml";

const groupsQuery = new Query(interactiveEngine, "groups");
const fieldsQuery = new Query(interactiveEngine, "form");
const resolveQuery = new Query(interactiveEngine, "resolve");

export const activeRules = (): RuleSelection => settledRules(subject().rules);

export const getGroups = (): Group[] => groupsQuery.get({ rules: activeRules() }).lastSuccess ?? [];
export const getGame = (): Game | undefined => getGameOf(place.view, subject().rules).lastSuccess;

/** The printed names and the keys in each combat. These decide which army rules are in play. */
const wordsByCombat = new WeakMap<Combat, { names: string[]; keys: string[] }>();

export function getFields(): Field[] {
  const { combat } = subject();
  let words = wordsByCombat.get(combat);
  if (!words) {
    const members = unitsAndFighters(combat);
    const sorted = (list: string[]): string[] => [...new Set(list)].sort();
    words = { names: sorted(members.flatMap(printedNames)), keys: sorted(members.flatMap(Object.keys)) };
    wordsByCombat.set(combat, words);
  }
  return fieldsQuery.get({ rules: activeRules(), ...words }).lastSuccess ?? [];
}

/** Its `errors` are those of the rules or, if the rules load, those of the combat. */
export function getResolution(): QueryState<ResolveResponse> {
  const state = resolveQuery.get({ rules: activeRules(), combat: subject().combat });
  return { ...state, errors: state.value?.errors ?? state.errors };
}

/** The field of the form that a problem points at, if it does. */
export function fieldAt(
  { file, line }: Pick<SourcePlace, "file" | "line">,
  problem?: Problem,
): FieldPath | undefined {
  if (file !== COMBAT_FILE) return undefined;
  const path = getResolution().value?.lines.findLast(([start]) => start <= line)?.[1];
  // A missing fact has no line of its own. Its key is the first code span of the message.
  const missingKey = problem?.code === "missing_fact" ? problem.message.split("`")[1] : undefined;
  return path && { ...path, key: missingKey ?? path.key };
}
