//! [`Scorer`]: scores one combat many times, with different values for some of its numbers.

use std::ops::RangeInclusive;

use super::{Combat, Options, OutcomeSource};
use crate::check::Type;
use crate::combat::{FactSlot, fold_key};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::eval::{Faults, Value};
use crate::layer::Namespace;
use crate::limits;
use crate::round;
use crate::syntax::ast::Thing;
use crate::syntax::commas;
use crate::tape::Formula;
use crate::tape::op::as_fault;

/// The rules compiled for one combat, with some numbers left open.
///
/// It does not run `forbid` or `warn`.
pub struct Scorer<'a> {
    combat: &'a Combat,
    /// Outputs the two sides' scores, followed by the terms that must be checked for faults.
    formula: Formula,
    inputs: Vec<ScorerInput>,
    faults: Faults<'a>,
}

/// A number or flag that was left open.
struct ScorerInput {
    range: RangeInclusive<i64>,
    /// Its place among the formula's inputs, or `None` if that never reads it.
    index: Option<usize>,
}

impl Combat {
    /// Prepares to score this combat with other values for some numbers or flags.
    /// Each is given as the name of a unit, fighter or side, and then its key: `("Orcs", "models")`.
    ///
    /// # Errors
    /// If there is no such number or flag, or the rules need too much work.
    pub fn scorer(&self, open: &[(&str, &str)]) -> Result<Scorer<'_>, Diagnostics> {
        let mut evaluator = self.run_context(OutcomeSource::File, &Options::default()).first_round();
        let mut open_terms = Vec::new();
        for (name, key) in open {
            let Some((slot, range)) = self.find_input(name, key) else {
                let message = format!("this combat has no number or flag `{key}` for `{name}`");
                return Err(Diagnostic::error("unknown_key", message).into());
            };
            let term = evaluator.graph.input(*range.start(), *range.end());
            let packed = evaluator.pack(slot.id(), &Value::One(term));
            evaluator.write(slot, packed);
            open_terms.push((range, term));
        }
        let checks: Vec<_> =
            round::play_to_score(&mut evaluator).into_iter().flat_map(|stage| stage.checks).collect();
        let scores = self.roster.in_file_order(Thing::Side).into_iter().map(|side| evaluator.score(side));
        let outputs: Vec<_> = scores.chain(checks).collect();
        evaluator.check_budget()?;
        let (formula, input_terms) = Formula::new(&evaluator.graph, &outputs);
        let inputs = open_terms
            .into_iter()
            .map(|(range, term)| ScorerInput {
                range,
                index: input_terms.iter().position(|input| *input == term),
            })
            .collect();
        Ok(Scorer { combat: self, formula, inputs, faults: evaluator.faults })
    }

    /// Finds the stored number or flag `key` of the unit, fighter or side `name`, and the values that it may take.
    fn find_input(&self, name: &str, key: &str) -> Option<(FactSlot, RangeInclusive<i64>)> {
        let program = self.rules.program();
        [Thing::Unit, Thing::Fighter, Thing::Side].into_iter().find_map(|thing| {
            let id = program.rulebook.find(Namespace::Readable, Some(thing), &fold_key(key))?;
            let bounds = program.checked[id].stored.filter(|stored| stored.per.is_none())?.bounds;
            let range = match program.checked[id].signature.result {
                Type::FLAG => 0..=1,
                Type::NUMBER => bounds.low.unwrap_or(-limits::STORED)..=bounds.high.unwrap_or(limits::STORED),
                _ => return None,
            };
            let owner = *self.roster.find(thing, name).first()?;
            Some((FactSlot::new(program, id, owner, 0), range))
        })
    }
}

impl Scorer<'_> {
    /// Returns both sides' scores, in the order of the combat file. `values` holds the open numbers, with flags
    /// as 0 or 1.
    ///
    /// # Errors
    /// If a value is missing or out of its bounds, or the rules go wrong on these values.
    #[inline]
    pub fn score(&mut self, values: &[i64]) -> Result<[i64; 2], Diagnostics> {
        if values.len() != self.inputs.len() {
            return Err(self.bad_values_error());
        }
        for (ScorerInput { range, index }, value) in self.inputs.iter().zip(values) {
            if !range.contains(value) {
                return Err(self.bad_values_error());
            }
            if let Some(index) = index {
                self.formula.set_input(*index, *value);
            }
        }
        let mut outputs = self.formula.evaluate();
        let scores = [outputs.next().unwrap_or(0), outputs.next().unwrap_or(0)];
        match outputs.find_map(as_fault) {
            Some(fault) => Err(self.faults.report([fault], self.combat.rules.program(), &self.combat.roster)),
            None => Ok(scores),
        }
    }

    #[cold]
    fn bad_values_error(&self) -> Diagnostics {
        let ranges = self
            .inputs
            .iter()
            .map(|ScorerInput { range, .. }| format!("{} to {}", range.start(), range.end()));
        let message = format!("this scorer takes {} values, each within its bounds", self.inputs.len());
        Diagnostic::error("bad_value", message).help(commas(ranges)).into()
    }
}
