// The table: settle a combat.

import { html } from "lit-html";
import { resolved } from "../state/queries";
import { foldAll, type Panel, panel, showPanel } from "../state/form";
import { units } from "../form/units";
import { icon } from "../components/icons";
import { picture } from "../picture/view";
import { drawn } from "../util/render";
import { blank } from "../data/edits";
import { figures, readFigure } from "../state/figures";
import type { Combat } from "../data/workspace";
import { replace, work } from "../state/store";
import { odds } from "./odds";
import { rulesBar } from "./ruleset-picker";
import { scoreboard } from "./scoreboard";
import { sheet } from "../results/score-sheet";

function lay(news: string, combat: Combat): void {
  foldAll();
  replace(news, (draft) => (draft.combat = combat));
}

async function clear(): Promise<void> {
  lay("Started a new combat.", blank());
  showPanel("units");
  await drawn();
  document.querySelector(".unit")?.scrollIntoView({ block: "nearest" });
}

export function figureButtons() {
  const button = ({ name }: (typeof figures)[number], index: number) => {
    const press = async () => {
      const combat = await readFigure(index);
      if (combat) lay(`Opened ${name}.`, combat);
    };
    return html`<button @click=${press}>${name}</button>`;
  };
  return html`<div class="segments" role="group" aria-label="The rulebook's figures">
    ${figures.map(button)}
  </div>`;
}

const tab = (name: Panel, words: string) =>
  html`<button class="for-${name}" aria-pressed=${panel === name} @click=${() => showPanel(name)}>
    ${words}
  </button>`;

export function table() {
  const { value, last, errors, busy } = resolved();
  return html`
    <main class="table showing-${panel}" aria-busy=${busy} aria-label=${work.combat.title ?? "Combat"}>
      <div class="toolbar">
        ${rulesBar()}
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
        <div class="panel stack">${panel === "odds" ? odds() : sheet()}</div>
      </div>
      ${units()}
    </main>
  `;
}
