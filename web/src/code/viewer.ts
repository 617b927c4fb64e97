// A read-only CodeMirror view of a rule file, scrolled to one highlighted line.

import { EditorState, Text } from "@codemirror/state";
import { Decoration, EditorView, lineNumbers } from "@codemirror/view";
import { language } from "./language";

let currentView: EditorView | undefined;

export function viewer(file: string, text: string, line: number): HTMLElement {
  const doc = Text.of(text.split("\n"));
  const { from } = doc.line(Math.min(line, doc.lines));
  currentView?.destroy();
  currentView = new EditorView({
    doc,
    scrollTo: EditorView.scrollIntoView(from, { y: "start", yMargin: 12 }),
    extensions: [
      language,
      lineNumbers(),
      EditorView.lineWrapping,
      EditorState.readOnly.of(true),
      EditorView.editable.of(false),
      EditorView.contentAttributes.of({ "aria-label": file, tabindex: "0" }),
      EditorView.decorations.of(Decoration.set(Decoration.line({ class: "cited" }).range(from))),
    ],
  });
  return currentView.dom;
}
