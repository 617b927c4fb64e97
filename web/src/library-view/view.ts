// The library view: every combat, army and pack on this device, and how to keep them safe.

import { html, nothing } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { icon, type IconName } from "../components/icons";
import { rulesLabel } from "../components/ruleset-label";
import { type Doc, type DocKind, docName } from "../data/documents";
import { entriesOf, type Entry, library, unreadableCount } from "../state/library";
import { chooseFiles } from "../state/opening";
import { askToPersist, isPersistent } from "../state/persistence";
import { goTo, placeOf } from "../state/place";
import { saveDoc, saveLibrary } from "../state/saving";
import { formatCount } from "../util/format";
import type { Html } from "../util/html";
import { singleTap } from "../util/taps";
import { duplicate, emptyBin, moveToBin, restore } from "./actions";

const SECTIONS: [kind: DocKind, title: string, whenEmpty: string][] = [
  ["combat", "Combats", "Start one at the table."],
  ["army", "Armies", "Import a list under Armies."],
  ["pack", "Packs", "Write one at the desk."],
];

function describe(doc: Doc): string {
  if (doc.kind === "pack") return formatCount(doc.text.trimEnd().split("\n").length, "line");
  const size =
    doc.kind === "army" ? formatCount(doc.units.length, "unit") : formatCount(doc.rounds.length, "round");
  return `${size} · ${rulesLabel(doc.rules.names)}`;
}

const summary = ({ doc, changed }: Entry): Html => html`
  <b>${docName(doc)}</b>
  <small
    >${describe(doc)} ·
    ${new Date(changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}</small
  >
`;

function entryRow(entry: Entry): Html {
  const action = (name: IconName, label: string, onClick: () => unknown): Html =>
    html`<button
      class="plain"
      aria-label="${label} ${docName(entry.doc)}"
      title=${label}
      @click=${singleTap(onClick)}
    >
      ${icon(name)}
    </button>`;
  return html`<li class="entry">
    <button class="open" @click=${() => goTo(placeOf(entry))}>${summary(entry)}</button>
    <div class="row">
      ${action("copy", "Copy", () => duplicate(entry))}${action("save", "Save", () => saveDoc(entry.doc))}
      ${action("bin", "Delete", () => moveToBin(entry))}
    </div>
  </li>`;
}

function section([kind, title, whenEmpty]: (typeof SECTIONS)[number]): Html {
  const entries = entriesOf(kind);
  const list = html`<ul class="entries">
    ${repeat(entries, ({ id }) => id, entryRow)}
  </ul>`;
  return html`<section class="card pane" aria-label=${title}>
    <h2>${title}</h2>
    ${entries.length > 0 ? list : html`<p class="hint">None yet. ${whenEmpty}</p>`}
  </section>`;
}

function bin(): Html {
  const entries = library.filter(({ binned }) => binned);
  if (entries.length === 0) return nothing;
  const row = (entry: Entry): Html =>
    html`<li class="entry">
      <div class="open">${summary(entry)}</div>
      <button aria-label="Restore ${docName(entry.doc)}" @click=${singleTap(() => restore(entry))}>
        Restore
      </button>
    </li>`;
  return html`<details class="card pane">
    <summary>
      <h2>Bin</h2>
      <span class="pill">${entries.length}</span>
    </summary>
    <ul class="entries">
      ${repeat(entries, ({ id }) => id, row)}
    </ul>
    <button @click=${emptyBin}>Empty the bin</button>
  </details>`;
}

function safety(): Html {
  const promised = html`<p>
    This browser has agreed to keep your library, until you clear this site's data.
  </p>`;
  const warning = html`<ul class="problems">
    <li class="warning">
      <b>This browser has not agreed to keep your library.</b> It may clear it when space runs short, and
      Safari does after seven days without a visit. To keep it, add this page to your home screen, or save the
      library as a file. An iPhone's home screen has a library of its own, so restore the file there.
      <button class="link" @click=${askToPersist}>Ask the browser</button>
    </li>
  </ul>`;
  const unreadable = html`<p>
    This version of the page cannot read ${formatCount(unreadableCount(), "stored document")}, and leaves that
    alone.
  </p>`;
  return html`<section class="stack" aria-label="Keeping it safe">
    ${isPersistent ? promised : warning}${unreadableCount() > 0 ? unreadable : nothing}
    <div class="row">
      <button class="primary" @click=${saveLibrary}>Save it all as a file</button>
      <button @click=${chooseFiles}>Restore from a file</button>
    </div>
  </section>`;
}

export const libraryView = (): Html =>
  html`<main class="library-view stack" aria-label="Library">
    ${safety()}${SECTIONS.map(section)}${bin()}
  </main>`;
