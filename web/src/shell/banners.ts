// The banners under the header, which say that a shared link is open or that an update is ready.

import { html, nothing } from "lit-html";
import { adoptLink, leaveLink, linkFragment } from "../state/store";
import { applyUpdate } from "./offline";

const linkBanner = () => html`
  <aside class="banner" aria-label="Shared link">
    <p><b>This came by a link.</b> Try what you like: your own work is kept apart.</p>
    <button @click=${leaveLink}>Back to my work</button>
    <button @click=${adoptLink}>Keep this instead</button>
  </aside>
`;

const updateBanner = () => html`
  <aside class="banner" aria-label="Update">
    <p><b>A newer version of this page is ready.</b> Your work is kept.</p>
    <button @click=${applyUpdate}>Update</button>
  </aside>
`;

export const banners = () =>
  html`${applyUpdate ? updateBanner() : nothing}${linkFragment ? linkBanner() : nothing}`;
