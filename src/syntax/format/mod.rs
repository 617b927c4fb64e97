//! The formatter, which gives a rule file its one layout.
//!
//! Three choices are left to the author: where blank lines go, whether a short block stands on one line, and at
//! which of the sensible places a long line is broken.
//!
//! [`read`] turns pest's parse tree into a [`document`] of statements and words, which keeps the comments and line
//! breaks that the syntax tree drops. [`mod@write`] lays that out, with [`mod@line`] breaking long statements, and
//! [`comment`] then aligns the trailing comments.

mod comment;
mod document;
mod line;
mod read;
mod string;
mod table;
mod write;

use super::ast::Item;
use super::file::parse;
use super::token::{TokenKind, tokens};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};

/// Returns the formatted text of a file, or its syntax errors.
///
/// A bundle is returned unchanged, because its lines must stay those of its sources.
pub fn format(source: &Source) -> Result<String, Diagnostics> {
    let items = parse_strictly(source)?;
    if matches!(items.first(), Some(Item::Bundle(_))) {
        return Ok(source.text().to_owned());
    }
    let text = comment::align_trailing(&write::file(&read::file(source)));
    let formatted = Source::new(source.name(), text);

    // As a safeguard, the result must have the same tree and the same comments. A span's `Debug` omits its position,
    // so two trees print alike if only their layout differs.
    let is_same_tree = |reparsed: Vec<Item>| format!("{reparsed:?}") == format!("{items:?}");
    if parse_strictly(&formatted).is_ok_and(is_same_tree) && comments(&formatted).eq(comments(source)) {
        return Ok(formatted.text().to_owned());
    }
    let message =
        format!("{} is left as it is, because it would not read the same once laid out", source.name());
    let help =
        "if it is near the limit on size, split it with `include`; otherwise this is a fault in rankfile";
    Err(Diagnostic::error("unformattable", message).help(help).into())
}

/// Parses a file, and fails if it has any error.
fn parse_strictly(source: &Source) -> Result<Vec<Item>, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let items = parse(source, &mut diagnostics);
    diagnostics.sort();
    diagnostics.into_result().map(|_warnings| items)
}

fn comments(source: &Source) -> impl Iterator<Item = &str> {
    tokens(source.text(), 0..source.text().len())
        .filter(|token| token.kind == TokenKind::Comment)
        .map(|token| token.text.trim_end())
}
