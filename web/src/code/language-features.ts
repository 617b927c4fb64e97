// CodeMirror extensions that show the engine's mistakes, completions and hover text.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { EditorState, Text } from "@codemirror/state";
import { type EditorView, hoverTooltip } from "@codemirror/view";
import { html, render } from "lit-html";
import { adviceForPage } from "../data/advice";
import { interactiveEngine } from "../engine/client";
import type { ByteRange, CursorRequest, PackProblem } from "../engine/protocol";
import { allPacks } from "../state/library";
import { openEntry } from "../state/place";
import { withCodeSpans } from "../util/code-spans";
import { capitalize } from "../util/format";
import { packsNeeded } from "../data/packs";

// The engine's offsets count bytes of UTF-8, but CodeMirror's positions count UTF-16 code units.
const toUtf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

function cursorRequest(state: EditorState, position: number): CursorRequest {
  const pack = openEntry("pack")?.doc.name ?? "";
  const packs = packsNeeded([pack], allPacks()).map(({ name, text }) => ({ name, text }));
  return { packs, pack, offset: toUtf8(state.sliceDoc(0, position)).length };
}

function toEditorRange(state: EditorState, { start, end }: ByteRange): { from: number; to: number } {
  const bytes = toUtf8(state.doc.toString());
  const toPosition = (offset: number): number => new TextDecoder().decode(bytes.subarray(0, offset)).length;
  return { from: toPosition(start), to: toPosition(end) };
}

function tooltipElement(content: unknown): HTMLElement {
  const element = document.createElement("div");
  element.className = "editor-tooltip";
  render(content, element);
  return element;
}

function toDiagnostic(state: EditorState, { problem, range }: PackProblem): Diagnostic {
  const { severity, message, help, places } = problem;
  const details = [places[0]?.label, adviceForPage(help ?? "")].flatMap((text) =>
    text ? capitalize(text) : [],
  );
  return {
    ...toEditorRange(state, range ?? { start: 0, end: 0 }),
    severity,
    message,
    renderMessage: () =>
      tooltipElement(
        html`<p><b>${withCodeSpans(capitalize(message))}</b></p>
          ${details.map((text) => html`<p>${withCodeSpans(text)}</p>`)}`,
      ),
  };
}

let underlined: { doc: Text; problems: PackProblem[] } | undefined;

/** `problems` must be those of the text that the editor holds. */
export function underline(view: EditorView, problems: PackProblem[]): void {
  const { state } = view;
  const isSame =
    problems.length === underlined?.problems.length &&
    problems.every((it, index) => it === underlined?.problems[index]);
  if (isSame && underlined?.doc === state.doc) return;
  underlined = { doc: state.doc, problems };
  view.dispatch(
    setDiagnostics(
      state,
      problems.map((problem) => toDiagnostic(state, problem)),
    ),
  );
}

async function completionSource(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  if (!explicit && !context.matchBefore(/[\w./]/)) return null;
  const { value } = await interactiveEngine.request("complete", cursorRequest(state, pos));
  if (!value?.items.length) return null;
  const range = toEditorRange(state, value.range);
  // A name that is typed in full needs no list, and Enter must then make a new line.
  const isWhole = (typed: string): boolean => value.items.some(({ text }) => text === typed);
  if (!explicit && isWhole(state.sliceDoc(range.from, pos))) return null;
  // The engine lists the likeliest first. `sortText` keeps that order among equally good matches.
  const options = value.items.map(({ text, detail }, index) => ({
    label: text,
    detail,
    sortText: `${index}`.padStart(5, "0"),
  }));
  return { ...range, options, validFor: (typed) => /^\w*$/.test(typed) && !isWhole(typed) };
}

const hover = hoverTooltip(async ({ state }, position) => {
  const { value } = await interactiveEngine.request("hover", cursorRequest(state, position));
  if (!value) return null;
  const { from, to } = toEditorRange(state, value.range);
  const dom = tooltipElement(
    html`<pre>${value.code}</pre>
      ${value.notes.map((note) => html`<p>${withCodeSpans(note)}</p>`)}`,
  );
  return { pos: from, end: to, create: () => ({ dom }) };
});

export const languageFeatures = [autocompletion({ override: [completionSource], icons: false }), hover];
