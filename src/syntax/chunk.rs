//! Cuts a file into its top-level items, so that each is parsed alone and an error in one spares the rest.

use std::ops::Range;

use super::grammar::Rule;
use super::keywords::{self, Continuation, ITEM_PREFIXES, ITEM_STARTS, KeywordList};
use super::precheck::{first_error, indentation};
use super::suppress::suppress_names;
use super::token::{Token, TokenKind, code_tokens, has_balanced_braces};
use crate::diagnostic::{Diagnostics, Source};

const GROUP_STARTS: &[&str] =
    KeywordList::of_rules(&[Rule::kw_group, Rule::kw_optional]).first_words().as_slice();

/// The text of one top-level item, with any notes below it.
pub struct Chunk {
    pub range: Range<usize>,
    /// If it is a group, the ranges of the items inside it.
    pub members: Vec<Range<usize>>,
}

/// Returns the chunks of a file. Those that fail the [prechecks](super::precheck) are reported and left out.
pub fn split(source: &Source, diagnostics: &mut Diagnostics) -> Vec<Chunk> {
    let text = source.text();
    let file_tokens: Vec<Token<'_>> = code_tokens(text, 0..text.len()).collect();
    let mut chunks = Vec::new();
    for bounds in boundaries(source, &file_tokens).windows(2) {
        let tokens = &file_tokens[bounds[0]..bounds[1]];
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { continue };
        let range = first.start..last.range().end;
        match first_error(source, tokens) {
            Some(error) => {
                diagnostics.push(error);
                suppress_names(source, range, diagnostics);
            }
            None => chunks.push(Chunk { range, members: group_members(tokens) }),
        }
    }
    chunks
}

/// Returns the index of the first token of each chunk, and then the number of tokens.
///
/// An item is at the top level if it is outside all braces. If the file's braces do not balance, indentation is
/// the better guide: an item is then at the top level if it is no further in than the last one that was.
fn boundaries(source: &Source, tokens: &[Token<'_>]) -> Vec<usize> {
    let is_balanced = has_balanced_braces(tokens);
    let mut boundaries = vec![0];
    let mut depth = 0;
    let mut margin = tokens.first().map_or(0, |first| indentation(source, first));
    for (index, token) in tokens.iter().enumerate() {
        let is_top_level = || if is_balanced { depth == 0 } else { indentation(source, token) <= margin };
        if index > 0 && token.starts_line && is_top_level() && begins_item(tokens, index) {
            boundaries.push(index);
            margin = indentation(source, token);
            depth = 0;
        }
        depth = depth_after(depth, token);
    }
    boundaries.push(tokens.len());
    boundaries
}

/// Returns the range of each item in a group, up to the start of the next. Any other chunk has none.
fn group_members(tokens: &[Token<'_>]) -> Vec<Range<usize>> {
    if !tokens.first().is_some_and(|first| first.is_any(GROUP_STARTS)) {
        return Vec::new();
    }
    let mut starts = Vec::new();
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        let is_first_inside = index > 0 && tokens[index - 1].text == "{";
        if depth == 1 && (is_first_inside || token.text == "}" || begins_item(tokens, index)) {
            starts.push(token.start);
        }
        depth = depth_after(depth, token);
    }
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Returns the number of braces that are open after a token.
fn depth_after(depth: usize, token: &Token<'_>) -> usize {
    match token.text {
        "{" => depth + 1,
        "}" => depth.saturating_sub(1),
        _ => depth,
    }
}

/// Whether an item begins at `tokens[index]`. Only an item that begins a line is found.
fn begins_item(tokens: &[Token<'_>], index: usize) -> bool {
    let (token, next) = (&tokens[index], tokens.get(index + 1));
    if !token.starts_line {
        return false;
    }
    // A comment in the style of C gets a chunk of its own, so that it does not spoil the item above it.
    if token.text == "/" && next.is_some_and(|next| next.is_any(&["/", "*"])) {
        return true;
    }
    let may_follow_keyword =
        |next: &Token<'_>| matches!(next.kind, TokenKind::Word | TokenKind::String) || next.text == "{";
    if !token.is_any(ITEM_STARTS) || !next.is_none_or(may_follow_keyword) {
        return false;
    }
    let Some(previous) = tokens[..index].last() else { return true };
    if previous.is_any(ITEM_PREFIXES) || previous.text == "." {
        return false;
    }
    // No name follows a brace or a string, so there even half of a keyword begins an item.
    is_whole_keyword(token, next) || previous.text == "}" || previous.kind == TokenKind::String
}

/// Whether one of [`ITEM_STARTS`] is certainly a keyword. An unreserved word may be a name, such as an option
/// called `house`, unless the right token follows it.
fn is_whole_keyword(token: &Token<'_>, next: Option<&Token<'_>>) -> bool {
    match keywords::continuation(token.text) {
        None => true,
        Some(Continuation::String) => next.is_some_and(|next| next.kind == TokenKind::String),
        // If `odds` ends a line and `example` begins the next, the example is an item of its own.
        Some(Continuation::Word(word)) => {
            next.is_some_and(|next| next.is_any(&[word]) && !(next.starts_line && next.is_any(ITEM_STARTS)))
        }
    }
}
