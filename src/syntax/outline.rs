//! Finds where declarations begin, so that each is parsed alone, and refuses what pest must not see.

use std::ops::Range;

use super::token::{Token, TokenKind, tokens};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::limits;

const GROUPS: &[&str] = &["ruling", "erratum", "house", "special", "optional"];
pub const DECLARATIONS: &[&str] = &[
    "amend", "bonus", "bundled", "choice", "erratum", "example", "extends", "fact", "forbid", "house",
    "include", "next", "odds", "optional", "outcome", "remove", "ruleset", "ruling", "sequence", "special",
    "step", "table", "tiebreak", "use", "value", "version", "warn", "withdraw",
];
/// Words that no expression runs past.
const BOUNDARIES: &[&str] = &[
    "gives", "only", "unless", "times", "plus", "minus", "most", "least", "let", "set", "add", "expect",
    "value", "fact", "outcome", "next", "bonus", "forbid", "warn", "step",
];

/// One top-level declaration and, if it is a group, the declarations inside it.
pub struct Chunk {
    pub range: Range<usize>,
    pub members: Vec<Range<usize>>,
}

pub fn chunks(source: &Source, diagnostics: &mut Diagnostics) -> Vec<Chunk> {
    let text = source.text();
    let all: Vec<Token<'_>> =
        tokens(text, 0..text.len()).filter(|token| token.kind != TokenKind::Comment).collect();
    let count = |sign| all.iter().filter(|token| token.text == sign).count();
    let balanced = count("{") == count("}");
    let mut starts = vec![0];
    let mut depth = 0;
    for (index, token) in all.iter().enumerate() {
        // Where braces do not match, the margin is the better guide.
        let outermost = depth == 0 || (!balanced && indent(source, token) == 0);
        if index > 0 && outermost && begins_declaration(&all, index) {
            starts.push(index);
            depth = 0;
        }
        depth = step(depth, token);
    }
    starts.push(all.len());
    let mut chunks = Vec::new();
    for run in starts.windows(2).map(|pair| &all[pair[0]..pair[1]]) {
        let (Some(first), Some(last)) = (run.first(), run.last()) else { continue };
        match unclosed_string(source, run)
            .or_else(|| too_deep(source, run))
            .or_else(|| unclosed_brace(source, run))
        {
            Some(error) => diagnostics.push(error),
            None => chunks.push(Chunk { range: first.start..last.range().end, members: members(run) }),
        }
    }
    chunks
}

/// The names that a file seems to declare, whether or not it parses.
pub fn declared_names(source: &Source) -> Vec<String> {
    const KINDS: &[&str] = &[
        "bonus", "choice", "erratum", "fact", "outcome", "rule", "ruling", "step", "table", "tiebreak",
        "value",
    ];
    let all: Vec<Token<'_>> = tokens(source.text(), 0..source.text().len()).collect();
    let name = |run: &[Token<'_>]| run[if run[3].text == "." { 4 } else { 2 }].text.to_lowercase();
    all.windows(5)
        .filter(|run| run[1].is_any(KINDS) && !run[0].is_any(&["amend", "remove"]))
        .map(name)
        .collect()
}

fn step(depth: usize, token: &Token<'_>) -> usize {
    match token.text {
        "{" => depth + 1,
        "}" => depth.saturating_sub(1),
        _ => depth,
    }
}

fn begins_declaration(run: &[Token<'_>], index: usize) -> bool {
    let token = &run[index];
    token.starts_line
        && token.is_any(DECLARATIONS)
        && run.get(index + 1).is_none_or(|next| {
            next.kind == TokenKind::Word || next.kind == TokenKind::String || next.text == "{"
        })
        && !index
            .checked_sub(1)
            .is_some_and(|last| run[last].is_any(&["amend", "remove", "optional", "odds", "."]))
}

fn indent(source: &Source, token: &Token<'_>) -> usize {
    let line = &source.text()[source.line_at(token.start).1..];
    line.len() - line.trim_start_matches([' ', '\t', '\u{a0}']).len()
}

fn members(run: &[Token<'_>]) -> Vec<Range<usize>> {
    if !run.first().is_some_and(|first| first.is_any(GROUPS)) {
        return Vec::new();
    }
    let mut starts = Vec::new();
    let mut depth = 0;
    for (index, token) in run.iter().enumerate() {
        let first = index > 0 && run[index - 1].text == "{";
        if depth == 1 && (first || token.text == "}" || begins_declaration(run, index)) {
            starts.push(token.start);
        }
        depth = step(depth, token);
    }
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn unclosed_string(source: &Source, run: &[Token<'_>]) -> Option<Diagnostic> {
    let token = run.iter().find(|token| token.kind == TokenKind::Unclosed)?;
    let error = Diagnostic::error("unclosed", "this text has no closing quotation mark");
    Some(error.at(&source.span(token.range()), "it starts here").help("add `\"` where the text ends"))
}

/// Blames the first brace whose partner stands further left than it should.
fn unclosed_brace(source: &Source, run: &[Token<'_>]) -> Option<Diagnostic> {
    let mut open: Vec<&Token<'_>> = Vec::new();
    let mut suspect = None;
    for token in run {
        if token.text == "{" {
            open.push(token);
        } else if token.text == "}" {
            let partner = open.pop();
            let misfit =
                |partner: &&Token<'_>| token.starts_line && indent(source, partner) > indent(source, token);
            suspect = suspect.or_else(|| partner.filter(misfit));
        }
    }
    let outermost = open.pop()?;
    let span = source.span(suspect.unwrap_or(outermost).range());
    let error = Diagnostic::error("unclosed", "this `{` is never closed");
    Some(error.at(&span, "it opens here").help("add `}` after the last line that belongs inside it"))
}

/// Finds nesting past the limit. Brackets nest, and so do `if`, `not`, signs and dots.
pub fn too_deep(source: &Source, run: &[Token<'_>]) -> Option<Diagnostic> {
    #[derive(Clone, Copy, Default)]
    struct Level {
        outer: usize,
        ifs: usize,
        affixes: usize,
    }
    if run.len() <= limits::NESTING {
        return None;
    }
    let mut levels = Vec::new();
    let mut level = Level::default();
    for (index, token) in run.iter().enumerate() {
        let follows = |words| index > 0 && run[index - 1].is_any(words);
        let follows_operand = index > 0
            && (run[index - 1].kind != TokenKind::Sign || follows(&[")", "]"]))
            && !follows(&["not"]);
        match token.text {
            "(" | "[" | "{" => {
                levels.push(level);
                level = Level { outer: level.outer + level.ifs + level.affixes + 1, ..Level::default() };
            }
            ")" | "]" | "}" => level = levels.pop().unwrap_or_default(),
            "." => level.affixes += 1,
            "-" if !follows_operand => level.affixes += 1,
            "," => (level.ifs, level.affixes) = (0, 0),
            _ if follows(&["."]) => {}
            _ if token.is_any(&["if"]) && !follows(&["else", "only"]) => level.ifs += 1,
            _ if token.is_any(&["not", "start", "now", "again", "round"]) => level.affixes += 1,
            _ if token.is_any(BOUNDARIES) => (level.ifs, level.affixes) = (0, 0),
            _ if token.kind == TokenKind::Sign
                || token.is_any(&["and", "or", "is", "then", "else", "when"]) =>
            {
                level.affixes = 0;
            }
            _ => {}
        }
        if level.outer + level.ifs + level.affixes > limits::NESTING {
            let message = format!("this is nested more deeply than the limit of {}", limits::NESTING);
            let error = Diagnostic::error("limit", message).at(&source.span(token.range()), "too deep");
            return Some(error.help("give the inner part a name with `let` or `value`"));
        }
    }
    None
}
