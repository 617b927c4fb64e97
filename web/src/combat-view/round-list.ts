// The rounds of a combat, each with its result. Any of them can be opened and corrected.

import { html, nothing } from "lit-html";
import { formatVerdict } from "../results/verdict";
import { goTo } from "../state/place";
import { getPastRounds, type PastRound, removeRoundsFrom } from "../state/rounds";
import { roundIndex, tableDoc } from "../state/table";
import type { Html } from "../util/html";
import { singleTap } from "../util/taps";

function roundButton(index: number, past: PastRound | undefined): Html {
  const result = past?.sheet
    ? formatVerdict(past.sheet).replace("The round is a draw", "A draw")
    : "No result";
  return html`<button aria-pressed=${index === roundIndex()} @click=${() => goTo({ round: index })}>
    <b>Round ${index + 1}</b> <small>${past ? result : "The latest"}</small>
  </button>`;
}

/** Says so if a round no longer leads to the one after it. */
function brokenLink(past: PastRound[]): Html {
  const index = past.findIndex(({ sequel }) => sequel?.kind !== "next");
  if (index < 0) return nothing;
  const cause = past[index]?.sequel ? "now ends the combat" : "is no longer settled";
  return html`<ul class="problems">
    <li class="warning" role="status">
      Round ${index + 1} ${cause}, so the rounds after it do not follow from it. They are kept as they were.
      <button class="link" @click=${() => goTo({ round: index, panel: "sheet" })}>
        Say what happened in it</button
      >, or
      <button class="link" @click=${singleTap(() => removeRoundsFrom(index + 1))}>
        remove the later rounds</button
      >.
    </li>
  </ul>`;
}

export function roundList(): Html {
  const { rounds } = tableDoc();
  if (rounds.length === 1) return nothing;
  const past = getPastRounds();
  return html`
    <div class="rounds" role="group" aria-label="Rounds">
      ${rounds.map((_, index) => roundButton(index, past[index]))}
    </div>
    ${brokenLink(past)}
  `;
}
