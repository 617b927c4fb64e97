// The page's one modal dialog. The browser keeps the focus inside it, and closes it on Escape.

import { html } from "lit-html";
import { nextRender, scheduleRender } from "../util/render";
import { icon } from "./icons";

let shown: { title: string; body: () => unknown } | undefined;

const element = () => document.querySelector("dialog");

export async function showDialog(title: string, body: () => unknown): Promise<void> {
  shown = { title, body };
  await nextRender();
  if (!element()?.open) element()?.showModal();
}

export function closeDialog(): void {
  element()?.close();
}

function closed(): void {
  if (!element()?.open) shown = undefined;
  scheduleRender();
}

function closeOnBackdrop(event: Event): void {
  if (event.target === element()) closeDialog();
}

export const dialog = () => html`
  <dialog aria-labelledby="dialog-title" @close=${closed} @mousedown=${closeOnBackdrop}>
    <header>
      <h2 id="dialog-title">${shown?.title}</h2>
      <button class="plain" aria-label="Close" @click=${closeDialog}>${icon("close")}</button>
    </header>
    <div class="dialog-body">${shown?.body()}</div>
  </dialog>
`;
