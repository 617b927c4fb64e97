// Renders the control for one field: a checkbox, a menu, a number input or a list, according to its type.

import { html, noChange, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { icon } from "../components/icons";
import { focusNextInput, focusNextOnEnter } from "../components/name-box";
import { inputValue, selectAll, selectedIndex } from "../util/dom";
import type { Html } from "../util/html";
import type { FieldBinding } from "./bindings";
import { allowedValues, formatValue, IMPOSSIBLE_TARGET, isImpossibleTarget, parseInteger } from "./values";

/** A number input with a longer label than this is laid out wide. */
const MAX_NARROW_LABEL_LENGTH = 16;

/** Help text that appears while its control has the focus, because a touch screen has no hover. */
const helpTip = (text: string | null): Html => (text ? html`<small class="tip">${text}</small>` : nothing);

const withLabel = (
  { id, label, field }: FieldBinding,
  content: unknown,
  { wide }: { wide: boolean },
): Html => html`
  <div class="field ${wide ? "wide" : ""}" title=${field.text ?? nothing}>
    <label for=${id}>${label}</label>${content}${helpTip(field.text)}
  </div>
`;

interface CheckboxOptions {
  id: string;
  label: string;
  checked: boolean;
  onToggle: () => void;
  help?: string | null;
}

export const checkbox = ({ id, label, checked, onToggle, help = null }: CheckboxOptions): Html => html`
  <label class="chip" title=${help ?? nothing}
    ><input id=${id} type="checkbox" .checked=${live(checked)} @change=${onToggle} />${label}</label
  >${helpTip(help)}
`;

function flagControl({ id, label, field, value, defaultValue, isDefaultComputed, set }: FieldBinding): Html {
  const checked = (value ?? defaultValue) === true;
  const toggled = !checked;
  // With a computed default, one click overrides it and the next removes the override.
  const returnsToDefault = isDefaultComputed ? value !== undefined : toggled === defaultValue;
  const onToggle = (): void => set(returnsToDefault ? undefined : toggled);
  return checkbox({ id, label, checked, onToggle, help: field.text });
}

/** The label of the menu option that leaves a fact unstated. */
function unstatedLabel({ field, value, defaultValue, isDefaultComputed }: FieldBinding): string {
  if (field.outcome && field.kind === "flag") return "Not rolled";
  if (!isDefaultComputed) return "Not given";
  if (defaultValue === undefined || value !== undefined) return "Auto";
  return `${formatValue(field, defaultValue)} (auto)`;
}

function selectControl(binding: FieldBinding): Html {
  const { id, field, value, defaultValue, isDefaultComputed, set } = binding;
  // A fixed default is shown as selected. Otherwise the option `undefined` stands for "unstated".
  const hasFixedDefault = !isDefaultComputed && defaultValue !== undefined;
  const effective = hasFixedDefault ? (value ?? defaultValue) : value;
  const selected = isImpossibleTarget(field, effective) ? IMPOSSIBLE_TARGET : effective;
  const options = [...new Set([...(hasFixedDefault ? [] : [undefined]), ...allowedValues(field), selected])];
  const onChange = (event: Event): void => {
    const option = options[selectedIndex(event)];
    set(hasFixedDefault && option === defaultValue ? undefined : option);
  };
  const optionElement = (option: unknown): Html =>
    html`<option .selected=${live(option === selected)}>
      ${option === undefined ? unstatedLabel(binding) : formatValue(field, option)}
    </option>`;
  const select = html`<select id=${id} @change=${onChange}>
    ${options.map(optionElement)}
  </select>`;
  return withLabel(binding, select, { wide: true });
}

/** An iPhone's number pad has no Enter key. This button does its job, and leaves the focus where it is. */
function nextButton(id: string): Html {
  const onPress = (event: Event): void => event.preventDefault();
  const onClick = (): void => focusNextInput(document.getElementById(id) ?? document.body);
  return html`<button
    class="next-box"
    tabindex="-1"
    aria-hidden="true"
    @mousedown=${onPress}
    @click=${onClick}
  >
    Next
  </button>`;
}

function numberControl(binding: FieldBinding): Html {
  const { id, label, field, value, defaultValue, set } = binding;
  const min = field.low ?? 0;
  const max = field.high ?? Infinity;
  // The engine checks dice and dimensions, and reports any that are wrong.
  const isDice = field.dice && typeof value === "string" && /d\d/i.test(value);
  const isDimensions = field.kind === "dimensions";
  const isValid =
    value === undefined || isDice || isDimensions || (Number(value) >= min && Number(value) <= max);
  const onInput = (event: Event): void => {
    const text = inputValue(event);
    set(text === "" ? undefined : parseInteger(text));
  };
  const input = html`<input
      id=${id}
      inputmode=${min < 0 || field.dice || isDimensions ? "text" : "numeric"}
      enterkeyhint="next"
      autocomplete="off"
      aria-invalid=${!isValid}
      placeholder=${value === undefined ? formatValue(field, defaultValue) : ""}
      .value=${live(formatValue(field, value))}
      @input=${onInput}
      @focus=${selectAll}
      @keydown=${focusNextOnEnter}
    />${nextButton(id)}`;
  if (!field.outcome || field.per) {
    return withLabel(binding, input, { wide: label.length > MAX_NARROW_LABEL_LENGTH });
  }
  // Players count outcomes such as wounds one at a time, so these get minus and plus buttons.
  const stepButton = (step: 1 | -1): Html => {
    const current = Number(value ?? defaultValue) || 0;
    const next = Math.min(max, Math.max(min, current + step));
    const onClick = (): void => set(next === defaultValue ? undefined : next);
    return html`<button
      tabindex="-1"
      aria-label="${label}: one ${step > 0 ? "more" : "fewer"}"
      @click=${onClick}
    >
      ${icon(step > 0 ? "plus" : "minus")}
    </button>`;
  };
  const stepper = html`<div class="stepper">${stepButton(-1)}${input}${stepButton(1)}</div>`;
  return withLabel(binding, stepper, { wide: true });
}

function numberListControl(binding: FieldBinding): Html {
  const { id, field, value, set } = binding;
  const onInput = (event: Event): void => {
    const items = inputValue(event).match(/[^\s,]+/g);
    set(items?.map(parseInteger));
  };
  const input = html`<input
    id=${id}
    placeholder="1, 2, 3"
    .value=${document.activeElement?.id === id ? noChange : live(formatValue(field, value))}
    @input=${onInput}
  />`;
  return withLabel(binding, input, { wide: true });
}

function multiSelectControl({ id, label, field, value, defaultValue, set }: FieldBinding): Html {
  const selected: unknown[] = [value ?? defaultValue ?? []].flat();
  const checkboxes = allowedValues(field).map((option, index) => {
    const checked = selected.includes(option);
    const onToggle = (): void =>
      set(checked ? selected.filter((other) => other !== option) : [...selected, option]);
    return checkbox({ id: `${id}-${index}`, label: formatValue(field, option), checked, onToggle });
  });
  return html`<fieldset id=${id}>
    <legend>${label}</legend>
    <div class="chips">${checkboxes}</div>
  </fieldset>`;
}

/**
 * Whether a field is shown as a single checkbox. A flag gets a menu instead if it needs a third option for
 * "unstated": when it is an outcome, when it has no default, or when its default is computed and it is not common.
 */
export const isCheckbox = ({ field, isDefaultComputed, defaultValue }: FieldBinding): boolean =>
  field.kind === "flag" &&
  !field.list &&
  !field.outcome &&
  (isDefaultComputed ? field.common : defaultValue !== undefined);

export function fieldControl(binding: FieldBinding): Html {
  const { kind, list } = binding.field;
  const isNumeric = kind === "number" || kind === "target" || kind === "dimensions";
  if (list) return isNumeric ? numberListControl(binding) : multiSelectControl(binding);
  if (isCheckbox(binding)) return flagControl(binding);
  return kind === "number" || kind === "dimensions" ? numberControl(binding) : selectControl(binding);
}
