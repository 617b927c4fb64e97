// The pane that leads from a pack to its readers: who gains by it, and its page of changes.

import { html, nothing } from "lit-html";
import { showDialog } from "../components/dialog";
import { problemList } from "../components/problems";
import { backgroundEngine } from "../engine/client";
import type { RuleSelection } from "../engine/protocol";
import { Query } from "../engine/query";
import { changeDoc } from "../state/changes";
import { describeGame } from "../state/games";
import { entriesOf, type Entry } from "../state/library";
import { showToast } from "../state/notifications";
import { openFiles } from "../state/opening";
import { goTo, openEntry } from "../state/place";
import { sampleArmies } from "../state/sample-files";
import { download } from "../state/saving";
import { subject } from "../state/subject";
import type { Html } from "../util/html";

const bookQuery = new Query(backgroundEngine, "book");

function bookDialog(rules: RuleSelection, changes: boolean): Html {
  const { value, errors, busy } = bookQuery.get({ rules, changes });
  if (busy) return html`<p class="hint" role="status">Writing it…</p>`;
  if (!value) return problemList(errors);
  const name = changes ? "changes.html" : "rules.html";
  const onPrint = (): void => document.querySelector("iframe")?.contentWindow?.print();
  // The frame runs no script. It shares this page's origin only so that the button can print it.
  return html`
    <div class="row">
      <button class="primary" @click=${onPrint}>Print</button>
      <button @click=${() => download({ name, text: value.html })}>Save as a web page</button>
    </div>
    <iframe
      title="The printed page"
      sandbox="allow-same-origin allow-modals"
      .srcdoc=${value.html}
      @load=${keepLinksInside}
    ></iframe>
    ${value.warnings.length > 0 ? problemList(value.warnings) : nothing}
  `;
}

/** A link to a heading would otherwise load this page into the frame, since the frame has no address of its own. */
function keepLinksInside(event: Event): void {
  const page = (event.target as HTMLIFrameElement).contentDocument;
  for (const link of Array.from(page?.querySelectorAll("a[href^='#']") ?? [])) {
    link.setAttribute("href", `about:srcdoc${link.getAttribute("href") ?? ""}`);
  }
}

/** The open army, or else the newest, that belongs to a family of rules. */
async function armyOfFamily(family: string | undefined): Promise<Entry<"army"> | undefined> {
  for (const army of [openEntry("army") ?? [], entriesOf("army")].flat()) {
    if ((await describeGame(army.doc.rules)).value?.family === family) return army;
  }
  return undefined;
}

/** Plays an army under the desk's rules, and shows its match-ups. With no army of that game, it opens a sample. */
async function showWhoGains(): Promise<void> {
  const { rules } = subject();
  const family = (await describeGame(rules)).value?.family;
  for (const sample of sampleArmies) {
    const isWanted = (await describeGame(sample.rules)).value?.family === family;
    if (isWanted && !(await armyOfFamily(family))) await openFiles([new File([sample.text], sample.name)]);
  }
  const army = await armyOfFamily(family);
  if (!army) {
    showToast("Use the pack at the table, and then start an army for it under Armies.");
    return;
  }
  goTo({ view: "armies", army: army.id, armyPanel: "matchups" });
  changeDoc(
    army,
    { label: `Put ${army.doc.title} under the desk's rules`, announce: true },
    (doc) => (doc.rules = rules),
  );
}

export function publishPane(rules: RuleSelection): Html {
  const bookButton = (title: string, changes: boolean): Html =>
    html`<button @click=${() => showDialog(title, () => bookDialog(rules, changes), { isTall: true })}>
      ${title}
    </button>`;
  return html`
    <section class="card pane stack" aria-label="For your club">
      <h2>For your club</h2>
      <div class="row">
        <button @click=${showWhoGains}>Who gains</button>
        ${bookButton("Page of changes", true)}${bookButton("Whole rulebook", false)}
      </div>
    </section>
  `;
}
