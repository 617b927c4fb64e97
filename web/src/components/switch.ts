// An on/off switch with a label.

import { html } from "lit-html";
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
