// Renders the backticks in a message as inline code.

import { html } from "lit-html";

export const withCodeSpans = (text: string) =>
  text.split("`").map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part));
