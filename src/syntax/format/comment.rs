//! Aligns the comments at the ends of neighbouring lines.

use unicode_width::UnicodeWidthStr;

use crate::syntax::token::{TokenKind, tokens};

/// A comment that follows some code on its line.
struct TrailingComment {
    line_start: usize,
    start: usize,
    end: usize,
    /// The display width of all that is before it on its line.
    column: usize,
}

/// Pads each trailing comment out to the furthest column among those on consecutive lines.
pub fn align_trailing(text: &str) -> String {
    let comments: Vec<TrailingComment> = tokens(text, 0..text.len())
        .filter(|token| token.kind == TokenKind::Comment && !token.starts_line)
        .map(|token| {
            let line_start = text[..token.start].rfind('\n').map_or(0, |newline| newline + 1);
            let column = text[line_start..token.start].width();
            TrailingComment { line_start, start: token.start, end: token.range().end, column }
        })
        .collect();
    let mut aligned = String::new();
    let mut copied = 0;
    for neighbours in comments.chunk_by(|above, below| above.end + 1 == below.line_start) {
        let column = neighbours.iter().map(|comment| comment.column).max().unwrap_or(0);
        for comment in neighbours {
            aligned += &text[copied..comment.start];
            aligned += &" ".repeat(column - comment.column);
            copied = comment.start;
        }
    }
    aligned + &text[copied..]
}
