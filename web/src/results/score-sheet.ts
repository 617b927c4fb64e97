// The score sheet, with its reasons, and what may follow from it.

import { html, nothing } from "lit-html";
import { getResolution } from "../state/queries";
import type { ScoreLine, Resolution } from "../engine/results";
import { focusField } from "../state/form";
import { icon } from "../components/icons";
import { problemList, withCodeSpans } from "../components/problems";
import { formatSigned, underscoresToSpaces } from "../util/format";
import { sideNames } from "../data/edits";
import { workspace } from "../state/store";
import { samplingNote, outcomeTable } from "./outcomes";
import { showRuleDialog } from "./rule-dialog";

/** One remark for each unit that earned the line or was denied it. */
function remarks({ units, reasons, points }: ScoreLine) {
  const owners = new Set([...units, ...reasons.map((reason) => reason.unit)]);
  return [...owners].map((owner) => {
    const own = reasons.filter((reason) => reason.unit === owner);
    const isDenied =
      own.some((reason) => reason.denied) && (owner === null ? points === 0 : !units.includes(owner));
    const who = owner !== null && isDenied ? `none for ${owner}` : owner;
    return html`<small class=${isDenied ? "denied" : ""}
      >${[who, own.map((reason) => reason.text).join("; ")].filter(Boolean).join(": ")}</small
    >`;
  });
}

const row = (line: ScoreLine) => html`
  <li>
    <button
      class="line ${line.points === 0 ? "nil" : ""}"
      data-bonus=${line.bonus}
      @click=${() => showRuleDialog(line)}
    >
      <span class="what">
        <span>${line.title}</span> ${remarks(line)}
        ${line.changed_by.map((it) => html`<small class="changed">changed from ${formatSigned(it.points_without)} by the ${it.kind} “${it.title}”</small>`)}
      </span>
      <b>${formatSigned(line.points)}</b>${icon("next")}
    </button>
  </li>
`;

function half({ name, score, lines }: Resolution["sides"][number], place: number) {
  const isNews = (line: ScoreLine) =>
    line.points !== 0 || line.reasons.length > 0 || line.changed_by.length > 0;
  const rest = lines.filter((line) => !isNews(line));
  return html`
    <section class="tally side-${place}" aria-label="Score of ${name}">
      <h3><span>${name}</span><b>${score}</b></h3>
      <ul>
        ${lines.filter(isNews).map(row)}
      </ul>
      ${
        rest.length > 0
          ? html`<details>
              <summary>${rest.length} not earned</summary>
              <ul>
                ${rest.map(row)}
              </ul>
            </details>`
          : nothing
      }
    </section>
  `;
}

function lacks({ needs }: Resolution) {
  const ask = ({ unit: name, owner, key, title }: Resolution["needs"][number]) => {
    const unit = workspace.combat.unit.findIndex((it) => it.name === name);
    const fighter = workspace.combat.unit[unit]?.fighter?.findIndex((it) => it.name === owner) ?? -1;
    const whose =
      unit >= 0
        ? { unit, fighter: fighter < 0 ? null : fighter }
        : { side: sideNames(workspace.combat).find((side) => side === owner) };
    return html` <button class="link" @click=${() => focusField(whose, key)}>
      ${title} for ${owner ?? name ?? "the combat"}
    </button>`;
  };
  const [first] = needs;
  return (
    first &&
    html`<p class="needs">
      To go on from ${underscoresToSpaces(first.step)},
      give${needs.map((need, index) => html`${index > 0 ? "," : ""}${ask(need)}`)}.
    </p>`
  );
}

function aftermath(result: Resolution) {
  const said = result.steps.flatMap((step) => step.events.map((event) => html`<p>${event.text}</p>`));
  if (said.length + Object.keys(result.chances).length + result.needs.length === 0) return nothing;
  return html`
    <section class="aftermath" aria-label="What follows">
      <h3>What follows</h3>
      ${said}${outcomeTable({ ...result, averages: {} })}${lacks(result)}${samplingNote(result)}
    </section>
  `;
}

export function scoreSheet() {
  const { value, errors } = getResolution();
  if (!value) return problemList(errors);
  const { result, left_out: leftOut } = value;
  const { name, version, fingerprint } = result.rules;
  return html`
    ${result.scored ? html`<div class="tallies">${result.sides.map(half)}</div>` : nothing}
    ${aftermath(result)} ${problemList(result.warnings)}
    ${leftOut.length > 0 ? html`<p class="hint">${withCodeSpans(`Set aside, because these rules lack them: \`${leftOut.join("`, `")}\`.`)}</p>` : nothing}
    <p class="hint">
      Choose any line to see its rule. Rules: ${name} ${version} (${fingerprint.slice(0, 8)})
    </p>
  `;
}
