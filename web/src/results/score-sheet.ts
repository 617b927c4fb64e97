// The score sheet: each side's bonuses with their reasons, and what happens after the round is scored.

import { html, nothing } from "lit-html";
import { focusField } from "../components/focus-field";
import { icon } from "../components/icons";
import { problemList } from "../components/problems";
import { changeThisButton, ruleSearchButton } from "../components/rule-search";
import { NAME_LISTS, type Owner, sideNames } from "../data/combat";
import type { MissingFact, Resolution, ScoreChange, ScoreLine, SideScore } from "../engine/results";
import type { SetAside } from "../engine/protocol";
import { getGroups, getResolution } from "../state/queries";
import { subject } from "../state/subject";
import { formatSigned, underscoresToSpaces } from "../util/format";
import type { Html } from "../util/html";
import { caveats } from "./caveats";
import { samplingNote } from "./chances";
import { outcomeTable } from "./outcomes";
import { pickedRule, showRuleDialog } from "./rule-dialog";

/** One note for each unit that earned the bonus or was denied it. A null unit stands for the whole side. */
function reasonNotes({ units, reasons, points }: ScoreLine): Html[] {
  const mentioned = new Set([...units, ...reasons.map((reason) => reason.unit)]);
  return [...mentioned].map((unit) => {
    const unitReasons = reasons.filter((reason) => reason.unit === unit);
    const earnedNothing = unit === null ? points === 0 : !units.includes(unit);
    const isDenied = earnedNothing && unitReasons.some((reason) => reason.denied);
    const whose = unit !== null && isDenied ? `none for ${unit}` : unit;
    const explanation = unitReasons.map((reason) => reason.text).join("; ");
    const text = [whose, explanation].filter(Boolean).join(": ");
    return html`<small class=${isDenied ? "denied" : ""}>${text}</small>`;
  });
}

function changeNote({ kind, title, points_without: pointsWithout }: ScoreChange): Html {
  const text = `changed from ${formatSigned(pointsWithout)} by the ${kind} “${title}”`;
  return html`<small class="changed">${text}</small>`;
}

const scoreRow = (line: ScoreLine): Html => html`
  <li>
    <button
      class="line ${line.points === 0 ? "zero" : ""}"
      data-bonus=${line.bonus}
      @click=${() => showRuleDialog(line)}
    >
      <span class="description">
        <span>${line.title}</span> ${reasonNotes(line)} ${line.changed_by.map(changeNote)}
      </span>
      <b>${formatSigned(line.points)}</b>${icon("next")}
    </button>
    ${changeThisButton(pickedRule(line), line.title)}
  </li>
`;

function sideSection({ name, score, lines }: SideScore, sideIndex: number): Html {
  const isRelevant = (line: ScoreLine): boolean =>
    line.points !== 0 || line.reasons.length > 0 || line.changed_by.length > 0;
  const unearned = lines.filter((line) => !isRelevant(line));
  return html`
    <section class="sheet-side side-${sideIndex}" aria-label="Score of ${name}">
      <h2><span>${name}</span><b>${score}</b></h2>
      <ul>
        ${lines.filter(isRelevant).map(scoreRow)}
      </ul>
      ${
        unearned.length > 0
          ? html`<details>
              <summary>${unearned.length} not earned</summary>
              <ul>
                ${unearned.map(scoreRow)}
              </ul>
            </details>`
          : nothing
      }
    </section>
  `;
}

/** Converts the names that the engine reports into the indices that the form uses. */
function ownerOf(fact: MissingFact): Owner {
  const { combat } = subject();
  const unit = combat.unit.findIndex(({ name }) => name === fact.unit);
  if (unit < 0) return { side: sideNames(combat).find((side) => side === fact.owner) };
  const fighter = combat.unit[unit]?.fighter?.findIndex(({ name }) => name === fact.owner) ?? -1;
  return { unit, fighter: fighter < 0 ? null : fighter };
}

function missingFactLink(fact: MissingFact): Html {
  const owner = ownerOf(fact);
  return html` <button class="link" @click=${() => focusField(owner, fact.key)}>
    ${fact.title} for ${fact.owner ?? fact.unit ?? "the combat"}
  </button>`;
}

function missingFactsNote(facts: MissingFact[]): Html {
  const [first] = facts;
  if (!first) return nothing;
  return html`<p class="missing-facts">
    To go on from ${underscoresToSpaces(first.step)},
    give${facts.map((fact, index) => html`${index > 0 ? "," : ""}${missingFactLink(fact)}`)}.
  </p>`;
}

function aftermathSection(result: Resolution): Html {
  const events = result.steps.flatMap((step) => step.events.map((event) => html`<p>${event.text}</p>`));
  const isEmpty =
    events.length === 0 && Object.keys(result.chances).length === 0 && result.needs.length === 0;
  if (isEmpty) return nothing;
  return html`
    <section class="aftermath" aria-label="What follows">
      <h2>What follows</h2>
      ${events}${outcomeTable({ ...result, averages: {} })}${missingFactsNote(result.needs)}${samplingNote(result)}
    </section>
  `;
}

function describeSetAside({ owner, key, value }: SetAside): string {
  const isName = typeof value === "string" && NAME_LISTS.includes(key);
  const detail = typeof value === "string" || typeof value === "number" ? ` ${value}` : "";
  return `${isName ? value : underscoresToSpaces(key + detail)}${owner === null ? "" : ` (${owner})`}`;
}

export function setAsideNote(setAside: SetAside[]): Html {
  if (setAside.length === 0) return nothing;
  return html`<p class="hint">
    Set aside, because these rules lack them: ${setAside.map(describeSetAside).join(", ")}.
  </p>`;
}

function knockOnNote(state: "on" | "off", names: string[]): Html {
  if (names.length === 0) return nothing;
  const titleOf = (name: string): string =>
    getGroups().find((group) => group.name === name)?.title ?? underscoresToSpaces(name);
  return html`<p class="hint">Your options also switch ${state}: ${names.map(titleOf).join(", ")}.</p>`;
}

/** `nextSteps` goes between the score and the notes. */
export function scoreSheet(nextSteps: () => Html = () => nothing): Html {
  const { value, errors } = getResolution();
  if (!value?.result) return problemList(errors);
  const { result } = value;
  const { name, version, fingerprint } = result.rules;
  return html`
    ${result.scored ? html`<div class="score-sheet">${result.sides.map(sideSection)}</div>` : nothing}
    ${caveats(result)} ${aftermathSection(result)} ${nextSteps()} ${problemList(result.warnings)}
    ${setAsideNote(value.set_aside)} ${knockOnNote("on", result.rules.also_with)}
    ${knockOnNote("off", result.rules.also_without)}
    <div class="row sheet-footer">
      <p class="hint">
        Choose any line to see its rule. Rules: ${name} ${version} (${fingerprint.slice(0, 8)})
      </p>
      ${ruleSearchButton()}
    </div>
  `;
}
