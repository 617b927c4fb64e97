// The current notifications: a toast, which times out, and an error alert, which stays until it is dismissed.

import type { Problem } from "../data/problem";
import { scheduleRender } from "../util/render";

/** Long enough to reach the Undo button by keyboard. */
const TOAST_DURATION_MS = 10_000;

interface ToastAction {
  label: string;
  run: () => void;
}

export let toast: { text: string; action?: ToastAction } | undefined;
export let errorAlert: { title: string; problems: Problem[] } | undefined;
let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function showToast(text: string, action?: ToastAction): void {
  toast = { text, action };
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hideToast, TOAST_DURATION_MS);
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
