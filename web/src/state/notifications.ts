// News that passes, and complaints that stay until they are dismissed.

import type { Problem } from "../engine/results";
import { scheduleRender } from "../util/render";

/** Long enough to reach an Undo by keyboard, in milliseconds. */
const SHOWN_FOR = 10_000;

interface Action {
  label: string;
  run: () => void;
}

export let toast: { text: string; action?: Action } | undefined;
export let errorAlert: { title: string; problems: Problem[] } | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

export function showToast(text: string, action?: Action): void {
  toast = { text, action };
  clearTimeout(timer);
  timer = setTimeout(hideToast, SHOWN_FOR);
  scheduleRender();
}

export function hideToast(): void {
  toast = undefined;
  scheduleRender();
}

export function showErrorAlert(title: string, problems: Problem[]): void {
  errorAlert = { title, problems };
  scheduleRender();
}

export function hideErrorAlert(): void {
  errorAlert = undefined;
  scheduleRender();
}
