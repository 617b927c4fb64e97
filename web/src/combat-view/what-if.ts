// A chart of who holds the field as one number of one unit is varied.

import { html, nothing } from "lit-html";
import { menu } from "../components/choices";
import { problemList } from "../components/problems";
import { sweepProgress } from "../components/sweep-progress";
import { type Combat, factsOf, sideNames } from "../data/combat";
import { setFact } from "../data/edits";
import type { Field } from "../data/field";
import type { Result } from "../data/problem";
import type { OddsRequest } from "../engine/protocol";
import type { Odds } from "../engine/results";
import { QUICK_ERROR, Sweep } from "../engine/sweep";
import { bindField } from "../form/bindings";
import { fieldsOf, isShown } from "../form/keys";
import { samplingNote } from "../results/chances";
import { activeRules, getResolution } from "../state/queries";
import { subject } from "../state/subject";
import { formatPercent } from "../util/format";
import type { Html } from "../util/html";
import { getOwn } from "../util/records";

/** How many values are tried on each side of the present one. */
const STEPS = 4;

const sweep = new Sweep();
let varied: { unit: number; key?: string } = { unit: 0 };

/** Nine values around `present`. A large number goes in larger steps. */
function valuesAround(present: number, { low, high }: Field): number[] {
  const step = Math.max(1, Math.floor(present / 10));
  const values = Array.from({ length: 4 * STEPS + 1 }, (_, index) => present + (index - 2 * STEPS) * step);
  const allowed = values.filter((value) => value >= (low ?? 0) && value <= (high ?? Infinity));
  const nearest = allowed
    .sort((a, b) => Math.abs(a - present) - Math.abs(b - present))
    .slice(0, 2 * STEPS + 1);
  return nearest.sort((a, b) => a - b);
}

function withValue(combat: Combat, unit: number, key: string, value: number): Combat {
  const copy = structuredClone(combat);
  setFact(copy, { unit }, key, value);
  return copy;
}

function chanceCells(result: Result<Odds> | undefined): Html {
  if (!result?.value) return html`<td colspan="3" class="hint">${result ? "No result" : "…"}</td>`;
  const { prevails } = result.value;
  const [first = 0, second = 0] = sideNames(subject().combat).map((side) => getOwn(prevails, side));
  return html`
    <td class="side-0">${formatPercent(first)}</td>
    <td class="split">
      <span
        ><i class="side-0" style="width: ${first * 100}%"></i
        ><i class="side-1" style="width: ${second * 100}%"></i
      ></span>
    </td>
    <td class="side-1">${formatPercent(second)}</td>
  `;
}

function chart(unit: number, field: Field, present: number, rounds: number | null): Html {
  const [rules, { combat }, values] = [activeRules(), subject(), valuesAround(present, field)];
  const request = (value: number): OddsRequest => ({
    rules,
    combat: withValue(combat, unit, field.key, value),
    rounds,
    error: QUICK_ERROR,
    before: false,
  });
  const state = sweep.get(rules, [combat, unit, field.key, present, rounds], () => values.map(request));
  const [firstSide, secondSide] = sideNames(combat);
  const row = (value: number, index: number): Html => html`
    <tr aria-current=${value === present}>
      <th scope="row">
        <button
          aria-label="Set ${field.title} to ${value}"
          aria-pressed=${value === present}
          @click=${() => bindField({ unit }, field).set(value)}
        >
          ${value}
        </button>
      </th>
      ${chanceCells(state.results[index])}
    </tr>
  `;
  const sampled = state.results.find((result) => result?.value?.method === "sampled")?.value;
  return html`
    ${sweepProgress(sweep, state)}
    <table class="what-if" aria-busy=${state.doneCount < values.length}>
      <caption>
        <span class="side-0">← ${firstSide} hold the field</span
        ><span class="side-1">${secondSide} do →</span>
      </caption>
      ${values.map(row)}
    </table>
    <p class="hint">Choose a number to put it in the combat.</p>
    ${sampled ? samplingNote(sampled) : nothing}
    ${problemList(state.results.find((result) => result?.errors)?.errors ?? [], { linkPlaces: false })}
  `;
}

export function whatIfSection(rounds: number | null): Html {
  const { combat } = subject();
  const unit = Math.min(varied.unit, combat.unit.length - 1);
  const readings = factsOf(getResolution().lastSuccess?.readings ?? undefined, { unit });
  const valueOf = ({ key }: Field): unknown => getOwn(combat.unit[unit], key) ?? getOwn(readings, key);
  const isNumber = (field: Field): boolean =>
    field.kind === "number" && !field.outcome && !field.per && typeof valueOf(field) === "number";
  const fields = fieldsOf({ unit }).filter((field) => isNumber(field) && isShown({ unit }, field));
  const field = fields.find(({ key }) => key === varied.key);
  return html`
    <section class="stack" aria-label="What if">
      <h2>What if…</h2>
      <div class="row even">
        ${menu({
          label: "This unit",
          options: combat.unit.map(({ name }, index) => [index, name]),
          selected: unit,
          onSelect: (index) => (varied = { ...varied, unit: index }),
        })}
        ${menu<string | undefined>({
          label: "Had another",
          options: [
            [undefined, "Choose…"],
            ...fields.map(({ key, title }): [string, string] => [key, title]),
          ],
          selected: field?.key,
          onSelect: (key) => (varied = { unit, key }),
        })}
      </div>
      ${field ? chart(unit, field, valueOf(field) as number, rounds) : nothing}
    </section>
  `;
}
