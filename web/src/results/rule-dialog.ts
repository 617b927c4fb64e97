// One line of the score sheet opened up: its rule, and how it was worked out.

import { html, nothing } from "lit-html";
import type { ScoreLine } from "../engine/results";
import { showDialog } from "../components/dialog";
import { excerpt } from "../components/excerpt";
import { sourceLink } from "../components/source-links";
import { parseLocation, formatSigned } from "../util/format";

const DEEPEST = 12;

function working({ depth, text, result, place }: NonNullable<ScoreLine["explanation"]>[number]) {
  return html`<li style="--depth: ${Math.min(depth, DEEPEST)}">
    ${text} <b>→ ${result}</b> ${place ? sourceLink(place) : nothing}
  </li>`;
}

export function showRuleDialog(line: ScoreLine): Promise<void> {
  const { file, line: number } = parseLocation(line.place);
  return showDialog(
    `${line.title}: ${formatSigned(line.points)}`,
    () => html`
      <p class="source">${line.source} ${sourceLink(line.place)}</p>
      ${excerpt(file, number)}
      ${line.changed_by.map((it) => html`<p>Changed by the ${it.kind} ${sourceLink(it.place, it.title)}${it.source && ` (${it.source})`}.</p>`)}
      ${
        line.explanation
          ? html`<h3>How it was worked out</h3>
              <ul class="working-out">
                ${line.explanation.map(working)}
              </ul>`
          : nothing
      }
    `,
  );
}
