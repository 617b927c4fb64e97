// Colours rule files. The library, not this, decides what they mean.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

/** The grammar's keywords, which vite.config.ts reads from it. */
declare const KEYWORDS: string[];

const keywords = new Set(KEYWORDS);

interface State {
  /** What ends the string that is open, since a string may run over several lines. */
  closer: RegExp | null;
}

function restOfString(stream: StringStream, state: State): string {
  for (let letter = stream.next(); letter; letter = stream.next()) {
    if (letter === "\\") stream.next();
    else if (state.closer?.test(letter)) {
      state.closer = null;
      break;
    }
  }
  return "string";
}

function token(stream: StringStream, state: State): string | null {
  if (!state.closer && stream.eat(/["“”„]/)) state.closer = stream.current() === '"' ? /"/ : /["“”„]/;
  if (state.closer) return restOfString(stream, state);
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(/^(\d*d\d+|\d+(\.\d+)?|yes|no)\b/i)) return "number";
  if (stream.match(/^\.[\p{L}_][\p{L}\d_]*/u)) return null;
  if (stream.match(/^[\p{L}_][\p{L}\d_]*/u)) {
    const isOwner = stream.peek() === ".";
    if (stream.peek() === ":") return "labelName";
    return !isOwner && keywords.has(stream.current().toLowerCase()) ? "keyword" : null;
  }
  stream.next();
  return null;
}

const rules = StreamLanguage.define<State>({
  startState: () => ({ closer: null }),
  token,
  languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, class: "code-keyword" },
  { tag: tags.string, class: "code-string" },
  { tag: tags.comment, class: "code-comment" },
  { tag: tags.number, class: "code-number" },
  { tag: tags.labelName, class: "code-label" },
]);

export const language = [rules, syntaxHighlighting(colours)];
