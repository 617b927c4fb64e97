// The engine's results, in the shape that `rankfile --format json` prints. Only what the page uses is listed.

import type { Problem } from "../data/problem";

/** The unit named `unit` attacks the unit named `attacks`, in its `arc`. */
export interface Engagement {
  unit: string;
  attacks: string;
  arc: string;
}

export interface ResultHeader {
  rules: {
    name: string;
    version: string | null;
    fingerprint: string;
    /** What came on, and what went off, only because something else was switched. */
    also_with: string[];
    also_without: string[];
  };
  engagements: Engagement[];
  /** The units that are not engaged. */
  bystanders: string[];
  /** The rules of each unit or fighter that are not modelled. */
  left_out?: { unit: string; fighter: string | null; rules: string[] }[];
  assumed?: { rules: string[]; text: string }[];
  warnings: Problem[];
}

export interface ExplanationStep {
  depth: number;
  text: string;
  result: string;
  place: string | null;
}

/** A group of rules, such as a ruling, that changed the points of a bonus. */
export interface ScoreChange {
  kind: string;
  title: string;
  source: string | null;
  place: string;
  /** What the bonus would give without this group. */
  points_without: number;
}

/** One bonus on a side's score sheet. */
export interface ScoreLine {
  bonus: string;
  title: string;
  points: number;
  /** A citation, such as a page of the rulebook. */
  source: string | null;
  /** Where its rule is, as `file:line`. */
  place: string;
  /** The units that earned it. */
  units: string[];
  reasons: { text: string; unit: string | null; denied: boolean }[];
  changed_by: ScoreChange[];
  explanation?: ExplanationStep[];
}

export interface SideScore {
  name: string;
  score: number;
  lines: ScoreLine[];
}

export interface ScoreSheet {
  /** False if the rules keep no score. */
  scored: boolean;
  sides: SideScore[];
  winner: string | null;
  margin: number;
}

/** Numbers by the name of their owner, and then by the key of their outcome. */
type ByOwnerAndOutcome = Record<string, Record<string, number>>;

export interface Step {
  step: string;
  title: string;
  /** `successes` is how many of the `dice` passed, if they were tests. */
  events: { text: string; dice?: string[]; successes?: number }[];
}

export interface Outcomes {
  chances: ByOwnerAndOutcome;
  averages: ByOwnerAndOutcome;
  /** The title of each outcome, by its key. */
  titles: Record<string, string>;
}

export type OddsMethod = { method: "exact" } | { method: "sampled"; trials: number; error: number };

/** A fact that must be given before the round can go on from `step`. */
export interface MissingFact {
  step: string;
  unit: string | null;
  owner?: string;
  key: string;
  title: string;
}

export type Resolution = ResultHeader &
  ScoreSheet &
  Outcomes &
  OddsMethod & {
    steps: Step[];
    needs: MissingFact[];
  };

export type Odds = ResultHeader &
  Outcomes &
  OddsMethod & {
    /** Null for a fight to the finish. */
    rounds: number | null;
    /** Each side's chance of holding the field at the end. */
    prevails: Record<string, number>;
    /** The chance that the combat ends with neither side holding the field. */
    parted: number;
    /** The chance that the combat has not ended after `rounds`. */
    undecided: number;
    scored: boolean;
    /** Each side's chance of winning the first round. */
    wins: Record<string, number>;
    draw: number;
    /** Each side's chance of winning the first round by each margin. */
    margins: Record<string, { value: number; chance: number }[]>;
    average_rounds: number;
  };

export interface ExampleResult {
  title: string;
  place: string;
  passed: boolean;
  errors: Problem[];
}

export interface TestReport {
  passed: number;
  failed: number;
  examples: ExampleResult[];
}

export interface CatalogueEntry {
  name: string;
  title: string | null;
  text: string | null;
  playable: boolean;
  /** The lowest ruleset above `core` that it builds on. */
  family: string;
  /** The editions that a cookbook pack is written for. */
  fits: string[];
}

export interface Catalogue {
  rulesets: CatalogueEntry[];
  cookbook: CatalogueEntry[];
}
