// One control for each type of fact.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import type { Field } from "../engine/protocol";
import { icon } from "../components/icons";
import { capitalize, underscoresToSpaces } from "../util/format";
import { namesOfKind } from "../data/edits";
import { workspace } from "../state/store";

/** The score that no roll reaches. */
const CANNOT = "-";
/** Where a score cannot be higher than this, this too means none. */
const BEYOND_D6 = 7;

const isForD6 = ({ high }: Field) => (high ?? BEYOND_D6) <= BEYOND_D6;
const isNone = (field: Field, value: unknown) =>
  field.kind === "target" && (value === CANNOT || (value === BEYOND_D6 && isForD6(field)));

export interface FieldBinding {
  id: string;
  label: string;
  field: Field;
  /** What the combat states. */
  value: unknown;
  /** What the rules take it to be while it is not stated. */
  fallback: unknown;
  /** Whether that depends on other facts. */
  isWorkedOut: boolean;
  set: (value: unknown) => void;
}

export const inputValue = (event: Event) => (event.target as HTMLInputElement).value;
export const selectAll = (event: Event) => (event.target as HTMLInputElement).select();

export function formatValue(field: Field, value: unknown): string {
  const { kind } = field;
  if (isNone(field, value)) return "None";
  if (Array.isArray(value)) return value.join(", ");
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "string") return kind === "choice" ? capitalize(underscoresToSpaces(value)) : value;
  if (typeof value !== "number") return "";
  return kind === "target" ? `${value}+` : `${value}`;
}

/** Anything but a whole number is kept as typed, for the library to explain. */
const numeric = (text: string) => (/^(0|-?[1-9]\d{0,14})$/.test(text) ? Number(text) : text);

function optionsOf(field: Field): unknown[] {
  const { kind, options, low, high } = field;
  if (kind === "flag") return [true, false];
  if (kind === "choice") return options;
  if (kind === "number") return [];
  if (kind !== "target") return namesOfKind(workspace.combat, kind);
  const hardest = Math.min(high ?? 6, isForD6(field) ? 6 : 100);
  const scores = Array.from({ length: hardest }, (_, index) => hardest - index);
  return [CANNOT, ...scores.filter((score) => score >= (low ?? 0))];
}

/** Shown while its field has the focus, since a finger cannot hover. */
const tip = (text: string | null) => text && html`<small class="tip">${text}</small>`;

const labelled = ({ id, label, field }: FieldBinding, control: unknown, size = "") => html`
  <div class="field ${size}" title=${field.text ?? nothing}>
    <label for=${id}>${label}</label>${control}${tip(field.text)}
  </div>
`;

export const chip = (
  id: string,
  label: string,
  isOn: boolean,
  toggle: () => void,
  text: string | null = null,
) => html`
  <label class="chip" title=${text ?? nothing}
    ><input id=${id} type="checkbox" .checked=${live(isOn)} @change=${toggle} />${label}</label
  >${tip(text)}
`;

function flag({ id, label, field, value, fallback, isWorkedOut, set }: FieldBinding) {
  const isOn = (value ?? fallback) === true;
  const isUndone = isWorkedOut ? value !== undefined : !isOn === fallback;
  return chip(id, label, isOn, () => set(isUndone ? undefined : !isOn), field.text);
}

function menu(slot: FieldBinding) {
  const { id, field, value, fallback, isWorkedOut, set } = slot;
  const listed = optionsOf(field);
  const isFixed = !isWorkedOut && fallback !== undefined;
  const chosen = isFixed ? (value ?? fallback) : value;
  const current = isNone(field, chosen) ? CANNOT : chosen;
  const options = [...new Set([...(isFixed ? [] : [undefined]), ...listed, current])];
  const unstated = !isWorkedOut
    ? "Not given"
    : fallback === undefined || value !== undefined
      ? "Auto"
      : `${formatValue(field, fallback)} (auto)`;
  const pick = (event: Event) => {
    const option = options[(event.target as HTMLSelectElement).selectedIndex];
    set(isFixed && option === fallback ? undefined : option);
  };
  const option = (it: unknown) =>
    html`<option .selected=${live(it === current)}>
      ${it === undefined ? unstated : formatValue(field, it)}
    </option>`;
  return labelled(
    slot,
    html`<select id=${id} @change=${pick}>
      ${options.map(option)}
    </select>`,
    "wide",
  );
}

/** Enter goes on to the next box, as the key on a phone's number pad promises. */
export function focusNextOnEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter") return;
  const boxes = Array.from(document.querySelectorAll<HTMLElement>(".units input[enterkeyhint]"));
  const box = event.target as HTMLElement;
  box.blur();
  boxes[boxes.indexOf(box) + 1]?.focus();
}

function number(slot: FieldBinding) {
  const { id, label, field, value, fallback, set } = slot;
  const [low, high] = [field.low ?? 0, field.high ?? Infinity];
  const isWrong = value !== undefined && !(Number(value) >= low && Number(value) <= high);
  const box = html`<input
    id=${id}
    inputmode=${low < 0 ? "text" : "numeric"}
    enterkeyhint="next"
    autocomplete="off"
    aria-invalid=${isWrong}
    placeholder=${value === undefined ? formatValue(field, fallback) : ""}
    .value=${live(formatValue(field, value))}
    @input=${(event: Event) => set(inputValue(event) === "" ? undefined : numeric(inputValue(event)))}
    @focus=${selectAll}
    @keydown=${focusNextOnEnter}
  />`;
  if (!field.outcome || field.per) return labelled(slot, box, label.length > 16 ? "wide" : "");
  // Outcomes are counted up as the dice fall.
  const step = (by: number, name: "plus" | "minus") => {
    const next = Math.min(high, Math.max(low, (Number(value ?? fallback) || 0) + by));
    const press = () => set(next === fallback ? undefined : next);
    return html`<button tabindex="-1" aria-label="${label}: one ${by > 0 ? "more" : "fewer"}" @click=${press}>
      ${icon(name)}
    </button>`;
  };
  return labelled(
    slot,
    html`<div class="stepper">${step(-1, "minus")}${box}${step(1, "plus")}</div>`,
    "wide",
  );
}

function list(slot: FieldBinding) {
  const { id, label, field, value, fallback, set } = slot;
  const members: unknown[] = [value ?? fallback ?? []].flat();
  if (field.kind === "number" || field.kind === "target") {
    const read = (event: Event) =>
      set(
        inputValue(event)
          .match(/[^\s,]+/g)
          ?.map(numeric),
      );
    return labelled(
      slot,
      html`<input id=${id} placeholder="1, 2, 3" .value=${formatValue(field, value)} @change=${read} />`,
      "wide",
    );
  }
  const toggle = (option: unknown) =>
    set(members.includes(option) ? members.filter((it) => it !== option) : [...members, option]);
  const chips = optionsOf(field).map((option, index) =>
    chip(`${id}-${index}`, formatValue(field, option), members.includes(option), () => toggle(option)),
  );
  return html`<fieldset id=${id}>
    <legend>${label}</legend>
    <div class="chips">${chips}</div>
  </fieldset>`;
}

/** Whether a tick is enough. A flag that may be left out needs a third state, as does a rare one that rules work out. */
export const isChip = ({ field, isWorkedOut, fallback }: FieldBinding) =>
  field.kind === "flag" && !field.list && (isWorkedOut ? field.common : fallback !== undefined);

export function control(slot: FieldBinding) {
  if (slot.field.list) return list(slot);
  if (isChip(slot)) return flag(slot);
  return slot.field.kind === "number" ? number(slot) : menu(slot);
}
