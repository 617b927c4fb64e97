// What a result leaves out, and what it takes for granted.

import { html } from "lit-html";
import type { ResultHeader } from "../engine/results";
import type { Html } from "../util/html";

export function caveats({ left_out = [], assumed = [] }: ResultHeader): Html {
  return html`
    ${left_out.map(
      ({ unit, fighter, rules }) =>
        html`<p>
          <strong>Left out for ${fighter ? `${fighter} in ${unit}` : unit}:</strong> ${rules.join("; ")}.
        </p>`,
    )}
    ${assumed.map(({ rules, text }) => html`<p class="hint">Assumed for ${rules.join(", ")}: ${text}</p>`)}
  `;
}
