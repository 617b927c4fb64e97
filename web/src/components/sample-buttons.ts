// The buttons that replace the combat with one of the game's samples.

import { html, nothing, type TemplateResult } from "lit-html";
import type { Sample } from "../engine/protocol";
import { replaceCombat } from "../state/form";
import { getGame } from "../state/queries";

function sampleButton({ name, combat }: Sample): TemplateResult {
  const onClick = () => replaceCombat(`Opened ${name}.`, structuredClone(combat));
  return html`<button @click=${onClick}>${name}</button>`;
}

export function sampleButtons(): TemplateResult | typeof nothing {
  const samples = getGame()?.samples ?? [];
  if (samples.length === 0) return nothing;
  return html`<div class="segments" role="group" aria-label="Sample combats">
    ${samples.map(sampleButton)}
  </div>`;
}
