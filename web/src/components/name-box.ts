// A heading that can be typed over. Each keystroke is kept at once.

import { html, noChange, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { inputValue, selectAll } from "../util/dom";
import type { Html } from "../util/html";
import { scheduleRender } from "../util/render";

interface NameBoxOptions {
  id: string;
  label: string;
  name: string;
  placeholder?: string;
  onInput: (typed: string) => void;
}

/** The box that has been typed in since it got the focus. The name that was kept may differ from its text. */
let typedIn: string | undefined;

/** Makes Enter move to the next input, because `enterkeyhint` labels it "Next" on a phone's keyboard. */
export function focusNextInput(current: HTMLElement): void {
  const inputs = Array.from(document.querySelectorAll<HTMLElement>("main input[enterkeyhint=next]"));
  const visible = inputs.filter((input) => input.offsetParent);
  current.blur();
  visible[visible.indexOf(current) + 1]?.focus();
}

export function focusNextOnEnter(event: KeyboardEvent): void {
  if (event.key === "Enter") focusNextInput(event.target as HTMLElement);
}

function onBlur(): void {
  typedIn = undefined;
  scheduleRender();
}

export function nameBox({ id, label, name, placeholder, onInput }: NameBoxOptions): Html {
  const onTyped = (event: Event): void => {
    typedIn = id;
    onInput(inputValue(event));
  };
  return html`<input
    class="name"
    id=${id}
    aria-label=${label}
    placeholder=${placeholder ?? nothing}
    .value=${typedIn === id ? noChange : live(name)}
    autocomplete="off"
    spellcheck="false"
    enterkeyhint="next"
    @input=${onTyped}
    @focus=${selectAll}
    @blur=${onBlur}
    @keydown=${focusNextOnEnter}
  />`;
}
