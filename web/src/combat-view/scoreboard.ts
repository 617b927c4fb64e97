// The scores and a summary of the result, which stay visible while the form is filled in.

import { html } from "lit-html";
import { problemWords } from "../components/problems";
import { sideNames } from "../data/combat";
import type { Resolution } from "../engine/results";
import { describeFates } from "../results/outcomes";
import { formatVerdict } from "../results/verdict";
import { getResolution } from "../state/queries";
import { getRoundEnd } from "../state/rounds";
import { subject } from "../state/subject";
import { roundIndex, tableDoc, tableRound } from "../state/table";
import { formatPercent } from "../util/format";
import type { Html } from "../util/html";

/** What was rolled, or each unit's chance of its first reported outcome, or else the first missing fact. */
function outcomeSummary({ chances, titles, needs }: Resolution): string {
  const end = getRoundEnd().value;
  const doubtful = end?.unasked.find(({ value }) => value);
  if (doubtful) return `You said “${doubtful.title}” of ${doubtful.owner}, but no roll calls for it`;
  if (end && tableRound().seed !== undefined) return describeFates(end.fates).join(" · ");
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
