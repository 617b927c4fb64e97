//! Parses one top-level declaration, going on past its mistakes so that one run reports them all.

use std::borrow::Cow;
use std::ops::Range;

use pest::Parser as _;

use super::ast::Item;
use super::build::Builder;
use super::mistake::{CLAUSES, Failure};
use super::outline::Chunk;
use super::token::{Token, TokenKind, code};
use super::{Grammar, Rule};
use crate::diagnostic::{Diagnostics, Source};

/// Each retry reads the declaration again, so a huge one gets fewer.
const RETRIED_BYTES: usize = 400_000;

/// A broken clause is blanked so that the next are read. Its declaration is left out, but not the rest of its group.
pub fn parse(
    source: &Source,
    chunk: &Chunk,
    mut text: Cow<'_, str>,
    diagnostics: &mut Diagnostics,
) -> Vec<Item> {
    let offset = chunk.range.start;
    let member = |at: usize| {
        // An error at a member's first word belongs to the unfinished member before it.
        let member =
            chunk.members.iter().find(|member| member.start < offset + at && offset + at <= member.end);
        member.map(|member| member.start - offset..member.end - offset)
    };
    let mut broken: Vec<Option<Range<usize>>> = Vec::new();
    for _ in 0..=RETRIED_BYTES / text.len().max(1) {
        let error = match Grammar::parse(Rule::items, &text) {
            Ok(mut pairs) if broken.is_empty() => {
                let errors = diagnostics.tally();
                let items = pairs.next().map(|items| Builder { source, offset, diagnostics }.items(items));
                if diagnostics.tally() > errors {
                    excuse(source, chunk.range.clone(), diagnostics);
                }
                return items.unwrap_or_default();
            }
            Ok(_) if broken.contains(&None) => break,
            Ok(_) => {
                for range in broken.drain(..).flatten() {
                    excuse(source, offset + range.start..offset + range.end, diagnostics);
                    blank(text.to_mut(), range);
                }
                continue;
            }
            Err(error) => error,
        };
        let failure = Failure::new(Rule::items, &text, &error);
        let member = member(failure.at);
        let start = member.as_ref().map_or(0, |member| member.start);
        let at = failure.at;
        diagnostics.push(failure.from(start).explain(source, offset + start));
        let count = |sign| code(&text, 0..text.len()).filter(|token| token.text == sign).count();
        match clause(&text, at).or(member.clone()) {
            Some(range) if !diagnostics.is_full() && count("{") == count("}") => blank(text.to_mut(), range),
            _ => break,
        }
        broken.push(member);
    }
    excuse(source, chunk.range.clone(), diagnostics);
    Vec::new()
}

/// Line breaks stay, and so does the place of everything else.
fn blank(text: &mut String, range: Range<usize>) {
    let spaces: String =
        text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    text.replace_range(range, &spaces);
}

/// The clause that holds a byte, if it begins a line and has no braces of its own.
fn clause(text: &str, at: usize) -> Option<Range<usize>> {
    let run: Vec<Token<'_>> = code(text, 0..text.len()).collect();
    let is_edge = |index: &usize| {
        let (token, next) = (&run[*index], run.get(index + 1));
        let word = token.text.to_lowercase();
        let opens = CLAUSES.iter().any(|clause| clause.split(' ').next() == Some(&word))
            && !next.is_some_and(|next| next.is_any(&["start"]));
        matches!(token.text, "{" | "}")
            || (token.starts_line
                && !token.is_any(&["when", "because"])
                && (opens || next.is_some_and(|next| next.text == ":")))
    };
    let after = run.partition_point(|token| token.start < at);
    let (first, last) = (&run[(0..after).rfind(is_edge)?], &run[(after..run.len()).find(is_edge)?]);
    (first.kind == TokenKind::Word && last.text != "{").then_some(first.start..last.start)
}

/// Excuses every name that some broken text may have been meant to declare.
pub fn excuse(source: &Source, range: Range<usize>, diagnostics: &mut Diagnostics) {
    let run: Vec<Token<'_>> = code(source.text(), range).collect();
    for (index, token) in run.iter().enumerate() {
        let follows = |back: usize, words| index.checked_sub(back).is_some_and(|at| run[at].is_any(words));
        let is_only_read = match follows(1, &["."]) {
            true => !follows(3, &["fact", "outcome", "value"]) || follows(4, &["amend", "remove"]),
            false => follows(2, &["amend", "remove"]),
        };
        if token.starts_line && token.is_any(&["extends", "include", "use", "withdraw"]) {
            diagnostics.excuse_all();
        } else if !is_only_read {
            diagnostics.excuse(token.text);
        }
    }
}
