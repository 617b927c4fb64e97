// CodeMirror extensions that get diagnostics, completions and hover text from the engine.

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { linter } from "@codemirror/lint";
import type { EditorState } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { html, render } from "lit-html";
import type { Pack } from "../data/workspace";
import { interactiveEngine } from "../engine/client";
import type { ByteRange, CursorRequest } from "../engine/protocol";
import { workspace } from "../state/store";
import { withCodeSpans } from "../util/code-spans";
import { capitalize } from "../util/format";

const packOf = (state: EditorState): Pack => ({
  name: workspace.pack?.name ?? "",
  text: state.doc.toString(),
});

// The engine's offsets count bytes of UTF-8, but CodeMirror's positions count UTF-16 code units.
const toUtf8 = (text: string) => new TextEncoder().encode(text);

function cursorRequest(state: EditorState, position: number): CursorRequest {
  const pack = packOf(state);
  return { pack, offset: toUtf8(pack.text.slice(0, position)).length };
}

function toEditorRange({ text }: Pack, { start, end }: ByteRange) {
  const bytes = toUtf8(text);
  const toPosition = (offset: number) => new TextDecoder().decode(bytes.subarray(0, offset)).length;
  return { from: toPosition(start), to: toPosition(end) };
}

function tooltipElement(content: unknown): HTMLElement {
  const element = document.createElement("div");
  element.className = "editor-tooltip";
  render(content, element);
  return element;
}

const diagnostics = linter(
  async ({ state }) => {
    const pack = packOf(state);
    const { value = [] } = await interactiveEngine.request("check", {
      rules: { names: [pack.name], with: [], without: [], pack },
    });
    return value.map(({ problem: { severity, message, help }, range }) => ({
      ...toEditorRange(pack, range ?? { start: 0, end: 0 }),
      severity,
      message,
      renderMessage: () =>
        tooltipElement(
          html`<p><b>${withCodeSpans(capitalize(message))}</b></p>
            ${help && html`<p>${withCodeSpans(capitalize(help))}</p>`}`,
        ),
    }));
  },
  { delay: 400 },
);

async function completionSource(context: CompletionContext) {
  if (!context.explicit && !context.matchBefore(/[\w./]/)) return null;
  const request = cursorRequest(context.state, context.pos);
  const { value } = await interactiveEngine.request("complete", request);
  if (!value?.items.length) return null;
  // The engine lists the likeliest first. `sortText` keeps that order among equally good matches.
  const options = value.items.map(({ text, detail }, index) => ({
    label: text,
    detail,
    sortText: `${index}`.padStart(5, "0"),
  }));
  return { ...toEditorRange(request.pack, value.range), options, validFor: /^\w*$/ };
}

const hover = hoverTooltip(async ({ state }, position) => {
  const request = cursorRequest(state, position);
  const { value } = await interactiveEngine.request("hover", request);
  if (!value) return null;
  const { from, to } = toEditorRange(request.pack, value.range);
  const dom = tooltipElement(
    html`<pre>${value.code}</pre>
      ${value.notes.map((note) => html`<p>${withCodeSpans(note)}</p>`)}`,
  );
  return { pos: from, end: to, create: () => ({ dom }) };
});

export const languageFeatures = [
  diagnostics,
  autocompletion({ override: [completionSource], icons: false }),
  hover,
];
