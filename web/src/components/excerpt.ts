// Shows a rule file at one line, loading CodeMirror and the file's text on demand.

import { html } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { until } from "lit-html/directives/until.js";
import { findLine } from "../data/packs";
import { interactiveEngine } from "../engine/client";
import { activeRules } from "../state/queries";
import type { Html } from "../util/html";

async function loadViewer(file: string, line: number): Promise<HTMLElement> {
  const own = findLine(file, line, activeRules().packs);
  const text = own?.pack.text ?? (await interactiveEngine.request("shipped", { name: file })).value;
  const { viewer } = await import("../code/viewer");
  return viewer(file, text ?? "", own?.line ?? line);
}

export const excerpt = (file: string, line: number): Html =>
  html`<div class="excerpt">${guard([file, line], () => until(loadViewer(file, line)))}</div>`;
