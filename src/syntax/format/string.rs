//! Splits a string where a line break would read the same as what is there.

use super::statement::{At, Joint, Word};
use crate::syntax::token::is_blank;

/// The pieces of a string, in straight quotation marks. Only prose may be broken between them.
pub fn pieces(string: &str, is_prose: bool) -> Vec<Word> {
    let mut rest = crate::syntax::build::unquoted(string);
    let mut pieces = Vec::new();
    let mut piece = Word::plain("\"", true);
    let mut in_hole = false;
    while let Some(c) = rest.chars().next() {
        let blanks = rest.find(|c| !is_blank(c)).unwrap_or(rest.len());
        let (taken, after) = rest.split_at(blanks.max(c.len_utf8()));
        let is_broken = taken.contains(['\n', '\r']);
        if is_prose && !in_hole && (is_broken || taken == " ") {
            let joint = Some(Joint { at: At::InString, depth: 0 });
            let next = Word { joint, breaks: usize::from(is_broken), ..Word::plain("", true) };
            pieces.push(std::mem::replace(&mut piece, next));
        } else {
            in_hole = (in_hole || (c == '{' && !piece.text.ends_with('\\'))) && c != '}';
            piece.text += if is_broken { " " } else { taken };
        }
        rest = after;
    }
    piece.text.push('"');
    pieces.push(piece);
    pieces
}
