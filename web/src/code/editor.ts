// The editor of the pack. There is one, which keeps its history while other views are shown.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentService } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import type { Pack } from "../data/workspace";
import { updateWorkspace } from "../state/store";
import { languageFeatures } from "./language-features";
import { language } from "./language";

function keep({ docChanged, state }: ViewUpdate): void {
  if (!docChanged) return;
  updateWorkspace(({ pack }) => {
    if (pack) pack.text = state.doc.toString();
  });
}

/** A new line stands as deep as the one above, and deeper after a brace. */
const indentation = indentService.of((context, position) => {
  const above = context.lineAt(position, -1).text;
  return (
    above.search(/\S|$/) +
    (/[{[(]\s*$/.test(above) && !/^\s*[}\])]/.test(context.textAfterPos(position)) ? context.unit : 0)
  );
});

// Tab is left to the browser, so the keyboard is never trapped.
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
  EditorView.updateListener.of(keep),
];

const view = new EditorView();
let name: string | undefined;

/** The editor's element, showing the pack. */
export function editor(pack: Pack): HTMLElement {
  if (pack.name !== name || pack.text !== view.state.doc.toString()) {
    name = pack.name;
    view.setState(EditorState.create({ doc: pack.text, extensions }));
  }
  return view.dom;
}

export function goToLine(line: number): void {
  const { from } = view.state.doc.line(Math.min(line, view.state.doc.lines));
  view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  view.focus();
}
