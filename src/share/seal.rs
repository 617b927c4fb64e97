//! A comment with a hash of the rest of its file, by which a command knows that it may replace what it wrote.

use crate::layer::digest;
use crate::load::normalize_whitespace;

const WORDS: &str = "replaces this file only if it has not been edited since. ";
const DIGITS: usize = 12;

/// Returns the words of the seal for a text. They go in a comment, on a line that is added anywhere in that text.
pub fn seal(command: &str, text: &str) -> String {
    format!("`rankfile {command}` {WORDS}{}", hash(text))
}

fn hash(text: &str) -> String {
    digest([normalize_whitespace(text)])[..DIGITS].to_owned()
}

/// Returns whether a text is as a command sealed it, or `None` if it has no seal.
pub fn is_unedited(command: &str, text: &str) -> Option<bool> {
    let (before, rest) = text.split_once(WORDS)?;
    let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
    let is_by_command = before.ends_with(&format!("`rankfile {command}` "));
    let before = &before[..before.rfind('\n').map_or(0, |newline| newline + 1)];
    Some(is_by_command && line.starts_with(&hash(&format!("{before}{after}"))))
}
