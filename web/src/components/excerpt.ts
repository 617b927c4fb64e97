// A rule file to read, opened at one line.

import { html } from "lit-html";
import { until } from "lit-html/directives/until.js";
import { guard } from "lit-html/directives/guard.js";
import { interactiveEngine } from "../engine/client";
import { workspace } from "../state/store";

async function viewerOf(file: string, line: number): Promise<HTMLElement> {
  const text =
    file === workspace.pack?.name
      ? workspace.pack.text
      : (await interactiveEngine.request("shipped", { name: file })).value;
  const { viewer } = await import("../code/viewer");
  return viewer(file, text ?? "", line);
}

export const excerpt = (file: string, line: number) =>
  html`<div class="excerpt">${guard([file, line], () => until(viewerOf(file, line)))}</div>`;
