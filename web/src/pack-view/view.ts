// The pack view, which the page labels "Desk": edit a pack of house rules, and see its effects as you type.

import { html, nothing } from "lit-html";
import { showDialog } from "../components/dialog";
import { optionsButton } from "../components/options";
import { problemList } from "../components/problems";
import type { Pack } from "../data/workspace";
import { interactiveEngine } from "../engine/client";
import type { RuleSelection } from "../engine/protocol";
import { Query } from "../engine/query";
import { scoreSheet } from "../results/score-sheet";
import { formatVerdict } from "../results/verdict";
import { download } from "../state/files";
import { getResolution } from "../state/queries";
import { debouncedRules } from "../state/rules";
import { updateWorkspace, workspace } from "../state/store";
import { formatCount } from "../util/format";
import { scheduleRender } from "../util/render";
import { changedCombatPane } from "./changed-combat";
import { changedClausesPane, changedExamplesPane } from "./changes";
import { examplesPane } from "./examples";
import { newPackChooser } from "./new-pack";
import { oddsComparisonPane } from "./odds-comparison";

const checkQuery = new Query(interactiveEngine, "check");

/** Undefined until CodeMirror has loaded. It is large, so it is imported only when it is needed. */
let editor: ((pack: Pack) => HTMLElement) | undefined;

/** While the pack has errors, the panes keep showing the results of this earlier version. */
let lastValidRules: RuleSelection | undefined;

async function loadEditor(): Promise<void> {
  const module = await import("../code/editor");
  editor = module.editor;
  scheduleRender();
}

const emptyView = () => html`
  <main class="welcome">
    <header>
      <h2>Try a house rule</h2>
      <p>
        A pack is a few lines that amend a ruleset. Write one here, and see as you type whether its examples
        pass, what it changes, and how it moves the odds.
      </p>
    </header>
    ${newPackChooser()}
  </main>
`;

function scoreSheetPane() {
  const result = getResolution().value?.result;
  return html`
    <details class="card pane">
      <summary>
        <h2>Score sheet</h2>
        <span class="pill">${result ? formatVerdict(result) : "No result"}</span>
      </summary>
      <div class="stack">${scoreSheet()}</div>
    </details>
  `;
}

function resultPanes(packName: string | undefined) {
  const rules = lastValidRules;
  if (!rules || rules.pack?.name !== packName) {
    return html`<p class="hint">Examples, changes and odds appear here once the pack has no errors.</p>`;
  }
  return html`
    ${examplesPane(rules)} ${oddsComparisonPane(rules)} ${scoreSheetPane()} ${changedClausesPane(rules)}
    ${changedExamplesPane(rules)} ${changedCombatPane(rules)}
  `;
}

function errorBadge(errorCount: number) {
  if (errorCount === 0) return html`<span class="pill good">No errors</span>`;
  return html`<span class="pill bad">${formatCount(errorCount, "error")}</span>`;
}

function showNewPackDialog(current: Pack): Promise<void> {
  return showDialog(
    "Start another pack",
    () => html`
      <p>
        It takes the place of ${current.name} on your desk.
        <button class="link" @click=${() => download(current)}>Save that first</button>
      </p>
      ${newPackChooser()}
    `,
  );
}

function editorView(pack: Pack) {
  if (!editor) void loadEditor();
  const rules = debouncedRules();
  const { value, errors, busy } = checkQuery.get({ rules });
  const problems = value?.map(({ problem }) => problem) ?? errors;
  const errorCount = problems.filter(({ severity }) => severity === "error").length;
  if (value && !busy && errorCount === 0) lastValidRules = rules;
  const useInCombatView = () =>
    updateWorkspace((draft) => Object.assign(draft, { view: "table", names: [pack.name] }));
  return html`
    <main class="pack-view">
      <section class="card editor-card" aria-label="Pack" aria-busy=${busy}>
        <header>
          <h2>${pack.name}</h2>
          <span role="status">${value ? errorBadge(errorCount) : nothing}</span>
          <div class="row">
            <button @click=${() => showNewPackDialog(pack)}>Cookbook</button>
            ${optionsButton()}<button class="primary" @click=${useInCombatView}>Use at the table</button>
          </div>
        </header>
        <div class="editor">${editor?.(pack)}</div>
        ${problemList(problems)}
      </section>
      <div class="panes stack ${errorCount > 0 ? "stale" : ""}" ?inert=${errorCount > 0}>
        ${resultPanes(rules.pack?.name)}
      </div>
    </main>
  `;
}

export const packView = () => (workspace.pack ? editorView(workspace.pack) : emptyView());
