// A three-way merge of combats, which carries a correction to one round into the next.

import { canonicalJson, getOwn, isRecord } from "../util/records";
import type { Combat, Fighter } from "./combat";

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
export const mergeCombats = (base: Combat, mine: Combat, theirs: Combat): Combat =>
  structuredClone(mergeValues(base, mine, theirs)) as Combat;
