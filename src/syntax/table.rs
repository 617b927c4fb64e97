//! Builds the cells of a table from its rows.

use super::Rule;
use super::ast::{Bounds, Cell, Covers, Literal, TableHeading};
use super::build::{Builder, Pair, children};
use super::token::is_blank;
use crate::diagnostic::words::counted;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;

/// How `-` is held: as a score that no roll reaches. It is above any number that a file or a table can state.
pub const CANNOT: i64 = 1_000_000_000_000_000;
/// What `-` counts as in arithmetic, in a table's headings and against a plain number.
pub const DASH_NUMBER: i64 = 7;

pub fn is_dash(text: &str) -> bool {
    matches!(text, "-" | "–" | "—")
}

pub fn too_many_cells(span: &Span) -> Diagnostic {
    let error = Diagnostic::too_many("this table", limits::CELLS, "cells");
    error.at(span, "").help("let one heading cover a range, such as `5..10`")
}

impl Builder<'_> {
    pub fn cells(&mut self, rows: Vec<Pair<'_>>) -> Option<Vec<Cell>> {
        let rows: Vec<Vec<Span>> = rows
            .into_iter()
            .map(|row| self.entries(row))
            .filter(|row| !row.iter().map(Span::text).all(is_ruled))
            .collect();
        let (columns, rows) = match has_columns(&rows) {
            true => (Some(self.headings(&rows[0])?), &rows[1..]),
            false => (None, &rows[..]),
        };
        let width = columns.as_ref().map_or(1, Vec::len);
        let size = |heading: &Span| heading.text().split(',').count();
        let across =
            columns.as_ref().map_or(1, |columns| columns.iter().map(|column| size(&column.span)).sum());
        let firsts = || rows.iter().filter_map(|row| row.first());
        if firsts().map(size).sum::<usize>().saturating_mul(across) > limits::CELLS {
            return self.fail(too_many_cells(firsts().next()?));
        }
        let mut cells = Vec::new();
        for row in rows {
            let (heading, results) = row.split_first()?;
            if results.len() != width {
                let message = format!("this row has {}, but needs {width}", counted(results.len(), "result"));
                let error = Diagnostic::error("bad_table", message).at(&heading.to(row.last()?), "");
                return self.fail(
                    error.help("a row is one line: its heading, then each result, with `|` between them"),
                );
            }
            let heading = self.heading(heading)?;
            for (index, span) in results.iter().enumerate() {
                let column = columns.iter().map(|columns| columns[index].clone());
                let headings = std::iter::once(heading.clone()).chain(column).collect();
                cells.push(Cell { headings, value: self.literal(span, span.text())?, span: span.clone() });
            }
        }
        Some(cells)
    }

    fn entries(&self, row: Pair<'_>) -> Vec<Span> {
        let trimmed = |cell: Pair<'_>| {
            let (span, text) = (self.span(&cell), cell.as_str());
            let start = span.end - text.trim_start_matches(is_blank).len();
            self.source.span(start..start + text.trim_matches(is_blank).len())
        };
        children(row, Rule::cell).map(trimmed).filter(|span| span.start < span.end).collect()
    }

    fn headings(&mut self, row: &[Span]) -> Option<Vec<TableHeading>> {
        row.iter().map(|span| self.heading(span)).collect()
    }

    fn heading(&mut self, span: &Span) -> Option<TableHeading> {
        let text = span.text();
        let covers = if text.eq_ignore_ascii_case("otherwise") {
            Covers::Otherwise
        } else if text.contains("..") {
            Covers::Range(self.bounds(span)?)
        } else {
            let literal = |part| match self.literal(span, part)? {
                Literal::Number(CANNOT) => Some(Literal::Number(DASH_NUMBER)),
                literal => Some(literal),
            };
            Covers::Any(text.split(',').map(literal).collect::<Option<_>>()?)
        };
        Some(TableHeading { covers, span: span.clone() })
    }

    pub fn bounds(&mut self, span: &Span) -> Option<Bounds> {
        let end = |text: &str| match text.trim_matches(is_blank) {
            "" => Some(None),
            text => text.parse::<i32>().ok().map(|end| Some(i64::from(end))),
        };
        let (low, high) = span.text().split_once("..")?;
        match end(low).zip(end(high)) {
            Some((low, high)) if low.zip(high).is_none_or(|(low, high)| low <= high) => {
                Some(Bounds { low, high })
            }
            _ => {
                let error =
                    Diagnostic::error("bad_range", format!("`{}` is not a range", span.text())).at(span, "");
                self.fail(
                    error.help(
                        "write the lower number first, as in `1..3`, or leave one end open, as in `5..`",
                    ),
                )
            }
        }
    }

    fn literal(&mut self, span: &Span, text: &str) -> Option<Literal> {
        let text = text.trim_matches(is_blank).to_lowercase();
        let is_word = text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c));
        Some(match (text.as_str(), text.strip_suffix('+').unwrap_or(&text).parse::<i32>()) {
            _ if is_dash(&text) => Literal::Number(CANNOT),
            ("yes" | "no", _) => Literal::Flag(text == "yes"),
            (_, Ok(number)) => Literal::Number(number.into()),
            _ if is_word => Literal::Option(text.replace([' ', '-'], "_")),
            _ => {
                let error =
                    Diagnostic::error("bad_table", format!("a table cannot hold `{text}`")).at(span, "");
                return self.fail(error.help("write a number, `5+`, `-`, `yes`, `no` or an option; a heading may be a range such as `1..3`"));
            }
        })
    }
}

/// A first row that is one short of the second holds the headings of the columns.
pub fn has_columns<T>(rows: &[Vec<T>]) -> bool {
    matches!(rows, [first, second, ..] if first.len() != 2 || second.len() > 2)
}

/// Whether a cell is only part of a ruled line, as Markdown has.
pub fn is_ruled(cell: &str) -> bool {
    cell.len() > 1 && cell.chars().all(|c| "-:=+".contains(c))
}
