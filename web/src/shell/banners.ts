// What the page says of itself: a link being visited, an update, a complaint, news, and work that can be stopped.

import { html, nothing } from "lit-html";
import { allEngines } from "../engine/client";
import { applyUpdate } from "./offline";
import { adoptLink, leaveLink, openLink } from "../state/store";
import { icon } from "../components/icons";
import { errorAlert, hideErrorAlert, hideToast, toast } from "../state/notifications";
import { problemList } from "../components/problems";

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
    <button @click=${applyUpdate}>Update</button>
  </aside>
`;

export const banners = () => html`${applyUpdate ? newer() : nothing}${openLink ? visit() : nothing}`;

function act(): void {
  toast?.action?.run();
  hideToast();
}

function stop(): void {
  for (const lane of allEngines) lane.stop();
}

export const toasts = () => html`
  <div class="toasts">
    <div role="alert">
      ${
        errorAlert &&
        html`
          <div class="complaint">
            <header>
              <h2>${errorAlert.title}</h2>
              <button class="plain" aria-label="Dismiss" @click=${hideErrorAlert}>${icon("close")}</button>
            </header>
            ${problemList(errorAlert.problems, false)}
          </div>
        `
      }
    </div>
    <div role="status">
      ${toast && html`<div class="toast">${toast.text}${toast.action && html`<button @click=${act}>${toast.action.label}</button>`}</div>`}
    </div>
    ${allEngines.some((lane) => lane.busy) ? html`<div class="toast working">Working…<button @click=${stop}>Stop</button></div>` : nothing}
  </div>
`;
