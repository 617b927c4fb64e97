// A three-way merge of combats, which carries a correction to one round into the next.

import { canonicalJson, getOwn, isRecord } from "../util/records";
import { type Combat, type Fighter, getRelation, sideNames, unitsAndFighters } from "./combat";
import type { Round } from "./documents";
import { setRelation } from "./edits";

const isSame = (a: unknown, b: unknown): boolean => canonicalJson(a) === canonicalJson(b);

const isMemberList = (value: unknown): value is Fighter[] => Array.isArray(value) && value.every(isRecord);

/** Units and fighters are matched by name. One that either version has removed stays removed. */
function mergeMembers(base: Fighter[], mine: Fighter[], theirs: Fighter[]): unknown[] {
  const names = new Set([...theirs, ...mine].map(({ name }) => name));
  return [...names].flatMap((name) => {
    const [old, own, other] = [base, mine, theirs].map((list) => list.find((it) => it.name === name));
    if (old && !(own && other)) return [];
    return [mergeValues(old, own, other)];
  });
}

function mergeValues(base: unknown, mine: unknown, theirs: unknown): unknown {
  if (isSame(mine, base)) return theirs;
  if (isSame(theirs, base)) return mine;
  if (isMemberList(mine) && isMemberList(theirs)) {
    return mergeMembers(isMemberList(base) ? base : [], mine, theirs);
  }
  if (!isRecord(mine) || !isRecord(theirs)) return mine;
  const old = isRecord(base) ? base : {};
  const keys = new Set([...Object.keys(theirs), ...Object.keys(mine)]);
  const entries = [...keys].map((key) => [
    key,
    mergeValues(getOwn(old, key), getOwn(mine, key), getOwn(theirs, key)),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Applies to `theirs` the edits that led from `base` to `mine`. Where both changed a value, `mine` wins. */
function mergeCombats(base: Combat, mine: Combat, theirs: Combat): Combat {
  const merged = structuredClone(mergeValues(base, mine, theirs)) as Combat;
  // A relation, such as an engagement, cannot outlast the one at its far end.
  const members = unitsAndFighters(merged);
  const names = new Set([...sideNames(merged), ...members.map(({ name }) => name)]);
  for (const member of members) {
    for (const key of Object.keys(member)) {
      const gone = Object.keys(getRelation(member, key)).filter((name) => !names.has(name));
      for (const name of gone) setRelation(member, key, name, undefined);
    }
  }
  return merged;
}

/**
 * Gives a round a new start, and keeps what was entered in it. It always merges from the round as it was last edited,
 * so a unit that one correction takes away comes back whole with the next.
 */
export function rebase(round: Round, start: Combat): void {
  if (!round.start || isSame(round.start, start)) return;
  round.edited ??= { start: round.start, combat: round.combat };
  round.combat = mergeCombats(round.edited.start, round.edited.combat, start);
  round.start = start;
}
