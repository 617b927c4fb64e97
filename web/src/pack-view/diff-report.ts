// The pieces of a report from `rankfile diff`, set for the page.

import { html, nothing } from "lit-html";
import type { Block } from "../engine/protocol";
import { placeLink } from "../components/source-links";
import { prose } from "../components/problems";

const MARKS: Partial<Record<string, string>> = { "+": "added", "-": "dropped" };

function entry([title, remark]: [string, string]) {
  const place = /[^\s]+\.rules:\d+$/.exec(remark)?.[0];
  return html`<h4>${title} ${place ? placeLink(place) : html`<small>${remark}</small>`}</h4>`;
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

function block({ kind, content }: Block) {
  switch (kind) {
    case "title":
      return nothing;
    case "section":
      return html`<h3>${content}</h3>`;
    case "entry":
      return entry(content);
    case "words":
      return html`<p>${prose(content)}</p>`;
    case "aside":
      return html`<p class="hint">${prose(content)}</p>`;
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

export const report = (blocks: Block[]) => html`<div class="report">${blocks.map(block)}</div>`;
