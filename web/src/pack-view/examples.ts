// The pane that runs the pack's own examples, and shows which pass.

import { html, nothing } from "lit-html";
import { icon } from "../components/icons";
import { problemList } from "../components/problems";
import { sourceLink } from "../components/source-links";
import type { Problem, SourcePlace } from "../data/problem";
import { backgroundEngine } from "../engine/client";
import type { ResponseBody, RuleSelection } from "../engine/protocol";
import { Query, type QueryState } from "../engine/query";
import type { ExampleResult, TestReport } from "../engine/results";
import { changeDoc } from "../state/changes";
import { entriesOf, findPack } from "../state/library";
import { formatCount } from "../util/format";
import type { Html } from "../util/html";
import { pane } from "./pane";

/** An `expect` that compares with a plain value, and what a failure says of it. */
const EXPECTATION = /^(.*\bexpect\b.* is )(-?\d+|yes|no)(\s*\}?\s*)$/;
const ACTUAL = /^this is (-?\d+|yes|no)$/;
/** The comment that "Change this" writes above an example's expectations. */
const BEFORE_COMMENT = "  # This is the score before your change.";

const testQuery = new Query(backgroundEngine, "test");

export const getTest = (rules: RuleSelection, pack: string): QueryState<ResponseBody<"test">> =>
  testQuery.get({ rules, pack });

/** Offers to write the results that the rules now give in place of those that an example expects. */
function acceptButton(errors: Problem[]): Html {
  const places = errors.flatMap((error) => error.places).filter(({ label }) => ACTUAL.test(label));
  const entry = findPack(places[0]?.file);
  const lines = entry?.doc.text.split("\n") ?? [];
  const isPlain = ({ file, line }: SourcePlace): boolean =>
    file === entry?.doc.name && EXPECTATION.test(lines[line - 1] ?? "");
  if (!entry || !places.every(isPlain)) return nothing;
  const onClick = (): void => {
    for (const { line, label } of places) {
      lines[line - 1] =
        lines[line - 1]?.replace(
          EXPECTATION,
          (_, start: string, __, end: string) => start + label.replace(ACTUAL, "$1") + end,
        ) ?? "";
    }
    const comment = lines.findLastIndex(
      (text, index) => index < (places[0]?.line ?? 0) && !/^\s*expect\b/.test(text),
    );
    if (lines[comment] === BEFORE_COMMENT) lines.splice(comment, 1);
    changeDoc(
      entry,
      { label: "Accepted the new result", announce: true },
      (doc) => (doc.text = lines.join("\n")),
    );
  };
  const values = places.map(({ label }) => label.replace(ACTUAL, "$1"));
  return html`<button @click=${onClick}>That is what I meant: expect ${values.join(" and ")}</button>`;
}

const exampleItem = ({ title, place, passed, errors }: ExampleResult, isCurrent: boolean): Html => html`
  <li class=${passed ? "passed" : "failed"}>
    <span role="img" aria-label=${passed ? "Passes" : "Fails"}>${icon(passed ? "tick" : "close")}</span>
    <div>${sourceLink(place, title)}${problemList(errors)}${isCurrent ? acceptButton(errors) : nothing}</div>
  </li>
`;

function exampleList({ examples }: TestReport, isCurrent: boolean): Html {
  if (examples.length === 0) {
    return html`<p class="hint">Write an <code>example</code>, and it is checked here as you type.</p>`;
  }
  return html`<ul class="examples">
    ${examples.map((example) => exampleItem(example, isCurrent))}
  </ul>`;
}

function summaryBadge({ passed, failed }: TestReport): Html {
  if (failed > 0) {
    return html`<span class="pill bad">${failed} of ${formatCount(passed + failed, "example")} failed</span>`;
  }
  if (passed > 0) return html`<span class="pill good">${formatCount(passed, "example")} passed</span>`;
  return html`<span class="pill">None yet</span>`;
}

export function examplesPane(rules: RuleSelection, pack: string): Html {
  const state = getTest(rules, pack);
  const isUnedited = rules.packs.every(({ name, text }) =>
    entriesOf("pack").some(({ doc }) => doc.name === name && doc.text === text),
  );
  return pane({
    title: "Examples",
    state,
    renderValue: ({ report }) => exampleList(report, isUnedited && !state.busy),
    badge: state.value && summaryBadge(state.value.report),
  });
}
