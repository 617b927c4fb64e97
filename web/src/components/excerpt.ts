// Shows a rule file at one line, loading CodeMirror and the file's text on demand.

import { html } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { until } from "lit-html/directives/until.js";
import { interactiveEngine } from "../engine/client";
import { workspace } from "../state/store";

async function loadViewer(file: string, line: number): Promise<HTMLElement> {
  const text =
    file === workspace.pack?.name
      ? workspace.pack.text
      : (await interactiveEngine.request("shipped", { name: file })).value;
  const { viewer } = await import("../code/viewer");
  return viewer(file, text ?? "", line);
}

export const excerpt = (file: string, line: number) =>
  html`<div class="excerpt">${guard([file, line], () => until(loadViewer(file, line)))}</div>`;
