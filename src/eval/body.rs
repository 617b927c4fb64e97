//! Evaluates a body's clauses in their fixed stages: guards, `gives`, `times`, `plus` and `minus`, then the limits.

use super::trace::{ClauseEffect, Subject};
use super::{Evaluator, Frame, Value};
use crate::check::{Clause, Type};
use crate::syntax::ast::Verb;
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

/// The stages that follow `gives`. Within a stage, clauses apply in the order written.
const ADJUSTMENT_STAGES: [&[Verb]; 4] =
    [&[Verb::Times], &[Verb::Plus, Verb::Minus], &[Verb::AtMost], &[Verb::AtLeast]];
/// How many of those stages come before the limits.
const STAGES_BEFORE_LIMITS: usize = 2;

impl<'p> Evaluator<'p> {
    /// Evaluates a frame's body. The result is 0 where a guard fails.
    pub fn eval_body(&mut self, frame: Frame<'p>) -> Value {
        let passes = self.eval_guards(frame);
        if passes == NO && self.trace.is_some() && self.dice.is_none() {
            // A failed guard is worth reporting only if the body would otherwise have given something.
            let mut worth_something = false;
            self.untraced(|evaluator| {
                worth_something = evaluator
                    .eval_amount(frame, &ADJUSTMENT_STAGES)
                    .term()
                    .number()
                    .is_some_and(|amount| amount != 0)
            });
            self.trace_denial(worth_something);
        }
        if passes == NO || passes.is_fault() {
            return Value::One(passes);
        }
        let amount = self.eval_amount(frame, &ADJUSTMENT_STAGES);
        self.select(passes, amount, Value::One(NO))
    }

    /// Like [`eval_body`](Self::eval_body), but skips `at most` and `at least`.
    pub(super) fn eval_before_limits(&mut self, frame: Frame<'p>) -> Value {
        let passes = self.eval_guards(frame);
        let amount = self.eval_amount(frame, &ADJUSTMENT_STAGES[..STAGES_BEFORE_LIMITS]);
        self.select(passes, amount, Value::One(NO))
    }

    /// Returns whether every guard passes. One that fails overrides a fault in another, so their order cannot matter.
    #[inline(never)]
    pub fn eval_guards(&mut self, frame: Frame<'p>) -> Term {
        let mut all_pass = YES;
        self.steps += frame.body.clauses.len() as u64 / 4;
        for clause in &frame.body.clauses {
            let verb = clause.verb();
            // A `drop` has had its effect already, in the checker. It is evaluated only to explain that.
            if verb == Verb::Drop && self.trace.is_some() {
                self.record_clause(clause, frame, |evaluator| {
                    (
                        NO,
                        (evaluator.eval_term(&clause.applies, frame) == YES).then_some(ClauseEffect::Dropped),
                    )
                });
            }
            if !matches!(verb, Verb::OnlyIf | Verb::Unless) || all_pass == NO {
                continue;
            }
            let passes = self.record_clause(clause, frame, |evaluator| {
                let applies = evaluator.eval_term(&clause.applies, frame);
                if applies == NO {
                    return (YES, None);
                }
                let test = evaluator.eval_term(&clause.amount, frame);
                let test = if verb == Verb::Unless { evaluator.graph.not(test) } else { test };
                match evaluator.graph.select(applies, test, YES) {
                    NO => (NO, Some(ClauseEffect::Denied { worth_something: false })),
                    passes => (passes, Some(ClauseEffect::Passed)),
                }
            });
            if passes != YES {
                self.log_effect(clause);
            }
            all_pass = self.graph.both(all_pass, passes);
        }
        all_pass
    }

    /// Evaluates `gives`, and then applies these stages of adjustments.
    fn eval_amount(&mut self, frame: Frame<'p>, stages: &[&[Verb]]) -> Value {
        let mut amount = frame.body.gives.as_ref().map_or(Value::One(NO), |gives| self.eval(gives, frame));
        let has_no_adjustment = frame.body.clauses.len() == 1 && frame.body.clauses[0].verb() < Verb::Times;
        if has_no_adjustment || matches!(amount, Value::Many(_)) {
            return amount;
        }
        for stage in stages {
            for clause in frame.body.clauses.iter().filter(|clause| stage.contains(&clause.verb())) {
                amount =
                    self.record_clause(clause, frame, |evaluator| evaluator.adjust(amount, clause, frame));
            }
        }
        amount
    }

    /// Applies one `times`, `plus`, `minus`, `at most` or `at least` to the amount so far.
    #[inline(never)]
    fn adjust(
        &mut self,
        so_far: Value,
        clause: &'p Clause,
        frame: Frame<'p>,
    ) -> (Value, Option<ClauseEffect>) {
        let applies = self.eval_term(&clause.applies, frame);
        if applies == NO {
            return (so_far, None);
        }
        let amount = self.eval(&clause.amount, frame);
        let op = match clause.verb() {
            Verb::Times => Op::Multiply,
            Verb::Plus => Op::Add,
            Verb::Minus => Op::Subtract,
            Verb::AtMost => Op::Min,
            _ => Op::Max,
        };
        let adjusted = self.combine(op, &so_far, &amount, clause.span());
        let before = (so_far.term(), so_far.needed());
        let result = self.select(applies, adjusted, so_far);
        let shown = if self.trace.is_some() { self.format_value(&result, Type::NUMBER) } else { None };
        let is_unchanged = (result.term(), result.needed()) == before;
        if !is_unchanged {
            self.log_effect(clause);
        }
        (result, Some(if is_unchanged { ClauseEffect::Idle } else { ClauseEffect::Counted(shown) }))
    }

    /// Evaluates the amount of a `gives` or `let`, and records that this is the clause that counted.
    #[inline(never)]
    pub(super) fn eval_cited(&mut self, clause: &'p Clause, frame: Frame<'p>) -> Value {
        self.log_effect(clause);
        if self.trace.is_none() && self.story.is_none() {
            return self.eval(&clause.amount, frame);
        }
        self.record_clause(clause, frame, |evaluator| {
            let value = evaluator.eval(&clause.amount, frame);
            let shown = if evaluator.trace.is_some() {
                evaluator.format_value(&value, clause.amount_type)
            } else {
                None
            };
            (value, Some(ClauseEffect::Counted(shown)))
        })
    }

    fn log_effect(&self, clause: &Clause) {
        if let Some(log) = self.clause_log {
            log.insert(&clause.version.clause);
        }
    }

    /// Runs one clause, and records its effect and its `because` in the trace and the story, if there are any. `run`
    /// returns no effect if the clause does not apply.
    fn record_clause<T>(
        &mut self,
        clause: &'p Clause,
        frame: Frame<'p>,
        run: impl FnOnce(&mut Self) -> (T, Option<ClauseEffect>),
    ) -> T {
        self.begin_trace_node();
        let (result, effect) = run(self);
        let mattered = matches!(
            effect,
            Some(ClauseEffect::Counted(_) | ClauseEffect::Denied { .. } | ClauseEffect::Dropped)
        );
        let wants_words = mattered && (self.trace.is_some() || self.is_narrating_roll(frame.id));
        let words = match &clause.message {
            Some(words) if wants_words => self.interpolate(words, frame),
            _ => None,
        };
        if let Some(words) = &words {
            self.narrate_reason(frame.id, words);
        }
        if let Some(effect) = effect {
            self.end_trace_node(|_| Subject::Clause { id: frame.id, clause, effect, words });
        } else {
            self.discard_trace_node();
        }
        result
    }
}
