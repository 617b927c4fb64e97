//! Lines up the columns of a table.

use unicode_width::UnicodeWidthStr;

use crate::syntax::table::{has_columns, is_ruled};
use crate::syntax::token::is_blank;

/// The cells of a row in their one spelling, or none if it is only a ruled line.
pub fn cells(row: &str) -> Vec<String> {
    let cells = row.split('|').map(|cell| cell.trim_matches(is_blank)).filter(|cell| !cell.is_empty());
    if cells.clone().all(is_ruled) { Vec::new() } else { cells.map(spelt).collect() }
}

fn spelt(cell: &str) -> String {
    let (between, with) = if cell.contains("..") { ("..", "..") } else { (",", ", ") };
    let parts: Vec<&str> = cell.split(between).map(|part| part.trim_matches(is_blank)).collect();
    parts.join(with).to_lowercase().replace(['–', '—'], "-")
}

/// One line for each row.
pub fn aligned(mut rows: Vec<Vec<String>>) -> Vec<String> {
    if has_columns(&rows) {
        rows[0].insert(0, String::new());
    }
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.width().max(*width));
    }
    let line = |row: &Vec<String>| {
        let padded =
            row.iter().zip(&widths).map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width()));
        padded.collect::<Vec<_>>().join(" | ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
