//! Looks a result up in a table. Where cells overlap, the last one counts.

use super::{Evaluator, Fault, Value};
use crate::check::TableCell;
use crate::diagnostic::Span;
use crate::diagnostic::words::joined;
use crate::layer::DefId;
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

impl<'p> Evaluator<'p> {
    #[inline(never)]
    pub(super) fn look_up(&mut self, id: DefId, arguments: &[Term], span: &'p Span) -> Value {
        self.steps += self.program.checked[id].cells.len() as u64 / 4;
        match arguments.iter().map(|argument| argument.number()).collect::<Option<Vec<i64>>>() {
            Some(numbers) => self.look_up_known(id, &numbers, span),
            None => self.look_up_symbolic(id, arguments, span),
        }
    }

    fn look_up_known(&mut self, id: DefId, arguments: &[i64], span: &'p Span) -> Value {
        let table = &self.program.checked[id];
        let covers = |(ranges, argument): (&Vec<(i64, i64)>, &i64)| {
            ranges.iter().any(|(low, high)| (low..=high).contains(&argument))
        };
        if let Some(cell) =
            table.cells.iter().rev().find(|cell| cell.covers.iter().zip(arguments).all(covers))
        {
            return Value::from_literal(cell.value);
        }
        let shown: Vec<String> = arguments
            .iter()
            .zip(&table.signature.parameters)
            .filter_map(|(number, parameter)| {
                self.format_value(&Value::One(Term::Known(*number)), *parameter)
            })
            .collect();
        self.steps += 10;
        Value::One(self.fail(Fault::OutsideTable(id, Some(joined(shown, "and")), span)))
    }

    /// Builds a chain of selections, one for each cell.
    fn look_up_symbolic(&mut self, id: DefId, arguments: &[Term], span: &'p Span) -> Value {
        let cells = &self.program.checked[id].cells;
        let mut result = Value::One(self.fail(Fault::OutsideTable(id, None, span)));
        for cell in cells {
            let is_match = self.cell_covers(cell, arguments);
            result = self.select(is_match, Value::from_literal(cell.value), result);
        }
        self.steps += 4 * cells.len() as u64;
        // A fault in any argument is the result, even if no test above had to read that argument.
        let check = arguments.iter().rev().fold(YES, |check, argument| self.graph.then(*argument, check));
        self.select(check, result.clone(), result)
    }

    fn cell_covers(&mut self, cell: &TableCell, arguments: &[Term]) -> Term {
        let mut covers_all = YES;
        for (ranges, &argument) in cell.covers.iter().zip(arguments) {
            let mut in_any_range = NO;
            for &(low, high) in ranges {
                let is_above = self.graph.compare(Op::AtMost, Term::Known(low), argument);
                let is_below = self.graph.compare(Op::AtMost, argument, Term::Known(high));
                let in_range = self.graph.and(is_above, is_below);
                in_any_range = self.graph.or(in_any_range, in_range);
            }
            covers_all = self.graph.and(covers_all, in_any_range);
        }
        covers_all
    }
}
