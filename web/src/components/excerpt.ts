// A rule file to read, opened at one line.

import { html } from "lit-html";
import { until } from "lit-html/directives/until.js";
import { guard } from "lit-html/directives/guard.js";
import { quick } from "../engine/client";
import { work } from "../state/store";

async function viewerOf(file: string, line: number): Promise<HTMLElement> {
  const text = file === work.pack?.name ? work.pack.text : (await quick.ask("shipped", { name: file })).value;
  const { viewer } = await import("../code/viewer");
  return viewer(file, text ?? "", line);
}

export const excerpt = (file: string, line: number) =>
  html`<div class="excerpt">${guard([file, line], () => until(viewerOf(file, line)))}</div>`;
