//! Escapes text for Markdown, so that nothing from a rule file can become markup.

use crate::diagnostic::words::show_controls;

/// Escapes the characters that are markup within a line.
pub fn escape_inline(text: &str) -> String {
    let mut escaped = String::new();
    let text = show_controls(text.trim());
    for (index, c) in text.char_indices() {
        match c {
            // Not every forum accepts a backslash before these.
            '<' => escaped += "&lt;",
            '&' if !text[index + 1..].starts_with(' ') => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Also escapes what would begin a list, a quotation or a horizontal rule at the start of a line.
pub fn escape_line(text: &str) -> String {
    let mut escaped = escape_inline(text);
    let digits = escaped.len() - escaped.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    if escaped[digits..].starts_with(['-', '+', '=', '>', '.', ')']) {
        escaped.insert(digits, '\\');
    }
    escaped
}
