// The army view, which the page labels "Armies": import a list, start a combat from it, and see its match-ups.

import { html, nothing } from "lit-html";
import { segments } from "../components/choices";
import { icon } from "../components/icons";
import { rulesetPicker } from "../components/ruleset-picker";
import { costOf, leftOutOf } from "../data/army";
import { addDocuments } from "../state/adding";
import type { Entry } from "../state/library";
import { chooseFiles, openFiles } from "../state/opening";
import { goTo, openEntry, type Place, place } from "../state/place";
import { type SampleArmy, sampleArmies } from "../state/sample-files";
import { rulesForNew } from "../state/table";
import { capitalize, formatCount } from "../util/format";
import type { Html } from "../util/html";
import { singleTap } from "../util/taps";
import { armyMenu } from "./armies";
import { matchupsPanel } from "./matchups";
import { musterPanel } from "./muster";
import { rosterPanel } from "./roster";

const PANELS = { muster: musterPanel, units: rosterPanel, matchups: matchupsPanel };
const TABS: [panel: Place["armyPanel"], label: string][] = [
  ["muster", "Fight"],
  ["units", "Units"],
  ["matchups", "Match-ups"],
];

function startArmy(): void {
  addDocuments([{ kind: "army", rules: rulesForNew(), title: "My army", units: [] }], "Started an army");
  goTo({ armyPanel: "units" });
}

const sampleButton = ({ name, text, title }: SampleArmy): Html =>
  html`<button @click=${() => openFiles([new File([text], name)])}>${title}</button>`;

const startButtons = (): Html => html`
  <button class=${openEntry("army") ? "" : "primary"} @click=${chooseFiles}>
    ${icon("open")}Import a list
  </button>
  <button @click=${singleTap(startArmy)}>${icon("plus")}New army</button>
`;

const samples = (): Html =>
  html`<div class="row"><span class="hint">Samples:</span>${sampleArmies.map(sampleButton)}</div>`;

const emptyView = (): Html => html`
  <main class="welcome">
    <header>
      <h2>Bring your army</h2>
      <p>
        Import a list from New Recruit, BattleScribe or Old World Builder, or enter your units once. Then a
        combat is a few taps away, and you can see whom each unit beats.
      </p>
    </header>
    <div class="row">${startButtons()}</div>
    ${samples()}
  </main>
`;

/** The army's size, and what its import could not bring in. */
function importReport({ doc: { units, warnings = [] } }: Entry<"army">): Html {
  const cost = units.reduce((sum, unit) => sum + costOf(unit), 0);
  const size = `${formatCount(units.length, "unit")}${cost > 0 ? `, ${formatCount(cost, "point")}` : ""}.`;
  const lacking = units.filter((unit) => leftOutOf(unit).length > 0);
  if (lacking.length + warnings.length === 0) return html`<p class="hint">${size} Nothing is left out.</p>`;
  return html`
    <details class="left-out-report" ?open=${lacking.length + warnings.length <= 3}>
      <summary>
        ${size} ${lacking.length > 0 ? `Something is left out of ${lacking.length}.` : "There are warnings."}
      </summary>
      <ul>
        ${warnings.map((warning) => html`<li>${capitalize(warning)}.</li>`)}
        ${lacking.map((unit) => html`<li><b>${unit.name}:</b> ${leftOutOf(unit).join("; ")}</li>`)}
      </ul>
      <p class="hint">The rules do not model these, so no result counts them.</p>
    </details>
  `;
}

export function armyView(): Html {
  const army = openEntry("army");
  if (!army) return emptyView();
  const onSelect = (armyPanel: Place["armyPanel"]): void => goTo({ armyPanel });
  return html`
    <main class="army-view stack" aria-label=${army.doc.title}>
      <div class="row even">
        ${armyMenu("Our army", army, "army")}
        <div class="row even">${startButtons()}</div>
      </div>
      ${rulesetPicker()}${importReport(army)}
      <div class="card">
        <div class="above-tabs"></div>
        ${segments({ label: "Show", options: TABS, selected: place.armyPanel, onSelect }, "tabs")}
        <div class="stack army-panel">${PANELS[place.armyPanel](army)}</div>
      </div>
      ${place.armyPanel === "muster" ? samples() : nothing}
    </main>
  `;
}
