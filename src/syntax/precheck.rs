//! Checks on the tokens of a chunk, made before pest sees it.
//!
//! pest would report an unclosed string or brace far from its cause, and it enforces no limits.

use super::keywords::{CHECKS, KeywordList, Role};
use super::nesting::too_deep;
use super::token::{Token, TokenKind, is_preceded_by};
use crate::diagnostic::{Diagnostic, Source};
use crate::limits;

const BEFORE_LONG_TEXT: &[&str] = KeywordList::with_role(Role::LongText).last_words().as_slice();

/// Returns the first reason, if any, why a chunk must not be parsed.
pub fn first_error(source: &Source, tokens: &[Token<'_>]) -> Option<Diagnostic> {
    unclosed_string(source, tokens)
        .or_else(|| too_deep(source, tokens))
        .or_else(|| too_long(source, tokens))
        .or_else(|| unclosed_brace(source, tokens))
}

/// Returns the indentation, in bytes, of the line that a token is on.
pub fn indentation(source: &Source, token: &Token<'_>) -> usize {
    let (_, line_start) = source.line_at(token.start);
    let line = &source.text()[line_start..];
    line.len() - line.trim_start_matches([' ', '\t', '\u{a0}']).len()
}

fn unclosed_string(source: &Source, tokens: &[Token<'_>]) -> Option<Diagnostic> {
    let unclosed = tokens.iter().find(|token| token.kind == TokenKind::Unclosed)?;
    let line_of = |token: &Token<'_>| source.line_at(token.start).0;
    // In `"within 12" of it"`, the mark for inches closes the string, and the last mark opens another.
    let ends_in_inches = |token: &Token<'_>| {
        token.kind == TokenKind::String
            && token.text.trim_end_matches('"').ends_with(|c: char| c.is_ascii_digit())
            && line_of(token) == line_of(unclosed)
    };
    let help = if tokens.iter().any(ends_in_inches) {
        "a mark for inches ends the text too soon: write `12\\\"` or `12 inches`"
    } else {
        "add `\"` where the text ends"
    };
    let error = Diagnostic::error("unclosed", "this text has no closing quotation mark");
    Some(error.at(&source.span(unclosed.range()), "it starts here").help(help))
}

/// Finds a name, a title or a source that is over its limit. Results repeat these on many lines.
fn too_long(source: &Source, tokens: &[Token<'_>]) -> Option<Diagnostic> {
    for (index, token) in tokens.iter().enumerate() {
        if token.text.len() <= limits::NAME_CHARS {
            continue;
        }
        let follows = |distance, words| is_preceded_by(tokens, index, distance, words);
        let is_string = token.kind == TokenKind::String;
        if is_string && (follows(1, BEFORE_LONG_TEXT) || follows(2, CHECKS)) {
            continue;
        }
        let limit =
            if is_string && follows(1, &["source"]) { limits::SOURCE_CHARS } else { limits::NAME_CHARS };
        let quotation_marks = if is_string { 2 } else { 0 };
        if token.text.chars().count() > limit + quotation_marks {
            let error = Diagnostic::too_many("this", limit, "letters").at(&source.span(token.range()), "");
            return Some(error.help("keep it short, and say the rest in a `text` note"));
        }
    }
    None
}

/// Finds a brace that is never closed.
///
/// When an inner brace lacks its partner, it takes the next `}`, and an outer brace is the one left open. So this
/// blames the first brace that is closed by a `}` with less indentation than its own line, if there is one.
fn unclosed_brace(source: &Source, tokens: &[Token<'_>]) -> Option<Diagnostic> {
    let mut open: Vec<&Token<'_>> = Vec::new();
    let mut suspect = None;
    for token in tokens {
        if token.text == "{" {
            open.push(token);
        } else if token.text == "}"
            && let Some(opening) = open.pop()
            && suspect.is_none()
            && token.starts_line
            && indentation(source, opening) > indentation(source, token)
        {
            suspect = Some(opening);
        }
    }
    let left_open = open.pop()?;
    let span = source.span(suspect.unwrap_or(left_open).range());
    let error = Diagnostic::error("unclosed", "this `{` is never closed");
    Some(error.at(&span, "it opens here").help("add `}` after the last line that belongs inside it"))
}
