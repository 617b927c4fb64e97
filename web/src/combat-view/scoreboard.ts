// The scores and a summary of the result, which stay visible while the form is filled in.

import { html } from "lit-html";
import { sideNames } from "../data/combat";
import type { Resolution } from "../engine/results";
import { formatVerdict } from "../results/verdict";
import { getResolution } from "../state/queries";
import { workspace } from "../state/store";
import { capitalize, formatPercent } from "../util/format";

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

export function scoreboard() {
  const { value, errors } = getResolution();
  const result = value?.result;
  const sideScore = (name: string, sideIndex: number) => html`
    <div class="side-score side-${sideIndex}">
      <span>${name}</span><b>${result?.scored ? result.sides[sideIndex]?.score : "–"}</b>
    </div>
  `;
  const [firstSide = "", secondSide = ""] = sideNames(workspace.combat);
  const errorMessage = capitalize(errors[0]?.message.replaceAll("`", "") ?? "");
  const errorHeading = errorMessage ? "No result yet" : "";
  return html`
    <section class="scoreboard" aria-label="Score">
      ${sideScore(firstSide, 0)}${sideScore(secondSide, 1)}
      <p role="status" class=${result ? "" : "no-result"}>
        <strong>${result ? formatVerdict(result) : errorHeading}</strong>
        <span>${result ? outcomeSummary(result) : errorMessage}</span>
      </p>
    </section>
  `;
}
