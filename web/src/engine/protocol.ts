// The JSON requests and responses of the engine, the Rust library. Mirrors src/web/ at the repository's root.

import type { Combat, Facts, FieldPath } from "../data/combat";
import type { ArmyUnit, RuleChoice, TextFile } from "../data/documents";
import type { Sequel } from "../data/endings";
import type { Field } from "../data/field";
import type { Problem } from "../data/problem";
import type { Catalogue, Odds, Outcomes, Resolution, Step, TestReport } from "./results";

/** Which rules to load, with the text of every pack that they need. */
export interface RuleSelection extends RuleChoice {
  packs: TextFile[];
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
  /** Whether it is on now, by its own switch or because of another. */
  in_force: boolean;
}

/** A combat to start from. */
export interface Sample {
  name: string;
  combat: Combat;
}

export interface Game {
  /** The lowest ruleset above `core`. The rulesets of one family share their keys. */
  family: string;
  /** The rulesets that make the game, without the packs that are laid over it. */
  rulesets: string[];
  /** The keys that a character is given when he joins a unit. */
  joiner: Facts;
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

/** A key, or one name of a list, that is ignored because the rules do not have it. */
export interface SetAside {
  owner: string | null;
  key: string;
  value: unknown;
}

export interface ResolveResponse {
  /** Null if there are errors. */
  result: Resolution | null;
  errors: Problem[];
  /** The combat with every default filled in. */
  readings: Combat | null;
  picture: DrawnUnit[] | null;
  set_aside: SetAside[];
  /** The field that begins on each line of the combat, which is how a problem names it. */
  lines: [line: number, field: FieldPath][];
}

/** An outcome as the combat would state it. */
export interface Statement {
  path: FieldPath;
  value: boolean;
  owner: string;
  title: string;
}

/** What happened to one unit in one step after the score. */
export interface Question {
  step: string;
  owner: string;
  answers: { title: string; chance: number; statements: Statement[] }[];
  /** An index into `answers`. */
  chosen: number | null;
}

export interface RoundEnd {
  /** They end with the first step that has one with no answer. */
  questions: Question[];
  /** The outcomes that the combat states, although no question leads to them. */
  unasked: Statement[];
  /** The steps after the score, and what became of the units, if the dice were rolled. */
  steps: Step[];
  fates: Outcomes;
  /** All that can follow. It is empty if there is too much to list. */
  sequels: [sequel: Sequel, chance: number][];
  errors: Problem[];
}

/** One unit of an army, and how it takes the field. */
export interface Pick {
  /** The unit, and then the characters who join it. */
  units: ArmyUnit[];
  side: string;
  charged: boolean;
}

export interface ArmyFile {
  title?: string;
  rules?: string | string[];
  unit: ArmyUnit[];
}

/** What a file is, by its content. */
export type Identified =
  | { kind: "list" }
  | { kind: "profiles" | "text"; text: string }
  | { kind: "army"; army: ArmyFile; names: string[] };

/** A name that a unit's `special` may list. */
export interface PrintedName {
  name: string;
  text: string | null;
  /** Whether it has an `X`, which stands for an amount. */
  takes_amount: boolean;
}

/** A rule to amend. `query` is the words that found it. */
export interface PickedRule {
  kind: string;
  name: string;
  query: string;
}

export interface FoundRule {
  kind: string;
  name: string;
  title: string;
  text: string | null;
  place: string;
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

export interface PackProblem {
  problem: Problem;
  range: ByteRange | null;
}

export interface CursorRequest {
  packs: TextFile[];
  pack: string;
  /** In bytes of UTF-8. */
  offset: number;
}

interface RulesRequest {
  rules: RuleSelection;
}

interface CombatRequest extends RulesRequest {
  combat: Combat;
}

interface PackRequest extends RulesRequest {
  /** The file name of one of the packs. */
  pack: string;
}

export type OddsRequest = (CombatRequest | (RulesRequest & { picks: Pick[] })) & {
  /** Null means to the finish. */
  rounds: number | null;
  /** How precise sampled odds must be. Null means as precise as the command's. */
  error: number | null;
  /** Whether to leave out the packs. */
  before: boolean;
};

/** A file's `bytes` have one character for each byte. */
interface FileRequest {
  name: string;
  bytes: string;
}

interface Protocol {
  /** Lists the shipped rulesets and cookbook packs. */
  catalogue: { request: object; response: Catalogue };
  groups: { request: RulesRequest; response: Group[] };
  /** Describes the game. Its samples are those of `files` that the rules accept, or else their first example. */
  game: { request: RulesRequest & { files: TextFile[] }; response: Game };
  /** Describes every fact and outcome, with those of the army rules that some names and keys switch on. */
  form: { request: RulesRequest & { names: string[]; keys: string[] }; response: Field[] };
  printed: { request: RulesRequest; response: PrintedName[] };
  /** Picks those of `names` for which a relation can have `value`. */
  far_ends: {
    request: CombatRequest & { path: FieldPath; names: string[]; value: unknown };
    response: string[];
  };
  /** Scores the combat. */
  resolve: { request: CombatRequest; response: ResolveResponse };
  /** Says what is left to settle after the score, and what follows. With a seed, it rolls for that. */
  round_end: { request: CombatRequest & { seed: number | null }; response: RoundEnd };
  odds: { request: OddsRequest; response: Odds };
  /** Makes a combat of some armies' units. */
  muster: { request: RulesRequest & { picks: Pick[] }; response: Combat };
  identify: { request: FileRequest; response: Identified };
  /** Reads a list builder's export. */
  import: {
    request: FileRequest & { profiles: TextFile | null };
    response: { army: ArmyFile; warnings: Problem[] };
  };
  /** Parses a combat file. `renamed` has each pack's name in the file, and its name in the library. */
  read: {
    request: RulesRequest & { file: TextFile; armies: TextFile[]; renamed: [string, string][] };
    response: RuleChoice & { combat: Combat };
  };
  /** Writes the combat as TOML. */
  write: { request: CombatRequest; response: { text: string; set_aside: SetAside[] } };
  /** Returns the text of a shipped rule file. */
  shipped: { request: { name: string }; response: string | null };
  /** Returns the text of a new pack that extends `bases`. */
  starter: { request: { name: string; bases: string[] }; response: string };
  find: { request: RulesRequest & { query: string }; response: FoundRule[] };
  /** Returns the pack, which may be a new one, with an amendment and the combat as its example. */
  amend: {
    request: PackRequest & CombatRequest & { rule: PickedRule };
    response: { text: string; line: number };
  };
  /** Lists the errors and warnings, with their places in the pack. */
  check: { request: PackRequest; response: PackProblem[] };
  /** Runs the pack's examples. */
  test: { request: PackRequest; response: { report: TestReport; failures: PackProblem[] } };
  /** Writes the players' book, or its page of changes. */
  book: { request: RulesRequest & { changes: boolean }; response: { html: string; warnings: Problem[] } };
  /** Lists the clauses that the packs change. */
  changes: { request: RulesRequest; response: ReportBlock[] };
  /** Lists the examples whose results the packs change. */
  upsets: { request: RulesRequest; response: { compared: number; changed: ReportBlock[][] } };
  /** Searches for the smallest combat whose result the packs change. */
  witness: { request: RulesRequest; response: { toml: string; contrast: ReportBlock[] } | null };
  complete: {
    request: CursorRequest;
    response: { range: ByteRange; items: { text: string; sort: string; detail: string }[] };
  };
  hover: { request: CursorRequest; response: { range: ByteRange; code: string; notes: string[] } | null };
}

export type RequestName = keyof Protocol;
export type RequestBody<Name extends RequestName> = Protocol[Name]["request"];
export type ResponseBody<Name extends RequestName> = Protocol[Name]["response"];
