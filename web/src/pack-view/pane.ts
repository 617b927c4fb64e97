// One of the live panes beside the editor.

import { html, nothing } from "lit-html";
import type { QueryState } from "../engine/query";
import { problemList } from "../components/problems";

export function pane<T>(
  title: string,
  { value, errors, busy }: QueryState<T>,
  body: (value: T) => unknown,
  aside?: unknown,
  lead?: unknown,
) {
  return html`
    <section class="card pane" aria-label=${title} aria-busy=${busy}>
      <header>
        <h2>${title}</h2>
        ${aside}
      </header>
      <div class="stack">
        ${lead}${value === undefined ? problemList(errors) : body(value)}${value === undefined && busy ? html`<p class="hint">Working…</p>` : nothing}
      </div>
    </section>
  `;
}
