// The JSON requests and responses of the engine, the Rust library. Mirrors src/web/ at the repository's root.

import type { Combat, Owner } from "../data/combat";
import type { Field } from "../data/field";
import type { Problem } from "../data/problem";
import type { Pack, TextFile } from "../data/workspace";
import type { Catalogue, Odds, Resolution, TestReport } from "./results";

/** Which rules to load. The keys mean the same as in `Workspace`. */
export interface RuleSelection {
  names: string[];
  with: string[];
  without: string[];
  pack: Pack | null;
}

/** A group of rules that can be switched on or off, such as a ruling or an optional rule. */
export interface Group {
  name: string;
  kind: string;
  title: string;
  text: string | null;
  optional: boolean;
  /** Whether it is on by default. */
  on: boolean;
}

/** A combat to start from. */
export interface Sample {
  name: string;
  combat: Combat;
}

export interface Game {
  /** The lowest ruleset above `core`. The rulesets of one family share their keys. */
  family: string;
  /** What the rules call a fighter that is listed in a unit. Null if they have no key for one. */
  listed_fighter: string | null;
  samples: Sample[];
}

/** A number is null if the rules do not say, or the combat lacks a fact. */
export interface DrawnFighter {
  models: number | null;
  slain: number | null;
}

/** What the rules' `drawn_` values say of a unit. */
export interface DrawnUnit {
  name: string;
  side: string;
  /** Its troops, and then its listed fighters. */
  fighters: DrawnFighter[];
  width: number | null;
  /** In millimetres. */
  base: { width: number; depth: number } | null;
  banner: boolean;
}

export interface ResolveResponse {
  result: Resolution;
  /** The combat with every default filled in. */
  readings: Combat;
  picture: DrawnUnit[];
  /** The combat's keys that were ignored because these rules do not declare them. */
  left_out: string[];
}

/** A range of the pack's text, in bytes of UTF-8. */
export interface ByteRange {
  start: number;
  end: number;
}

/** One element of the report that `rankfile diff` prints. */
export type ReportBlock =
  | { kind: "title" | "section" | "words" | "aside"; content: string }
  | { kind: "entry"; content: [title: string, remark: string] }
  | { kind: "listing"; content: { caption: string; language: string; text: string } }
  | { kind: "edits"; content: [mark: string, line: string][] }
  | { kind: "table"; content: string[][] };

export interface CursorRequest {
  pack: Pack;
  /** In bytes of UTF-8. */
  offset: number;
}

interface RulesRequest {
  rules: RuleSelection;
}

interface CombatRequest extends RulesRequest {
  combat: Combat;
}

interface Protocol {
  /** Lists the shipped rulesets and cookbook packs. */
  catalogue: { request: object; response: Catalogue };
  groups: { request: RulesRequest; response: Group[] };
  /** Describes every fact and outcome that the rules declare. */
  form: { request: RulesRequest; response: Field[] };
  /** Describes the game. Its samples are those of `files` that the rules accept, or else their first example. */
  game: { request: RulesRequest & { files: TextFile[] }; response: Game };
  /** Scores the combat. */
  resolve: { request: CombatRequest; response: ResolveResponse };
  /** Null `rounds` means to the finish. With `before`, it uses the rules that the pack extends. */
  odds: { request: CombatRequest & { rounds: number | null; before: boolean }; response: Odds };
  /** Decodes a file's bytes as text. */
  decode: { request: { name: string; bytes: number[] }; response: string };
  /** Parses a combat file. `names` are the rulesets that it names, or else those of the request. */
  read: {
    request: RulesRequest & { file: TextFile };
    response: { combat: Combat; names: string[]; with: string[]; without: string[] };
  };
  /** Writes the combat as TOML. */
  write: { request: CombatRequest; response: string };
  /** Finds the fact that is stated on a line of that TOML. */
  locate: { request: CombatRequest & { line: number }; response: (Owner & { key: string }) | null };
  /** Returns the text of a shipped rule file. */
  shipped: { request: { name: string }; response: string | null };
  /** Returns the text of a new pack that extends `bases`. */
  starter: { request: { name: string; bases: string[] }; response: string };
  /** Lists the pack's errors and warnings. */
  check: { request: RulesRequest; response: { problem: Problem; range: ByteRange | null }[] };
  complete: {
    request: CursorRequest;
    response: { range: ByteRange; items: { text: string; sort: string; detail: string }[] };
  };
  hover: { request: CursorRequest; response: { range: ByteRange; code: string; notes: string[] } | null };
  /** Lists the clauses that differ between the pack and what it extends. */
  changes: { request: RulesRequest; response: ReportBlock[] };
  /** Searches for the smallest combat whose result the pack changes. */
  witness: { request: RulesRequest; response: { toml: string; contrast: ReportBlock[] } | null };
  /** Lists the examples whose results the pack changes. */
  upsets: { request: RulesRequest; response: { compared: number; changed: ReportBlock[][] } };
  /** Runs the pack's examples. */
  test: { request: RulesRequest; response: TestReport };
}

export type RequestName = keyof Protocol;
export type RequestBody<Name extends RequestName> = Protocol[Name]["request"];
export type ResponseBody<Name extends RequestName> = Protocol[Name]["response"];
