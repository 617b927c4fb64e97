// The dialog for one line of the score sheet: the rule's source, and how its points were calculated.

import { html, nothing } from "lit-html";
import { showDialog } from "../components/dialog";
import { excerpt } from "../components/excerpt";
import { changeThisButton } from "../components/rule-search";
import type { PickedRule } from "../engine/protocol";
import { parsePlace, sourceLink } from "../components/source-links";
import type { ExplanationStep, ScoreChange, ScoreLine } from "../engine/results";
import { formatSigned } from "../util/format";
import type { Html } from "../util/html";

const MAX_INDENT = 12;

function explanationItem({ depth, text, result, place }: ExplanationStep): Html {
  return html`<li style="--depth: ${Math.min(depth, MAX_INDENT)}">
    ${text} <b>→ ${result}</b> ${place ? sourceLink(place) : nothing}
  </li>`;
}

const changeNote = ({ kind, place, title, source }: ScoreChange): Html =>
  html`<p>Changed by the ${kind} ${sourceLink(place, title)}${source && ` (${source})`}.</p>`;

export const pickedRule = ({ bonus }: ScoreLine): PickedRule => ({ kind: "bonus", name: bonus, query: "" });

export function showRuleDialog(scoreLine: ScoreLine): Promise<void> {
  const { file, line } = parsePlace(scoreLine.place);
  return showDialog(
    `${scoreLine.title}: ${formatSigned(scoreLine.points)}`,
    () => html`
      <p class="source">${scoreLine.source} ${sourceLink(scoreLine.place)}</p>
      <div>${changeThisButton(pickedRule(scoreLine), scoreLine.title)}</div>
      ${excerpt(file, line)} ${scoreLine.changed_by.map(changeNote)}
      ${
        scoreLine.explanation
          ? html`<h3>How it was worked out</h3>
              <ul class="explanation">
                ${scoreLine.explanation.map(explanationItem)}
              </ul>`
          : nothing
      }
    `,
  );
}
