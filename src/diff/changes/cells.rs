//! Compares two versions of a table by the results that they give.

use super::collector::{PendingEdit, RuleText};
use super::patch::EditTarget;
use crate::check::grid::{MatchedCell, TableRef, axis_cases};
use crate::diagnostic::words::joined;
use crate::layer::Definition;
use crate::limits;
use crate::show;
use crate::syntax::ast::{Bounds, HeadingPattern, Literal};
use crate::syntax::commas;

/// Tables whose common grid is larger than this are compared by whole rows.
const MAX_GRID: usize = 4 * limits::CELLS;

/// What the two tables give in one case of the last axis.
struct CellPair<'a> {
    case: &'a HeadingPattern,
    old: Option<MatchedCell<'a>>,
    new: Option<MatchedCell<'a>>,
}

/// Returns an edit for each run of adjacent cells that changes in the same way.
pub fn compare(old: TableRef<'_>, new: TableRef<'_>) -> Vec<PendingEdit> {
    if written_cells(old.definition).eq(written_cells(new.definition)) {
        return Vec::new();
    }
    let parameters = &new.definition.declaration.parameters;
    let axes: Vec<Vec<HeadingPattern>> =
        (0..parameters.len()).map(|axis| axis_cases([old.definition, new.definition], axis)).collect();
    let is_comparable = old.definition.kind() == new.definition.kind()
        && old.definition.declaration.parameters.len() == parameters.len()
        && axes.iter().map(Vec::len).product::<usize>() <= MAX_GRID;
    // A table with one axis is treated as a single row with no heading.
    let (rows, columns): (Vec<Option<&HeadingPattern>>, _) = match &axes[..] {
        [columns] if is_comparable => (vec![None], columns),
        [rows, .., columns] if is_comparable => (rows.iter().map(Some).collect(), columns),
        _ => return replace_rows(Some(old.definition), Some(new.definition)),
    };
    let mut edits = Vec::new();
    for row in rows {
        let look_up = |case| {
            let cases: Vec<&HeadingPattern> = row.into_iter().chain([case]).collect();
            CellPair { case, old: old.look_up(&cases), new: new.look_up(&cases) }
        };
        let pairs: Vec<CellPair<'_>> = columns.iter().map(look_up).collect();
        for run in pairs.chunk_by(|a, b| is_same_cell(a.old, b.old) && is_same_cell(a.new, b.new)) {
            let CellPair { old, new, .. } = run[0];
            if old.map(|cell| cell.value) == new.map(|cell| cell.value) {
                continue;
            }
            let cases: Vec<&HeadingPattern> = run.iter().map(|pair| pair.case).collect();
            let headings = row.map(|row| merged_heading(&[row])).into_iter().chain([merged_heading(&cases)]);
            let label = commas(
                parameters
                    .iter()
                    .zip(headings)
                    .map(|(parameter, heading)| format!("{} {heading}", parameter.name.text)),
            );
            edits.push(PendingEdit::new(
                EditTarget::Cell,
                Some(&label),
                old.map(cell_text),
                new.map(cell_text),
            ));
        }
    }
    edits
}

/// Returns edits that drop every row of `old` and add every row of `new`. It serves for a table that only one
/// ruleset has, and for two that cannot be compared cell by cell.
pub fn replace_rows(old: Option<&Definition>, new: Option<&Definition>) -> Vec<PendingEdit> {
    let dropped = written_rows(old).map(|row| PendingEdit::new(EditTarget::Row, None, Some(row), None));
    let added = written_rows(new).map(|row| PendingEdit::new(EditTarget::Row, None, None, Some(row)));
    dropped.chain(added).collect()
}

fn written_rows(table: Option<&Definition>) -> impl Iterator<Item = RuleText> {
    table.into_iter().flat_map(Definition::edits).flat_map(|(origin, declaration)| {
        show::rows(declaration).into_iter().map(move |row| RuleText::new(row, origin, &declaration.name.span))
    })
}

/// The headings and value of each cell, as written.
fn written_cells(table: &Definition) -> impl Iterator<Item = (Vec<&HeadingPattern>, &Literal)> {
    let cells = table.edits().flat_map(|(_, declaration)| &declaration.cells);
    cells.map(|cell| (cell.headings.iter().map(|heading| &heading.pattern).collect(), &cell.value))
}

/// Whether two cells have the same value and origin, so that one edit can report both.
fn is_same_cell(a: Option<MatchedCell<'_>>, b: Option<MatchedCell<'_>>) -> bool {
    a.map(|cell| (cell.value, cell.origin)) == b.map(|cell| (cell.value, cell.origin))
}

fn cell_text(cell: MatchedCell<'_>) -> RuleText {
    RuleText::new(cell.span.text(), cell.origin, cell.span)
}

/// Writes adjacent cases as one heading.
fn merged_heading(cases: &[&HeadingPattern]) -> String {
    let (Some(HeadingPattern::Range(first)), Some(HeadingPattern::Range(last))) =
        (cases.first(), cases.last())
    else {
        return joined(cases, "or");
    };
    match (first.low, last.high) {
        (Some(low), Some(high)) if low == high => low.to_string(),
        (low, high) => Bounds { low, high }.to_string(),
    }
}
