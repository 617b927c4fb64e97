// News that passes, and complaints that stay until they are dismissed.

import type { Problem } from "../engine/results";
import { refresh } from "../util/render";

/** Long enough to reach an Undo by keyboard, in milliseconds. */
const SHOWN_FOR = 10_000;

interface Action {
  label: string;
  run: () => void;
}

export let news: { text: string; action?: Action } | undefined;
export let complaint: { title: string; problems: Problem[] } | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

export function announce(text: string, action?: Action): void {
  news = { text, action };
  clearTimeout(timer);
  timer = setTimeout(hush, SHOWN_FOR);
  refresh();
}

export function hush(): void {
  news = undefined;
  refresh();
}

export function complain(title: string, problems: Problem[]): void {
  complaint = { title, problems };
  refresh();
}

export function dismiss(): void {
  complaint = undefined;
  refresh();
}
