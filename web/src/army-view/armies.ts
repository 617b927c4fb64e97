// The two armies in view, and the combat that a unit of each makes.

import { menu } from "../components/choices";
import { combatDoc, type RuleChoice } from "../data/documents";
import { interactiveEngine } from "../engine/client";
import type { Pick } from "../engine/protocol";
import { addDocuments } from "../state/adding";
import { entriesOf, type Entry } from "../state/library";
import { showErrorAlert } from "../state/notifications";
import { goTo, type Place, place } from "../state/place";
import { selectRules } from "../state/rules";
import type { Html } from "../util/html";

/** A longer name would crowd the scoreboard. */
const MAX_SIDE_LENGTH = 24;

/** Until another is chosen, an army meets the newest one that has the same rules, or else itself. */
export function enemyOf(own: Entry<"army">): Entry<"army"> {
  const armies = entriesOf("army");
  const isRival = ({ id, doc }: Entry<"army">): boolean =>
    id !== own.id && doc.rules.names[0] === own.doc.rules.names[0];
  return armies.find(({ id }) => id === place.enemy) ?? armies.find(isRival) ?? own;
}

export const armyMenu = (label: string, selected: Entry<"army">, key: "army" | "enemy"): Html =>
  menu({
    label,
    options: entriesOf("army")
      .map(({ id, doc }): [string, string] => [id, doc.title])
      .sort(([, a], [, b]) => a.localeCompare(b)),
    selected: selected.id,
    onSelect: (id) => goTo({ enemy: undefined, [key]: id }),
  });

/** What the two sides are called: after their armies, unless those have one name, or a long one. */
export function sidesOf(own: Entry<"army">, enemy: Entry<"army">): [string, string] {
  const titles: [string, string] = [own.doc.title, enemy.doc.title];
  const isUsable = (title: string): boolean => title.length > 0 && title.length <= MAX_SIDE_LENGTH;
  return titles.every(isUsable) && titles[0].toLowerCase() !== titles[1].toLowerCase()
    ? titles
    : ["Blue", "Red"];
}

export async function startCombat(choice: RuleChoice, picks: Pick[], panel: Place["panel"]): Promise<void> {
  const { value: combat, errors } = await interactiveEngine.request("muster", {
    rules: selectRules(choice),
    picks,
  });
  if (errors) {
    showErrorAlert("These units cannot fight under these rules", errors);
    return;
  }
  addDocuments([combatDoc(combat, choice)], "Started a combat");
  goTo({ panel });
}
