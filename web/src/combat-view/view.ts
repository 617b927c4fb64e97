// The combat view, which the page labels "Table": enter a combat, and see its score and odds.

import { html } from "lit-html";
import { sampleButtons } from "../components/sample-buttons";
import { icon } from "../components/icons";
import { blankCombat } from "../data/combat";
import { combatForm } from "../form/units";
import { picture } from "../picture/view";
import { scoreSheet } from "../results/score-sheet";
import { replaceCombat } from "../state/form";
import { activePanel, type Panel, showPanel } from "../state/panel";
import { getResolution } from "../state/queries";
import { workspace } from "../state/store";
import { nextRender } from "../util/render";
import { oddsPanel } from "./odds";
import { rulesetPicker } from "./ruleset-picker";
import { scoreboard } from "./scoreboard";

async function startNewCombat(): Promise<void> {
  replaceCombat("Started a new combat.", blankCombat());
  showPanel("units");
  await nextRender();
  document.querySelector(".unit")?.scrollIntoView({ block: "nearest" });
}

const panelTab = (panel: Panel, label: string) =>
  html`<button class="for-${panel}" aria-pressed=${activePanel === panel} @click=${() => showPanel(panel)}>
    ${label}
  </button>`;

export function combatView() {
  const { value, lastSuccess, errors, busy } = getResolution();
  return html`
    <main
      class="combat-view showing-${activePanel}"
      aria-busy=${busy}
      aria-label=${workspace.combat.title ?? "Combat"}
    >
      <div class="toolbar">
        ${rulesetPicker()}
        <div class="start-buttons">
          ${sampleButtons()}<button @click=${startNewCombat}>${icon("plus")}New</button>
        </div>
      </div>
      <div class="result">
        <div class="picture-frame ${errors.length > 0 ? "stale" : ""}">${picture(value ?? lastSuccess)}</div>
        <div class="result-header">
          ${scoreboard()}
          <div class="tabs" role="group" aria-label="Show">
            ${panelTab("units", "Units")}${panelTab("sheet", "Score sheet")}${panelTab("odds", "Odds")}
          </div>
        </div>
        <div class="panel stack">${activePanel === "odds" ? oddsPanel() : scoreSheet()}</div>
      </div>
      ${combatForm()}
    </main>
  `;
}
