// The desk: write a house-rule pack, and see at once what it does.

import { html, nothing } from "lit-html";
import type { RuleSelection } from "../engine/protocol";
import { debouncedRules } from "../state/debounced-rules";
import { interactiveEngine } from "../engine/client";
import { Query } from "../engine/query";
import { showDialog } from "../components/dialog";
import { problemList } from "../components/problems";
import { formatCount } from "../util/format";
import { scheduleRender } from "../util/render";
import { optionsButton } from "../combat-view/ruleset-picker";
import { download } from "../state/files";
import type { Pack } from "../data/workspace";
import { updateWorkspace, workspace } from "../state/store";
import { changePanes } from "./changes";
import { newPackChooser } from "./new-pack";
import { examplesPane } from "./examples";
import { combatPanes } from "./odds-comparison";
import { changedCombatPane } from "./changed-combat";

const check = new Query(interactiveEngine, "check");

/** CodeMirror is fetched only for those who come to the desk. */
let editor: ((pack: Pack) => HTMLElement) | undefined;

async function fetchEditor(): Promise<void> {
  ({ editor } = await import("../code/editor"));
  scheduleRender();
}

const welcome = () => html`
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

function bench(pack: Pack) {
  if (!editor) void fetchEditor();
  const rules = debouncedRules();
  const { value, errors, busy } = check.get({ rules });
  const found = value?.map(({ problem }) => problem) ?? errors;
  const mistakes = found.filter(({ severity }) => severity === "error").length;
  const state =
    mistakes > 0
      ? html`<span class="pill bad">${formatCount(mistakes, "error")}</span>`
      : html`<span class="pill good">No errors</span>`;
  const another = () => html`
    <p>
      It takes the place of ${pack.name} on your desk.
      <button class="link" @click=${() => download(pack)}>Save that first</button>
    </p>
    ${newPackChooser()}
  `;
  const play = () => updateWorkspace((draft) => Object.assign(draft, { view: "table", names: [pack.name] }));
  return html`
    <main class="desk">
      <section class="card bench" aria-label="Pack" aria-busy=${busy}>
        <header>
          <h2>${pack.name}</h2>
          <span role="status">${value ? state : nothing}</span>
          <div class="row">
            <button @click=${() => showDialog("Start another pack", another)}>Cookbook</button>
            ${optionsButton()}<button class="primary" @click=${play}>Use at the table</button>
          </div>
        </header>
        <div class="editor">${editor?.(pack)}</div>
        ${problemList(found)}
      </section>
      <div class="panes stack ${mistakes > 0 ? "stale" : ""}" ?inert=${mistakes > 0}>
        ${panes(rules, mistakes === 0 && value && !busy)}
      </div>
    </main>
  `;
}

let sound: RuleSelection | undefined;

/** While the pack has errors, these go on showing the last one that had none. */
function panes(rules: RuleSelection, isSound: boolean | undefined) {
  if (isSound) sound = rules;
  if (!sound || sound.pack?.name !== rules.pack?.name)
    return html`<p class="hint">Examples, changes and odds appear here once the pack has no errors.</p>`;
  return html`${examplesPane(sound)}${combatPanes(sound)}${changePanes(sound)}${changedCombatPane(sound)}`;
}

export const packView = () => (workspace.pack ? bench(workspace.pack) : welcome());
