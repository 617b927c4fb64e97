//! Facts that a combat gives as dice, such as `"D6"`, and the forms that ask what some dice could show.
//!
//! Such a fact has no one value, so it can be read only inside `rolled`, which rolls it once, or inside `lowest_roll`
//! and the like, which fix its dice. Anywhere else it is a fault.

use super::{Evaluator, Fault, Frame, Value};
use crate::check::Expr;
use crate::combat::{DiceAmount, FactSlot};
use crate::diagnostic::Span;
use crate::tape::Term;
use crate::tape::op::Op;

/// The facts that the innermost `rolled` has rolled so far.
pub(super) struct RolledFacts {
    /// The scope of the graph that owns their dice.
    scope: u32,
    results: Vec<(FactSlot, Term)>,
}

impl<'p> Evaluator<'p> {
    /// Whether reading a fact may now give something other than what it gives elsewhere.
    pub(super) fn is_throwing_dice_facts(&self) -> bool {
        !self.roster.dice.is_empty() && (self.rolled_facts.is_some() || self.fixed_face.is_some())
    }

    #[inline(never)]
    pub(super) fn eval_with_dice_facts(&mut self, expr: &'p Expr, frame: Frame<'p>) -> Value {
        let outer = self.rolled_facts.replace(RolledFacts { scope: self.graph.scope, results: Vec::new() });
        let value = self.eval(expr, frame);
        self.rolled_facts = outer;
        value
    }

    #[inline(never)]
    pub(super) fn eval_if_dice_facts(&mut self, [rolling, plain]: &'p [Expr; 2], frame: Frame<'p>) -> Value {
        let is_rolling = self.is_throwing_dice_facts() && self.fixed_face.is_none();
        self.eval(if is_rolling { rolling } else { plain }, frame)
    }

    #[inline(never)]
    pub(super) fn eval_showing(&mut self, [face, dice]: &'p [Expr; 2], frame: Frame<'p>) -> Value {
        let face = self.eval_term(face, frame);
        let outer = self.fixed_face.replace(face);
        let mut total = face;
        // An explanation must not show these as if they had been rolled.
        self.with_fresh_lazies(frame, |evaluator| {
            evaluator.untraced(|evaluator| total = evaluator.eval_term(dice, frame));
        });
        self.fixed_face = outer;
        Value::One(total)
    }

    #[inline(never)]
    pub(super) fn read_dice_fact(&mut self, slot: FactSlot, dice: DiceAmount, span: &'p Span) -> Term {
        if self.fixed_face.is_some() {
            return self.roll_amount(dice);
        }
        let Some(facts) = &self.rolled_facts else { return self.fail(Fault::Unrolled(slot, span)) };
        if let Some((_, result)) = facts.results.iter().find(|(rolled, _)| *rolled == slot) {
            return *result;
        }
        let open_scope = std::mem::replace(&mut self.graph.scope, facts.scope);
        let is_narrated = self.begin_roll(slot.id());
        let result = self.roll_amount(dice);
        if is_narrated {
            self.end_roll(&Value::One(result));
        }
        self.graph.scope = open_scope;
        if let Some(facts) = &mut self.rolled_facts {
            facts.results.push((slot, result));
        }
        result
    }

    fn roll_amount(&mut self, DiceAmount { count, faces, modifier }: DiceAmount) -> Term {
        let total = self.roll_dice(count, faces);
        self.graph.infallible(Op::Add, total, Term::Known(modifier))
    }
}
