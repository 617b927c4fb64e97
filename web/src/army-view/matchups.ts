// A heat map of each unit of one army against each of another, and what the house rules do to it.

import { html, nothing } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { problemList } from "../components/problems";
import { sweepProgress } from "../components/sweep-progress";
import { usualJoiners } from "../data/army";
import type { ArmyUnit } from "../data/documents";
import { isPackName } from "../data/packs";
import type { Result } from "../data/problem";
import type { OddsRequest, Pick } from "../engine/protocol";
import type { Odds } from "../engine/results";
import { QUICK_ERROR, Sweep } from "../engine/sweep";
import type { Entry } from "../state/library";
import { activeRules, getGame } from "../state/queries";
import { formatPercent, formatPoints, formatWholePercent } from "../util/format";
import type { Html } from "../util/html";
import { getOwn } from "../util/records";
import { armyMenu, enemyOf, sidesOf, startCombat } from "./armies";
import { chargeButtons, chargingSide } from "./muster";
import { type Pairing, whoGains } from "./who-gains";

/** The most units of one army that the map has. */
const MAX_MAPPED_UNITS = 30;
const COLUMNS_ON_A_PHONE = 4;
/** A smaller change would round to nothing. */
const MIN_CHANGE = 0.005;

const sweep = new Sweep();

interface Cell {
  picks: Pick[];
  after: Result<Odds> | undefined;
  /** Without the house rules. */
  before: Result<Odds> | undefined;
}

const chanceOf = (result: Result<Odds> | undefined, pick: Pick | undefined): number | undefined =>
  getOwn(result?.value?.prevails, pick?.side ?? "");

function changeOf({ picks, before, after }: Cell, side: number): number | undefined {
  const [old, now] = [before, after].map((result) => chanceOf(result, picks[side]));
  return old === undefined || now === undefined ? undefined : now - old;
}

function mapCell(army: Entry<"army">, cell: Cell): Html {
  const { picks, after } = cell;
  const [chance, change = 0] = [chanceOf(after, picks[0]), changeOf(cell, 0)];
  const pairing = picks.map(({ units }) => units[0]?.name).join(" against ");
  const onClick = (): Promise<void> => startCombat(army.doc.rules, picks, "odds");
  if (chance === undefined) {
    return html`<td>
      <button aria-label="${pairing}: ${after ? "no result" : "not worked out yet"}" @click=${onClick}>
        ${after ? "?" : ""}
      </button>
    </td>`;
  }
  const isChanged = Math.abs(change) >= MIN_CHANGE;
  const label = `${pairing}: ${formatPercent(chance)}${isChanged ? `, changed by ${formatPoints(change)}` : ""}`;
  const figure =
    after?.value?.method === "sampled" ? `~${Math.round(100 * chance)}` : formatWholePercent(chance);
  const shift = html`<small>${change > 0 ? "▲" : "▼"}${Math.round(100 * Math.abs(change))}</small>`;
  return html`<td>
    <button
      class="shade-${Math.min(4, Math.floor(chance * 5))}"
      aria-label=${label}
      title=${label}
      @click=${onClick}
    >
      ${figure}${isChanged ? shift : nothing}
    </button>
  </td>`;
}

function heatMap(army: Entry<"army">, columns: ArmyUnit[], rows: Cell[][], isBusy: boolean): Html {
  const row = (cells: Cell[]): Html => html`
    <tr>
      <th scope="row">${cells[0]?.picks[0]?.units[0]?.name}</th>
      ${cells.map((cell) => guard([army, cell.after, cell.before, chargingSide, columns.length, cell.picks[1]?.units[0]], () => mapCell(army, cell)))}
    </tr>
  `;
  return html`
    ${columns.length > COLUMNS_ON_A_PHONE ? html`<p class="hint scroll-hint">Scroll the map sideways to see all ${columns.length} enemies.</p>` : nothing}
    <div class="heat-map" role="group" aria-label="Match-ups" aria-busy=${isBusy}>
      <table>
        <tr>
          <td></td>
          ${columns.map(({ name }) => html`<th scope="col"><span>${name}</span></th>`)}
        </tr>
        ${rows.map(row)}
      </table>
    </div>
  `;
}

/** What the figures leave out, and how sure they are. */
function notes(cells: Cell[], isCut: boolean): Html {
  const odds = cells.flatMap(({ after }) => after?.value ?? []);
  const worstError = Math.max(0, ...odds.map((it) => (it.method === "sampled" ? it.error : 0)));
  const leftOut = new Set(odds.flatMap((it) => it.left_out ?? []).flatMap(({ rules }) => rules));
  const doubtful = odds.filter(({ warnings, assumed = [] }) => warnings.length + assumed.length > 0).length;
  const errors = cells.flatMap(({ after, before }) => after?.errors ?? before?.errors ?? []).slice(0, 1);
  const lines = [
    worstError > 0 &&
      `A figure with ~ is sampled, and is within ${(100 * worstError).toFixed(1)} points, 95 times in 100.`,
    leftOut.size > 0 && `Left out: ${[...leftOut].join("; ")}.`,
    doubtful > 0 && `Some fights (${doubtful}) have a warning or an assumption. Open one to read it.`,
    isCut && `Only the first ${MAX_MAPPED_UNITS} units of each army are shown.`,
  ];
  return html`
    ${lines.map((line) => (line ? html`<p class="hint">${line}</p>` : nothing))}
    ${problemList(errors.map((error) => ({ ...error, places: [] })))}
  `;
}

export function matchupsPanel(own: Entry<"army">): Html {
  const [enemy, rules] = [enemyOf(own), activeRules()];
  const sides = sidesOf(own, enemy);
  const [ours = [], theirs = []] = [own, enemy].map(({ doc }, side) =>
    doc.units.slice(0, MAX_MAPPED_UNITS).map((unit): Pick => ({
      units: [unit, ...usualJoiners(doc, unit)],
      side: sides[side] ?? "",
      charged: side === chargingSide,
    })),
  );
  const pairs = ours.flatMap((pick) => theirs.map((other) => [pick, other]));
  const hasPacks = rules.names.some((name) => isPackName(name) && !getGame()?.rulesets.includes(name));
  const passes = hasPacks ? [false, true] : [false];
  const requests = (): OddsRequest[] =>
    pairs.flatMap((picks) =>
      passes.map((before) => ({ rules, picks, rounds: null, error: QUICK_ERROR, before })),
    );
  const state = sweep.get(rules, [own, enemy, chargingSide, hasPacks], requests);
  const cells = pairs.map((picks, index): Cell => {
    const [after, before] = state.results.slice(index * passes.length, (index + 1) * passes.length);
    return { picks, after, before };
  });
  const rows = ours.map((_, row) => cells.slice(row * theirs.length, (row + 1) * theirs.length));
  const pairings = cells.flatMap((cell) =>
    [own, enemy].flatMap(({ id, doc }, side): Pairing[] => {
      const [change, name] = [changeOf(cell, side), cell.picks[side]?.units[0]?.name ?? ""];
      return change === undefined ? [] : [{ name: id === own.id ? name : `${name} (${doc.title})`, change }];
    }),
  );
  const isCut = [own, enemy].some(({ doc }) => doc.units.length > MAX_MAPPED_UNITS);
  const isBusy = state.doneCount < state.results.length;
  return html`
    <div class="row even">${armyMenu("Their army", enemy, "enemy")}${chargeButtons()}</div>
    <p class="hint">
      Each figure is the chance in 100 that our unit, on the left, holds the field at the finish. Darker is
      better for us. ${hasPacks ? "▲ and ▼ show what the house rules change." : ""} Choose one to open that
      combat.
    </p>
    ${sweepProgress(sweep, state)} ${heatMap(own, enemy.doc.units.slice(0, MAX_MAPPED_UNITS), rows, isBusy)}
    ${notes(cells, isCut)}
    ${hasPacks ? whoGains(pairings, isBusy) : html`<p class="hint">Switch on some house rules, to see who gains by them.</p>`}
  `;
}
