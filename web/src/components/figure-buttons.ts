// The buttons that replace the combat with one of the rulebook's worked figures.

import { html } from "lit-html";
import type { TextFile } from "../data/workspace";
import { figureFiles, readFigure } from "../state/figures";
import { replaceCombat } from "../state/form";

function figureButton({ name }: TextFile, index: number) {
  const onClick = async () => {
    const combat = await readFigure(index);
    if (combat) replaceCombat(`Opened ${name}.`, combat);
  };
  return html`<button @click=${onClick}>${name}</button>`;
}

export const figureButtons = () =>
  html`<div class="segments" role="group" aria-label="The rulebook's figures">
    ${figureFiles.map(figureButton)}
  </div>`;
