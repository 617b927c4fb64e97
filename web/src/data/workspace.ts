// The workspace: everything that a user has entered, and the schema that validates a stored copy.

import * as v from "valibot";
import { type Combat, MAX_UNITS } from "./combat";

/** The size limit of an opened file, and of a link once it is decompressed. */
export const MAX_BYTES = 2 << 20;

export interface TextFile {
  name: string;
  text: string;
}

export type Pack = TextFile;

/** Saved as JSON in the browser and in links. Old copies must load, so it may only gain optional keys. */
export interface Workspace {
  /** The open tab: "table" is the combat view, and "desk" is the pack view. */
  view: "table" | "desk";
  /** The rulesets that the combat view uses: shipped names, or the pack's file name. */
  names: string[];
  /** The groups of rules that are switched on. */
  with: string[];
  /** The groups of rules that are switched off. */
  without: string[];
  pack: Pack | null;
  combat: Combat;
}

const scalar = v.union([v.string(), v.number(), v.boolean()]);
const scalarOrList = v.union([scalar, v.array(scalar)]);
const factValue = v.union([scalarOrList, v.record(v.string(), scalarOrList)]);

const fighter = v.objectWithRest({ name: v.string() }, factValue);
const unit = v.objectWithRest(
  { name: v.string(), side: v.string(), fighter: v.optional(v.array(fighter)) },
  factValue,
);
const names = v.array(v.string());

const workspaceSchema = v.object({
  view: v.picklist(["table", "desk"]),
  names,
  with: names,
  without: names,
  pack: v.nullable(v.object({ name: v.pipe(v.string(), v.regex(/^[^/\\]+\.rules$/)), text: v.string() })),
  combat: v.objectWithRest(
    {
      title: v.optional(v.string()),
      side: v.optional(v.record(v.string(), v.record(v.string(), factValue))),
      unit: v.pipe(v.array(unit), v.minLength(1), v.maxLength(MAX_UNITS)),
    },
    factValue,
  ),
});

/** Returns undefined if the text is not a valid workspace. */
export function parseWorkspace(json: string): Workspace | undefined {
  try {
    const parsed: unknown = JSON.parse(json);
    return v.is(workspaceSchema, parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}
