//! Lays two versions of a table on one grid, so that they can be compared however their headings divide the values.
//!
//! For example, rows headed `1 to 4` in one table and `3 to 6` in the other are cut into the cases: 0 or less,
//! 1 to 2, 3 to 4, 5 to 6, and 7 or more. Neither table's result changes within a case.

use std::collections::BTreeSet;

use super::Program;
use crate::diagnostic::Span;
use crate::layer::{Definition, Origin};
use crate::syntax::ast::{Bounds, HeadingPattern, Literal};

/// A value that no option or flag has, so that only `otherwise` matches it.
const NO_OPTION: i64 = -1;

/// A table, and the program that it was checked in.
#[derive(Clone, Copy)]
pub struct TableRef<'a> {
    pub program: &'a Program,
    pub definition: &'a Definition,
}

/// The cell that applies in some case, and where it was written.
#[derive(Clone, Copy)]
pub struct MatchedCell<'a> {
    pub value: &'a Literal,
    pub origin: Origin,
    pub span: &'a Span,
}

/// Returns the cases along one axis, within each of which neither table's result changes.
pub fn axis_cases(tables: [&Definition; 2], axis: usize) -> Vec<HeadingPattern> {
    // A cut at `n` falls between `n - 1` and `n`.
    let mut cuts = BTreeSet::new();
    let mut cases = Vec::new();
    let cells =
        tables.into_iter().flat_map(Definition::edits).flat_map(|(_, declaration)| &declaration.cells);
    for heading in cells.filter_map(|cell| cell.headings.get(axis)) {
        match &heading.pattern {
            HeadingPattern::Range(Bounds { low, high }) => {
                cuts.extend(*low);
                cuts.extend(high.map(|high| high + 1));
            }
            HeadingPattern::Any(literals) => {
                for literal in literals {
                    if let Literal::Number(number) = literal {
                        cuts.extend([*number, number + 1]);
                        continue;
                    }
                    let case = HeadingPattern::Any(vec![literal.clone()]);
                    if !cases.contains(&case) {
                        cases.push(case);
                    }
                }
            }
            HeadingPattern::Otherwise => {}
        }
    }
    if cuts.is_empty() {
        cases.push(HeadingPattern::Otherwise);
        return cases;
    }
    let mut low = None;
    for cut in cuts {
        cases.push(HeadingPattern::Range(Bounds { low, high: Some(cut - 1) }));
        low = Some(cut);
    }
    cases.push(HeadingPattern::Range(Bounds { low, high: None }));
    cases
}

impl<'a> TableRef<'a> {
    /// Finds the cell that applies to one case from each axis. A later cell overrides an earlier one.
    pub fn look_up(self, cases: &[&HeadingPattern]) -> Option<MatchedCell<'a>> {
        let Self { program, definition } = self;
        let arguments: Vec<i64> = cases.iter().map(|case| self.representative(case)).collect();
        let checked_cells = &program.checked[program.rulebook.id_of(&definition.key())?].cells;
        let index = checked_cells.iter().rposition(|cell| {
            let mut axes = cell.covers.iter().zip(&arguments);
            axes.all(|(ranges, argument)| ranges.iter().any(|(low, high)| (low..=high).contains(&argument)))
        })?;
        // The checked cells are in the same order as the written ones.
        let mut written_cells = definition
            .edits()
            .flat_map(|(origin, declaration)| declaration.cells.iter().map(move |cell| (origin, cell)));
        let (origin, cell) = written_cells.nth(index)?;
        Some(MatchedCell { value: &cell.value, origin, span: &cell.span })
    }

    /// Returns one value that falls within a case, as the evaluator would represent it.
    fn representative(self, case: &HeadingPattern) -> i64 {
        match case {
            HeadingPattern::Range(bounds) => bounds.low.or(bounds.high).unwrap_or(0),
            HeadingPattern::Any(literals) => match literals.first() {
                Some(Literal::Flag(flag)) => (*flag).into(),
                Some(Literal::Option(name)) => {
                    self.program.vocabulary.options.get_index_of(name).map_or(NO_OPTION, |index| index as i64)
                }
                _ => NO_OPTION,
            },
            HeadingPattern::Otherwise => NO_OPTION,
        }
    }
}
