//! Applies the `set`s and `add`s of a wave to outcomes.

use crate::check::{Body, Clause, Moment};
use crate::combat::FactSlot;
use crate::eval::{Evaluator, Fault, Value, all_slots};
use crate::syntax::ast::Verb;
use crate::tape::op::Op;
use crate::tape::{NO, Term};

/// A `set` or an `add` that may happen to one slot.
pub struct OutcomeWrite<'p> {
    pub slot: FactSlot,
    pub clause: &'p Clause,
    /// Whether it happens. If the step has no `set` of this outcome, nothing needs that, and this is always `NO`.
    pub active: Term,
    /// 0 where it does not happen. For a `set`, it is packed.
    pub amount: Term,
}

/// Whether the combat file says what happened to an outcome, so that no `set` may change it.
pub fn is_given(evaluator: &Evaluator<'_>, slot: FactSlot) -> bool {
    evaluator.takes_outcomes && evaluator.roster.given.contains_key(&slot)
}

fn current_value(evaluator: &mut Evaluator<'_>, slot: FactSlot) -> Value {
    let span = evaluator.program.rulebook.definitions[slot.id()].span();
    evaluator.read_stored(slot.id(), slot.owner(), slot.other(), Moment::Now, span)
}

pub fn packed_value(evaluator: &mut Evaluator<'_>, slot: FactSlot) -> Term {
    let value = current_value(evaluator, slot);
    evaluator.pack(slot.id(), &value)
}

/// Returns the packed value of an outcome after all of one wave's writes to it.
///
/// The `add`s sum. A `set` that happens together with an `add`, or with a `set` of another value, is a fault. The
/// term that shows it goes in `checks`.
pub fn merge_writes<'p>(
    evaluator: &mut Evaluator<'p>,
    slot: FactSlot,
    writes: &[OutcomeWrite<'p>],
    checks: &mut Vec<Term>,
) -> Term {
    let old = current_value(evaluator, slot);
    let (sets, adds): (Vec<_>, Vec<_>) = writes.iter().partition(|write| write.clause.verb() == Verb::Set);

    let mut sum = adds.iter().fold(old.clone(), |sum, add| {
        evaluator.combine(Op::Add, &sum, &Value::One(add.amount), add.clause.span())
    });
    if !adds.is_empty() {
        sum = apply_limit(evaluator, slot, &old, sum);
    }
    let sum = evaluator.pack(slot.id(), &sum);
    let any_added = adds.iter().fold(NO, |any, add| evaluator.graph.or(any, add.active));

    let (mut any_set, mut set_value) = (NO, NO);
    for set in &sets {
        let differs = evaluator.graph.compare(Op::NotEqual, set_value, set.amount);
        let contradicts_set = evaluator.graph.and(any_set, differs);
        let contradicts = evaluator.graph.or(any_added, contradicts_set);
        let is_contested = evaluator.graph.and(set.active, contradicts);
        set_value = evaluator.graph.select(set.active, set.amount, set_value);
        if is_contested != NO {
            let rival = adds.first().unwrap_or(&sets[0]).clause.span();
            let fault = evaluator.fail(Fault::Contested(slot, rival, set.clause.span()));
            set_value = evaluator.graph.select(is_contested, fault, set_value);
        }
        any_set = evaluator.graph.or(any_set, set.active);
    }
    checks.push(set_value);
    evaluator.graph.select(any_set, set_value, sum)
}

/// Caps a sum at the outcome's `at most`. An `old` value that was already over the limit is not reduced.
fn apply_limit(evaluator: &mut Evaluator<'_>, slot: FactSlot, old: &Value, sum: Value) -> Value {
    let outcome = &evaluator.program.checked[slot.id()];
    let Some(limit) = &outcome.limit else { return sum };
    let ends = [slot.owner(), slot.other()].map(|index| Term::Known(index as i64));
    let arguments = &ends[..=outcome.signature.parameters.len()];
    evaluator.with_frame(slot.id(), limit, arguments, |evaluator, frame| {
        limit.clauses.iter().filter(|clause| clause.verb() == Verb::AtMost).fold(sum, |sum, clause| {
            let applies = evaluator.eval_term(&clause.applies, frame);
            let cap = evaluator.eval(&clause.amount, frame);
            let cap = evaluator.combine(Op::Max, &cap, old, clause.span());
            let capped = evaluator.combine(Op::Min, &sum, &cap, clause.span());
            evaluator.select(applies, capped, sum)
        })
    })
}

/// Makes every outcome that a step could write a fault wherever `check` is one. If it is not known who acts, then
/// nothing that they could write is known either.
pub fn propagate_fault(evaluator: &mut Evaluator<'_>, body: &Body, check: Term) {
    for place in body.clauses.iter().filter_map(|clause| clause.place.as_ref()) {
        for slot in all_slots(evaluator.program, evaluator.roster, place.id) {
            if evaluator.spend(4) && !is_given(evaluator, slot) {
                let old = packed_value(evaluator, slot);
                let new = evaluator.graph.then(check, old);
                evaluator.write(slot, new);
            }
        }
    }
}
