// What can be done to a document from the library's list.

import { combatsOf, type Doc, docName } from "../data/documents";
import { uniqueName } from "../data/edits";
import { addToDraft, freePackName } from "../state/adding";
import { changeLibrary } from "../state/changes";
import { type Entry, library } from "../state/library";

function retitle(doc: Doc, name: string): void {
  if (doc.kind === "army") doc.title = name;
  if (doc.kind === "combat") for (const combat of combatsOf(doc)) combat.title = name;
}

export function duplicate({ doc }: Entry): void {
  const copy = structuredClone(doc);
  if (copy.kind === "pack") {
    const name = freePackName(copy.name);
    copy.rules.names = copy.rules.names.map((other) => (other === copy.name ? name : other));
    copy.name = name;
  }
  retitle(
    copy,
    uniqueName(
      docName(doc),
      library.map((entry) => docName(entry.doc)),
    ),
  );
  changeLibrary({ label: `Copied ${docName(doc)}`, announce: true }, (draft) => draft.add(copy));
}

export function moveToBin({ id, doc }: Entry): void {
  const isInUse = library.some(
    (it) => it.id !== id && !it.binned && it.doc.rules.names.includes(docName(doc)),
  );
  const label = `Moved ${docName(doc)} to the bin${isInUse ? ", although other documents use it" : ""}`;
  changeLibrary({ label, announce: true }, (draft) => draft.bin(id));
}

/** It is added afresh, because another pack may have taken its name. */
export function restore({ id, doc }: Entry): void {
  changeLibrary({ label: `Restored ${docName(doc)}`, announce: true }, (draft) => {
    draft.erase(id);
    addToDraft(draft, [doc], { show: false });
  });
}

export function emptyBin(): void {
  changeLibrary({ label: "Emptied the bin", announce: true }, (draft) => {
    for (const { id } of library.filter(({ binned }) => binned)) draft.erase(id);
  });
}
