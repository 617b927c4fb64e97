// The parts of the command's JSON that the page shows.

export interface Problem {
  severity: "error" | "warning";
  code: string;
  message: string;
  help: string | null;
  places: { file: string; line: number; column: number; label: string }[];
}

export interface ResultHeader {
  rules: { name: string; version: string | null; fingerprint: string };
  engagements: { unit: string; attacks: string; arc: string }[];
  bystanders: string[];
  warnings: Problem[];
}

export interface ScoreLine {
  bonus: string;
  title: string;
  points: number;
  source: string | null;
  place: string;
  units: string[];
  reasons: { text: string; unit: string | null; denied: boolean }[];
  changed_by: { kind: string; title: string; source: string | null; place: string; points_without: number }[];
  explanation?: { depth: number; text: string; result: string; place: string | null }[];
}

export interface ScoreSheet {
  scored: boolean;
  sides: { name: string; score: number; lines: ScoreLine[] }[];
  winner: string | null;
  margin: number;
}

/** Figures by the name of their owner, and then of their outcome. */
type Figures = Record<string, Record<string, number>>;

export interface Outcomes {
  chances: Figures;
  averages: Figures;
  titles: Record<string, string>;
}

export type Method = { method: "exact" } | { method: "sampled"; trials: number; error: number };

export type Resolution = ResultHeader &
  ScoreSheet &
  Outcomes &
  Method & {
    steps: { step: string; title: string; events: { text: string }[] }[];
    needs: { step: string; unit: string | null; owner?: string; key: string; title: string }[];
  };

export type Odds = ResultHeader &
  Outcomes &
  Method & {
    rounds: number | null;
    prevails: Record<string, number>;
    parted: number;
    scored: boolean;
    wins: Record<string, number>;
    draw: number;
    margins: Record<string, { value: number; chance: number }[]>;
    undecided: number;
    average_rounds: number;
  };

export interface TestReport {
  passed: number;
  failed: number;
  examples: { title: string; place: string; passed: boolean; errors: Problem[] }[];
}

export interface CatalogueEntry {
  name: string;
  title: string | null;
  text: string | null;
  playable: boolean;
}

export interface Catalogue {
  rulesets: CatalogueEntry[];
  cookbook: CatalogueEntry[];
}
