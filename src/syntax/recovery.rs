//! Parses one chunk, carrying on past its errors so that one run reports them all.
//!
//! pest has no error recovery. So after each error, the clause that holds it is overwritten with spaces, which
//! keeps every offset valid, and the chunk is parsed again.

use std::borrow::Cow;
use std::ops::Range;

use pest::Parser as _;

use super::ast::Item;
use super::build::Builder;
use super::chunk::Chunk;
use super::failure::ParseFailure;
use super::grammar::{Grammar, Rule};
use super::keywords::{BODY_STARTS, CLAUSE_TAILS};
use super::message::syntax_error;
use super::parse_tree::ParseTree;
use super::suppress::suppress_names;
use super::token::{Token, TokenKind, code_tokens, has_balanced_braces};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostics, Source};

/// Bytes that may be parsed again for one chunk. Each retry reads the whole chunk, so a huge one gets few.
const RETRY_BYTES: u64 = 400_000;

/// Returns the items in a chunk, whose text is `text`.
///
/// A declaration with an error is left out whole. If it is in a group, the rest of the group is kept.
pub fn parse_chunk(
    source: &Source,
    chunk: &Chunk,
    mut text: Cow<'_, str>,
    diagnostics: &mut Diagnostics,
) -> Vec<Item> {
    let offset = chunk.range.start;
    let attempt_cost = text.len().max(1) as u64;
    let mut budget = Budget::new(attempt_cost + RETRY_BYTES);
    // The members of a group that have had an error, and whether anything else has.
    let mut broken_members: Vec<Range<usize>> = Vec::new();
    let mut is_chunk_broken = false;
    while budget.spend(attempt_cost).is_ok() {
        match Grammar::parse(Rule::items, &text) {
            Ok(_) if is_chunk_broken => break,
            Ok(pairs) if broken_members.is_empty() => {
                let reported = diagnostics.count();
                let tree = ParseTree::from_pest(&text, pairs);
                let items = tree.root().map(|items| Builder { source, offset, diagnostics }.items(items));
                if diagnostics.count() > reported {
                    suppress_names(source, chunk.range.clone(), diagnostics);
                }
                return items.unwrap_or_default();
            }
            // Every error has been found. Blank out the rest of each broken member, and parse the group again.
            Ok(_) => {
                for member in broken_members.drain(..) {
                    suppress_names(source, offset + member.start..offset + member.end, diagnostics);
                    blank_out(text.to_mut(), member);
                }
            }
            Err(error) => {
                let failure = ParseFailure::new(Rule::items, &text, &error);
                let member = member_at(chunk, failure.position);
                let start = member.as_ref().map_or(0, |member| member.start);
                diagnostics.push(syntax_error(&failure.starting_at(start), source, offset + start));

                let tokens: Vec<Token<'_>> = code_tokens(&text, 0..text.len()).collect();
                let Some(broken) = clause_at(&tokens, failure.position).or(member.clone()) else { break };
                if diagnostics.is_full() || !has_balanced_braces(&tokens) {
                    break;
                }
                blank_out(text.to_mut(), broken);
                match member {
                    Some(member) => broken_members.push(member),
                    None => is_chunk_broken = true,
                }
            }
        }
    }
    suppress_names(source, chunk.range.clone(), diagnostics);
    Vec::new()
}

/// Returns the member of a group that an error belongs to. Both positions are relative to the chunk.
///
/// An error at a member's first word belongs to the unfinished member before it.
fn member_at(chunk: &Chunk, position: usize) -> Option<Range<usize>> {
    let offset = chunk.range.start;
    let mut members = chunk.members.iter().map(|member| member.start - offset..member.end - offset);
    members.find(|member| member.start < position && position <= member.end)
}

/// Returns the clause that an error belongs to, if that clause begins a line and has no braces of its own.
fn clause_at(tokens: &[Token<'_>], position: usize) -> Option<Range<usize>> {
    let is_boundary =
        |index: &usize| matches!(tokens[*index].text, "{" | "}") || begins_clause(tokens, *index);
    let at_error = tokens.partition_point(|token| token.start < position);
    let first = &tokens[(0..at_error).rfind(is_boundary)?];
    let next = &tokens[(at_error..tokens.len()).find(is_boundary)?];
    (first.kind == TokenKind::Word && next.text != "{").then_some(first.start..next.start)
}

/// Whether a token begins a line with a clause, a note, an expectation, a label or a key.
fn begins_clause(tokens: &[Token<'_>], index: usize) -> bool {
    let token = &tokens[index];
    if !token.starts_line || token.is_any(CLAUSE_TAILS) {
        return false;
    }
    let is_followed_by = |word| tokens.get(index + 1).is_some_and(|next| next.is_any(&[word]));
    // `at most` begins a clause, but `at start` does not.
    (token.is_any(BODY_STARTS) && !is_followed_by("start")) || is_followed_by(":")
}

/// Overwrites a range with spaces, keeping its line breaks and its length in bytes.
fn blank_out(text: &mut String, range: Range<usize>) {
    let spaces: String =
        text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    text.replace_range(range, &spaces);
}
