// A list of errors and warnings, each with its advice and links to where it arose.

import { html, nothing } from "lit-html";
import { adviceForPage } from "../data/advice";
import type { Problem, SourcePlace } from "../data/problem";
import { retryFailedQueries } from "../engine/query";
import { COMBAT_FILE, fieldAt, getFields } from "../state/queries";
import { withCodeSpans } from "../util/code-spans";
import { capitalize, underscoresToSpaces } from "../util/format";
import type { Html } from "../util/html";
import { focusField } from "./focus-field";
import { canGoTo, sourceLink } from "./source-links";

const PROFILES_ADDRESS =
  "https://github.com/nthiebes/old-world-builder/blob/HEAD/src/components/rules-index/rules-index-export.json";

interface ProblemListOptions {
  /** False shows places as plain text, for problems in a file that is not open on the page. */
  linkPlaces: boolean;
}

const isAboutCombat = ({ places }: Problem): boolean => places.some(({ file }) => file === COMBAT_FILE);

/** Replaces each key of a combat file, such as `wounds_taken`, with the label that it has in the form. */
function withFormLabels(text: string): string {
  return text.replace(/`(\w+)(?: = ([^`]*))?`/g, (span, key: string, value: string | undefined) => {
    const title = key === "engages" ? "Against" : getFields().find((field) => field.key === key)?.title;
    if (title === undefined) return span;
    if (value === undefined || value === "true" || value.startsWith("{")) return `“${title}”`;
    return `“${title}: ${value === "false" ? "no" : underscoresToSpaces(value.replaceAll('"', ""))}”`;
  });
}

/** A problem's message and advice, in the words of the page. */
export function problemWords(problem: Problem): { message: string; help: string } {
  const reword = (text: string): string => {
    const words = isAboutCombat(problem) ? withFormLabels(text) : text;
    const startsWithFileName = /^\S+\.\w/.test(words);
    return startsWithFileName ? words : capitalize(words);
  };
  return { message: reword(problem.message), help: reword(adviceForPage(problem.help ?? "")) };
}

function placeLabel(problem: Problem, place: SourcePlace, { linkPlaces }: ProblemListOptions): Html {
  const { file, line } = place;
  const field = linkPlaces && fieldAt(place, problem);
  if (field)
    return html`<button class="link" @click=${() => focusField(field, field.key)}>Go to the field</button>`;
  if (file === COMBAT_FILE) return nothing;
  return linkPlaces && canGoTo(file)
    ? sourceLink(`${file}:${line}`)
    : html`<span class="location">${file}, line ${line}</span>`;
}

function problemLinks(problem: Problem, options: ProblemListOptions): Html | Html[] {
  if (problem.code === "stopped") {
    return html`<button class="link" @click=${retryFailedQueries}>Run it again</button>`;
  }
  if (problem.code === "no_profiles") {
    return html`<a href=${PROFILES_ADDRESS} target="_blank" rel="noreferrer">Go to that file</a>`;
  }
  // For a field that was left empty, link to the field but not to the rule that reads it.
  const isEmptyField = problem.code === "missing_fact" && problem.places[0]?.file === COMBAT_FILE;
  const places = isEmptyField ? problem.places.slice(0, 1) : problem.places;
  return places.map(
    (place) =>
      html`<p class="place">${placeLabel(problem, place, options)} ${withCodeSpans(place.label)}</p>`,
  );
}

export function problemList(problems: Problem[], options: ProblemListOptions = { linkPlaces: true }): Html {
  if (problems.length === 0) return nothing;
  const item = (problem: Problem): Html => {
    const { message, help } = problemWords(problem);
    return html`
      <li class=${problem.code === "missing_fact" ? "warning" : problem.severity}>
        <p>${withCodeSpans(message)}</p>
        ${help && html`<p class="help">${withCodeSpans(help)}</p>`} ${problemLinks(problem, options)}
      </li>
    `;
  };
  return html`<ul class="problems">
    ${problems.map(item)}
  </ul>`;
}
