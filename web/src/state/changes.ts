// Changes the library. Every change is made to what storage holds at that moment, and can be undone.

import type { Doc, DocKind, DocOf } from "../data/documents";
import { recordStep, type StepHeading, undo } from "./history";
import { contentOf, library, refreshLibrary, storeContents } from "./library";
import { hideToast, showToast } from "./notifications";
import { askOnceToPersist } from "./persistence";
import { place } from "./place";

interface Content {
  binned: boolean;
  doc: Doc;
}

/** Mutable copies of the documents that one change touches. */
export class Draft {
  /** Undefined erases the document. */
  readonly #contents = new Map<string, Content | undefined>();

  #open(id: string): Content | undefined {
    if (!this.#contents.has(id)) {
      const entry = library.find((it) => it.id === id);
      this.#contents.set(id, entry && structuredClone({ binned: entry.binned, doc: entry.doc }));
    }
    return this.#contents.get(id);
  }

  get<Kind extends DocKind>(id: string, kind: Kind): DocOf<Kind> | undefined {
    const doc = this.#open(id)?.doc;
    return doc?.kind === kind ? (doc as DocOf<Kind>) : undefined;
  }

  /** Returns the new document's id. */
  add(doc: Doc): string {
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.#contents.set(id, { binned: false, doc });
    return id;
  }

  bin(id: string): void {
    const content = this.#open(id);
    if (content) content.binned = true;
  }

  erase(id: string): void {
    this.#contents.set(id, undefined);
  }

  /** The JSON of each document that now differs from the library's. */
  differences(): Map<string, string> {
    const texts = [...this.#contents].map(
      ([id, content]) => [id, content ? JSON.stringify(content) : ""] as const,
    );
    return new Map(texts.filter(([id, text]) => text !== contentOf(id)));
  }
}

export interface ChangeOptions extends StepHeading {
  /** Whether to show the label, with an Undo button. It is for a change that adds or takes away something large. */
  announce?: boolean;
}

/** `edit` may also go to another place, and Undo then comes back. Returns whether any document changed. */
export function changeLibrary(
  { announce, ...heading }: ChangeOptions,
  edit: (draft: Draft) => void,
): boolean {
  refreshLibrary();
  const [draft, from] = [new Draft(), place];
  edit(draft);
  const contents = draft.differences();
  if (contents.size === 0) return false;
  recordStep(heading, contents, from, place);
  storeContents(contents);
  if (heading.isConsequence) return true;
  if (announce) showToast(`${heading.label}.`, { label: "Undo", run: undo });
  else hideToast();
  askOnceToPersist();
  return true;
}

/** Changes one document, if it is still there. */
export function changeDoc<Kind extends DocKind>(
  { id, doc: { kind } }: { id: string; doc: { kind: Kind } },
  options: ChangeOptions,
  edit: (doc: DocOf<Kind>) => void,
): void {
  changeLibrary(options, (draft) => {
    const doc = draft.get(id, kind);
    if (doc) edit(doc);
  });
}
