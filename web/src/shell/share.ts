// Makes a link to the work in sight.

import { html, nothing } from "lit-html";
import { scheduleRender } from "../util/render";
import { encodeLink } from "../data/link";
import { activeRules, workspace } from "../state/store";
import { showDialog } from "../components/dialog";
import { showErrorAlert } from "../state/notifications";

export async function showShareDialog(): Promise<void> {
  // A pack that is not in use stays private.
  const { pack, names } = activeRules();
  const { value: fragment, errors } = await encodeLink({ ...workspace, names, pack });
  if (errors) {
    showErrorAlert("The link was not made", errors);
    return;
  }
  const url = new URL(fragment, location.href).href;
  let note = "";
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(url);
      note = "Copied.";
    } catch {
      note = "This browser will not copy it for you. Select the link and copy it.";
    }
    scheduleRender();
  };
  const send = () => navigator.share({ url }).catch(() => undefined);
  await showDialog(
    "Share",
    () => html`
      <p>
        This link holds the combat and its choice of
        rules${pack ? html`, with the whole of <b>${pack.name}</b>` : nothing}. Nothing is uploaded, and
        opening it leaves a visitor's own work alone.
      </p>
      <input
        aria-label="Link"
        readonly
        .value=${url}
        @focus=${(event: Event) => (event.target as HTMLInputElement).select()}
      />
      <div class="row">
        <button class="primary" @click=${copy}>Copy link</button>
        ${"share" in navigator ? html`<button @click=${send}>Send…</button>` : nothing}
        <span role="status">${note}</span>
      </div>
    `,
  );
}
