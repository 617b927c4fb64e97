//! Evaluates a roll: a value whose result comes with what its dice showed, and which rules may have rolled again.
//!
//! A roll with a `reroll` that applies is worked out twice. The first pass only judges whether to roll again. The second
//! gives the result, from the dice that stand. So the dice are rolled again at most once, however many clauses say so.

use std::rc::Rc;

use super::frame::Local;
use super::value::Throw;
use super::{Evaluator, Frame, Value};
use crate::check::{Clause, Expr, RollPlan};
use crate::syntax::ast::Verb;
use crate::tape::{NO, Term, YES};

impl<'p> Evaluator<'p> {
    #[inline(never)]
    pub(super) fn eval_roll_body(&mut self, frame: Frame<'p>) -> Value {
        let Some(plan) = &frame.body.roll else { return self.eval_body(frame) };
        let rerolls = self.granted_rerolls(frame);
        if rerolls.is_empty() {
            return self.eval_pass(plan, Term::Known((!self.is_rerolling).into()), frame);
        }
        let value = match plan.natural {
            Some(natural) => self.reroll_natural(plan, natural, &rerolls, frame),
            None => self.reroll_inner(plan, &rerolls, frame),
        };
        // The reasons are told whether or not the dice fell so, which keeps one unit's dice together.
        for (_, clause) in rerolls {
            if let Some(words) = clause.message.as_ref().filter(|_| self.is_narrating_roll(frame.id))
                && let Some(words) = self.interpolate(words, frame)
            {
                self.narrate_reason(frame.id, &words);
            }
        }
        value
    }

    /// Returns each `reroll` that may apply, with the test that it does.
    fn granted_rerolls(&mut self, frame: Frame<'p>) -> Vec<(Term, &'p Clause)> {
        if self.is_rerolling {
            return Vec::new();
        }
        let rerolls = frame.body.clauses.iter().filter(|clause| clause.verb() == Verb::Reroll);
        let tested = rerolls.map(|clause| (self.eval_term(&clause.applies, frame), clause));
        tested.filter(|(applies, _)| *applies != NO).collect()
    }

    /// Works the body out once, and attaches the natural roll if it has one of its own.
    fn eval_pass(&mut self, plan: &'p RollPlan, may_reroll: Term, frame: Frame<'p>) -> Value {
        let value = self.eval_body(frame);
        let Some(natural) = plan.natural.filter(|_| !matches!(value, Value::Many(_))) else { return value };
        let mut is_rolled = NO;
        self.untraced(|evaluator| {
            is_rolled = evaluator.eval_guards(frame);
            if is_rolled != NO {
                let uses_dice = evaluator.eval_term(&plan.uses_dice, frame);
                is_rolled = evaluator.graph.and(is_rolled, uses_dice);
            }
        });
        let dice = if is_rolled == NO { NO } else { self.read_lazy(natural, frame).term() };
        let (natural, may_reroll) =
            (self.graph.select(is_rolled, dice, NO), self.graph.and(is_rolled, may_reroll));
        Value::Rolled(Rc::new(Throw { result: value.term(), natural, may_reroll }))
    }

    /// Returns whether any of the `rerolls` asks for the `first` result to be rolled again.
    fn judge(
        &mut self,
        plan: &RollPlan,
        rerolls: &[(Term, &'p Clause)],
        first: Throw,
        frame: Frame<'p>,
    ) -> Term {
        self.set_local(frame, plan.first_result, first.result);
        self.set_local(frame, plan.first_natural, first.natural);
        let mut again = NO;
        for &(applies, clause) in rerolls.iter().filter(|_| first.may_reroll != NO) {
            let test = self.eval_term(&clause.amount, frame);
            let asks = self.graph.and(applies, test);
            again = self.graph.or(again, asks);
        }
        self.graph.and(first.may_reroll, again)
    }

    /// Re-rolls a value that has dice of its own, in the lazy `natural`.
    fn reroll_natural(
        &mut self,
        plan: &'p RollPlan,
        natural: usize,
        rerolls: &[(Term, &'p Clause)],
        frame: Frame<'p>,
    ) -> Value {
        let mut again = NO;
        self.set_local(frame, plan.is_judging, YES);
        self.untraced(|evaluator| {
            let first = evaluator.eval_pass(plan, YES, frame).throw();
            again = evaluator.judge(plan, rerolls, first, frame);
        });
        self.set_local(frame, plan.is_judging, NO);
        let slot = frame.lazy_slot(natural);
        let first_dice = std::mem::replace(&mut self.locals[slot], Local::Empty);
        let settled: Vec<_> =
            plan.settled.iter().map(|&lazy| self.locals[frame.lazy_slot(lazy)].clone()).collect();
        self.forget_lazies(frame);
        for (&lazy, local) in plan.settled.iter().zip(settled) {
            self.locals[frame.lazy_slot(lazy)] = local;
        }
        if let Local::Ready(first_dice, _) = first_dice {
            let second_dice = if again == NO { NO } else { self.read_lazy(natural, frame).term() };
            let dice = self.graph.select(again, second_dice, first_dice.term());
            self.locals[slot] = Local::Ready(Value::One(dice), None);
        }
        let may_reroll = self.graph.not(again);
        self.eval_pass(plan, may_reroll, frame)
    }

    /// Re-rolls a value that passes on the result of another roll, unless that one has been rolled again already.
    fn reroll_inner(
        &mut self,
        plan: &'p RollPlan,
        rerolls: &[(Term, &'p Clause)],
        frame: Frame<'p>,
    ) -> Value {
        let first = self.eval_body(frame);
        let again = self.judge(plan, rerolls, first.throw(), frame);
        if again == NO {
            return first;
        }
        self.forget_lazies(frame);
        self.is_rerolling = true;
        let second = self.eval_body(frame);
        self.is_rerolling = false;
        self.select(again, second, first)
    }

    #[inline(never)]
    pub(super) fn eval_natural(&mut self, roll: &'p Expr, frame: Frame<'p>) -> Term {
        let throw = self.eval(roll, frame).throw();
        self.graph.then(throw.result, throw.natural)
    }

    /// `if test then yes else no`, where either may be the result of a roll.
    #[inline(never)]
    pub(super) fn select_throw(&mut self, test: Term, yes: &Value, no: &Value) -> Value {
        let (yes, no) = (yes.throw(), no.throw());
        Value::Rolled(Rc::new(Throw {
            result: self.graph.select(test, yes.result, no.result),
            natural: self.graph.select(test, yes.natural, no.natural),
            may_reroll: self.graph.select(test, yes.may_reroll, no.may_reroll),
        }))
    }
}
