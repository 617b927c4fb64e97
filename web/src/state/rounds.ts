// Leads from one round of the table's combat to the next, and carries corrections forward.

import type { Combat } from "../data/combat";
import type { CombatDoc, Round } from "../data/documents";
import { setFact } from "../data/edits";
import { type Sequel, settledSequel } from "../data/endings";
import { rebase } from "../data/merge";
import { interactiveEngine } from "../engine/client";
import type { Question, RoundEnd, RuleSelection, Statement } from "../engine/protocol";
import { Query, type QueryState } from "../engine/query";
import type { ScoreSheet } from "../engine/results";
import { scheduleRender } from "../util/render";
import { changeDoc } from "./changes";
import { goTo, openEntry } from "./place";
import { settledRules } from "./rules";
import { changeRound, changeTable, roundIndex, tableDoc, tableRound } from "./table";

export const MAX_ROUNDS = 50;

const roundEndQuery = new Query(interactiveEngine, "round_end");

const endRequest = (
  rules: RuleSelection,
  { combat, seed }: Round,
): Parameters<typeof roundEndQuery.get>[0] => ({
  rules,
  combat,
  seed: seed ?? null,
});

export const getRoundEnd = (): QueryState<RoundEnd> =>
  roundEndQuery.get(endRequest(settledRules(tableDoc().rules), tableRound()));

function retract(combat: Combat, statements: Statement[]): void {
  for (const { path } of statements) setFact(combat, path, path.key, undefined);
}

/** Gives an answer, or takes it back if it is the one given. The answers to later steps depend on it, so they go. */
export function answer(questions: Question[], question: Question, index: number): void {
  const later = questions
    .slice(questions.indexOf(question))
    .filter((it) => it === question || it.step !== question.step);
  const statements = index === question.chosen ? [] : (question.answers[index]?.statements ?? []);
  changeRound({ label: `Said what happened to ${question.owner}` }, (round) => {
    delete round.seed;
    delete round.ending;
    retract(
      round.combat,
      later.flatMap(({ answers }) => answers.flatMap((it) => it.statements)),
    );
    for (const { path, value } of statements) setFact(round.combat, path, path.key, value);
  });
}

export function forget(statement: Statement): void {
  changeRound({ label: `Cleared “${statement.title}”` }, ({ combat }) => retract(combat, [statement]));
}

export function chooseEnding(id: string | undefined): void {
  changeRound({ label: "Said how the round ended" }, (round) => (round.ending = id));
}

/** Has the page roll all that has not been answered, or takes those rolls back. */
export function setRolled(isRolled: boolean): void {
  changeRound({ label: isRolled ? "Rolled the dice" : "Took back the rolls" }, (round) => {
    round.seed = isRolled ? crypto.getRandomValues(new Uint32Array(1))[0] : undefined;
  });
}

async function sequelOf(rules: RuleSelection, round: Round): Promise<Sequel | undefined> {
  const { value } = await interactiveEngine.request("round_end", endRequest(rules, round));
  return settledSequel(value?.sequels ?? [], round.ending);
}

export async function startNextRound(): Promise<void> {
  const [doc, index] = [tableDoc(), roundIndex()];
  const sequel = await sequelOf(settledRules(doc.rules), tableRound());
  if (sequel?.kind !== "next" || tableDoc() !== doc) return;
  changeTable({ label: `Started round ${index + 2}` }, ({ rounds }) => {
    rounds[index + 1] ??= { combat: sequel.combat, start: sequel.combat };
    goTo({ round: index + 1, panel: "units" });
  });
}

/** Removes a round, and all that come after it. */
export function removeRoundsFrom(index: number): void {
  changeTable({ label: `Removed round ${index + 1}`, announce: true }, ({ rounds }) => rounds.splice(index));
}

/** What is known of a round that has another after it. */
export interface PastRound {
  /** Null if it has no score. */
  sheet: ScoreSheet | null;
  sequel: Sequel | undefined;
}

let past: { id: string; key: string; rounds: PastRound[] } = { id: "", key: "", rounds: [] };
/** The result of each round that was last worked out, by the JSON of its request. */
let reviewed = new Map<string, PastRound>();

async function review(rules: RuleSelection, round: Round): Promise<PastRound> {
  const { value } = await interactiveEngine.request("resolve", { rules, combat: round.combat });
  return { sheet: value?.result ?? null, sequel: await sequelOf(rules, round) };
}

/** Works each round out again from the one before, and keeps what the players entered in it. */
async function carryForward(id: string, doc: CombatDoc, rules: RuleSelection, key: string): Promise<void> {
  const rounds = structuredClone(doc.rounds);
  const [results, cache] = [[] as PastRound[], new Map<string, PastRound>()];
  for (const [index, round] of rounds.slice(0, -1).entries()) {
    const request = JSON.stringify([endRequest(rules, round), round.ending]);
    const result = reviewed.get(request) ?? (await review(rules, round));
    if (past.key !== key) return;
    cache.set(request, result);
    results.push(result);
    const next = rounds[index + 1];
    if (next && result.sequel?.kind === "next") rebase(next, result.sequel.combat);
  }
  reviewed = cache;
  past.rounds = results;
  scheduleRender();
  changeDoc({ id, doc }, { label: "", isConsequence: true }, (current) => {
    for (const [index, round] of current.rounds.entries()) {
      const start = rounds[index]?.start;
      if (start) rebase(round, start);
    }
  });
}

/** The results of all but the last round. If one of those has changed, it brings the later rounds into line. */
export function getPastRounds(): PastRound[] {
  const entry = openEntry("combat");
  if (!entry || entry.doc.rounds.length === 1) return [];
  const { id, doc } = entry;
  const rules = settledRules(doc.rules);
  const key = JSON.stringify([id, rules, doc.rounds.slice(0, -1), doc.rounds.at(-1)?.start]);
  if (key !== past.key) {
    past = { id, key, rounds: past.id === id ? past.rounds : [] };
    void carryForward(id, doc, rules, key);
  }
  return past.rounds.slice(0, doc.rounds.length - 1);
}
