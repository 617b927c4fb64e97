// The Share dialog, which gives a link to a document.

import { html, nothing } from "lit-html";
import { showDialog } from "../components/dialog";
import { type Doc, docName } from "../data/documents";
import { encodeLink } from "../data/link";
import { isOwnPack, packsNeeded } from "../data/packs";
import { allPacks } from "../state/library";
import { showErrorAlert } from "../state/notifications";
import { selectAll } from "../util/dom";
import type { Html } from "../util/html";
import { scheduleRender } from "../util/render";

/** The length of a message in Discord. */
const CHAT_LIMIT = 2000;

const lengthWarning = (length: number): Html => html`
  <ul class="problems">
    <li class="warning">
      This link has ${length.toLocaleString("en")} characters, and some chat programs, such as Discord, take
      only ${CHAT_LIMIT.toLocaleString("en")}. There, send the files that Save gives instead.
    </li>
  </ul>
`;

export async function showShareDialog(doc: Doc): Promise<void> {
  // The link includes only the packs that are in use, so that an unrelated draft stays private.
  const packs = packsNeeded(doc.rules.names, allPacks()).filter((pack) => pack !== doc);
  const names = [doc, ...packs].map(docName);
  const withoutOthers = packs.map((pack) => ({
    ...pack,
    rules: {
      ...pack.rules,
      names: pack.rules.names.filter((name) => !isOwnPack(name) || names.includes(name)),
    },
  }));
  const { value: fragment, errors } = await encodeLink([doc, ...withoutOthers]);
  if (errors) {
    showErrorAlert("The link was not made", errors);
    return;
  }
  const url = new URL(fragment, location.href).href;
  let copyStatus = "";
  const onCopy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(url);
      copyStatus = "Copied.";
    } catch {
      copyStatus = "This browser will not copy it for you. Select the link and copy it.";
    }
    scheduleRender();
  };
  const onSend = (): Promise<void> => navigator.share({ url }).catch(() => undefined);
  await showDialog(
    "Share",
    () => html`
      <p>
        This link holds the whole of <b>${names.join(" and ")}</b>, with your choice of rules. Nothing is
        uploaded. Whoever opens it gets a copy in their own library.
      </p>
      <input aria-label="Link" readonly .value=${url} @focus=${selectAll} />
      ${url.length > CHAT_LIMIT ? lengthWarning(url.length) : nothing}
      <div class="row">
        <button class="primary" @click=${onCopy}>Copy link</button>
        ${"share" in navigator ? html`<button @click=${onSend}>Send…</button>` : nothing}
        <span role="status">${copyStatus}</span>
      </div>
    `,
  );
}
