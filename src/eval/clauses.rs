//! Works a body out in its fixed stages: guards, `gives`, `times`, `plus` and `minus`, then the limits.

use super::trace::{ClauseEffect, Subject};
use super::{Evaluator, Frame, Value};
use crate::check::{Clause, Type};
use crate::syntax::ast::Verb;
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

const STAGES: [&[Verb]; 4] = [&[Verb::Times], &[Verb::Plus, Verb::Minus], &[Verb::AtMost], &[Verb::AtLeast]];

impl<'p> Evaluator<'p> {
    pub fn work_out(&mut self, frame: Frame<'p>) -> Value {
        let passes = self.guards(frame);
        if passes == NO && self.trace.is_some() && self.dice.is_none() {
            let mut worth = false;
            self.unnoted(|evaluator| {
                worth = evaluator.amount(frame).term().number().is_some_and(|amount| amount != 0)
            });
            self.note_denial(worth);
        }
        if passes == NO || passes.fault().is_some() {
            return Value::One(passes);
        }
        let amount = self.amount(frame);
        self.select(passes, amount, Value::One(NO))
    }

    /// Whether every guard passes. One that fails outranks another's fault, so their order cannot matter.
    #[inline(never)]
    pub fn guards(&mut self, frame: Frame<'p>) -> Term {
        let mut passes = YES;
        self.spent += frame.body.clauses.len() as u64 / 4;
        for part in &frame.body.clauses {
            let verb = part.verb();
            if verb == Verb::Drop && self.trace.is_some() {
                self.noted(part, frame, |evaluator| {
                    (NO, (evaluator.term(&part.applies, frame) == YES).then_some(ClauseEffect::Dropped))
                });
            }
            if !matches!(verb, Verb::OnlyIf | Verb::Unless) || passes == NO {
                continue;
            }
            let own = self.noted(part, frame, |evaluator| {
                let applies = evaluator.term(&part.applies, frame);
                if applies == NO {
                    return (YES, None);
                }
                let test = evaluator.term(&part.amount, frame);
                let test = if verb == Verb::Unless { evaluator.graph.not(test) } else { test };
                let own = evaluator.graph.select(applies, test, YES);
                (
                    own,
                    Some(if own == NO {
                        ClauseEffect::Denied { worth_something: false }
                    } else {
                        ClauseEffect::Passed
                    }),
                )
            });
            passes = self.graph.both(passes, own);
        }
        passes
    }

    fn amount(&mut self, frame: Frame<'p>) -> Value {
        let mut amount = frame.body.gives.as_ref().map_or(Value::One(NO), |gives| self.value(gives, frame));
        let is_only_given = frame.body.clauses.len() == 1 && frame.body.clauses[0].verb() < Verb::Times;
        if is_only_given || matches!(amount, Value::Many(_)) {
            return amount;
        }
        for stage in STAGES {
            for part in frame.body.clauses.iter().filter(|part| stage.contains(&part.verb())) {
                amount = self.noted(part, frame, |evaluator| evaluator.adjust(amount, part, frame));
            }
        }
        amount
    }

    #[inline(never)]
    fn adjust(&mut self, so_far: Value, part: &'p Clause, frame: Frame<'p>) -> (Value, Option<ClauseEffect>) {
        let applies = self.term(&part.applies, frame);
        if applies == NO {
            return (so_far, None);
        }
        let amount = self.value(&part.amount, frame);
        let op = match part.verb() {
            Verb::Times => Op::Multiply,
            Verb::Plus => Op::Add,
            Verb::Minus => Op::Subtract,
            Verb::AtMost => Op::Min,
            _ => Op::Max,
        };
        let adjusted = self.combine(op, &so_far, &amount, part.span());
        let before = (so_far.term(), so_far.needed());
        let result = self.select(applies, adjusted, so_far);
        let shown = if self.trace.is_some() { self.show(&result, Type::NUMBER) } else { None };
        let is_idle = (result.term(), result.needed()) == before;
        (result, Some(if is_idle { ClauseEffect::Idle } else { ClauseEffect::Counted(shown) }))
    }

    /// The amount of a `gives` or `let` that counts.
    #[inline(never)]
    pub(super) fn cite(&mut self, part: &'p Clause, frame: Frame<'p>) -> Value {
        if self.trace.is_none() && self.story.is_none() {
            return self.value(&part.amount, frame);
        }
        self.noted(part, frame, |evaluator| {
            let value = evaluator.value(&part.amount, frame);
            let shown =
                if evaluator.trace.is_some() { evaluator.show(&value, part.amount_type) } else { None };
            (value, Some(ClauseEffect::Counted(shown)))
        })
    }

    /// Runs one clause, and notes what it did if anyone is listening. One that does not apply has no effect.
    fn noted<T>(
        &mut self,
        part: &'p Clause,
        frame: Frame<'p>,
        run: impl FnOnce(&mut Self) -> (T, Option<ClauseEffect>),
    ) -> T {
        self.begin_note();
        let (result, effect) = run(self);
        let speaks = matches!(
            effect,
            Some(ClauseEffect::Counted(_) | ClauseEffect::Denied { .. } | ClauseEffect::Dropped)
        );
        let heard = speaks && (self.trace.is_some() || self.is_rolling(frame.id));
        let words = part.words.as_ref().filter(|_| heard).and_then(|words| self.say(words, frame));
        if let Some(words) = &words {
            self.tell_because(frame.id, words);
        }
        match effect {
            Some(effect) => drop(self.end_note(|_| Subject::Clause { id: frame.id, part, effect, words })),
            None => self.drop_note(),
        }
        result
    }
}
