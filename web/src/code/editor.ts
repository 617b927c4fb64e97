// The CodeMirror editor for the pack. There is one instance, so its undo history survives a switch of views.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentService } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import type { Pack } from "../data/workspace";
import { updateWorkspace } from "../state/store";
import { language } from "./language";
import { languageFeatures } from "./language-features";

function saveToWorkspace({ docChanged, state }: ViewUpdate): void {
  if (!docChanged) return;
  updateWorkspace(({ pack }) => {
    if (pack) pack.text = state.doc.toString();
  });
}

/** Indents a new line like the previous one, and by one more level after an opening bracket. */
const indentation = indentService.of((context, position) => {
  const previousLine = context.lineAt(position, -1).text;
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
  EditorView.contentAttributes.of({ "aria-label": "The pack's rules" }),
  EditorView.updateListener.of(saveToWorkspace),
];

const view = new EditorView();
let openPackName: string | undefined;

/** Returns the editor's element. If it holds something other than `pack`, it is reset to `pack`. */
export function editor(pack: Pack): HTMLElement {
  if (pack.name !== openPackName || pack.text !== view.state.doc.toString()) {
    openPackName = pack.name;
    view.setState(EditorState.create({ doc: pack.text, extensions }));
  }
  return view.dom;
}

export function goToLine(line: number): void {
  const { from } = view.state.doc.line(Math.min(line, view.state.doc.lines));
  view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  view.focus();
}
