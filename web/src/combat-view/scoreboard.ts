// The scores and a summary of the result, which stay visible while the form is filled in.

import { html } from "lit-html";
import { problemWords } from "../components/problems";
import { sideNames } from "../data/combat";
import type { Resolution } from "../engine/results";
import { formatVerdict } from "../results/verdict";
import { getResolution } from "../state/queries";
import { subject } from "../state/subject";
import { roundIndex, tableDoc } from "../state/table";
import { formatPercent } from "../util/format";
import type { Html } from "../util/html";

/** Each unit's chance of its first reported outcome or, if there are none, the first missing fact. */
function outcomeSummary({ chances, titles, needs }: Resolution): string {
  const firstOutcomes = Object.entries(chances).flatMap(([owner, outcomes]) =>
    Object.entries(outcomes)
      .slice(0, 1)
      .map(([key, chance]) => `${owner}: ${titles[key]?.toLowerCase() ?? key} ${formatPercent(chance)}`),
  );
  const [missing] = needs;
  if (firstOutcomes.length > 0 || !missing) return firstOutcomes.join(" · ");
  return `Give ${missing.title} for ${missing.owner ?? missing.unit ?? "the combat"} to go on`;
}

export function scoreboard(): Html {
  const { value, errors } = getResolution();
  const result = value?.result;
  const sideScore = (name: string, sideIndex: number): Html => html`
    <div class="side-score side-${sideIndex}">
      <span>${name}</span><b>${result?.scored ? result.sides[sideIndex]?.score : "–"}</b>
    </div>
  `;
  const [firstSide = "", secondSide = ""] = sideNames(subject().combat);
  const errorMessage = errors[0] ? problemWords(errors[0]).message.replaceAll("`", "") : "";
  const round = tableDoc().rounds.length > 1 ? `Round ${roundIndex() + 1}: ` : "";
  const errorHeading = errorMessage ? "No result yet" : "";
  return html`
    <section class="scoreboard" aria-label="Score">
      ${sideScore(firstSide, 0)}${sideScore(secondSide, 1)}
      <p role="status" class=${result ? "" : "no-result"}>
        <strong>${round}${result ? formatVerdict(result) : errorHeading}</strong>
        <span>${result ? outcomeSummary(result) : errorMessage}</span>
      </p>
    </section>
  `;
}
