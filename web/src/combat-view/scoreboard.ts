// The result at a glance, which stays in sight while the form is filled in.

import { html } from "lit-html";
import { getResolution } from "../state/queries";
import type { Resolution } from "../engine/results";
import { capitalize, formatPercent, formatVerdict } from "../util/format";
import { sideNames } from "../data/edits";
import { workspace } from "../state/store";

/** Each unit's chance of the first outcome that the rules report for it, or else what is lacking. */
function outlook({ chances, titles, needs }: Resolution): string {
  const firsts = Object.entries(chances).flatMap(([owner, fates]) =>
    Object.entries(fates)
      .slice(0, 1)
      .map(([key, chance]) => `${owner}: ${titles[key]?.toLowerCase() ?? key} ${formatPercent(chance)}`),
  );
  const [need] = needs;
  if (firsts.length > 0 || !need) return firsts.join(" · ");
  return `Give ${need.title} for ${need.owner ?? need.unit ?? "the combat"} to go on`;
}

export function scoreboard() {
  const { value, errors } = getResolution();
  const result = value?.result;
  const half = (name: string, place: number) => html`
    <div class="half side-${place}">
      <span>${name}</span><b>${result?.scored ? result.sides[place]?.score : "–"}</b>
    </div>
  `;
  const [first = "", second = ""] = sideNames(workspace.combat);
  const trouble = capitalize(errors[0]?.message.replaceAll("`", "") ?? "");
  return html`
    <section class="scoreboard" aria-label="Score">
      ${half(first, 0)}${half(second, 1)}
      <p role="status" class=${result ? "" : "trouble"}>
        <strong>${result ? formatVerdict(result) : trouble && "No result yet"}</strong>
        <span>${result ? outlook(result) : trouble}</span>
      </p>
    </section>
  `;
}
