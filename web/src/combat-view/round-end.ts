// Asks what happened after the score, and offers the next round.

import { html, nothing } from "lit-html";
import { menu } from "../components/choices";
import { icon } from "../components/icons";
import { problemList } from "../components/problems";
import { type Difference, type Ending, endingsOf, type Sequel, settledSequel } from "../data/endings";
import type { Problem } from "../data/problem";
import type { Question, RoundEnd, Statement } from "../engine/protocol";
import type { Step } from "../engine/results";
import { formatValue } from "../form/values";
import { describeFates } from "../results/outcomes";
import { goTo } from "../state/place";
import { getFields, getResolution } from "../state/queries";
import {
  answer,
  chooseEnding,
  forget,
  getRoundEnd,
  MAX_ROUNDS,
  setRolled,
  startNextRound,
} from "../state/rounds";
import { roundIndex, tableDoc, tableRound } from "../state/table";
import { formatPercent } from "../util/format";
import type { Html } from "../util/html";
import { nextRender } from "../util/render";
import { singleTap } from "../util/taps";

function questionRow(question: Question, _: number, questions: Question[]): Html {
  const { step, owner, answers, chosen } = question;
  return html`
    <fieldset>
      <legend>${owner} <span class="hint">${step}</span></legend>
      <div class="row even answers">
        ${answers.map(
          ({ title, chance }, index) =>
            html`<button
              aria-pressed=${index === chosen}
              @click=${singleTap(() => answer(questions, question, index))}
            >
              ${title} <small>${formatPercent(chance)}</small>
            </button>`,
        )}
      </div>
    </fieldset>
  `;
}

const unaskedRow = (statement: Statement): Html => html`
  <ul class="problems">
    <li class="warning">
      You have said “${statement.title}” of ${statement.owner}, and it counts, although no roll now calls for
      it.
      <button class="link" @click=${() => forget(statement)}>Take that back</button>
    </li>
  </ul>
`;

function describeDifference([owner, key, value]: Difference): string {
  if (key === undefined) return `${owner} gone`;
  const field = getFields().find((it) => it.key === key);
  if (!field || key === "engages")
    return `${owner} in contact with ${Object.keys(value ?? {}).join(" and ")}`;
  return `${owner}: ${field.title.toLowerCase()} ${formatValue(field, value).toLowerCase()}`;
}

const describeOver = (prevailed: string | null): string =>
  prevailed === null ? "Neither side holds the field" : `${prevailed} hold the field`;

/** For dice that no question covers, such as the length of a pursuit: lists all that they can lead to. */
function endingMenu({ sequels }: RoundEnd): Html {
  const option = ({ id, sequel, chance, differences }: Ending): [string, string] => {
    const fightOn = ["They fight on", ...differences.map(describeDifference)].join("; ");
    return [
      id,
      `${sequel.kind === "over" ? describeOver(sequel.prevailed) : fightOn} (${formatPercent(chance)})`,
    ];
  };
  const endings = endingsOf(sequels).sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
  return menu<string | undefined>({
    label: "After the rest of the dice",
    options: [[undefined, "Choose…"], ...endings.map(option)],
    selected: endings.find(({ id }) => id === tableRound().ending)?.id,
    onSelect: chooseEnding,
  });
}

function formatEvent({ text, dice = [], successes }: Step["events"][number]): string {
  if (dice.length === 0) return text;
  const result =
    dice.length > 1 ? `${successes ?? 0} of ${dice.length}` : successes === 1 ? "passed" : "failed";
  return `${text}: ${dice.join(" ")}${successes === undefined ? "" : `, ${result}`}`;
}

function rolls({ steps, fates }: RoundEnd): Html {
  const fateLines = describeFates(fates).map((line) => html`<p><b>${line}.</b></p>`);
  const events = steps.flatMap((step) => step.events.map((event) => html`<p>${formatEvent(event)}</p>`));
  return html`<div class="rolls" role="status">${events}${fateLines}</div>`;
}

function nextStep(sequel: Sequel | undefined, errors: Problem[]): Html {
  const next = roundIndex() + 1;
  if (!sequel) return getResolution().value?.result?.needs.length ? nothing : problemList(errors);
  if (sequel.kind === "over") {
    return html`<p class="verdict" role="status">The combat is over. ${describeOver(sequel.prevailed)}.</p>`;
  }
  if (next >= MAX_ROUNDS) return html`<p>A combat may have no more than ${MAX_ROUNDS} rounds.</p>`;
  const isStarted = next < tableDoc().rounds.length;
  const onClick = async (): Promise<void> => {
    if (isStarted) goTo({ round: next });
    else await startNextRound();
    await nextRender();
    // This button has gone, so the focus goes to the new round.
    document.querySelector<HTMLElement>(".rounds [aria-pressed=true]")?.focus({ preventScroll: true });
    document.querySelector(".result")?.scrollTo({ top: 0 });
  };
  return html`<button class="primary" @click=${singleTap(onClick)}>
    ${isStarted ? "Go to" : "Start"} round ${next + 1}${icon("next")}
  </button>`;
}

export function roundEndSection(): Html {
  const { value: end, errors, busy } = getRoundEnd();
  if (!end) return problemList(errors);
  const { seed, ending } = tableRound();
  const sequel = settledSequel(end.sequels, ending);
  const isRolled = seed !== undefined;
  const questions = end.questions.filter(({ chosen }) => !isRolled || chosen !== null);
  const hasOtherDice = end.sequels.length > 1 && questions.every(({ chosen }) => chosen !== null);
  const rollButton = html`<button @click=${singleTap(() => setRolled(true))}>Roll for me</button>`;
  const takeBack = html`<p>
    <button class="link" @click=${() => setRolled(false)}>Take back the rolls</button>
  </p>`;
  return html`
    <section class="round-end" aria-label="What happened" aria-busy=${busy}>
      <h2>What happened?</h2>
      ${end.unasked.map(unaskedRow)}${questions.map(questionRow)}${hasOtherDice ? endingMenu(end) : nothing}
      ${isRolled ? [rolls(end), takeBack] : nothing}${sequel || isRolled ? nothing : rollButton}
      ${nextStep(sequel, end.errors)}
    </section>
  `;
}
