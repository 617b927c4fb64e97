// The page's only modal dialog. The browser traps the focus inside it, and closes it on Escape.

import { html } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import type { Html } from "../util/html";
import { nextRender, scheduleRender } from "../util/render";
import { icon } from "./icons";

let content: { title: string; body: () => unknown; isTall: boolean } | undefined;

const dialogElement = (): HTMLDialogElement | null => document.querySelector("dialog");

export const isDialogOpen = (): boolean => content !== undefined;

/** `body` is called on every render, so the dialog stays up to date. A tall one keeps its size as that changes. */
export async function showDialog(title: string, body: () => unknown, { isTall = false } = {}): Promise<void> {
  content = { title, body, isTall };
  await nextRender();
  if (!dialogElement()?.open) dialogElement()?.showModal();
}

export function closeDialog(): void {
  dialogElement()?.close();
  onClose();
}

function onClose(): void {
  if (!dialogElement()?.open) content = undefined;
  scheduleRender();
}

function closeOnBackdropClick(event: Event): void {
  if (event.target === dialogElement()) closeDialog();
}

/** `footer` goes below whatever the dialog holds. */
export const dialog = (footer: Html): Html => html`
  <dialog
    class=${content?.isTall ? "tall" : ""}
    aria-labelledby="dialog-title"
    @close=${onClose}
    @mousedown=${closeOnBackdropClick}
  >
    <div class="heading">
      <h2 id="dialog-title">${content?.title}</h2>
      <button class="plain" aria-label="Close" @click=${closeDialog}>${icon("close")}</button>
    </div>
    ${keyed(content, html`<div class="dialog-body">${content?.body()}</div>`)} ${footer}
  </dialog>
`;
