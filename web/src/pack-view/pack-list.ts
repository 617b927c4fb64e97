// The packs on the desk: a tab for each, and the box that renames the open one.

import { html } from "lit-html";
import { showDialog } from "../components/dialog";
import { icon } from "../components/icons";
import { nameBox } from "../components/name-box";
import { followRenames, stemOf, tidyPackName } from "../data/packs";
import { freePackName } from "../state/adding";
import { changeLibrary } from "../state/changes";
import { entriesOf, type Entry, library } from "../state/library";
import { goTo } from "../state/place";
import { releaseRules } from "../state/rules";
import type { Html } from "../util/html";
import { newPackChooser } from "./new-pack";

export function packTabs(open: Entry<"pack">): Html {
  const packs = entriesOf("pack").sort((a, b) => a.doc.name.localeCompare(b.doc.name));
  const tab = ({ id, doc }: Entry<"pack">): Html =>
    html`<button aria-pressed=${id === open.id} @click=${() => goTo({ pack: id })}>
      ${stemOf(doc.name)}
    </button>`;
  return html`<div class="row pack-tabs" role="group" aria-label="Packs">
    ${packs.map(tab)}
    <button class="add" @click=${() => showDialog("Start another pack", newPackChooser)}>
      ${icon("plus")}New pack
    </button>
  </div>`;
}

/** Every combat, army and pack that names it follows it to its new name. */
function renamePack({ id, doc }: Entry<"pack">, typed: string): void {
  if (!typed.trim() || tidyPackName(typed) === doc.name) return;
  const name = freePackName(tidyPackName(typed));
  releaseRules();
  changeLibrary({ label: `Renamed ${doc.name}`, typingIn: `${id} name` }, (draft) => {
    for (const entry of library) {
      const other = draft.get(entry.id, entry.doc.kind);
      if (other) followRenames(other, new Map([[doc.name, name]]));
    }
    Object.assign(draft.get(id, "pack") ?? {}, { name });
  });
}

export const packNameBox = (entry: Entry<"pack">): Html =>
  nameBox({
    id: "pack-name",
    label: "Pack's name",
    name: stemOf(entry.doc.name),
    onInput: (typed) => renamePack(entry, typed),
  });
