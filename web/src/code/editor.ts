// The CodeMirror editor for the pack on the desk. Each pack keeps its cursor and its undo history for the visit.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentService } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { spliceBetween } from "../data/splice";
import type { PackProblem } from "../engine/protocol";
import { changeDoc } from "../state/changes";
import type { Entry } from "../state/library";
import { holdRules } from "../state/rules";
import { scheduleRender } from "../util/render";
import { language } from "./language";
import { languageFeatures, underline } from "./language-features";

/** The pack that the editor holds. */
let open: Entry<"pack"> | undefined;
/** Where the cursor is to go when the editor is next drawn. */
let wantedLine: number | undefined;
const statesById = new Map<string, EditorState>();

function saveToLibrary({ docChanged, state, transactions }: ViewUpdate): void {
  if (!docChanged || !open || transactions.some((it) => it.annotation(Transaction.remote))) return;
  holdRules();
  const options = { label: `Typed in ${open.doc.name}`, typingIn: open.id };
  changeDoc(open, options, (pack) => (pack.text = state.doc.toString()));
}

/** Indents a new line like the previous one, and by one more level after an opening bracket. */
const indentation = indentService.of((context, position) => {
  // `context.lineAt` would give the empty line that Enter makes between a pair of brackets.
  const { doc } = context.state;
  const isBreaking = context.simulatedBreak === position;
  const end = isBreaking ? position : Math.max(0, doc.lineAt(position).from - 1);
  const previousLine = doc.sliceString(doc.lineAt(end).from, end);
  const indent = previousLine.search(/\S|$/);
  const isAfterOpening = /[{[(]\s*$/.test(previousLine);
  const isBeforeClosing = /^\s*[}\])]/.test(context.textAfterPos(position));
  return isAfterOpening && !isBeforeClosing ? indent + context.unit : indent;
});

// Tab is deliberately unbound, so that keyboard users can leave the editor.
const extensions = [
  language,
  languageFeatures,
  indentation,
  lineNumbers(),
  lintGutter(),
  history(),
  bracketMatching(),
  closeBrackets(),
  highlightActiveLine(),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "The pack's rules", tabindex: "0" }),
  EditorView.updateListener.of(saveToLibrary),
];

const view = new EditorView();

/** Takes in a change from outside the editor, such as another tab's, and leaves the cursor where it is. */
function catchUp(text: string): void {
  const shown = view.state.doc.toString();
  if (shown === text) return;
  const { at, removed, inserted } = spliceBetween(shown, text);
  view.dispatch({
    changes: { from: at, to: at + removed.length, insert: inserted },
    annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
  });
}

/** Returns the editor's element, holding `pack`. `problems` is undefined while they are being worked out. */
export function editor(pack: Entry<"pack">, problems: PackProblem[] | undefined): HTMLElement {
  if (pack.id !== open?.id) {
    if (open) statesById.set(open.id, view.state);
    view.setState(statesById.get(pack.id) ?? EditorState.create({ doc: pack.doc.text, extensions }));
  }
  open = pack;
  catchUp(pack.doc.text);
  if (problems) underline(view, problems);
  // The element is put on the page after this returns.
  queueMicrotask(showWantedLine);
  return view.dom;
}

/** Puts the cursor after the line's first number, which is the likeliest thing to change, or else at its end. */
function showWantedLine(): void {
  const line = wantedLine;
  if (line === undefined) return;
  wantedLine = undefined;
  const { from, text } = view.state.doc.line(Math.min(line, view.state.doc.lines));
  const anchor = from + (/^[^"#]*?\b\d+\b/.exec(text)?.[0] ?? text).length;
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  view.focus();
}

export function goToLine(line: number): void {
  wantedLine = line;
  scheduleRender();
}
