//! Finds where declarations begin, so that each is parsed alone, and refuses what pest must not see.

use std::ops::Range;

use super::token::{Token, TokenKind, code};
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
    "gives", "only", "unless", "times", "plus", "minus", "let", "set", "add", "expect", "value", "fact",
    "outcome", "next", "bonus", "forbid", "warn", "step",
];

/// One top-level declaration and, if it is a group, the declarations inside it.
pub struct Chunk {
    pub range: Range<usize>,
    pub members: Vec<Range<usize>>,
}

pub fn chunks(source: &Source, diagnostics: &mut Diagnostics) -> Vec<Chunk> {
    let text = source.text();
    let all: Vec<Token<'_>> = code(text, 0..text.len()).collect();
    let count = |sign| all.iter().filter(|token| token.text == sign).count();
    let balanced = count("{") == count("}");
    let mut starts = vec![0];
    let (mut depth, mut margin) = (0, all.first().map_or(0, |first| indent(source, first)));
    for (index, token) in all.iter().enumerate() {
        // Where braces do not match, the margin is the better guide.
        let outermost = || if balanced { depth == 0 } else { indent(source, token) <= margin };
        if index > 0 && token.starts_line && outermost() && begins_declaration(&all, index) {
            starts.push(index);
            margin = indent(source, token);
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
            .or_else(|| too_long(source, run))
            .or_else(|| unclosed_brace(source, run))
        {
            Some(error) => {
                diagnostics.push(error);
                super::recovery::excuse(source, first.start..last.range().end, diagnostics);
            }
            None => chunks.push(Chunk { range: first.start..last.range().end, members: members(run) }),
        }
    }
    chunks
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
    // Another language's comment stands alone, so that it does not spoil the declaration above it.
    if token.starts_line
        && token.text == "/"
        && run.get(index + 1).is_some_and(|next| next.is_any(&["/", "*"]))
    {
        return true;
    }
    token.starts_line
        && token.is_any(DECLARATIONS)
        && run.get(index + 1).is_none_or(|next| {
            next.kind == TokenKind::Word || next.kind == TokenKind::String || next.text == "{"
        })
        && !index
            .checked_sub(1)
            .is_some_and(|last| run[last].is_any(&["amend", "remove", "optional", "odds", "."]))
        && !is_name(run, index)
}

/// Whether one of the unreserved words that can begin a declaration is here a name, such as an option `house`.
fn is_name(run: &[Token<'_>], index: usize) -> bool {
    let Some(last) = index.checked_sub(1).map(|last| &run[last]) else { return false };
    let next = run.get(index + 1);
    let has_second_word = match run[index].text.to_lowercase().as_str() {
        "house" | "special" => next.is_some_and(|next| next.is_any(&["rule"])),
        "bundled" => next.is_some_and(|next| next.is_any(&["file"])),
        "odds" => next.is_some_and(|next| next.is_any(&["example"]) && !next.starts_line),
        "version" => next.is_some_and(|next| next.kind == TokenKind::String),
        _ => return false,
    };
    // No name follows a brace or a text, so there it is a declaration with a word missing.
    !has_second_word && last.text != "}" && last.kind != TokenKind::String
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
    let is_inches = |other: &Token<'_>| {
        let inside = other.text.trim_end_matches('"');
        other.kind == TokenKind::String
            && inside.ends_with(|c: char| c.is_ascii_digit())
            && source.line_at(other.start).0 == source.line_at(token.start).0
    };
    let help = match run.iter().any(is_inches) {
        true => "a mark for inches ends the text too soon: write `12\\\"` or `12 inches`",
        false => "add `\"` where the text ends",
    };
    Some(error.at(&source.span(token.range()), "it starts here").help(help))
}

/// Finds a name, a title or a source that results could not repeat on every line.
fn too_long(source: &Source, run: &[Token<'_>]) -> Option<Diagnostic> {
    const FREE: &[&str] = &[
        "text", "reason", "question", "answer", "because", "say", "from", "file", "where", "is", "extends",
        "include",
    ];
    let mut long = run.iter().enumerate().filter(|(_, token)| token.text.len() > limits::NAME_LETTERS);
    long.find_map(|(index, token)| {
        let follows = |back: usize, words| index.checked_sub(back).is_some_and(|at| run[at].is_any(words));
        let is_string = token.kind == TokenKind::String;
        if is_string && (follows(1, FREE) || follows(2, &["forbid", "warn"])) {
            return None;
        }
        let most =
            if is_string && follows(1, &["source"]) { limits::SOURCE_LETTERS } else { limits::NAME_LETTERS };
        let error = Diagnostic::too_many("this", most, "letters").at(&source.span(token.range()), "");
        (token.text.chars().count() > most + 2 * usize::from(is_string))
            .then(|| error.help("keep it short, and say the rest in a `text` note"))
    })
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
        /// The affixes inside the brackets that have just closed, and the most that any term here has had.
        inner: usize,
        peak: usize,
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
            ")" | "]" => {
                let inner = std::mem::replace(&mut level, levels.pop().unwrap_or_default());
                level.inner = level.inner.max(inner.peak);
            }
            "}" => level = levels.pop().unwrap_or_default(),
            "." => level.affixes += 1,
            "-" if !follows_operand => level.affixes += 1,
            "," => (level.ifs, level.affixes) = (0, 0),
            _ if follows(&["."]) => {}
            _ if token.is_any(&["if"]) && !follows(&["else", "only"]) => level.ifs += 1,
            _ if token.is_any(&["not", "start", "now", "again", "round"]) => level.affixes += 1,
            _ if token.is_any(BOUNDARIES) || (follows(&["at"]) && token.is_any(&["most", "least"])) => {
                (level.ifs, level.affixes) = (0, 0)
            }
            _ if token.kind == TokenKind::Sign
                || token.is_any(&["and", "or", "is", "then", "else", "when"]) =>
            {
                level.affixes = 0;
            }
            _ => {}
        }
        if level.affixes == 0 && !matches!(token.text, ")" | "]") {
            level.inner = 0;
        }
        level.peak = level.peak.max(level.inner + level.affixes);
        if level.outer + level.ifs + level.inner + level.affixes > limits::NESTING {
            let message = format!("this is nested more deeply than the limit of {}", limits::NESTING);
            let error = Diagnostic::error("limit", message).at(&source.span(token.range()), "too deep");
            return Some(error.help("give the inner part a name with `let` or `value`"));
        }
    }
    None
}
