// The pack view, which the page labels "Desk": edit packs of house rules, and see their effects as you type.

import { html, nothing } from "lit-html";
import { problemList } from "../components/problems";
import { ruleSearchButton } from "../components/rule-search";
import { rulesetPicker } from "../components/ruleset-picker";
import { choiceOf } from "../data/documents";
import { interactiveEngine } from "../engine/client";
import type { PackProblem, RuleSelection } from "../engine/protocol";
import { Query } from "../engine/query";
import { scoreSheet } from "../results/score-sheet";
import { formatVerdict } from "../results/verdict";
import { playUnder } from "../state/choosing";
import { getGameOf } from "../state/games";
import type { Entry } from "../state/library";
import { openEntry } from "../state/place";
import { activeRules, getResolution } from "../state/queries";
import { settledRules } from "../state/rules";
import { subject, wholePack } from "../state/subject";
import { formatCount } from "../util/format";
import type { Html } from "../util/html";
import { scheduleRender } from "../util/render";
import { changedCombatPane } from "./changed-combat";
import { changedClausesPane, changedExamplesPane } from "./changes";
import { examplesPane, getTest } from "./examples";
import { newPackChooser } from "./new-pack";
import { oddsComparisonPane } from "./odds-comparison";
import { packNameBox, packTabs } from "./pack-list";
import { foldedPane } from "./pane";
import { publishPane } from "./publish";

const checkQuery = new Query(interactiveEngine, "check");

/** Undefined until CodeMirror has loaded. It is large, so it is imported only when it is needed. */
let editor: ((pack: Entry<"pack">, problems: PackProblem[] | undefined) => HTMLElement) | undefined;

/** While a pack has errors, the panes keep showing the results of this earlier version. */
let lastValid: { id: string; alone: RuleSelection; combined: RuleSelection } | undefined;

async function loadEditor(): Promise<void> {
  const module = await import("../code/editor");
  editor = module.editor;
  scheduleRender();
}

const emptyView = (): Html => html`
  <main class="welcome">
    <header>
      <h2>Try a house rule</h2>
      <p>
        A pack is a few lines that amend a ruleset. Write one here, and see as you type whether its examples
        pass, what it changes, and how it moves the odds.
      </p>
    </header>
    <section class="stack">
      <h3>Change a rule</h3>
      <p>Find the rule, and the change is written for you. Each line of a score sheet offers that too.</p>
      <div>${ruleSearchButton()}</div>
    </section>
    ${newPackChooser()}
  </main>
`;

function scoreSheetPane(): Html {
  const result = getResolution().value?.result;
  return foldedPane("Score sheet", result ? formatVerdict(result) : "No result", scoreSheet());
}

/** The pack is sound, but it does not load with the edition and the other packs that were chosen for it. */
function clash(whole: Entry<"pack">): Html {
  const { errors, busy } = getGameOf("desk", whole.doc.rules);
  if (errors.length === 0 || busy) return nothing;
  const onReset = (): void =>
    subject().setRules({ label: "Reset the pack's rules" }, choiceOf(whole.doc.name));
  return html`${problemList(errors)}
    <div><button @click=${onReset}>Try the pack by itself</button></div>`;
}

function resultPanes(entry: Entry<"pack">): Html {
  if (lastValid?.id !== entry.id) {
    return html`<p class="hint">Examples, changes and odds appear here once the pack has no errors.</p>`;
  }
  const { alone, combined } = lastValid;
  const whole = wholePack(entry);
  return html`
    <section class="card pane stack" aria-label="Tried with">
      <h2>Tried with</h2>
      ${rulesetPicker()}${clash(whole)}
    </section>
    ${examplesPane(alone, whole.doc.name)} ${oddsComparisonPane(combined)} ${scoreSheetPane()}
    ${publishPane(combined)} ${changedClausesPane(combined)} ${changedExamplesPane(combined)}
    ${changedCombatPane(combined)}
  `;
}

function statusBadge(errorCount: number, failedCount: number): Html {
  if (errorCount > 0) return html`<span class="pill bad">${formatCount(errorCount, "error")}</span>`;
  if (failedCount > 0)
    return html`<span class="pill bad">${formatCount(failedCount, "example")} failed</span>`;
  return html`<span class="pill good">No errors</span>`;
}

function editorView(entry: Entry<"pack">): Html {
  if (!editor) void loadEditor();
  const whole = wholePack(entry).doc;
  const alone = settledRules(choiceOf(whole.name));
  const { value, errors, busy } = checkQuery.get({ rules: alone, pack: entry.doc.name });
  const problems = value?.map(({ problem }) => problem) ?? errors;
  const errorCount = problems.filter(({ severity }) => severity === "error").length;
  if (value && !busy && errorCount === 0) lastValid = { id: entry.id, alone, combined: activeRules() };
  const isCurrent =
    !busy && alone.packs.some(({ name, text }) => name === entry.doc.name && text === entry.doc.text);
  const test = lastValid?.alone === alone && whole === entry.doc ? getTest(alone, whole.name) : undefined;
  const tested = test?.busy ? undefined : test?.value;
  const underlines = isCurrent && value ? [...value, ...(tested?.failures ?? [])] : undefined;
  return html`
    <main class="pack-view" aria-label=${entry.doc.name}>
      ${packTabs(entry)}
      <section class="card editor-card" aria-label="Pack" aria-busy=${busy}>
        <header>
          ${packNameBox(entry)}
          <span role="status">${value ? statusBadge(errorCount, tested?.report.failed ?? 0) : nothing}</span>
          <div class="row">
            ${ruleSearchButton()}
            <button class="primary" @click=${() => playUnder(whole.rules, `Used ${whole.name} at the table`)}>
              Use at the table
            </button>
          </div>
        </header>
        <div class="editor">${editor?.(entry, underlines)}</div>
        ${problemList(problems)}
      </section>
      <div class="panes stack ${errorCount > 0 ? "stale" : ""}" ?inert=${errorCount > 0}>
        ${resultPanes(entry)}
      </div>
    </main>
  `;
}

export function packView(): Html {
  const entry = openEntry("pack");
  return entry ? editorView(entry) : emptyView();
}
