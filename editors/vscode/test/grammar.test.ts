// Runs the TextMate grammar in the engine that VS Code uses.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const GRAMMAR = join(__dirname, "../syntaxes/rankfile.json");
const RULES = join(__dirname, "../../../rules");

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner,
    createOnigString,
  })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(GRAMMAR, "utf8"), GRAMMAR)),
});

/** Returns each token that has a scope, as `text → scope`, and the depth of the rule stack after the last line. */
async function highlight(text: string): Promise<{ pieces: string[]; depth: number }> {
  const grammar = await registry.loadGrammar("source.rankfile");
  assert(grammar);
  const pieces = [];
  let state = INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    for (const { startIndex, endIndex, scopes } of tokens.filter(({ scopes }) => scopes.length > 1)) {
      pieces.push(`${line.slice(startIndex, endIndex)} → ${String(scopes.at(-1)).replace(".rankfile", "")}`);
    }
  }
  return { pieces, depth: state.depth };
}

async function assertHighlights(text: string, expected: string[]): Promise<void> {
  const { pieces } = await highlight(text);
  assert.deepEqual(
    expected.filter((piece) => !pieces.includes(piece)),
    [],
  );
}

void test("the core ruleset is coloured", async () => {
  await assertHighlights(readFileSync(join(RULES, "core.rules"), "utf8"), [
    "ruleset → storage.type",
    "version → keyword.other.header",
    "  amend them but not remove them. → string.quoted.double",
    "engages → entity.name.function",
    "per unit → storage.modifier",
    "decided → entity.name.tag",
    "only if → keyword.control",
    "enemy → variable.language",
    "score → variable.other.property",
    "any → support.function",
    "yes → constant.language",
  ]);
});

void test("a keyword is a plain name as a label and after a dot", async () => {
  await assertHighlights("step: GIVES unit.text + 2D6 # when", [
    "step → entity.name.tag",
    "GIVES → keyword.control",
    "text → variable.other.property",
    "2D6 → constant.numeric",
    "# when → comment.line.number-sign",
  ]);
});

void test("a hole in a string holds an expression", async () => {
  await assertHighlights('say "# \\" {unit.size: model|models}" { save: 5+ }', [
    '\\" → constant.character.escape',
    "size → variable.other.property",
    ": model|models → string.quoted.double",
    "5+ → constant.numeric",
  ]);
});

void test("a keyword that is also a name is told apart by what follows it", async () => {
  await assertHighlights('next unit.models = unit.size next round for each unit since "1.1"', [
    "next → storage.type",
    "next round → keyword.operator.word",
    "for each → keyword.control",
    "since → keyword.other.note",
  ]);
});

void test("no string or hole is left open in any shipped file", async () => {
  const files = readdirSync(RULES, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".rules"));
  assert(files.length > 0);
  for (const file of files) {
    assert.equal((await highlight(readFileSync(join(RULES, file), "utf8"))).depth, 1, file);
  }
});
