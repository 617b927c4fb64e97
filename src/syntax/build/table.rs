//! Builds the cells of a table from its rows. The grammar only splits a row at its bars.

use super::{Builder, children};
use crate::diagnostic::words::counted;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::syntax::ast::{Bounds, Cell, HeadingPattern, Literal, TableHeading};
use crate::syntax::dash::{CANNOT, DASH_NUMBER, is_dash};
use crate::syntax::grammar::Rule;
use crate::syntax::parse_tree::Pair;
use crate::syntax::token::is_blank;

impl Builder<'_> {
    /// Returns a cell for each result, with the heading of its row, and of its column if there are columns.
    pub(super) fn cells(&mut self, rows: Vec<Pair<'_>>) -> Option<Vec<Cell>> {
        let rows: Vec<Vec<Span>> = rows
            .into_iter()
            .map(|row| self.entry_spans(row))
            .filter(|row| !row.iter().map(Span::text).all(is_divider))
            .collect();
        let (columns, rows) = if has_column_headings(&rows) {
            let columns = rows[0].iter().map(|span| self.heading(span)).collect::<Option<Vec<_>>>()?;
            (Some(columns), &rows[1..])
        } else {
            (None, &rows[..])
        };

        // A heading that lists several values counts once for each.
        let value_count = |heading: &Span| heading.text().split(',').count();
        let values_down: usize = rows.iter().filter_map(|row| row.first()).map(value_count).sum();
        let values_across = columns
            .as_ref()
            .map_or(1, |columns| columns.iter().map(|column| value_count(&column.span)).sum());
        if values_down.saturating_mul(values_across) > limits::CELLS {
            return self.fail(too_many_cells(rows.first()?.first()?));
        }

        let width = columns.as_ref().map_or(1, Vec::len);
        let mut cells = Vec::new();
        for row in rows {
            let (heading, results) = row.split_first()?;
            if results.len() != width {
                let message = format!("this row has {}, but needs {width}", counted(results.len(), "result"));
                let error = Diagnostic::error("bad_table", message)
                    .at(&heading.to(row.last()?), "")
                    .help("a row is one line: its heading, then each result, with `|` between them");
                return self.fail(error);
            }
            let heading = self.heading(heading)?;
            for (index, span) in results.iter().enumerate() {
                let column = columns.as_ref().map(|columns| columns[index].clone());
                let headings = std::iter::once(heading.clone()).chain(column).collect();
                cells.push(Cell { headings, value: self.literal(span, span.text())?, span: span.clone() });
            }
        }
        Some(cells)
    }

    /// Returns the span of each entry in a row that is not empty, without the space around it.
    fn entry_spans(&self, row: Pair<'_>) -> Vec<Span> {
        let trimmed = |cell: Pair<'_>| {
            let (span, text) = (self.span(&cell), cell.as_str());
            let start = span.end - text.trim_start_matches(is_blank).len();
            self.source.span(start..start + text.trim_matches(is_blank).len())
        };
        children(row, Rule::cell).map(trimmed).filter(|span| span.start < span.end).collect()
    }

    fn heading(&mut self, span: &Span) -> Option<TableHeading> {
        let text = span.text();
        let pattern = if text.eq_ignore_ascii_case("otherwise") {
            HeadingPattern::Otherwise
        } else if text.contains("..") {
            HeadingPattern::Range(self.bounds(span)?)
        } else {
            let literal = |part| match self.literal(span, part)? {
                Literal::Number(CANNOT) => Some(Literal::Number(DASH_NUMBER)),
                literal => Some(literal),
            };
            HeadingPattern::Any(text.split(',').map(literal).collect::<Option<_>>()?)
        };
        Some(TableHeading { pattern, span: span.clone() })
    }

    /// Builds a range such as `1..3` or `5..`, in a table's heading or after a fact's type.
    pub(super) fn bounds(&mut self, span: &Span) -> Option<Bounds> {
        let parse_end = |text: &str| match text.trim_matches(is_blank) {
            "" => Ok(None),
            text => text.parse::<i32>().map(|end| Some(i64::from(end))),
        };
        let (low, high) = span.text().split_once("..")?;
        if let (Ok(low), Ok(high)) = (parse_end(low), parse_end(high))
            && low.zip(high).is_none_or(|(low, high)| low <= high)
        {
            return Some(Bounds { low, high });
        }
        let error = Diagnostic::error("bad_range", format!("`{}` is not a range", span.text()))
            .at(span, "")
            .help("write the lower number first, as in `1..3`, or leave one end open, as in `5..`");
        self.fail(error)
    }

    /// Builds a result, or one value of a heading. `text` is all or part of `span`.
    fn literal(&mut self, span: &Span, text: &str) -> Option<Literal> {
        let text = text.trim_matches(is_blank).to_lowercase();
        if is_dash(&text) {
            return Some(Literal::Number(CANNOT));
        }
        if text == "yes" || text == "no" {
            return Some(Literal::Flag(text == "yes"));
        }
        if let Ok(number) = text.strip_suffix('+').unwrap_or(&text).parse::<i32>() {
            return Some(Literal::Number(number.into()));
        }
        if text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
        {
            return Some(Literal::Option(text.replace([' ', '-'], "_")));
        }
        let help =
            "write a number, `5+`, `-`, `yes`, `no` or an option; a heading may be a range such as `1..3`";
        let error = Diagnostic::error("bad_table", format!("a table cannot hold `{text}`"));
        self.fail(error.at(span, "").help(help))
    }
}

/// The error for a table that is over the limit, alone or with its amendments.
pub fn too_many_cells(span: &Span) -> Diagnostic {
    let error = Diagnostic::too_many("this table", limits::CELLS, "cells");
    error.at(span, "").help("let one heading cover a range, such as `5..10`")
}

/// Whether the first row holds the headings of columns. In a table without them, each row has two entries: a
/// heading and a result.
pub fn has_column_headings<T>(rows: &[Vec<T>]) -> bool {
    matches!(rows, [first, second, ..] if first.len() != 2 || second.len() > 2)
}

/// Whether an entry is part of a horizontal line, such as Markdown puts under a table's headings.
pub fn is_divider(entry: &str) -> bool {
    entry.len() > 1 && entry.chars().all(|c| "-:=+".contains(c))
}
