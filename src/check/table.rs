//! Checks a table and its amendments.

use super::checker::Checker;
use super::program::{CheckedDefinition, TableCell};
use super::types::{Scalar, Type};
use crate::diagnostic::words::{counted, suggestion};
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::{Definition, Origin};
use crate::limits;
use crate::syntax::ast::{self, HeadingPattern, Literal};
use crate::syntax::too_many_cells;

/// A set of integers, as inclusive ranges.
type RangeSet = Vec<(i64, i64)>;

/// Comparing this many pairs of cells is about as much work as comparing one pair of clauses.
const CELL_PAIRS_PER_COMPARISON: usize = 40;

/// A cell, with where it was written.
struct WrittenCell<'a> {
    cell: TableCell,
    /// 0 for the declaration, and then 1 onwards for the amendments.
    edit: usize,
    origin: Origin,
    span: &'a Span,
}

fn intersection(a: &RangeSet, b: &RangeSet) -> RangeSet {
    let mut shared = Vec::new();
    for &(a_low, a_high) in a {
        let overlaps = b.iter().map(|&(b_low, b_high)| (a_low.max(b_low), a_high.min(b_high)));
        shared.extend(overlaps.filter(|(low, high)| low <= high));
    }
    shared
}

fn intersects(a: &RangeSet, b: &RangeSet) -> bool {
    a.iter().any(|(a_low, a_high)| b.iter().any(|(b_low, b_high)| a_low <= b_high && b_low <= a_high))
}

fn complement(mut ranges: RangeSet) -> RangeSet {
    ranges.sort_unstable();
    let mut gaps = Vec::new();
    let mut next = -limits::NUMBER;
    for (low, high) in ranges {
        if next < low {
            gaps.push((next, low - 1));
        }
        next = next.max(high + 1);
    }
    if next <= limits::NUMBER {
        gaps.push((next, limits::NUMBER));
    }
    gaps
}

/// Makes each `otherwise` heading cover all that the other headings of one declaration or amendment leave out.
fn fill_otherwise(cells: &mut [WrittenCell<'_>], syntax: &[ast::Cell], dimension: usize) {
    let mut covered: RangeSet =
        cells.iter().flat_map(|written| written.cell.covers[dimension].clone()).collect();
    covered.dedup();
    let rest = complement(covered);
    for (written, syntax) in cells.iter_mut().zip(syntax) {
        if syntax.headings[dimension].pattern == HeadingPattern::Otherwise {
            written.cell.covers[dimension].clone_from(&rest);
        }
    }
}

impl Checker<'_> {
    pub fn check_table(&mut self, definition: &Definition, checked: &mut CheckedDefinition) {
        let dimensions = definition.declaration.parameters.len();
        let signature = &mut checked.signature;
        signature.parameters = vec![Type::UNKNOWN; dimensions];
        // A heading such as `spear, halberd` counts once for each of its cases.
        let cases = |cell: &ast::Cell| {
            cell.headings.iter().map(|heading| heading.span.text().split(',').count()).product::<usize>()
        };
        if definition.edits().flat_map(|(_, edit)| &edit.cells).map(cases).sum::<usize>() > limits::CELLS {
            self.diagnostics.push(too_many_cells(definition.span()));
            return;
        }
        let mut cells = Vec::new();
        for (edit, (origin, declaration)) in definition.edits().enumerate() {
            if let Some(cell) = declaration.cells.first()
                && cell.headings.len() != dimensions
            {
                let found = counted(cell.headings.len(), "dimension");
                let message =
                    format!("these rows have {found}, but `{}` has {dimensions}", definition.name());
                let help = "a table of two begins with a line of column headings, and each row then begins with its own heading";
                self.diagnostics.push(Diagnostic::error("bad_table", message).at(&cell.span, "").help(help));
                return;
            }
            let first = cells.len();
            for cell in &declaration.cells {
                let headings = cell.headings.iter().zip(&mut signature.parameters);
                let covers = headings.map(|(heading, ty)| self.heading_ranges(heading, ty)).collect();
                let value = self.literal(&cell.value, &cell.span, &mut signature.result);
                cells.push(WrittenCell { cell: TableCell { covers, value }, edit, origin, span: &cell.span });
            }
            for dimension in 0..dimensions {
                fill_otherwise(&mut cells[first..], &declaration.cells, dimension);
            }
        }
        self.node_count += cells.len();
        self.spend(cells.len().pow(2) / CELL_PAIRS_PER_COMPARISON, definition.span());
        if !self.diagnostics.has_errors()
            && let Some(error) = self.first_overlap(definition, &cells)
        {
            self.diagnostics.push(error);
        }
        checked.cells = cells.into_iter().map(|written| written.cell).collect();
    }

    /// The arguments that a heading covers. `ty` is the type of its dimension so far, which this narrows.
    fn heading_ranges(&mut self, heading: &ast::TableHeading, ty: &mut Type) -> RangeSet {
        match &heading.pattern {
            HeadingPattern::Otherwise => Vec::new(),
            HeadingPattern::Range(bounds) => {
                self.unify_cell_type(Type::NUMBER, &heading.span, ty);
                vec![(bounds.low.unwrap_or(-limits::NUMBER), bounds.high.unwrap_or(limits::NUMBER))]
            }
            HeadingPattern::Any(literals) => {
                let values = literals.iter().map(|literal| self.literal(literal, &heading.span, ty));
                values.map(|value| (value, value)).collect()
            }
        }
    }

    /// The value of a heading or a result. `ty` is the type of those before it, which this narrows.
    fn literal(&mut self, literal: &Literal, span: &Span, ty: &mut Type) -> i64 {
        let options = &self.vocabulary.options;
        let (value, found) = match literal {
            Literal::Number(number) => (*number, Type::NUMBER),
            Literal::Flag(flag) => ((*flag).into(), Type::FLAG),
            Literal::Option(name) => {
                let Some(option) = options.get_index_of(name) else {
                    if self.should_report_unknown(name) {
                        let error =
                            Diagnostic::error("unknown_name", format!("no choice has an option `{name}`"));
                        self.diagnostics.push(error.at(span, "").maybe_help(suggestion(name, options)));
                    }
                    return 0;
                };
                (option as i64, Type::one(Scalar::Option(option)))
            }
        };
        self.unify_cell_type(found, span, ty);
        value
    }

    fn unify_cell_type(&mut self, found: Type, span: &Span, ty: &mut Type) {
        match found.unify(*ty, self.vocabulary) {
            Some(unified) => *ty = unified,
            None => {
                let (found, expected) = (self.describe(found), self.describe(*ty));
                let message = format!("this is {found}, but the others like it are each {expected}");
                self.diagnostics.push(Diagnostic::error("wrong_type", message).at(span, ""));
            }
        }
    }

    /// The error for the first two cells that cover the same case and must not: two in one block of rows, or two
    /// from sibling rulesets that disagree, unless a later cell overrides both.
    fn first_overlap(&mut self, definition: &Definition, cells: &[WrittenCell<'_>]) -> Option<Diagnostic> {
        let rulebook = self.rulebook;
        for (index, later) in cells.iter().enumerate() {
            for earlier in &cells[..index] {
                let is_same_edit = earlier.edit == later.edit;
                let disagree = !rulebook.overrides(later.origin, earlier.origin)
                    && earlier.cell.value != later.cell.value;
                let dimensions = || earlier.cell.covers.iter().zip(&later.cell.covers);
                if !(is_same_edit || disagree) || !dimensions().all(|(a, b)| intersects(a, b)) {
                    continue;
                }
                self.spend(cells.len() - index, later.span);
                if self.is_exhausted() {
                    return None;
                }
                if is_same_edit {
                    let error = Diagnostic::error(
                        "bad_table",
                        "two headings cover the same case, so it has two results",
                    );
                    return Some(error.at(later.span, "this one").at(earlier.span, "and this one"));
                }
                let settles = |last: &WrittenCell<'_>| {
                    let covers_overlap = |((a, b), covered): (_, &RangeSet)| {
                        intersection(&intersection(a, b), &complement(covered.clone())).is_empty()
                    };
                    rulebook.overrides(last.origin, earlier.origin)
                        && rulebook.overrides(last.origin, later.origin)
                        && dimensions().zip(&last.cell.covers).all(covers_overlap)
                };
                if !cells[index..].iter().any(settles) {
                    let what = format!("a cell of `{}`", definition.name());
                    return Some(rulebook.conflict_error(
                        &what,
                        (earlier.origin, earlier.span),
                        (later.origin, later.span),
                    ));
                }
            }
        }
        None
    }
}
