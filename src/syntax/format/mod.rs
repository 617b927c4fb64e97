//! Gives a rule file its one layout.
//!
//! Three choices stay the author's: where blank lines go, whether a short block stands on one line, and which
//! of the sensible places a long line is broken at.

mod comment;
mod line;
mod read;
mod statement;
mod string;
mod table;
mod write;

use super::ast::Item;
use super::token::{TokenKind, tokens};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};

/// The text, laid out. A bundle is given back as it is, because its lines are those of its sources.
pub fn format(source: &Source) -> Result<String, Diagnostics> {
    let items = sound(source)?;
    if matches!(items.first(), Some(Item::Bundle(_))) {
        return Ok(source.text().to_owned());
    }
    let laid = Source::new(source.name(), comment::aligned(&write::file(&read::file(source))));
    // A span prints without its place, so two trees print alike if only their layout differs.
    let is_same = |again: Vec<Item>| format!("{again:?}") == format!("{items:?}");
    if sound(&laid).is_ok_and(is_same) && comments(&laid).eq(comments(source)) {
        return Ok(laid.text().to_owned());
    }
    let message =
        format!("{} is left as it is, because it would not read the same once laid out", source.name());
    let help =
        "if it is near the limit on size, split it with `include`; otherwise this is a fault in rankfile";
    Err(Diagnostic::error("unformattable", message).help(help).into())
}

fn sound(source: &Source) -> Result<Vec<Item>, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let items = super::parse(source, &mut diagnostics);
    diagnostics.sort();
    diagnostics.checked().map(|_| items)
}

fn comments(source: &Source) -> impl Iterator<Item = &str> {
    let all = tokens(source.text(), 0..source.text().len());
    all.filter(|token| token.kind == TokenKind::Comment).map(|token| token.text.trim_end())
}
