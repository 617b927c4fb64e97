//! Rolls dice: to numbers if they are seeded, and otherwise to terms.

use super::{Evaluator, Fault, Frame, ListItem, Value};
use crate::check::{Expr, Fold};
use crate::diagnostic::Span;
use crate::limits;
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

impl<'p> Evaluator<'p> {
    /// The fault for dice that turn out to need too much work.
    pub fn overrun_at(&mut self, span: &'p Span) -> i64 {
        self.faults.raise(Fault::TooMuchWork(span, self.allowance))
    }

    #[inline(never)]
    pub(super) fn throw(&mut self, count: i64, faces: i64) -> Term {
        if let Some(dice) = &mut self.dice {
            let thrown: Vec<i64> = (0..count).map(|_| dice.roll(faces)).collect();
            let total = thrown.iter().sum();
            self.spent += count as u64;
            self.tell_dice(&thrown);
            return Term::Known(total);
        }
        if count == 1 || faces == 1 {
            let die = self.graph.die(Term::Known(faces));
            return self.graph.calculate(Op::Multiply, die, Term::Known(count), || 0);
        }
        self.graph.scope += 1;
        let die = self.graph.die(Term::Known(faces));
        let overrun = self.overrun_at(self.program.rulebook.definitions[self.current].span());
        self.graph.seal_sum(Term::Known(count), die, overrun)
    }

    #[inline(never)]
    pub(super) fn one_of(&mut self, list: &'p Expr, span: &'p Span, frame: Frame<'p>) -> Value {
        let items = self.items(list, frame);
        let mut counts = Vec::new();
        for item in items.iter() {
            let so_far = counts.last().copied().unwrap_or(NO);
            counts.push(self.graph.calculate(Op::Add, so_far, item.present, || 0));
        }
        let count = counts.last().copied().unwrap_or(NO);
        let any = self.graph.compare(Op::Less, NO, count);
        let empty = if any == YES { NO } else { self.fail(Fault::NothingToPick(span)) };
        let faces = self.graph.select(any, count, empty);
        let picked = match (&mut self.dice, faces.number()) {
            (Some(dice), Some(faces)) => Term::Known(dice.roll(faces)),
            _ => self.graph.die(faces),
        };
        let last = items.last().map_or(Value::One(picked), ListItem::get);
        items.iter().zip(counts).rev().fold(last, |later, (item, count)| {
            let reached = self.graph.compare(Op::AtMost, picked, count);
            self.select(reached, item.get(), later)
        })
    }

    /// The number of results of a `roll`: not negative, and within the limit.
    fn results(&mut self, count: &'p Expr, span: &'p Span, frame: Frame<'p>) -> Term {
        let count = self.term(count, frame);
        let count = self.graph.compare(Op::Max, count, NO);
        let within = self.graph.compare(Op::AtMost, count, Term::Known(limits::ROLL));
        let too_many = if within == YES { NO } else { self.fail(Fault::TooManyResults(span)) };
        let capped = self.graph.compare(Op::Min, count, Term::Known(limits::ROLL));
        self.graph.select(within, capped, too_many)
    }

    /// Rolls a list, which is sorted because it has no order.
    #[inline(never)]
    pub(super) fn pool(
        &mut self,
        count: &'p Expr,
        each: &'p Expr,
        span: &'p Span,
        frame: Frame<'p>,
    ) -> Value {
        let count = self.results(count, span, frame);
        let most = self.graph.interval(count).high;
        if most <= 0 || !self.spend(most as usize) {
            return Value::Many(Value::One(count).items());
        }
        let mut values = Vec::new();
        if self.dice.is_some() {
            values.extend((0..most).map(|_| self.term(each, frame)));
            values.sort_unstable();
        } else {
            self.graph.scope += 1;
            let result = self.term(each, frame);
            let overrun = self.overrun_at(span);
            values = self.graph.seal_pool(count, result, overrun);
        }
        let item =
            |(index, value)| ListItem::new(self.graph.compare(Op::Less, Term::Known(index), count), value);
        Value::Many((0..).zip(values).map(item).collect())
    }

    /// Sums or counts a `roll` without making its list, so that its odds are a convolution.
    #[inline(never)]
    pub(super) fn fold_rolls(
        &mut self,
        fold: Fold,
        list: &'p Expr,
        span: &'p Span,
        frame: Frame<'p>,
    ) -> Option<Term> {
        let mut stages = Vec::new();
        let mut source = list;
        while let Expr::Each(each) = source {
            stages.push(&**each);
            source = &each.0.list;
        }
        let Expr::Roll(operands, roll_span) = source else { return None };
        if self.dice.is_some()
            || matches!(fold, Fold::Min | Fold::Max)
            || stages.iter().skip(1).any(|(_, result)| may_be_list(result))
        {
            return None;
        }
        let count = self.results(&operands[0], roll_span, frame);
        let total = if count == NO || count.fault().is_some() {
            count
        } else {
            self.graph.scope += 1;
            let mut items = vec![ListItem::new(YES, self.term(&operands[1], frame))];
            for (binder, result) in stages.into_iter().rev() {
                let present = self.admit(binder, items[0], frame);
                let value = self.value(result, frame);
                items.clear();
                self.gather(&mut items, present, value);
            }
            let mut result = self.reduce(fold, &items, span);
            if fold == Fold::All {
                result = self.graph.not(result);
            }
            let overrun = self.overrun_at(roll_span);
            self.graph.seal_sum(count, result, overrun)
        };
        Some(match fold {
            Fold::Any => self.graph.compare(Op::Less, NO, total),
            Fold::All => self.graph.compare(Op::Equal, total, NO),
            _ => total,
        })
    }
}

fn may_be_list(code: &Expr) -> bool {
    !matches!(code, Expr::Constant(_) | Expr::Arithmetic { .. } | Expr::Compare(..) | Expr::Fold(..))
}
