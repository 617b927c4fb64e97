// A list of errors and warnings, each with its advice and links to where it arose.

import { html, nothing } from "lit-html";
import type { Problem, SourcePlace } from "../data/problem";
import { retryFailedQueries } from "../engine/query";
import { withCodeSpans } from "../util/code-spans";
import { capitalize } from "../util/format";
import { canGoTo, COMBAT_FILE, goToCombatLine, sourceLink } from "./source-links";

interface ProblemListOptions {
  /** False shows places as plain text, for problems in a file that is not open on the page. */
  linkPlaces: boolean;
}

function placeLabel(
  { code, message }: Problem,
  { file, line }: SourcePlace,
  { linkPlaces }: ProblemListOptions,
) {
  if (!linkPlaces || !canGoTo(file)) return html`<span class="location">${file}, line ${line}</span>`;
  if (file !== COMBAT_FILE) return sourceLink(`${file}:${line}`);
  // A missing fact has no line of its own. Its key is the first code span of the message.
  const key = code === "missing_fact" ? message.split("`")[1] : undefined;
  return html`<button class="link" @click=${() => goToCombatLine(line, key)}>Go to the field</button>`;
}

function problemLinks(problem: Problem, options: ProblemListOptions) {
  if (problem.code === "stopped") {
    return html`<button class="link" @click=${retryFailedQueries}>Run it again</button>`;
  }
  // For a field that was left empty, link to the field but not to the rule that reads it.
  const isEmptyField = problem.code === "missing_fact" && problem.places[0]?.file === COMBAT_FILE;
  const places = isEmptyField ? problem.places.slice(0, 1) : problem.places;
  return places.map(
    (place) =>
      html`<p class="place">${placeLabel(problem, place, options)} ${withCodeSpans(place.label)}</p>`,
  );
}

export function problemList(problems: Problem[], options: ProblemListOptions = { linkPlaces: true }) {
  if (problems.length === 0) return nothing;
  const item = (problem: Problem) => html`
    <li class=${problem.code === "missing_fact" ? "warning" : problem.severity}>
      <p>${withCodeSpans(capitalize(problem.message))}</p>
      ${problem.help && html`<p class="help">${withCodeSpans(capitalize(problem.help))}</p>`}
      ${problemLinks(problem, options)}
    </li>
  `;
  return html`<ul class="problems">
    ${problems.map(item)}
  </ul>`;
}
