// Renders the blocks of a `rankfile diff` report as HTML.

import { html, nothing } from "lit-html";
import { sourceLink } from "../components/source-links";
import type { ReportBlock } from "../engine/protocol";
import { activeRules } from "../state/queries";
import { withCodeSpans } from "../util/code-spans";
import type { Html } from "../util/html";

const CLASS_BY_MARK: Partial<Record<string, string>> = { "+": "added", "-": "dropped" };

function entryHeading([title, remark]: [title: string, remark: string]): Html {
  // A remark ends with a place, and a pack's name may have spaces in it.
  const start = Math.min(
    ...activeRules()
      .packs.map(({ name }) => remark.indexOf(`${name}:`))
      .filter((at) => at >= 0),
  );
  const place = start < Infinity ? remark.slice(start) : /\S+\.rules:\d+$/.exec(remark)?.[0];
  return html`<h3>${title} ${place ? sourceLink(place) : html`<small>${remark}</small>`}</h3>`;
}

const reportTable = ([headings = [], ...rows]: string[][]): Html => html`
  <table class="report-table">
    <tr>
      ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
    </tr>
    ${rows.map(
      ([name, ...cells]) =>
        html`<tr>
          <th scope="row">${name}</th>
          ${cells.map((cell) => html`<td>${cell}</td>`)}
        </tr>`,
    )}
  </table>
`;

function reportBlock({ kind, content }: ReportBlock): Html {
  switch (kind) {
    case "title":
      return nothing;
    case "section":
      return html`<p class="section">${content}</p>`;
    case "entry":
      return entryHeading(content);
    case "words":
      return html`<p>${withCodeSpans(content)}</p>`;
    case "aside":
      return html`<p class="hint">${withCodeSpans(content)}</p>`;
    case "edits":
      return html`<div class="edits">
        ${content.map(([mark, line]) => html`<div class=${CLASS_BY_MARK[mark] ?? ""}>${`${mark} ${line}`}</div>`)}
      </div>`;
    case "listing":
      return html`<pre class="edits" tabindex="0">${content.text}</pre>`;
    case "table":
      return reportTable(content);
  }
}

export const diffReport = (blocks: ReportBlock[]): Html =>
  html`<div class="report">${blocks.map(reportBlock)}</div>`;
