// A titled card beside the editor, which shows a query's value, its errors, or that it is still running.

import { html, nothing } from "lit-html";
import { problemList } from "../components/problems";
import type { QueryState } from "../engine/query";
import type { Html } from "../util/html";

interface PaneOptions<T> {
  title: string;
  state: QueryState<T>;
  renderValue: (value: T) => unknown;
  /** Shown beside the title. */
  badge?: unknown;
  /** Shown above the value, in every state. */
  intro?: unknown;
}

export function pane<T>({
  title,
  state: { value, errors, busy },
  renderValue,
  badge,
  intro,
}: PaneOptions<T>): Html {
  const content = value === undefined ? problemList(errors) : renderValue(value);
  const progress = value === undefined && busy ? html`<p class="hint">Working…</p>` : nothing;
  return html`
    <section class="card pane" aria-label=${title} aria-busy=${busy}>
      <header>
        <h2>${title}</h2>
        ${badge}
      </header>
      <div class="stack">${intro}${content}${progress}</div>
    </section>
  `;
}

/** A pane that shows only its title and a summary, until it is opened. */
export const foldedPane = (title: string, summary: string, content: unknown): Html => html`
  <details class="card pane" aria-label=${title}>
    <summary>
      <h2>${title}</h2>
      <span class="pill">${summary}</span>
    </summary>
    <div class="stack">${content}</div>
  </details>
`;
