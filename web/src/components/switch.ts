// An on/off switch with a label.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import type { Html } from "../util/html";

interface SwitchOptions {
  name: string;
  label: unknown;
  checked: boolean;
  onToggle: () => void;
}

export const toggleSwitch = ({ name, label, checked, onToggle }: SwitchOptions): Html => html`
  <label class="switch"
    ><input
      id="switch-${name}"
      type="checkbox"
      role="switch"
      .checked=${live(checked)}
      @change=${onToggle}
    /><span>${label}</span></label
  >
`;

/** Some switches under a heading, or nothing if there are none. */
export function switchSection(title: string, switches: Html[]): Html {
  if (switches.length === 0) return nothing;
  return html`<section class="switches">
    <h3>${title}</h3>
    ${switches}
  </section>`;
}
