// SVG icons. They are hidden from screen readers, so each needs text or a label beside it.

import { html } from "lit-html";
import type { Html } from "../util/html";

const PATHS = {
  open: "M3 8V6a1 1 0 0 1 1-1h5l2 2h8a1 1 0 0 1 1 1v2M3 8v10a1 1 0 0 0 1 1h14l4-9H7l-4 9",
  save: "M12 4v11m-4-4 4 4 4-4M4 16v3a1 1 0 0 0 1 1h14a1 1 0 0 0 1-1v-3",
  link: "m9.5 14.5 5-5M11 6.5l1.5-1.5a4.5 4.5 0 0 1 6.5 6.5L17.5 13M13 17.5 11.5 19A4.5 4.5 0 0 1 5 12.5L6.5 11",
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "m15 5 5 5-5 5m5-5H10a5 5 0 0 0 0 10h3",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  close: "m6 6 12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  tick: "m5 12.5 4.5 4.5L19 7",
  next: "m9 6 6 6-6 6",
  sliders: "M4 7h9m4 0h3M4 17h3m4 0h9M15 4.5v5M9 14.5v5",
};

export type IconName = keyof typeof PATHS;

export const icon = (name: IconName): Html =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
