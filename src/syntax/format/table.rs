//! Aligns the columns of a table.

use unicode_width::UnicodeWidthStr;

use crate::syntax::build::{has_column_headings, is_divider};
use crate::syntax::token::is_blank;

/// Returns the cells of a row in their standard spelling, or none if the row is only a horizontal line.
pub fn cells(row: &str) -> Vec<String> {
    let cells = row.split('|').map(|cell| cell.trim_matches(is_blank)).filter(|cell| !cell.is_empty());
    if cells.clone().all(is_divider) { Vec::new() } else { cells.map(normalize).collect() }
}

/// Puts a cell in lower case, with plain hyphens, and spaced as in `1..3` or `1, 2`.
fn normalize(cell: &str) -> String {
    let (separator, spaced_separator) = if cell.contains("..") { ("..", "..") } else { (",", ", ") };
    let parts: Vec<&str> = cell.split(separator).map(|part| part.trim_matches(is_blank)).collect();
    parts.join(spaced_separator).to_lowercase().replace(['–', '—'], "-")
}

/// Returns one line for each row, with the bars lined up.
pub fn align(mut rows: Vec<Vec<String>>) -> Vec<String> {
    if has_column_headings(&rows) {
        // The corner above the rows' headings is empty.
        rows[0].insert(0, String::new());
    }
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    let line = |row: &Vec<String>| {
        let padded =
            row.iter().zip(&widths).map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width()));
        padded.collect::<Vec<_>>().join(" | ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
