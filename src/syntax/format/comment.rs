//! Lines up the comments that end neighbouring lines.

use unicode_width::UnicodeWidthStr;

use crate::syntax::token::{TokenKind, tokens};

/// A comment that follows some code.
struct Remark {
    start: usize,
    line_start: usize,
    end: usize,
    column: usize,
}

pub fn aligned(text: &str) -> String {
    let all =
        tokens(text, 0..text.len()).filter(|token| token.kind == TokenKind::Comment && !token.starts_line);
    let remarks = all.map(|token| {
        let line_start = text[..token.start].rfind('\n').map_or(0, |at| at + 1);
        Remark {
            start: token.start,
            line_start,
            end: token.range().end,
            column: text[line_start..token.start].width(),
        }
    });
    let remarks: Vec<Remark> = remarks.collect();
    let (mut result, mut at) = (String::new(), 0);
    for run in remarks.chunk_by(|above, below| above.end + 1 == below.line_start) {
        let column = run.iter().map(|remark| remark.column).max().unwrap_or(0);
        for remark in run {
            result += &text[at..remark.start];
            result += &" ".repeat(column - remark.column);
            at = remark.start;
        }
    }
    result + &text[at..]
}
