//! The dash, `-`, which tables and combat files write for a target that no roll can reach.

/// How a dash is stored. It is above any number that a file or a table can state.
pub const CANNOT: i64 = 1_000_000_000_000_000;
/// What a dash counts as in arithmetic, in a table's headings, and when compared with a plain number.
pub const DASH_NUMBER: i64 = 7;

/// Whether a text is a hyphen, or a dash that a word processor may have made of one.
pub fn is_dash(text: &str) -> bool {
    matches!(text, "-" | "–" | "—")
}
