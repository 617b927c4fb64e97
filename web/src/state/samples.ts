// Puts a sample combat on the table: on a first visit, and when the visitor turns to another game.

import type { Combat } from "../data/combat";
import { interactiveEngine } from "../engine/client";
import type { Game } from "../engine/protocol";
import { canonicalJson } from "../util/records";
import { collapseAll } from "./form";
import { showErrorAlert } from "./notifications";
import { getGame } from "./queries";
import { selectRules } from "./rules";
import { sampleFiles } from "./sample-files";
import { substituteCombat, workspace } from "./store";

/** It uses most of the page's features. */
const FIRST_VISIT_SAMPLE = "Figure 2";

export async function readFirstSample(): Promise<Combat | undefined> {
  const file = sampleFiles.find(({ name }) => name === FIRST_VISIT_SAMPLE);
  if (!file) return undefined;
  const { value, errors } = await interactiveEngine.request("read", { rules: selectRules([]), file });
  if (errors) showErrorAlert("The sample combat did not open", errors);
  return value?.combat;
}

let lastGame: Game | undefined;

const isSampleOf = ({ samples }: Game): boolean =>
  samples.some(({ combat }) => canonicalJson(combat) === canonicalJson(workspace.combat));

/** If the game has changed, swaps an untouched sample of the old one for a sample of the new. */
export function followGame(): void {
  const [previous, game] = [lastGame, getGame()];
  lastGame = game;
  if (!previous || !game || previous.family === game.family) return;
  const [sample] = game.samples;
  if (sample && isSampleOf(previous) && !isSampleOf(game)) {
    collapseAll();
    substituteCombat(structuredClone(sample.combat));
  }
}
