// Finds rules by a player's words, and offers to change each.

import { html, nothing } from "lit-html";
import { interactiveEngine } from "../engine/client";
import type { FoundRule, PickedRule } from "../engine/protocol";
import { Query } from "../engine/query";
import { amendRule } from "../state/amending";
import { activeRules } from "../state/queries";
import { withCodeSpans } from "../util/code-spans";
import { formatCount } from "../util/format";
import type { Html } from "../util/html";
import { singleTap } from "../util/taps";
import { showDialog } from "./dialog";
import { problemList } from "./problems";
import { searchBox } from "./search-box";
import { goToEditorLine, sourceLink } from "./source-links";

const findQuery = new Query(interactiveEngine, "find");
let words = "";

export function changeThisButton(rule: PickedRule, title: string): Html {
  const onClick = async (): Promise<void> => {
    const line = await amendRule(rule, title);
    if (line !== undefined) await goToEditorLine(line);
  };
  return html`<button class="change" aria-label="Change this: ${title}" @click=${singleTap(onClick)}>
    Change this
  </button>`;
}

const foundRule = ({ kind, name, title, text, place }: FoundRule): Html => html`
  <li>
    <div>
      <b>${title}</b> ${text && html`<p>${withCodeSpans(text)}</p>`}
      <p class="hint"><code>${kind} ${name}</code> ${sourceLink(place)}</p>
    </div>
    ${changeThisButton({ kind, name, query: words }, title)}
  </li>
`;

function results(): Html {
  if (!words.trim()) return html`<p class="hint">Use your own words, such as “flank” or “most ranks”.</p>`;
  const { value, errors, busy } = findQuery.get({ rules: activeRules(), query: words.trim() });
  return html`
    ${value ? html`<p class="hint" role="status">${formatCount(value.length, "rule")} found.</p>` : nothing}
    <ul class="found" aria-busy=${busy}>
      ${value?.map(foundRule)}
    </ul>
    ${problemList(errors)}
  `;
}

const dialogBody = (): Html =>
  html`${searchBox("What the rule is about", words, (text) => (words = text))}${results()}`;

export const ruleSearchButton = (): Html =>
  html`<button @click=${() => showDialog("Find a rule", dialogBody, { isTall: true })}>Find a rule</button>`;
