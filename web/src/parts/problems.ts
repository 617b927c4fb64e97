// Errors and warnings, each with its advice and a way to the place.

import { html, nothing } from "lit-html";
import { retry } from "../engine/query";
import type { Problem } from "../engine/results";
import { canVisit, COMBAT, placeLink, visit } from "./places";
import { capital } from "./words";

/** Sets what stands between backticks as code. */
export const prose = (text: string) =>
  text.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

function way({ code, message, places }: Problem, isLive: boolean) {
  const [place] = places;
  if (code === "stopped") return html`<button class="link" @click=${retry}>Run it again</button>`;
  if (!place) return nothing;
  const { file, line } = place;
  if (!isLive || !canVisit(file)) return html`<span class="where">${file}, line ${line}</span>`;
  if (file !== COMBAT) return placeLink(`${file}:${line}`);
  const key = code === "missing_fact" ? message.split("`")[1] : undefined;
  return html`<button class="link" @click=${() => visit(file, line, key)}>Go to the field</button>`;
}

/** `isLive` is false for those about a file that did not open, whose places are not on the page. */
export function problems(list: Problem[], isLive = true) {
  if (list.length === 0) return nothing;
  const item = (problem: Problem) => html`
    <li class=${problem.code === "missing_fact" ? "warning" : problem.severity}>
      <p>${prose(capital(problem.message))}</p>
      ${problem.help && html`<p class="help">${prose(capital(problem.help))}</p>`} ${way(problem, isLive)}
    </li>
  `;
  return html`<ul class="problems">
    ${list.map(item)}
  </ul>`;
}
