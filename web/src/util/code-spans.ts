// Renders the backticks in a message as inline code.

import { html } from "lit-html";
import type { Html } from "./html";

export const withCodeSpans = (text: string): (string | Html)[] =>
  text.split("`").map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part));
