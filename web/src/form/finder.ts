// The dialog that finds a rule, an item or any other key by name, and gives it to a unit.

import { html, nothing } from "lit-html";
import { closeDialog, showDialog } from "../components/dialog";
import { focusField } from "../components/focus-field";
import { searchBox } from "../components/search-box";
import { nameOf, type Owner } from "../data/combat";
import { setListed } from "../data/edits";
import type { Field } from "../data/field";
import { interactiveEngine } from "../engine/client";
import type { PrintedName } from "../engine/protocol";
import { Query } from "../engine/query";
import { activeRules } from "../state/queries";
import { subject } from "../state/subject";
import { withCodeSpans } from "../util/code-spans";
import { capitalize, underscoresToSpaces } from "../util/format";
import type { Html } from "../util/html";
import { bindField, labelOf } from "./bindings";
import { fieldsOf, isShown } from "./keys";

const MAX_MATCHES = 25;

interface Candidate {
  title: string;
  /** Every name that it is found by. */
  names: string[];
  text: string | null;
  control: Html;
}

const printedQuery = new Query(interactiveEngine, "printed");
let words = "";

const fold = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

const addButton = (title: string, onClick: () => unknown): Html =>
  html`<button aria-label="Add ${title}" @click=${onClick}>Add</button>`;

function keyCandidate(owner: Owner, field: Field, value?: unknown): Candidate {
  const title =
    typeof value === "string" ? `${labelOf(field)}: ${underscoresToSpaces(value)}` : labelOf(field);
  const onAdd = (): Promise<void> => {
    if (value !== undefined) bindField(owner, field).set(value);
    return focusField(owner, field.key);
  };
  const names = typeof value === "string" ? [value] : [field.title, field.key, ...field.also_called];
  return { title, names, text: field.text, control: addButton(title, onAdd) };
}

function fieldCandidate(owner: Owner, field: Field): Candidate {
  const isPlainFlag =
    field.kind === "flag" && !field.per && !field.list && !field.outcome && field.default !== true;
  return keyCandidate(owner, field, isPlainFlag ? true : undefined);
}

function printedCandidate(owner: Owner, { name, text, takes_amount: takesAmount }: PrintedName): Candidate {
  const add = (printed: string): void => {
    closeDialog();
    subject().edit({ label: `Added ${printed}` }, (combat) =>
      setListed(combat, { ...owner, key: "special" }, printed, true),
    );
  };
  const onSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    const amount = (event.target as HTMLElement).querySelector("input")?.value.trim() ?? "";
    add(name.replace(/\bX\b/, () => amount.replace(/\+$/, name.includes("X+") ? "" : "+")));
  };
  const amountForm = html`<form class="row" @submit=${onSubmit}>
    <input aria-label="X in ${name}" placeholder="X" required autocomplete="off" />
    <button aria-label="Add ${name}">Add</button>
  </form>`;
  return {
    title: name,
    names: [name],
    text,
    control: takesAmount ? amountForm : addButton(name, () => add(name)),
  };
}

/** Lower is better. Undefined if it does not match. */
function rank({ names, text }: Candidate, query: string): number | undefined {
  const folded = names.map(fold);
  const hasEveryWord = (within: string): boolean => query.split(" ").every((word) => within.includes(word));
  const tests = [
    folded.includes(query),
    folded.some((name) => name.startsWith(query) || query.startsWith(`${name.replace(/ x$/, "")} `)),
    folded.some(hasEveryWord),
    hasEveryWord(fold(text ?? "")),
  ];
  return tests.includes(true) ? tests.indexOf(true) : undefined;
}

function matches(owner: Owner, printed: PrintedName[]): Candidate[] {
  const fields = fieldsOf(owner);
  const options = fields
    .filter(({ per, list }) => !per && !list)
    .flatMap((field) => field.options.map((option) => keyCandidate(owner, field, option)));
  const keys = fields.map((field) => fieldCandidate(owner, field));
  // A printed name that is also the name of a key would only repeat it.
  const keyNames = new Set(keys.flatMap(({ names }) => names.map(fold)));
  const names = printed
    .filter(({ name }) => !keyNames.has(fold(name)))
    .map((it) => printedCandidate(owner, it));
  const query = fold(words);
  return [...keys, ...options, ...names]
    .flatMap((candidate) => ({ candidate, rank: rank(candidate, query) ?? Infinity }))
    .filter((it) => it.rank < Infinity)
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_MATCHES)
    .map(({ candidate }) => candidate);
}

const candidateList = (candidates: Candidate[]): Html => html`
  <ul class="found">
    ${candidates.map(
      ({ title, text, control }) =>
        html`<li>
          <div><b>${capitalize(title)}</b> ${text && html`<p class="hint">${withCodeSpans(text)}</p>`}</div>
          ${control}
        </li>`,
    )}
  </ul>
`;

function sectionOf({ outcome, per, kind }: Field): string {
  if (outcome) return "What is known to have happened";
  if (per) return "Towards another unit or fighter";
  return kind === "flag" ? "Rules and circumstances" : "Numbers and equipment";
}

/** The keys that are not in the form, by kind. */
function browse(owner: Owner): Html[] {
  const hidden = fieldsOf(owner).filter((field) => !isShown(owner, field));
  const byTitle = hidden.toSorted((a, b) => a.title.localeCompare(b.title));
  return [...new Set(hidden.map(sectionOf))].sort().map((section) => {
    const fields = byTitle.filter((field) => sectionOf(field) === section);
    return html`<details ?open=${hidden.length <= MAX_MATCHES}>
      <summary>${section} (${fields.length})</summary>
      ${candidateList(fields.map((field) => fieldCandidate(owner, field)))}
    </details>`;
  });
}

function dialogBody(owner: Owner): Html {
  const box = searchBox("Its name, as it is printed", words, (text) => (words = text));
  const { value: printed = [], busy } = printedQuery.get({ rules: activeRules() });
  const found = fold(words) ? matches(owner, owner.unit == null ? [] : printed) : undefined;
  const none = html`<p role="status">${busy ? "Looking…" : "These rules have nothing of that name."}</p>`;
  return html`${box}${found ? candidateList(found) : browse(owner)}${found?.length === 0 ? none : nothing}`;
}

export function showFinder(owner: Owner): Promise<void> {
  words = "";
  const name = nameOf(subject().combat, owner) || "the combat";
  return showDialog(`Add to ${name}`, () => dialogBody(owner), { isTall: true });
}
