// The library's help as CodeMirror wants it: errors in place, completion, and what a name means.

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { linter } from "@codemirror/lint";
import type { EditorState } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { html, render } from "lit-html";
import type { ByteRange } from "../engine/protocol";
import { interactiveEngine } from "../engine/client";
import { withCodeSpans } from "../components/problems";
import { capitalize } from "../util/format";
import type { Pack } from "../data/workspace";
import { workspace } from "../state/store";

const packOf = (state: EditorState): Pack => ({
  name: workspace.pack?.name ?? "",
  text: state.doc.toString(),
});

// The library counts bytes of UTF-8, and the editor counts units of UTF-16.
const bytes = (text: string) => new TextEncoder().encode(text);

function cursor(state: EditorState, position: number) {
  const pack = packOf(state);
  return { pack, offset: bytes(pack.text.slice(0, position)).length };
}

function positions({ text }: Pack, { start, end }: ByteRange) {
  const encoded = bytes(text);
  const position = (offset: number) => new TextDecoder().decode(encoded.subarray(0, offset)).length;
  return { from: position(start), to: position(end) };
}

function element(content: unknown): HTMLElement {
  const box = document.createElement("div");
  box.className = "advice";
  render(content, box);
  return box;
}

const errors = linter(
  async ({ state }) => {
    const pack = packOf(state);
    const { value = [] } = await interactiveEngine.request("check", {
      rules: { names: [pack.name], with: [], without: [], pack },
    });
    return value.map(({ problem: { severity, message, help }, range }) => ({
      ...positions(pack, range ?? { start: 0, end: 0 }),
      severity,
      message,
      renderMessage: () =>
        element(
          html`<p><b>${withCodeSpans(capitalize(message))}</b></p>
            ${help && html`<p>${withCodeSpans(capitalize(help))}</p>`}`,
        ),
    }));
  },
  { delay: 400 },
);

async function complete(context: CompletionContext) {
  if (!context.explicit && !context.matchBefore(/[\w./]/)) return null;
  const asked = cursor(context.state, context.pos);
  const { value } = await interactiveEngine.request("complete", asked);
  if (!value?.items.length) return null;
  // The likeliest come first, and that order settles ties between equally good matches.
  const options = value.items.map(({ text, detail }, index) => ({
    label: text,
    detail,
    sortText: `${index}`.padStart(5, "0"),
  }));
  return { ...positions(asked.pack, value.range), options, validFor: /^\w*$/ };
}

const meaning = hoverTooltip(async ({ state }, position) => {
  const asked = cursor(state, position);
  const { value } = await interactiveEngine.request("hover", asked);
  if (!value) return null;
  const { from, to } = positions(asked.pack, value.range);
  const dom = element(
    html`<pre>${value.code}</pre>
      ${value.notes.map((note) => html`<p>${withCodeSpans(note)}</p>`)}`,
  );
  return { pos: from, end: to, create: () => ({ dom }) };
});

export const languageFeatures = [errors, autocompletion({ override: [complete], icons: false }), meaning];
