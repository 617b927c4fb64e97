// Small controls for choosing one thing of several: a row of buttons, and a labelled menu.

import { html } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { selectedIndex } from "../util/dom";
import type { Html } from "../util/html";
import { scheduleRender } from "../util/render";

export interface Choice<T> {
  label: string;
  options: [value: T, label: string][];
  selected: T;
  onSelect: (value: T) => void;
}

export function segments<T>({ label, options, selected, onSelect }: Choice<T>, className = "segments"): Html {
  const button = ([value, text]: [T, string]): Html => {
    const onClick = (): void => {
      onSelect(value);
      scheduleRender();
    };
    return html`<button aria-pressed=${value === selected} @click=${onClick}>${text}</button>`;
  };
  return html`<div class=${className} role="group" aria-label=${label}>${options.map(button)}</div>`;
}

export function menu<T>({ label, options, selected, onSelect }: Choice<T>): Html {
  const onChange = (event: Event): void => {
    const option = options[selectedIndex(event)];
    if (option) onSelect(option[0]);
    scheduleRender();
  };
  return html`<label class="menu"
    ><span>${label}</span
    ><select aria-label=${label} @change=${onChange}>
      ${options.map(([value, text]) => html`<option .selected=${live(value === selected)}>${text}</option>`)}
    </select></label
  >`;
}
