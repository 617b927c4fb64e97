// Renders the notifications, and the Stop button while the engine is busy.

import { html, nothing } from "lit-html";
import { icon } from "../components/icons";
import { problemList } from "../components/problems";
import { allEngines } from "../engine/client";
import { errorAlert, hideErrorAlert, hideToast, toast } from "../state/notifications";

function errorAlertBox() {
  if (!errorAlert) return nothing;
  return html`
    <div class="error-alert">
      <header>
        <h2>${errorAlert.title}</h2>
        <button class="plain" aria-label="Dismiss" @click=${hideErrorAlert}>${icon("close")}</button>
      </header>
      ${problemList(errorAlert.problems, { linkPlaces: false })}
    </div>
  `;
}

function runToastAction(): void {
  toast?.action?.run();
  hideToast();
}

function toastBox() {
  if (!toast) return nothing;
  const button = toast.action && html`<button @click=${runToastAction}>${toast.action.label}</button>`;
  return html`<div class="toast">${toast.text}${button}</div>`;
}

function stopEngines(): void {
  for (const engine of allEngines) engine.stop();
}

function busyIndicator() {
  if (!allEngines.some((engine) => engine.busy)) return nothing;
  return html`<div class="toast busy">Working…<button @click=${stopEngines}>Stop</button></div>`;
}

export const toasts = () => html`
  <div class="toasts">
    <div role="alert">${errorAlertBox()}</div>
    <div role="status">${toastBox()}</div>
    ${busyIndicator()}
  </div>
`;
