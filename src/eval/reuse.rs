//! Reuses the block of a value that a `roll` repeats, such as one attack.
//!
//! When the order of a step depends on dice or inputs, each actor has a turn in several waves. The graph of one attack
//! is large, and is nearly always the same in all of them. So it is sealed as a block of its own, which later calls
//! draw from again for as long as the outcomes that it read are unchanged.

use super::frame::Local;
use super::{Evaluator, Frame, Value};
use crate::check::{Expr, Moment};
use crate::layer::DefId;
use crate::tape::{Redraw, Term, YES};

/// A set of outcomes, as a Bloom filter. A false member costs only work that could have been reused.
#[derive(Clone, Copy, Default)]
pub(super) struct OutcomeSet(u128);

impl OutcomeSet {
    pub(super) const BITS: usize = u128::BITS as usize;

    /// Returns the index of each bit that is set.
    pub(super) fn bits(self) -> impl Iterator<Item = usize> {
        let without_lowest = |bits: &u128| Some(bits & bits.wrapping_sub(1));
        std::iter::successors(Some(self.0), without_lowest)
            .take_while(|bits| *bits != 0)
            .map(|bits| bits.trailing_zeros() as usize)
    }

    pub(super) fn insert(&mut self, outcome: DefId) {
        self.0 |= 1 << (outcome.index() % Self::BITS);
    }

    pub(super) fn extend(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// A definition, its owner, whether it is read `at start`, and its arguments.
pub(super) type Call = (DefId, usize, bool, Vec<i64>);

pub(super) struct ReusableRoll {
    redraw: Redraw,
    /// The outcomes that it read.
    pub(super) reads: OutcomeSet,
}

impl<'p> Evaluator<'p> {
    /// Evaluates one result of a `roll` whose dice are symbolic.
    pub(super) fn eval_repeated(&mut self, each: &'p Expr, frame: Frame<'p>) -> Term {
        let outer = std::mem::replace(&mut self.may_reuse, true);
        let result = self.eval_term(each, frame);
        self.may_reuse = outer;
        result
    }

    /// Identifies a read of a value that rolls dice, if nothing but the call and the outcomes can affect it.
    pub(super) fn reusable_call(
        &self,
        id: DefId,
        owner: usize,
        arguments: &[Local<'p>],
        moment: Moment,
    ) -> Option<Call> {
        let checked = &self.program.checked[id];
        let is_plain = self.trace.is_none()
            && self.fixed_face.is_none()
            && self.rolled_facts.is_none()
            && !self.is_rerolling
            && self.recursions.is_empty();
        if !is_plain || checked.signature.result.list || checked.body.as_ref()?.roll.is_some() {
            return None;
        }
        let known = |argument: &Local<'p>| match argument {
            Local::Ready(Value::One(Term::Known(number)), _) => Some(*number),
            _ => None,
        };
        Some((id, owner, moment == Moment::Start, arguments.iter().map(known).collect::<Option<_>>()?))
    }

    /// Draws from the call's block. If it has none, `eval` gives its result, which is sealed to make one.
    #[inline(never)]
    pub(super) fn reuse(&mut self, call: Call, eval: impl FnOnce(&mut Self) -> Value) -> Value {
        if let Some(roll) = self.reusable_rolls.get(&call) {
            self.outcomes_read.extend(roll.reads);
            return Value::One(self.graph.redraw(&roll.redraw));
        }
        self.graph.open_scope();
        let outer_reads = std::mem::take(&mut self.outcomes_read);
        let value = eval(self);
        let reads = self.outcomes_read;
        self.outcomes_read.extend(outer_reads);
        let overrun = self.overrun_fault(self.program.rulebook.definitions[call.0].span());
        if let Value::Target { number, needed } = value {
            let mut results = [number, needed];
            self.graph.seal(YES, &mut results, overrun);
            return Value::Target { number: results[0], needed: results[1] };
        }
        let (result, redraw) = self.graph.seal_for_reuse(value.term(), overrun);
        if let Some(redraw) = redraw {
            self.reusable_rolls.insert(call, ReusableRoll { redraw, reads });
        }
        Value::One(result)
    }
}
