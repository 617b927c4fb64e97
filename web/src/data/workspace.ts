// What a visitor is working on. Saved work and links both hold this, so it may only gain optional keys.

import * as v from "valibot";

/** The most that a combat may have. */
export const MAX_UNITS = 64;

const plain = v.union([v.string(), v.number(), v.boolean()]);
const one = v.union([plain, v.array(plain)]);
/** A relation is a table of values, by the name of the far end. */
const value = v.union([one, v.record(v.string(), one)]);

const fighter = v.objectWithRest({ name: v.string() }, value);
const unit = v.objectWithRest(
  { name: v.string(), side: v.string(), fighter: v.optional(v.array(fighter)) },
  value,
);
const names = v.array(v.string());

const schema = v.object({
  view: v.picklist(["table", "desk"]),
  names,
  with: names,
  without: names,
  pack: v.nullable(v.object({ name: v.pipe(v.string(), v.regex(/^[^/\\]+\.rules$/)), text: v.string() })),
  combat: v.objectWithRest(
    {
      title: v.optional(v.string()),
      side: v.optional(v.record(v.string(), v.record(v.string(), value))),
      unit: v.pipe(v.array(unit), v.minLength(1), v.maxLength(MAX_UNITS)),
    },
    value,
  ),
});

export type FactValue = v.InferOutput<typeof value>;
export type Facts = Record<string, unknown>;
export type Fighter = Facts & { name: string };
export type Unit = Fighter & { side: string; fighter?: Fighter[] };
/** The shape of a JSON combat file. */
export type Combat = Facts & { title?: string; side?: Record<string, Facts>; unit: Unit[] };

export interface TextFile {
  name: string;
  text: string;
}

export type Pack = TextFile;

export interface Workspace {
  view: "table" | "desk";
  /** The rulesets in force at the table: shipped names, or the pack's file name. */
  names: string[];
  with: string[];
  without: string[];
  pack: Pack | null;
  combat: Combat;
}

/** Bytes in a link once it is unpacked, and in a file. */
export const MAX_BYTES = 2 << 20;

export function parseWorkspace(text: string): Workspace | undefined {
  try {
    const work: unknown = JSON.parse(text);
    return v.is(schema, work) ? work : undefined;
  } catch {
    return undefined;
  }
}

/** Reads a table whose keys are users' names, of which "constructor" may be one. */
export function getOwn<T>(table: Record<string, T> | undefined, key: string): T | undefined {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}

/** Writes to such a table. With no value, the key is taken out. */
export function setOwn(table: Facts, key: string, value: unknown): void {
  if (value === undefined) Reflect.deleteProperty(table, key);
  else Object.defineProperty(table, key, { value, enumerable: true, writable: true, configurable: true });
}
