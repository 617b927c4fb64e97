// Syntax highlighting for rule files. It only splits text into tokens: the library does all the parsing.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

import { keywords } from "./keywords";

interface TokenizerState {
  /** Matches the quotation mark that will close the open string, if there is one. A string may span lines. */
  closingQuote: RegExp | null;
}

/** Consumes the open string, as far as its end or the end of the line. */
function readString(stream: StringStream, state: TokenizerState): string {
  for (let char = stream.next(); char; char = stream.next()) {
    if (char === "\\") stream.next();
    else if (state.closingQuote?.test(char)) {
      state.closingQuote = null;
      break;
    }
  }
  return "string";
}

/** Consumes one token, and returns its highlight tag. */
function readToken(stream: StringStream, state: TokenizerState): string | null {
  if (!state.closingQuote && stream.eat(/["“”„]/)) {
    state.closingQuote = stream.current() === '"' ? /"/ : /["“”„]/;
  }
  if (state.closingQuote) return readString(stream, state);
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(/^(\d*d\d+|\d+x\d+|\d+(\.\d+)?|yes|no)\b/i)) return "number";
  // A word next to a dot is a member or its owner, even if it is spelt like a keyword.
  if (stream.match(/^\.[\p{L}_][\p{L}\d_]*/u)) return null;
  if (stream.match(/^[\p{L}_][\p{L}\d_]*/u)) {
    const isOwner = stream.peek() === ".";
    if (stream.peek() === ":") return "labelName";
    return !isOwner && keywords.has(stream.current().toLowerCase()) ? "keyword" : null;
  }
  stream.next();
  return null;
}

const rulesLanguage = StreamLanguage.define<TokenizerState>({
  startState: () => ({ closingQuote: null }),
  token: readToken,
  languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
});

const highlightStyle = HighlightStyle.define([
  { tag: tags.keyword, class: "code-keyword" },
  { tag: tags.string, class: "code-string" },
  { tag: tags.comment, class: "code-comment" },
  { tag: tags.number, class: "code-number" },
  { tag: tags.labelName, class: "code-label" },
]);

export const language = [rulesLanguage, syntaxHighlighting(highlightStyle)];
