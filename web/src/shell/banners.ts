// The notices above and below the view: that an update is ready, and that work may not be kept.

import { html, nothing } from "lit-html";
import { hasUnsavedWork } from "../state/library";
import { isPersistent } from "../state/persistence";
import { goTo, place } from "../state/place";
import { saveLibrary } from "../state/saving";
import type { Html } from "../util/html";
import { applyUpdate } from "./offline";

const updateBanner = (): Html => html`
  <aside class="banner" aria-label="Update">
    <p><b>A newer version of this page is ready.</b> Your work is kept.</p>
    <button @click=${applyUpdate}>Update</button>
  </aside>
`;

const unsavedBanner = (): Html => html`
  <aside class="banner" aria-label="Unsaved work">
    <p><b>This browser is not keeping your work.</b> It will be lost when you close this tab.</p>
    <button @click=${saveLibrary}>Save it as a file</button>
  </aside>
`;

export const banners = (): Html =>
  html`${applyUpdate ? updateBanner() : nothing}${hasUnsavedWork() ? unsavedBanner() : nothing}`;

/** The library's own view says more. */
export function storageFooter(): Html {
  if (isPersistent !== false || place.view === "library") return nothing;
  return html`<footer class="storage-note hint">
    This browser may clear your work after a time.
    <button class="link" @click=${() => goTo({ view: "library" })}>How to keep it</button>
  </footer>`;
}
