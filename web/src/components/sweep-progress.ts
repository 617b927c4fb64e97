// How far a chart has got, with a button to stop it or to go on.

import { html, nothing } from "lit-html";
import type { Sweep, SweepState } from "../engine/sweep";
import type { Html } from "../util/html";

export function sweepProgress(sweep: Sweep, { results, doneCount, isStopped }: SweepState): Html {
  if (doneCount === results.length) return nothing;
  return html`<div class="row progress">
    <progress max=${results.length} value=${doneCount} aria-label="Worked out so far"></progress>
    <span class="hint">${doneCount} of ${results.length}</span>
    <button @click=${() => (isStopped ? sweep.resume() : sweep.stop())}>
      ${isStopped ? "Go on" : "Stop"}
    </button>
  </div>`;
}
