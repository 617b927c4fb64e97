// The box at the top of a dialog that searches as you type.

import { html } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { inputValue, selectAll } from "../util/dom";
import type { Html } from "../util/html";
import { scheduleRender } from "../util/render";

export function searchBox(label: string, text: string, setText: (text: string) => void): Html {
  const onInput = (event: Event): void => {
    setText(inputValue(event));
    scheduleRender();
  };
  return html`<input
    class="search"
    aria-label=${label}
    placeholder=${label}
    autofocus
    autocomplete="off"
    autocapitalize="off"
    enterkeyhint="search"
    .value=${live(text)}
    @input=${onInput}
    @focus=${selectAll}
  />`;
}
