// The table: settle a combat.

import { html } from "lit-html";
import { getResolution } from "../state/queries";
import { collapseAll, type Panel, activePanel, showPanel } from "../state/form";
import { combatForm } from "../form/units";
import { icon } from "../components/icons";
import { picture } from "../picture/view";
import { nextRender } from "../util/render";
import { blankCombat } from "../data/edits";
import { figureFiles, readFigure } from "../state/figures";
import type { Combat } from "../data/workspace";
import { updateWithUndo, workspace } from "../state/store";
import { oddsPanel } from "./odds";
import { rulesetPicker } from "./ruleset-picker";
import { scoreboard } from "./scoreboard";
import { scoreSheet } from "../results/score-sheet";

function lay(news: string, combat: Combat): void {
  collapseAll();
  updateWithUndo(news, (draft) => (draft.combat = combat));
}

async function clear(): Promise<void> {
  lay("Started a new combat.", blankCombat());
  showPanel("units");
  await nextRender();
  document.querySelector(".unit")?.scrollIntoView({ block: "nearest" });
}

export function figureButtons() {
  const button = ({ name }: (typeof figureFiles)[number], index: number) => {
    const press = async () => {
      const combat = await readFigure(index);
      if (combat) lay(`Opened ${name}.`, combat);
    };
    return html`<button @click=${press}>${name}</button>`;
  };
  return html`<div class="segments" role="group" aria-label="The rulebook's figures">
    ${figureFiles.map(button)}
  </div>`;
}

const tab = (name: Panel, words: string) =>
  html`<button class="for-${name}" aria-pressed=${activePanel === name} @click=${() => showPanel(name)}>
    ${words}
  </button>`;

export function combatView() {
  const { value, last, errors, busy } = getResolution();
  return html`
    <main
      class="table showing-${activePanel}"
      aria-busy=${busy}
      aria-label=${workspace.combat.title ?? "Combat"}
    >
      <div class="toolbar">
        ${rulesetPicker()}
        <div class="starts">${figureButtons()}<button @click=${clear}>${icon("plus")}New</button></div>
      </div>
      <div class="result">
        <div class="field-view ${errors.length > 0 ? "stale" : ""}">${picture(value ?? last)}</div>
        <div class="board">
          ${scoreboard()}
          <div class="tabs" role="group" aria-label="Show">
            ${tab("units", "Units")}${tab("sheet", "Score sheet")}${tab("odds", "Odds")}
          </div>
        </div>
        <div class="panel stack">${activePanel === "odds" ? oddsPanel() : scoreSheet()}</div>
      </div>
      ${combatForm()}
    </main>
  `;
}
