//! Guesses what a broken line was meant to say, so that a syntax error can show the corrected line.
//!
//! [`habits`] and [`forms`] propose fixes freely. One is accepted only if it takes the parser further.

mod fix;
mod forms;
mod habits;

use std::ops::Range;

use pest::Parser as _;

use super::failure::ParseFailure;
use super::grammar::{Grammar, Rule};
use super::token::{Token, code_tokens};
use fix::Fix;
pub use forms::{LACKS_AMEND, LACKS_KIND};

/// Each fix is tested by parsing from the start of its declaration, so none is tried after this many bytes.
const MAX_BYTES: usize = 2_000;
/// The most fixes that are made to one line.
const MAX_FIXES: usize = 5;

/// A corrected line.
pub struct Repair {
    /// Where its first mistake was, in the text of the failure.
    pub range: Range<usize>,
    /// What that mistake was, if that says more than what the parser expected.
    pub reason: Option<String>,
    /// The line, with all its mistakes fixed.
    pub line: String,
}

/// Returns a correction of the line on which a parse failed, if one can be found.
pub fn repair_line(failure: &ParseFailure<'_>) -> Option<Repair> {
    let ParseFailure { start_rule, text, position, .. } = *failure;
    let line_end = text[position..].find('\n').map_or(text.len(), |length| position + length);
    let mut text = text[..line_end].trim_end().to_owned();
    if text.len() > MAX_BYTES || position >= text.len() {
        return None;
    }
    let (first_fix, mut next_failure) = apply_best_fix(start_rule, &mut text, position)?;
    for _ in 1..MAX_FIXES {
        let Some(position) = next_failure else { break };
        let Some((_, next)) = apply_best_fix(start_rule, &mut text, position) else { break };
        next_failure = next;
    }
    if next_failure.is_some() && !first_fix.is_certain(failure.text) {
        return None;
    }
    let line = respell_flags(text.lines().last()?.trim());
    Some(Repair { range: first_fix.range, reason: first_fix.reason, line })
}

/// Applies the first fix that takes the parser past the token after it, for a failure on the last line of `text`.
/// Returns the fix, and the position of the next failure if there is one.
fn apply_best_fix(start_rule: Rule, text: &mut String, position: usize) -> Option<(Fix, Option<usize>)> {
    let line_start = text.rfind('\n').map_or(0, |newline| newline + 1);
    let line: Vec<Token<'_>> = code_tokens(text, line_start..text.len()).collect();
    let found = line.iter().position(|token| token.range().end > position)?;
    let mut fixes = habits::fixes(text, &line, found).chain(forms::fixes(text, &line, found));
    let (fix, fixed_text, next_failure) = fixes.find_map(|fix| {
        let fixed = fix.apply(text);
        let next_failure = failure_position(start_rule, &fixed.text);
        let is_progress = next_failure
            .is_none_or(|next| next > fixed.tail_start || (next == fixed.tail_start && fix.is_certain(text)));
        is_progress.then_some((fix, fixed.text, next_failure))
    })?;
    drop(fixes);
    *text = fixed_text;
    Some((fix, next_failure))
}

/// Returns where a text fails to parse. Running out of text is no failure, since the later lines have been cut off.
fn failure_position(start_rule: Rule, text: &str) -> Option<usize> {
    let error = Grammar::parse(start_rule, text).err()?;
    let position = ParseFailure::new(start_rule, text, &error).position;
    code_tokens(text, position..text.len()).next().is_some().then_some(position)
}

/// Replaces `true` and `false`, which parse as names and so never get a fix. A line with a string is left alone.
fn respell_flags(line: &str) -> String {
    if line.contains('"') {
        return line.to_owned();
    }
    let respell = |word| match word {
        "true" => "yes",
        "false" => "no",
        word => word,
    };
    line.split(' ').map(respell).collect::<Vec<_>>().join(" ")
}
