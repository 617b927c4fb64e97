//! Turns a string into words. In a string, a line break reads as one space, so prose can be broken at any single
//! space without changing its meaning.

use super::document::{BreakPoint, Word};
use crate::syntax::build::strip_quotes;
use crate::syntax::keywords::BreakKind;
use crate::syntax::token::is_blank;

#[derive(Clone, Copy, PartialEq)]
pub enum StringStyle {
    /// A note or a message, which may be broken between its words.
    Prose,
    /// A title, a name or a path, which stays on one line.
    Unbroken,
}

/// Returns the pieces of a string token, with straight quotation marks around the whole.
pub fn split(string: &str, style: StringStyle) -> Vec<Word> {
    let mut rest = strip_quotes(string);
    let mut pieces = Vec::new();
    let mut piece = Word::spaced("\"");
    let mut in_hole = false;
    while let Some(c) = rest.chars().next() {
        // Takes a whole run of white space, or else one character.
        let blanks = rest.find(|c| !is_blank(c)).unwrap_or(rest.len());
        let (taken, after) = rest.split_at(blanks.max(c.len_utf8()));
        let has_newline = taken.contains(['\n', '\r']);
        if style == StringStyle::Prose && !in_hole && (has_newline || taken == " ") {
            pieces.push(piece);
            piece = Word {
                break_point: Some(BreakPoint { kind: BreakKind::InString, depth: 0 }),
                newlines_before: usize::from(has_newline),
                ..Word::spaced("")
            };
        } else {
            match c {
                '{' if !piece.text.ends_with('\\') => in_hole = true,
                '}' => in_hole = false,
                _ => {}
            }
            piece.text += if has_newline { " " } else { taken };
        }
        rest = after;
    }
    piece.text.push('"');
    pieces.push(piece);
    pieces
}
