// Checks the JSON that comes from storage, links and backups. It also converts format 1, the single workspace.

import * as v from "valibot";
import { MAX_UNITS } from "./combat";
import { combatDoc, type Doc, packDoc } from "./documents";

const scalar = v.union([v.string(), v.number(), v.boolean()]);
const scalarOrList = v.union([scalar, v.array(scalar)]);
const factValue = v.union([scalarOrList, v.record(v.string(), scalarOrList)]);

const fighters = v.optional(v.array(v.objectWithRest({ name: v.string() }, factValue)));
const armyUnit = v.objectWithRest({ name: v.string(), fighter: fighters }, factValue);
const unit = v.objectWithRest({ name: v.string(), side: v.string(), fighter: fighters }, factValue);
const combat = v.objectWithRest(
  {
    title: v.optional(v.string()),
    side: v.optional(v.record(v.string(), v.record(v.string(), factValue))),
    unit: v.pipe(v.array(unit), v.minLength(1), v.maxLength(MAX_UNITS)),
  },
  factValue,
);

const names = v.array(v.string());
const ruleKeys = { names, with: names, without: names };
const rules = v.object(ruleKeys);
const packKeys = { name: v.pipe(v.string(), v.regex(/^[^/\\]+\.rules$/)), text: v.string() };
const round = v.object({
  combat,
  start: v.optional(combat),
  ending: v.optional(v.string()),
  edited: v.optional(v.object({ start: combat, combat })),
  seed: v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(0))),
});

const doc = v.variant("kind", [
  v.object({ kind: v.literal("combat"), rules, rounds: v.pipe(v.array(round), v.minLength(1)) }),
  v.object({
    kind: v.literal("army"),
    rules,
    title: v.string(),
    units: v.array(armyUnit),
    file: v.optional(v.string()),
    warnings: v.optional(names),
  }),
  v.object({ kind: v.literal("pack"), rules, ...packKeys }),
]);

const stored = v.object({ changed: v.number(), binned: v.boolean(), doc });
const collection = v.object({ documents: v.array(doc) });
const workspace = v.object({
  view: v.picklist(["table", "desk"]),
  ...ruleKeys,
  pack: v.nullable(v.object(packKeys)),
  combat,
});

/** Returns undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const isDoc = (value: unknown): value is Doc => v.is(doc, value);

export interface StoredDoc {
  /** When it was last changed, in milliseconds since 1970. */
  changed: number;
  /** Whether it has been deleted, and can still be restored. */
  binned: boolean;
  doc: Doc;
}

export const readStoredDoc = (json: unknown): StoredDoc | undefined =>
  v.is(stored, json) ? json : undefined;

/** Reads the documents of a link or a backup. */
export const readCollection = (json: unknown): Doc[] | undefined =>
  v.is(collection, json) ? json.documents : undefined;

/** Reads a workspace as its combat and its pack. The one that was in view comes first. */
export function readWorkspace(json: unknown): Doc[] | undefined {
  if (!v.is(workspace, json)) return undefined;
  const rules = { names: json.names, with: json.with, without: json.without };
  const docs: Doc[] = [combatDoc(json.combat, rules)];
  if (json.pack) docs.push(packDoc(json.pack, structuredClone({ ...rules, names: [json.pack.name] })));
  return json.view === "desk" ? docs.reverse() : docs;
}
