// The Share dialog, which gives a link to the current workspace.

import { html, nothing } from "lit-html";
import { showDialog } from "../components/dialog";
import { encodeLink } from "../data/link";
import { showErrorAlert } from "../state/notifications";
import { activeRules } from "../state/rules";
import { workspace } from "../state/store";
import { selectAll } from "../util/dom";
import { scheduleRender } from "../util/render";

export async function showShareDialog(): Promise<void> {
  // The link includes the pack only if it is in use, so that an unrelated draft stays private.
  const { pack, names } = activeRules();
  const { value: fragment, errors } = await encodeLink({ ...workspace, names, pack });
  if (errors) {
    showErrorAlert("The link was not made", errors);
    return;
  }
  const url = new URL(fragment, location.href).href;
  let copyStatus = "";
  const onCopy = async () => {
    try {
      await navigator.clipboard.writeText(url);
      copyStatus = "Copied.";
    } catch {
      copyStatus = "This browser will not copy it for you. Select the link and copy it.";
    }
    scheduleRender();
  };
  const onSend = () => navigator.share({ url }).catch(() => undefined);
  await showDialog(
    "Share",
    () => html`
      <p>
        This link holds the combat and its choice of
        rules${pack ? html`, with the whole of <b>${pack.name}</b>` : nothing}. Nothing is uploaded, and
        opening it leaves a visitor's own work alone.
      </p>
      <input aria-label="Link" readonly .value=${url} @focus=${selectAll} />
      <div class="row">
        <button class="primary" @click=${onCopy}>Copy link</button>
        ${"share" in navigator ? html`<button @click=${onSend}>Send…</button>` : nothing}
        <span role="status">${copyStatus}</span>
      </div>
    `,
  );
}
