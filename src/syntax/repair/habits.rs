//! Fixes for habits from English and from other languages, such as `==` for `is`.

use super::fix::Fix;
use crate::syntax::token::{Token, code_tokens};

/// Each habit, with what to write instead. They are tried in this order.
const HABITS: &[(&str, &str)] = &[
    ("is more than", ">"),
    ("is greater than", ">"),
    ("is less than", "<"),
    ("is fewer than", "<"),
    ("is at least", ">="),
    ("is at most", "<="),
    ("more than", ">"),
    ("less than", "<"),
    ("equals", "is"),
    ("==", "is"),
    ("==", "="),
    ("!=", "is not"),
    ("<>", "is not"),
    ("≠", "is not"),
    ("=>", ">="),
    ("=<", "<="),
    ("≥", ">="),
    ("≤", "<="),
    ("=", "is"),
    ("=", ":"),
    ("gives :", "gives"),
    ("when :", "when"),
    ("reason :", "reason"),
    ("source :", "source"),
    ("text :", "text"),
    ("extends :", "extends"),
    (":", "="),
    ("&&", "and"),
    ("||", "or"),
    ("//", "#"),
    ("/*", "#"),
    ("&", "and"),
    ("!", "not"),
    ("×", "*"),
    ("÷", "/"),
    ("–", "-"),
    ("—", "-"),
    ("−", "-"),
    (";", ""),
    (",", ""),
    ("+", ""),
    ("point", ""),
    ("points", ""),
    ("if", "when"),
    ("has", "."),
    ("remove", "drop"),
    ("change", "amend"),
    ("max", "at most"),
    ("maximum", "at most"),
    ("min", "at least"),
    ("minimum", "at least"),
    ("rule", "house rule"),
    ("houserule", "house rule"),
    ("house_rule", "house rule"),
    ("for unit", "for each unit"),
    ("per unit", "for each unit"),
    ("for every", "for each"),
];

/// Returns a fix for each habit that `line[found]` is part of. The tokens of `line` are from `text`.
pub fn fixes<'a>(text: &'a str, line: &'a [Token<'a>], found: usize) -> impl Iterator<Item = Fix> {
    HABITS.iter().filter_map(move |&(habit, replacement)| {
        let words: Vec<&str> = code_tokens(habit, 0..habit.len()).map(|token| token.text).collect();
        // The parser takes `gives:` for a label, and so fails only at the token after it.
        let look_back = if habit.ends_with(" :") { words.len() } else { words.len() - 1 };
        let tokens = (found.saturating_sub(look_back)..=found)
            .filter_map(|start| line.get(start..start + words.len()))
            .find(|tokens| tokens.iter().zip(&words).all(|(token, word)| token.is_any(&[word])))?;
        let written = &text[tokens[0].start..tokens[tokens.len() - 1].range().end];
        // `= =` has the same tokens as `==`, but is not that habit.
        if !habit.contains(' ') && written.len() != habit.len() {
            return None;
        }
        let reason = match replacement {
            "" => format!("no `{written}` is needed here"),
            _ => format!("rules write `{replacement}` here, not `{written}`"),
        };
        Some(Fix::replacing(tokens, replacement.to_owned())?.because(reason))
    })
}
