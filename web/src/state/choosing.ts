// Changes the subject's rules: its edition, its packs and its switches. A choice that cannot load is refused.

import { choiceOf, combatDoc, type RuleChoice } from "../data/documents";
import { isPackName } from "../data/packs";
import { pageError, type Problem } from "../data/problem";
import { interactiveEngine } from "../engine/client";
import type { Group } from "../engine/protocol";
import { addDocuments } from "./adding";
import { describeGame, getCatalogue, getGameOf } from "./games";
import { hideErrorAlert, showErrorAlert } from "./notifications";
import { goTo, openEntry, place } from "./place";
import { selectRules } from "./rules";
import { readText, writeText } from "./storage";
import { subject, wholePack } from "./subject";
import { changeTable, DEFAULT_RULES, tableDoc } from "./table";

/** `whfb6_faq` is `whfb6` with its FAQ. The menu lists only the latter, and a switch adds the suffix. */
const FAQ_SUFFIX = "_faq";
const FAQ_KEY = "#faq";

const isShipped = (name: string): boolean => getCatalogue().rulesets.some((entry) => entry.name === name);

export const withoutFaq = (name: string): string =>
  name.endsWith(FAQ_SUFFIX) && isShipped(name) ? name.slice(0, -FAQ_SUFFIX.length) : name;
export const hasFaq = (name: string): boolean => isShipped(withoutFaq(name) + FAQ_SUFFIX);
export const withFaq = (name: string): string => (hasFaq(name) ? withoutFaq(name) + FAQ_SUFFIX : name);

/** The edition that the subject is played under. Its packs may have a say in that. */
export function currentEdition(): string {
  const { rules } = subject();
  const game = rules.names.some(isPackName) ? getGameOf(place.view, rules).lastSuccess : undefined;
  return (game?.rulesets ?? rules.names).join(" + ");
}

/** The pack that is on the desk, which must stay among its own rules. */
export function pinnedPack(): string | undefined {
  const entry = place.view === "desk" ? openEntry("pack") : undefined;
  return entry && wholePack(entry).doc.name;
}

async function loadErrors(choice: RuleChoice): Promise<Problem[] | undefined> {
  return (await interactiveEngine.request("groups", { rules: selectRules(choice) })).errors;
}

/** Plays the table's combat under other rules. If they are of another game, it opens a sample of that instead. */
export async function playUnder(rules: RuleChoice, label: string, announce = false): Promise<void> {
  const [old, chosen] = await Promise.all([describeGame(tableDoc().rules), describeGame(rules)]);
  if (chosen.errors) {
    showErrorAlert("Those rules did not load", chosen.errors);
    return;
  }
  const [sample] = chosen.value.samples;
  if (sample && old.value && old.value.family !== chosen.value.family) {
    addDocuments(
      [combatDoc(sample.combat, rules)],
      "Opened a sample of that game. Your combat is in the library",
    );
    return;
  }
  changeTable({ label, announce }, (doc) => (doc.rules = rules));
  goTo({ view: "table" });
}

/** Each choice waits for the one before, so that quick taps build on each other. */
let lastChoice: Promise<void> = Promise.resolve();

function inTurn(choose: () => Promise<void>): void {
  hideErrorAlert();
  lastChoice = lastChoice.then(choose);
}

async function setEdition(edition: string): Promise<void> {
  const { rules, setRules } = subject();
  const oldGame = (await describeGame(rules)).value;
  const old = oldGame?.rulesets ?? [];
  // A switch is for one edition, and may mean something else in another.
  const isSameEdition = old.map(withoutFaq).includes(withoutFaq(edition));
  const chosen = isSameEdition ? { ...rules, names: [edition] } : choiceOf(edition);
  const lost = isSameEdition || rules.with.length + rules.without.length === 0 ? [] : ["your options"];
  for (const pack of rules.names.filter(isPackName)) {
    const { value: game, errors } = await describeGame(choiceOf(...chosen.names, pack));
    if (game?.rulesets.includes(edition)) {
      chosen.names.push(pack);
    } else if (pack === pinnedPack()) {
      const base = old.join(" and ");
      const line = `extends ${withoutFaq(base)} or any ${oldGame?.family ?? ""}`;
      const unfit = pageError(
        "unfit",
        `${pack} builds on ${base}`,
        `to fit more, give it the line \`${line}\``,
      );
      const isOtherError = errors && errors[0]?.code !== "two_games";
      showErrorAlert("The pack does not fit that edition", isOtherError ? errors : [unfit]);
      return;
    } else {
      lost.push(pack);
    }
  }
  const label =
    lost.length > 0 ? `Changed the rules, and left behind ${lost.join(" and ")}` : "Changed the rules";
  if (place.view === "table") await playUnder(chosen, label, lost.length > 0);
  else setRules({ label, announce: lost.length > 0 }, chosen);
}

/** The edition gets its FAQ if the last one that had a FAQ was played with it. */
export function chooseEdition(name: string): void {
  const current = currentEdition();
  if (hasFaq(current)) writeText("local", FAQ_KEY, current === withFaq(current) ? "on" : undefined);
  inTurn(() => setEdition(readText("local", FAQ_KEY) ? withFaq(name) : name));
}

export function chooseFaq(isOn: boolean): void {
  const current = currentEdition();
  inTurn(() => setEdition(isOn ? withFaq(current) : withoutFaq(current)));
}

export function choosePack(pack: string, isOn: boolean): void {
  inTurn(async () => {
    const { rules, setRules } = subject();
    const game = (await describeGame(rules)).value;
    const editions = rules.names.filter((name) => !isPackName(name));
    const packs = rules.names.filter((name) => isPackName(name) && name !== pack);
    // The edition is named, so that it stays the same whatever a pack would choose by itself.
    const bases = editions.length > 0 ? editions : (game?.rulesets.filter((name) => !isPackName(name)) ?? []);
    const names = [...bases, ...packs, ...(isOn ? [pack] : [])];
    const chosen = { ...rules, names: names.length > 0 ? names : DEFAULT_RULES.names };
    const errors = isOn ? await loadErrors(chosen) : undefined;
    if (errors) showErrorAlert(`${pack} cannot be added to these rules`, errors);
    else setRules({ label: `Switched ${pack} ${isOn ? "on" : "off"}` }, chosen);
  });
}

/** Takes back the opposite switch if the choice has it, and otherwise adds this one. */
function switched(rules: RuleChoice, name: string, isOn: boolean): RuleChoice {
  const [same, opposite] = isOn ? (["with", "without"] as const) : (["without", "with"] as const);
  if (rules[opposite].includes(name))
    return { ...rules, [opposite]: rules[opposite].filter((it) => it !== name) };
  return { ...rules, [same]: [...new Set([...rules[same], name])] };
}

/** The switch that a refusal asks for: a rival to go off, or a rule that is needed to come on. */
function remedy({ code, message, help }: Problem): [name: string, isOn: boolean] | undefined {
  const [rival, needed] = [/--without (\w+)/.exec(help ?? "")?.[1], /needs `(\w+)`/.exec(message)?.[1]];
  if (code !== "bad_switch") return undefined;
  return rival ? [rival, false] : needed ? [needed, true] : undefined;
}

/** It also throws any other switch that this one cannot do without. */
export function chooseSwitch(group: Group, isOn: boolean): void {
  inTurn(async () => {
    const { rules, setRules } = subject();
    let chosen = switched(rules, group.name, isOn);
    const [refusal] = (await loadErrors(chosen)) ?? [];
    const other = refusal && remedy(refusal);
    if (other) chosen = switched(chosen, ...other);
    if (refusal && (await loadErrors(chosen))) {
      showErrorAlert(`“${group.title}” cannot be switched ${isOn ? "on" : "off"} here`, [refusal]);
    } else {
      setRules({ label: `Switched “${group.title}” ${isOn ? "on" : "off"}` }, chosen);
    }
  });
}
