// The dialog that brings a unit of one of the library's armies into the combat.

import { html } from "lit-html";
import { closeDialog, showDialog } from "../components/dialog";
import { usualJoiners } from "../data/army";
import type { ArmyDoc, ArmyUnit } from "../data/documents";
import { addUnit } from "../data/edits";
import { interactiveEngine } from "../engine/client";
import { entriesOf } from "../state/library";
import { showErrorAlert } from "../state/notifications";
import { activeRules } from "../state/queries";
import { subject } from "../state/subject";
import type { Html } from "../util/html";
import { singleTap } from "../util/taps";

async function reinforce(side: string, army: ArmyDoc, unit: ArmyUnit): Promise<void> {
  // The engine musters only whole combats, so the unit meets itself.
  const pick = { units: [unit, ...usualJoiners(army, unit)], charged: false };
  const picks = [
    { ...pick, side: "Own" },
    { ...pick, side: "Enemy" },
  ];
  const { value, errors } = await interactiveEngine.request("muster", { rules: activeRules(), picks });
  if (errors) {
    showErrorAlert(`${unit.name} cannot join this combat`, errors);
    return;
  }
  closeDialog();
  subject().edit({ label: `Added ${unit.name}`, announce: true }, (combat) =>
    addUnit(combat, side, subject().related, value.unit[0]),
  );
}

const armySection = (side: string, army: ArmyDoc): Html => html`
  <section class="stack">
    <h3>${army.title}</h3>
    <div class="row">
      ${army.units.map(
        (unit) => html`<button @click=${singleTap(() => reinforce(side, army, unit))}>${unit.name}</button>`,
      )}
    </div>
  </section>
`;

export const showReinforcements = (side: string): Promise<void> =>
  showDialog(`Add a unit to ${side}`, () => entriesOf("army").map(({ doc }) => armySection(side, doc)));
