//! Checks a table and its amendments.

use super::Checker;
use super::program::{CheckedDefinition, TableCell};
use super::types::{Scalar, Type};
use crate::diagnostic::words::{counted, suggestion};
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::{Definition, Origin};
use crate::limits;
use crate::syntax::ast::{self, Covers, Literal};
use crate::syntax::too_many_cells;

type Ranges = Vec<(i64, i64)>;

/// A cell, with the number of the declaration or amendment that holds it.
struct Placed<'a> {
    cell: TableCell,
    block: usize,
    origin: Origin,
    span: &'a Span,
}

fn meet(a: &Ranges, b: &Ranges) -> Ranges {
    let pairs = a.iter().flat_map(|a| b.iter().map(move |b| (a.0.max(b.0), a.1.min(b.1))));
    pairs.filter(|(low, high)| low <= high).collect()
}

fn complement(mut ranges: Ranges) -> Ranges {
    ranges.sort_unstable();
    let mut gaps = Vec::new();
    let mut next = -limits::NUMBER;
    for (low, high) in ranges {
        gaps.extend((next < low).then_some((next, low - 1)));
        next = next.max(high + 1);
    }
    gaps.extend((next <= limits::NUMBER).then_some((next, limits::NUMBER)));
    gaps
}

impl Checker<'_> {
    pub(super) fn table(&mut self, definition: &Definition, rule: &mut CheckedDefinition) {
        let signature = &mut rule.signature;
        signature.parameters = vec![Type::UNKNOWN; definition.declaration.parameters.len()];
        let size = |cell: &ast::Cell| {
            cell.headings.iter().map(|heading| heading.span.text().split(',').count()).product::<usize>()
        };
        if definition.edits().flat_map(|(_, edit)| &edit.cells).map(size).sum::<usize>() > limits::CELLS {
            return self.diagnostics.push(too_many_cells(definition.span()));
        }
        let mut placed = Vec::new();
        for (block, (origin, edit)) in definition.edits().enumerate() {
            if let Some(cell) =
                edit.cells.first().filter(|cell| cell.headings.len() != signature.parameters.len())
            {
                let (has, needs) = (counted(cell.headings.len(), "dimension"), signature.parameters.len());
                let error = Diagnostic::error(
                    "bad_table",
                    format!("these rows have {has}, but `{}` has {needs}", definition.name()),
                );
                let help = "a table of two begins with a line of column headings, and each row then begins with its own heading";
                return self.diagnostics.push(error.at(&cell.span, "").help(help));
            }
            let first = placed.len();
            for cell in &edit.cells {
                let headings = cell.headings.iter().zip(&mut signature.parameters);
                let covers = headings.map(|(heading, of)| self.covered(heading, of)).collect();
                let value = self.literal(&cell.value, &cell.span, &mut signature.result);
                placed.push(Placed { cell: TableCell { covers, value }, block, origin, span: &cell.span });
            }
            for dimension in 0..signature.parameters.len() {
                let mut taken: Ranges =
                    placed[first..].iter().flat_map(|it| it.cell.covers[dimension].clone()).collect();
                taken.dedup();
                let rest = complement(taken);
                for (it, cell) in placed[first..].iter_mut().zip(&edit.cells) {
                    if cell.headings[dimension].covers == Covers::Otherwise {
                        it.cell.covers[dimension].clone_from(&rest);
                    }
                }
            }
        }
        // Most pairs of cells are told apart far faster than a pair of clauses.
        self.terms += placed.len();
        self.compare(placed.len().pow(2) / 40, definition.span());
        if !self.diagnostics.has_errors() {
            self.check_overlaps(definition, &placed);
        }
        rule.cells = placed.into_iter().map(|it| it.cell).collect();
    }

    fn covered(&mut self, heading: &ast::TableHeading, of: &mut Type) -> Ranges {
        match &heading.covers {
            Covers::Otherwise => Vec::new(),
            Covers::Range(bounds) => {
                self.literal(&Literal::Number(0), &heading.span, of);
                vec![(bounds.low.unwrap_or(-limits::NUMBER), bounds.high.unwrap_or(limits::NUMBER))]
            }
            Covers::Any(literals) => literals
                .iter()
                .map(|literal| self.literal(literal, &heading.span, of))
                .map(|at| (at, at))
                .collect(),
        }
    }

    /// Reads a heading or a result, which must be of one type with those before it.
    fn literal(&mut self, literal: &Literal, span: &Span, of: &mut Type) -> i64 {
        let options = &self.vocabulary.options;
        let (value, own) = match literal {
            Literal::Number(number) => (*number, Type::NUMBER),
            Literal::Flag(flag) => ((*flag).into(), Type::FLAG),
            Literal::Option(name) => match options.get_index_of(name) {
                Some(option) => (option as i64, Type::one(Scalar::Option(option))),
                None if !self.diagnostics.minds(name) => (0, Type::UNKNOWN),
                None => {
                    let error =
                        Diagnostic::error("unknown_name", format!("no choice has an option `{name}`"))
                            .at(span, "");
                    self.diagnostics.push(error.maybe_help(suggestion(name, options)));
                    (0, Type::UNKNOWN)
                }
            },
        };
        match own.unify(*of, self.vocabulary) {
            Some(both) => *of = both,
            None => {
                let message = format!(
                    "this is {}, but the others like it are each {}",
                    self.describe(own),
                    self.describe(*of)
                );
                self.diagnostics.push(Diagnostic::error("wrong_type", message).at(span, ""));
            }
        }
        value
    }

    fn check_overlaps(&mut self, definition: &Definition, placed: &[Placed<'_>]) {
        for (index, later) in placed.iter().enumerate() {
            for earlier in &placed[..index] {
                let same_block = earlier.block == later.block;
                let rivals = !self.rulebook.overrides(later.origin, earlier.origin)
                    && earlier.cell.value != later.cell.value;
                let pairs = || earlier.cell.covers.iter().zip(&later.cell.covers);
                if !(same_block || rivals)
                    || pairs().any(|(a, b)| !a.iter().any(|a| b.iter().any(|b| a.0 <= b.1 && b.0 <= a.1)))
                {
                    continue;
                }
                self.compare(placed.len() - index, later.span);
                if self.is_exhausted() {
                    return;
                }
                let settles = |last: &Placed<'_>| {
                    [earlier, later].iter().all(|it| self.rulebook.overrides(last.origin, it.origin))
                        && pairs()
                            .zip(&last.cell.covers)
                            .all(|((a, b), own)| meet(&meet(a, b), &complement(own.clone())).is_empty())
                };
                if same_block {
                    let error = Diagnostic::error(
                        "bad_table",
                        "two headings cover the same case, so it has two results",
                    );
                    return self
                        .diagnostics
                        .push(error.at(later.span, "this one").at(earlier.span, "and this one"));
                } else if !placed[index..].iter().any(settles) {
                    let what = format!("a cell of `{}`", definition.name());
                    return self.diagnostics.push(self.rulebook.conflict(
                        &what,
                        (earlier.origin, earlier.span),
                        (later.origin, later.span),
                    ));
                }
            }
        }
    }
}
