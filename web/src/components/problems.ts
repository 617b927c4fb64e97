// Errors and warnings, each with its advice and a way to the place.

import { html, nothing } from "lit-html";
import { retry } from "../engine/query";
import type { Problem } from "../engine/results";
import { canGoTo, COMBAT_FILE, sourceLink, goToSource } from "./source-links";
import { capitalize } from "../util/format";

/** Sets what stands between backticks as code. */
export const withCodeSpans = (text: string) =>
  text.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

function way({ code, message }: Problem, { file, line }: Problem["places"][number], isLive: boolean) {
  if (!isLive || !canGoTo(file)) return html`<span class="where">${file}, line ${line}</span>`;
  if (file !== COMBAT_FILE) return sourceLink(`${file}:${line}`);
  const key = code === "missing_fact" ? message.split("`")[1] : undefined;
  return html`<button class="link" @click=${() => goToSource(file, line, key)}>Go to the field</button>`;
}

function ways(problem: Problem, isLive: boolean) {
  if (problem.code === "stopped") return html`<button class="link" @click=${retry}>Run it again</button>`;
  // A player who has left a field empty has no use for the rule that reads it.
  const places =
    problem.code === "missing_fact" && problem.places[0]?.file === COMBAT_FILE
      ? problem.places.slice(0, 1)
      : problem.places;
  return places.map(
    (place) => html`<p class="place">${way(problem, place, isLive)} ${withCodeSpans(place.label)}</p>`,
  );
}

/** `isLive` is false for those about a file that did not open, whose places are not on the page. */
export function problemList(list: Problem[], isLive = true) {
  if (list.length === 0) return nothing;
  const item = (problem: Problem) => html`
    <li class=${problem.code === "missing_fact" ? "warning" : problem.severity}>
      <p>${withCodeSpans(capitalize(problem.message))}</p>
      ${problem.help && html`<p class="help">${withCodeSpans(capitalize(problem.help))}</p>`}
      ${ways(problem, isLive)}
    </li>
  `;
  return html`<ul class="problems">
    ${list.map(item)}
  </ul>`;
}
