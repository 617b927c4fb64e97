// What the library can be asked. This mirrors src/web/ at the top of the repository.

import type { Combat, Pack, TextFile, FactValue } from "../data/workspace";
import type { Catalogue, Odds, Problem, Resolution, TestReport } from "./results";

export interface RuleSelection {
  names: string[];
  with: string[];
  without: string[];
  pack: Pack | null;
}

export type OwnerKind = "combat" | "side" | "unit" | "fighter";

export interface Field {
  key: string;
  title: string;
  text: string | null;
  owner: OwnerKind;
  kind: "flag" | "number" | "target" | "choice" | OwnerKind;
  list: boolean;
  low: number | null;
  high: number | null;
  options: string[];
  default: FactValue | null;
  optional: boolean;
  per: OwnerKind | null;
  mutual: boolean;
  own: boolean;
  outcome: boolean;
  common: boolean;
  on_trial: boolean;
  offered: boolean;
}

export interface Group {
  name: string;
  kind: string;
  title: string;
  text: string | null;
  optional: boolean;
  on: boolean;
}

/** Whose a key is. With none of these, it is the combat's. */
export interface Owner {
  side?: string | null;
  unit?: number | null;
  fighter?: number | null;
}

export interface ResolveResponse {
  result: Resolution;
  /** The combat with every default filled in. */
  readings: Combat;
  left_out: string[];
}

/** A range of the pack, in bytes of UTF-8. */
export interface ByteRange {
  start: number;
  end: number;
}

interface Cursor {
  pack: Pack;
  offset: number;
}

/** A piece of the report that `rankfile diff` prints. */
export type ReportBlock =
  | { kind: "title" | "section" | "words" | "aside"; content: string }
  | { kind: "entry" | "listing"; content: [string, string] }
  | { kind: "edits"; content: [string, string][] }
  | { kind: "table"; content: string[][] };

interface Under {
  rules: RuleSelection;
}

interface Played extends Under {
  combat: Combat;
}

/** Each request, and its reply. */
interface Api {
  catalogue: [object, Catalogue];
  groups: [Under, Group[]];
  form: [Under, Field[]];
  resolve: [Played & { also: string[] }, ResolveResponse];
  odds: [Played & { rounds: number | null; before: boolean }, Odds];
  decode: [{ name: string; bytes: number[] }, string];
  read: [Under & { file: TextFile }, { combat: Combat; names: string[] }];
  write: [Played, string];
  locate: [Played & { line: number }, (Owner & { key: string }) | null];
  shipped: [{ name: string }, string | null];
  starter: [{ name: string; bases: string[] }, string];
  check: [Under, { problem: Problem; range: ByteRange | null }[]];
  complete: [Cursor, { range: ByteRange; items: { text: string; sort: string; detail: string }[] }];
  hover: [Cursor, { range: ByteRange; code: string; notes: string[] } | null];
  changes: [Under, ReportBlock[]];
  witness: [Under, { toml: string; contrast: ReportBlock[] } | null];
  upsets: [Under, { compared: number; changed: ReportBlock[][] }];
  test: [Under, TestReport];
}

export type RequestName = keyof Api;
export type RequestBody<A extends RequestName> = Api[A][0];
export type ResponseBody<A extends RequestName> = Api[A][1];
export type Result<T> = { value: T; errors?: undefined } | { value?: undefined; errors: Problem[] };

/** A mistake that the page itself found. */
export function pageError(code: string, message: string, help: string): Problem {
  return { severity: "error", code, message, help, places: [] };
}
