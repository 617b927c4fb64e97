// The combat view, which the page labels "Table": enter a combat, and see its score and odds.

import { html, nothing } from "lit-html";
import { icon } from "../components/icons";
import { rulesetPicker } from "../components/ruleset-picker";
import { blankCombat } from "../data/combat";
import { combatDoc, docName } from "../data/documents";
import type { Sample } from "../engine/protocol";
import { combatForm } from "../form/units";
import { picture } from "../picture/view";
import { scoreSheet } from "../results/score-sheet";
import { addDocuments } from "../state/adding";
import { goTo, type Place, place } from "../state/place";
import { getGame, getResolution } from "../state/queries";
import { rulesForNew, tableDoc } from "../state/table";
import type { Html } from "../util/html";
import { nextRender } from "../util/render";
import { singleTap } from "../util/taps";
import { oddsPanel } from "./odds";
import { roundEndSection } from "./round-end";
import { roundList } from "./round-list";
import { scoreboard } from "./scoreboard";

async function startNewCombat(): Promise<void> {
  goTo({ panel: "units" });
  addDocuments([combatDoc(blankCombat(), rulesForNew())], "Started a new combat");
  await nextRender();
  await nextRender();
  document.querySelector(".unit")?.scrollIntoView({ block: "nearest" });
}

function sampleButton({ name, combat }: Sample): Html {
  const onClick = (): unknown => addDocuments([combatDoc(combat, rulesForNew())], `Opened ${name}`);
  return html`<button @click=${onClick}>${name}</button>`;
}

function startButtons(): Html {
  const samples = getGame()?.samples ?? [];
  const group = html`<div class="segments" role="group" aria-label="Sample combats">
    ${samples.map(sampleButton)}
  </div>`;
  return html`<div class="start-buttons">
    ${samples.length > 0 ? group : nothing}<button @click=${singleTap(startNewCombat)}>
      ${icon("plus")}New
    </button>
  </div>`;
}

const panelTab = (panel: Place["panel"], label: string): Html =>
  html`<button class="for-${panel}" aria-pressed=${place.panel === panel} @click=${() => goTo({ panel })}>
    ${label}
  </button>`;

export function combatView(): Html {
  const { value, errors, busy } = getResolution();
  return html`
    <main class="combat-view showing-${place.panel}" aria-busy=${busy} aria-label=${docName(tableDoc())}>
      <div class="toolbar">${rulesetPicker()}${startButtons()}</div>
      <div class="result">
        ${roundList()}
        <div class="picture-frame ${errors.length > 0 ? "stale" : ""}">${picture(value)}</div>
        <div class="above-tabs"></div>
        <div class="result-header">
          ${scoreboard()}
          <div class="tabs" role="group" aria-label="Show">
            ${panelTab("units", "Units")}${panelTab("sheet", "Score sheet")}${panelTab("odds", "Odds")}
          </div>
        </div>
        <div class="panel stack">${place.panel === "odds" ? oddsPanel() : scoreSheet(roundEndSection)}</div>
      </div>
      ${combatForm()}
    </main>
  `;
}
