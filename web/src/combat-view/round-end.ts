// Asks what happened after the score, and offers the next round.

import { html, nothing } from "lit-html";
import { icon } from "../components/icons";
import { problemList } from "../components/problems";
import type { Question, RoundEnd, Statement } from "../engine/protocol";
import type { Step } from "../engine/results";
import { goTo } from "../state/place";
import { getResolution } from "../state/queries";
import { answer, forget, getRoundEnd, MAX_ROUNDS, setRolled, startNextRound } from "../state/rounds";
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
  <p>
    You have also said “${statement.title}” of ${statement.owner}.
    <button class="link" @click=${() => forget(statement)}>Take that back</button>
  </p>
`;

function formatEvent({ text, dice = [], successes }: Step["events"][number]): string {
  if (dice.length === 0) return text;
  const result =
    dice.length > 1 ? `${successes ?? 0} of ${dice.length}` : successes === 1 ? "passed" : "failed";
  return `${text}: ${dice.join(" ")}${successes === undefined ? "" : `, ${result}`}`;
}

function rolls({ steps, fates }: RoundEnd): Html {
  const fateLines = Object.entries(fates.chances).flatMap(([owner, flags]) => {
    const titles = Object.keys(flags).map((key) => fates.titles[key]?.toLowerCase());
    return titles.length > 0 ? html`<p><b>${owner}: ${titles.join(", ")}.</b></p>` : [];
  });
  const events = steps.flatMap((step) => step.events.map((event) => html`<p>${formatEvent(event)}</p>`));
  return html`<div class="rolls" role="status">${events}${fateLines}</div>`;
}

function sequel({ sequel, errors }: RoundEnd): Html {
  const next = roundIndex() + 1;
  if (!sequel) return getResolution().value?.result?.needs.length ? nothing : problemList(errors);
  if (sequel.kind === "over") {
    const holder =
      sequel.prevailed === null ? "Neither side holds the field." : `${sequel.prevailed} hold the field.`;
    return html`<p class="verdict" role="status">The combat is over. ${holder}</p>`;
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
  const isRolled = tableRound().seed !== undefined;
  const canRoll = !end.sequel && !isRolled;
  const questions = end.questions.filter(({ chosen }) => !isRolled || chosen !== null);
  const isDiceOnly = canRoll && end.errors.length === 0 && questions.every(({ chosen }) => chosen !== null);
  return html`
    <section class="round-end" aria-label="What happened" aria-busy=${busy}>
      <h2>What happened?</h2>
      ${questions.map(questionRow)}${end.unasked.map(unaskedRow)}${isRolled ? rolls(end) : nothing}
      ${isDiceOnly ? html`<p>The rest depends on dice. Have them rolled, or add what they gave under a unit's More.</p>` : nothing}
      ${canRoll ? html`<button @click=${singleTap(() => setRolled(true))}>Roll for me</button>` : nothing}
      ${isRolled ? html`<p><button class="link" @click=${() => setRolled(false)}>Take back the rolls</button></p>` : nothing}
      ${sequel(end)}
    </section>
  `;
}
