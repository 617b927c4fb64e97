// The documents of the library: combats, armies and packs. Links, backups and storage all hold these as JSON.

import type { Combat, Fighter } from "./combat";

export interface TextFile {
  name: string;
  text: string;
}

/** The rules that a document is played under. */
export interface RuleChoice {
  /** Shipped rulesets, and the file names of packs. */
  names: string[];
  /** The groups of rules that are switched on. */
  with: string[];
  /** The groups of rules that are switched off. */
  without: string[];
}

export interface Round {
  combat: Combat;
  /** What the round before left, before anything was entered for this one. The first round has none. */
  start?: Combat;
  /** Set if the page rolls the dice that follow the score. */
  seed?: number;
  /** Which of the things that could follow did, if the players have said. It is an `id` from endings.ts. */
  ending?: string;
  /** The round as it was last edited, while it differs from that only by corrections to earlier rounds. */
  edited?: { start: Combat; combat: Combat };
}

export interface CombatDoc {
  kind: "combat";
  rules: RuleChoice;
  /** There is at least one. */
  rounds: Round[];
}

export type ArmyUnit = Fighter & { fighter?: Fighter[] };

export interface ArmyDoc {
  kind: "army";
  rules: RuleChoice;
  title: string;
  units: ArmyUnit[];
  /** The file that it came from, by which a combat file may name it. */
  file?: string;
  /** What was wrong with the list that it was imported from. */
  warnings?: string[];
}

export interface PackDoc extends TextFile {
  kind: "pack";
  /** What the desk tries it with. Its own name is among these. */
  rules: RuleChoice;
}

/** Old copies must load, so a document may only gain optional keys. */
export type Doc = CombatDoc | ArmyDoc | PackDoc;
export type DocKind = Doc["kind"];
export type DocOf<Kind extends DocKind> = Extract<Doc, { kind: Kind }>;

export const PACK_EXTENSION = ".rules";

export const choiceOf = (...names: string[]): RuleChoice => ({ names, with: [], without: [] });

export const combatDoc = (combat: Combat, rules: RuleChoice): CombatDoc =>
  structuredClone({ kind: "combat", rules, rounds: [{ combat }] });

export const packDoc = ({ name, text }: TextFile, rules: RuleChoice = choiceOf(name)): PackDoc => ({
  kind: "pack",
  name,
  text: text.replace(/\r\n?/g, "\n"),
  rules,
});

/** A combat's title or, if it has none, the first unit of each side. */
export function combatTitle({ title, unit }: Combat): string {
  const [first] = unit;
  return title ?? `${first?.name ?? ""} and ${unit.find(({ side }) => side !== first?.side)?.name ?? ""}`;
}

export function docName(doc: Doc): string {
  if (doc.kind === "pack") return doc.name;
  if (doc.kind === "army") return doc.title;
  return doc.rounds[0] ? combatTitle(doc.rounds[0].combat) : "";
}

/** Every version of the combat that a document holds. */
export const combatsOf = ({ rounds }: CombatDoc): Combat[] =>
  rounds.flatMap(({ combat, start, edited }) =>
    [combat, start, edited?.combat, edited?.start].flatMap((it) => it ?? []),
  );
