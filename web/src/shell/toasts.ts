// Renders the notifications, and the Stop button while the engine is busy.

import { html, nothing } from "lit-html";
import { isDialogOpen } from "../components/dialog";
import { errorAlertBox } from "../components/error-alert";
import { sharedEngines } from "../engine/client";
import { hideToast, toast } from "../state/notifications";
import { openingCount } from "../state/opening";
import type { Html } from "../util/html";

function runToastAction(): void {
  const action = toast?.action;
  hideToast();
  action?.run();
}

function toastBox(): Html {
  if (!toast) return nothing;
  const button = toast.action && html`<button @click=${runToastAction}>${toast.action.label}</button>`;
  return html`<div class="toast"><span>${toast.text}</span>${button}</div>`;
}

function stopEngines(): void {
  for (const engine of sharedEngines) engine.stop();
}

function busyIndicator(): Html {
  if (openingCount === 0 && !sharedEngines.some((engine) => engine.busy)) return nothing;
  return html`<div class="toast busy"><span>Working…</span><button @click=${stopEngines}>Stop</button></div>`;
}

/** An open dialog covers the rest of the page, so the alert goes inside it. */
export const dialogAlert = (): Html =>
  html`<div role="alert">${isDialogOpen() ? errorAlertBox() : nothing}</div>`;

export const toasts = (): Html => html`
  <aside class="toasts" aria-label="Notices">
    <div role="alert">${isDialogOpen() ? nothing : errorAlertBox()}</div>
    <div role="status">${toastBox()}</div>
    ${busyIndicator()}
  </aside>
`;
