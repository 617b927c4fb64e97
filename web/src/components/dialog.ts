// The page's only modal dialog. The browser traps the focus inside it, and closes it on Escape.

import { html } from "lit-html";
import { nextRender, scheduleRender } from "../util/render";
import { icon } from "./icons";

let content: { title: string; body: () => unknown } | undefined;

const dialogElement = () => document.querySelector("dialog");

/** `body` is called on every render, so the dialog stays up to date while it is open. */
export async function showDialog(title: string, body: () => unknown): Promise<void> {
  content = { title, body };
  await nextRender();
  if (!dialogElement()?.open) dialogElement()?.showModal();
}

export function closeDialog(): void {
  dialogElement()?.close();
}

function onClose(): void {
  if (!dialogElement()?.open) content = undefined;
  scheduleRender();
}

function closeOnBackdropClick(event: Event): void {
  if (event.target === dialogElement()) closeDialog();
}

export const dialog = () => html`
  <dialog aria-labelledby="dialog-title" @close=${onClose} @mousedown=${closeOnBackdropClick}>
    <header>
      <h2 id="dialog-title">${content?.title}</h2>
      <button class="plain" aria-label="Close" @click=${closeDialog}>${icon("close")}</button>
    </header>
    <div class="dialog-body">${content?.body()}</div>
  </dialog>
`;
