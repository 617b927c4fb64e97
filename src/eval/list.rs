//! Walks lists. A list's members are fixed, and each has a term that says whether it is present.

use std::rc::Rc;

use super::{Evaluator, Frame, ListItem, Value};
use crate::check::{Binder, Expr, Fold};
use crate::diagnostic::Span;
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

impl<'p> Evaluator<'p> {
    #[inline(always)]
    pub fn items(&mut self, list: &'p Expr, frame: Frame<'p>) -> Rc<[ListItem]> {
        let items = self.value(list, frame).items();
        if self.spend(items.len()) { items } else { Rc::new([]) }
    }

    /// Adds one thing, or all of a list.
    pub(super) fn gather(&mut self, into: &mut Vec<ListItem>, present: Term, value: Value) {
        match value {
            Value::One(_) | Value::Target { .. } => into.push(ListItem::of(present, &value)),
            Value::Many(items) if self.spend(2 * items.len()) => {
                into.push(ListItem::new(self.graph.then(present, NO), NO));
                into.pop_if(|item| item.present == NO);
                into.extend(
                    items
                        .iter()
                        .map(|item| ListItem { present: self.graph.and(present, item.present), ..*item }),
                );
            }
            Value::Many(_) => {}
        }
    }

    #[inline(never)]
    pub(super) fn list(&mut self, parts: &'p [Expr], frame: Frame<'p>) -> Value {
        let mut items = Vec::with_capacity(parts.len());
        self.spent += parts.len() as u64;
        for part in parts {
            let value = self.value(part, frame);
            self.gather(&mut items, YES, value);
        }
        Value::Many(items.into())
    }

    /// Binds a member, and says whether it is present and passes the filter.
    pub fn admit(&mut self, binder: &'p Binder, item: ListItem, frame: Frame<'p>) -> Term {
        self.bind(frame, binder.local, &item);
        match &binder.filter {
            Some(filter) if item.present != NO && item.present.fault().is_none() => {
                let passes = self.term(filter, frame);
                self.graph.and(item.present, passes)
            }
            _ => item.present,
        }
    }

    #[inline(never)]
    pub(super) fn each(&mut self, binder: &'p Binder, result: &'p Expr, frame: Frame<'p>) -> Value {
        let mut items = Vec::new();
        for item in self.items(&binder.list, frame).iter() {
            match self.admit(binder, *item, frame) {
                NO => {}
                present if present.fault().is_some() => items.push(ListItem::new(present, NO)),
                present => {
                    let value = self.value(result, frame);
                    self.gather(&mut items, present, value);
                }
            }
        }
        Value::Many(items.into())
    }

    /// Whether one row of keys comes before another, the highest first.
    pub fn outranks(&mut self, a: &[Term], b: &[Term]) -> Term {
        self.spent += 1 + a.len() as u64;
        a.iter().zip(b).rev().fold(NO, |later, (a, b)| {
            let (higher, level) =
                (self.graph.compare(Op::Less, *b, *a), self.graph.compare(Op::Equal, *a, *b));
            self.graph.select(level, later, higher)
        })
    }

    #[inline(never)]
    pub(super) fn fold(&mut self, fold: Fold, list: &'p Expr, span: &'p Span, frame: Frame<'p>) -> Value {
        if let Some(result) = self.fold_rolls(fold, list, span, frame) {
            return Value::One(result);
        }
        let items = self.items(list, frame);
        let number = self.reduce(fold, &items, span);
        if !matches!(fold, Fold::Min | Fold::Max) || items.iter().all(|item| item.needed.is_none()) {
            return Value::One(number);
        }
        let scores: Vec<ListItem> =
            items.iter().map(|item| ListItem::new(item.present, item.get().needed())).collect();
        let needed = self.reduce(fold, &scores, span);
        self.target(number, needed)
    }

    pub(super) fn reduce(&mut self, fold: Fold, items: &[ListItem], span: &'p Span) -> Term {
        let extents = items.iter().map(|item| self.graph.interval(item.value));
        // What an absent member counts as.
        let neutral = Term::Known(match fold {
            Fold::Sum | Fold::Any => 0,
            Fold::All => 1,
            Fold::Min => extents.map(|extent| extent.high).max().unwrap_or(0).max(0),
            Fold::Max => extents.map(|extent| extent.low).min().unwrap_or(0).min(0),
        });
        let (mut result, mut any) = (neutral, NO);
        for item in items {
            let value = self.graph.select(item.present, item.value, neutral);
            result = match fold {
                Fold::Sum => self.calculate(Op::Add, result, value, span),
                Fold::Any => self.graph.or(result, value),
                Fold::All => self.graph.and(result, value),
                Fold::Min | Fold::Max => {
                    any = if neutral == NO { YES } else { self.graph.or(any, item.present) };
                    self.graph.compare(if fold == Fold::Min { Op::Min } else { Op::Max }, result, value)
                }
            };
        }
        if matches!(fold, Fold::Min | Fold::Max) { self.graph.select(any, result, NO) } else { result }
    }

    #[inline(never)]
    pub(super) fn keep(&mut self, highest: bool, count: &'p Expr, list: &'p Expr, frame: Frame<'p>) -> Value {
        let count = self.term(count, frame);
        let is_sorted = matches!(list, Expr::Roll(..));
        let mut items = self.items(list, frame).to_vec();
        let is_known = items.iter().all(|item| item.present == YES && item.value.number().is_some());
        if is_known {
            items.sort_by_key(|item| item.value);
        }
        if highest {
            items.reverse();
        }
        let in_order = is_sorted || is_known;
        if !in_order && !self.spend(items.len() * items.len()) {
            return Value::One(NO);
        }
        // A fault in any member, or in the count, spoils the whole list.
        let sound = items.iter().fold(self.graph.then(count, NO), |sound, item| {
            let value = self.graph.select(item.present, item.value, NO);
            let own = self.graph.then(value, NO);
            self.graph.then(sound, own)
        });
        let mut kept = vec![ListItem::new(sound, NO)];
        let mut ahead = NO;
        for (index, item) in items.iter().enumerate() {
            if !in_order {
                ahead = items.iter().enumerate().filter(|(other, _)| *other != index).fold(
                    NO,
                    |ahead, (other, rival)| {
                        let (a, b) =
                            if highest { (item.value, rival.value) } else { (rival.value, item.value) };
                        let before =
                            self.graph.compare(if other < index { Op::AtMost } else { Op::Less }, a, b);
                        let before = self.graph.and(rival.present, before);
                        self.graph.calculate(Op::Add, ahead, before, || 0)
                    },
                );
            }
            let fits = self.graph.compare(Op::Less, ahead, count);
            kept.push(ListItem::new(self.graph.and(item.present, fits), item.value));
            ahead = self.graph.calculate(Op::Add, ahead, item.present, || 0);
        }
        kept.retain(|item| item.present != NO);
        Value::Many(kept.into())
    }
}
