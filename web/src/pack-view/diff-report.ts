// The pieces of a report from `rankfile diff`, set for the page.

import { html, nothing } from "lit-html";
import type { ReportBlock } from "../engine/protocol";
import { sourceLink } from "../components/source-links";
import { withCodeSpans } from "../components/problems";

const MARKS: Partial<Record<string, string>> = { "+": "added", "-": "dropped" };

function entry([title, remark]: [string, string]) {
  const place = /[^\s]+\.rules:\d+$/.exec(remark)?.[0];
  return html`<h4>${title} ${place ? sourceLink(place) : html`<small>${remark}</small>`}</h4>`;
}

const table = ([top = [], ...rows]: string[][]) => html`
  <table class="figures">
    <tr>
      ${top.map((words) => html`<th scope="col">${words}</th>`)}
    </tr>
    ${rows.map(
      ([name, ...figures]) =>
        html`<tr>
          <th scope="row">${name}</th>
          ${figures.map((figure) => html`<td>${figure}</td>`)}
        </tr>`,
    )}
  </table>
`;

function block({ kind, content }: ReportBlock) {
  switch (kind) {
    case "title":
      return nothing;
    case "section":
      return html`<h3>${content}</h3>`;
    case "entry":
      return entry(content);
    case "words":
      return html`<p>${withCodeSpans(content)}</p>`;
    case "aside":
      return html`<p class="hint">${withCodeSpans(content)}</p>`;
    case "edits":
      return html`<div class="edits">
        ${content.map(([mark, text]) => html`<div class=${MARKS[mark] ?? ""}>${`${mark} ${text}`}</div>`)}
      </div>`;
    case "listing":
      return html`<pre class="edits">${content[1]}</pre>`;
    case "table":
      return table(content);
  }
}

export const diffReport = (blocks: ReportBlock[]) => html`<div class="report">${blocks.map(block)}</div>`;
