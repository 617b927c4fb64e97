// What the page says of itself: a link being visited, an update, a complaint, news, and work that can be stopped.

import { html, nothing } from "lit-html";
import { lanes } from "../engine/client";
import { update } from "./offline";
import { adoptLink, leaveLink, visiting } from "../state/store";
import { icon } from "../components/icons";
import { complaint, dismiss, hush, news } from "../state/notifications";
import { problems } from "../components/problems";

const visit = () => html`
  <aside class="banner" aria-label="Shared link">
    <p><b>This came by a link.</b> Try what you like: your own work is kept apart.</p>
    <button @click=${leaveLink}>Back to my work</button>
    <button @click=${adoptLink}>Keep this instead</button>
  </aside>
`;

const newer = () => html`
  <aside class="banner" aria-label="Update">
    <p><b>A newer version of this page is ready.</b> Your work is kept.</p>
    <button @click=${update}>Update</button>
  </aside>
`;

export const banners = () => html`${update ? newer() : nothing}${visiting ? visit() : nothing}`;

function act(): void {
  news?.action?.run();
  hush();
}

function stop(): void {
  for (const lane of lanes) lane.stop();
}

export const toasts = () => html`
  <div class="toasts">
    <div role="alert">
      ${
        complaint &&
        html`
          <div class="complaint">
            <header>
              <h2>${complaint.title}</h2>
              <button class="plain" aria-label="Dismiss" @click=${dismiss}>${icon("close")}</button>
            </header>
            ${problems(complaint.problems, false)}
          </div>
        `
      }
    </div>
    <div role="status">
      ${news && html`<div class="toast">${news.text}${news.action && html`<button @click=${act}>${news.action.label}</button>`}</div>`}
    </div>
    ${lanes.some((lane) => lane.busy) ? html`<div class="toast working">Working…<button @click=${stop}>Stop</button></div>` : nothing}
  </div>
`;
