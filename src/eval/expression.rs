//! Evaluates expressions: the dispatch on their kind, and the operators and branches.

use super::navigation::source_of;
use super::{Evaluator, Fault, Frame, ListItem, Value};
use crate::check::{Expr, Operand};
use crate::diagnostic::Span;
use crate::limits;
use crate::syntax::ast::{Operator, Thing};
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

impl<'p> Evaluator<'p> {
    /// Evaluates an expression that is not a list.
    #[inline]
    pub fn eval_term(&mut self, expr: &'p Expr, frame: Frame<'p>) -> Term {
        self.eval(expr, frame).term()
    }

    #[inline]
    pub fn eval(&mut self, expr: &'p Expr, frame: Frame<'p>) -> Value {
        match expr {
            Expr::Constant(number) => Value::One(Term::Known(*number)),
            Expr::Local(local) => self.read_local(frame.base + local),
            _ if !self.spend(1) => Value::One(NO),
            Expr::Lazy(lazy) => self.read_lazy(*lazy, frame),
            Expr::Cite(clause) => self.eval_cited(&frame.body.clauses[*clause], frame),
            _ => limits::ensure_stack(|| self.compound(expr, frame)),
        }
    }

    /// Evaluates an expression that has operands.
    ///
    /// Deep rules put this on the stack thousands of times, and a browser's stack cannot grow. So it must stay a bare
    /// dispatch: give a new kind of expression its own method, marked `#[inline(never)]`.
    fn compound(&mut self, expr: &'p Expr, frame: Frame<'p>) -> Value {
        Value::One(match expr {
            Expr::Constant(_) | Expr::Local(_) | Expr::Lazy(_) | Expr::Cite(_) => {
                return self.eval(expr, frame);
            }
            Expr::Cannot => return Value::from_literal(crate::syntax::CANNOT),
            Expr::Conflict(error) => self.fail(Fault::Conflict(error)),
            Expr::Read(access) => return self.read(access, frame),
            Expr::Recurse(access) => return self.read_recursively(access, frame),
            Expr::BeforeLimits(access) => return self.read_before_limits(access, frame),
            Expr::Stored(access) => return self.eval_stored(access, frame),
            Expr::Given(access) => return self.eval_given(access, frame),
            Expr::Navigate(navigation, from) => {
                let from = self.eval_term(from, frame);
                return self.cases(source_of(*navigation), from, &mut |evaluator, index| {
                    evaluator.navigate(*navigation, index)
                });
            }
            Expr::Points { bonus, thing, owner } => {
                let owner = self.eval_term(owner, frame);
                return self.cases(*thing, owner, &mut |evaluator, index| {
                    Value::One(evaluator.points(*bonus, *thing, index))
                });
            }
            Expr::Score(side) => {
                let side = self.eval_term(side, frame);
                return self
                    .cases(Thing::Side, side, &mut |evaluator, side| Value::One(evaluator.score(side)));
            }
            Expr::ScoreOf(units, span) => {
                let units = self.eval_items(units, frame);
                self.score_of(&units, span)
            }
            Expr::Not(flag) => {
                let flag = self.eval_term(flag, frame);
                self.graph.not(flag)
            }
            Expr::All(tests) => self.eval_connective(tests, YES, frame),
            Expr::Any(tests) => self.eval_connective(tests, NO, frame),
            Expr::Compare(operator, operands) => self.eval_comparison(*operator, operands, frame),
            Expr::Arithmetic { first, rest, span } => return self.eval_arithmetic(first, rest, span, frame),
            Expr::If { arms, otherwise } => return self.eval_if(arms, otherwise, frame),
            Expr::At(moment, inner) => return self.eval(inner, Frame { moment: *moment, ..frame }),
            Expr::List(elements) => return self.eval_list(elements, frame),
            Expr::Comprehension(comprehension) => {
                let (binder, result) = &**comprehension;
                return self.eval_comprehension(binder, result, frame);
            }
            Expr::Best(best) => return self.eval_best(best, frame),
            Expr::Fold(fold, list, span) => return self.eval_fold(*fold, list, span, frame),
            Expr::Keep { highest, operands } => {
                return self.eval_keep(*highest, &operands[0], &operands[1], frame);
            }
            Expr::UpTo(count, span) => return self.eval_up_to(count, span, frame),
            Expr::Dice { count, faces } => self.roll_dice(*count, *faces),
            Expr::OneOf(list, span) => return self.eval_one_of(list, span, frame),
            Expr::Roll(operands, span) => return self.eval_roll(&operands[0], &operands[1], span, frame),
            Expr::CountUntil(operands, span) => self.eval_count_until(operands, span, frame),
            Expr::Natural(roll) => self.eval_natural(roll, frame),
            Expr::WithDiceFacts(inner) => return self.eval_with_dice_facts(inner, frame),
            Expr::IfDiceFacts(forms) => return self.eval_if_dice_facts(forms, frame),
            Expr::Showing(operands) => return self.eval_showing(operands, frame),
        })
    }

    #[inline(never)]
    fn eval_comparison(&mut self, operator: Operator, [a, b]: &'p [Operand; 2], frame: Frame<'p>) -> Term {
        let operands =
            [(self.eval(&a.expr, frame), a.may_be_roll), (self.eval(&b.expr, frame), b.may_be_roll)];
        let [a, b] = self.terms_to_compare(operands);
        match operator {
            Operator::Is => self.graph.compare(Op::Equal, a, b),
            Operator::IsNot => self.graph.compare(Op::NotEqual, a, b),
            Operator::Less => self.graph.compare(Op::Less, a, b),
            Operator::AtMost => self.graph.compare(Op::AtMost, a, b),
            Operator::More => self.graph.compare(Op::Less, b, a),
            _ => self.graph.compare(Op::AtMost, b, a),
        }
    }

    #[inline(never)]
    fn eval_arithmetic(
        &mut self,
        first: &'p Expr,
        rest: &'p [(Operator, Expr)],
        span: &'p Span,
        frame: Frame<'p>,
    ) -> Value {
        let mut result = self.eval(first, frame);
        for (operator, operand) in rest {
            let operand = self.eval(operand, frame);
            let op = match operator {
                Operator::Plus => Op::Add,
                Operator::Minus => Op::Subtract,
                Operator::Times => Op::Multiply,
                Operator::Divide => Op::Divide,
                _ => Op::Remainder,
            };
            result = self.combine(op, &result, &operand, span);
        }
        result
    }

    /// Evaluates `and` if `identity` is `YES`, and `or` if it is `NO`. It stops once the result is known.
    #[inline(never)]
    fn eval_connective(&mut self, tests: &'p [Expr], identity: Term, frame: Frame<'p>) -> Term {
        let mut result = identity;
        for test in tests {
            if matches!(result, Term::Known(_)) && result != identity {
                break;
            }
            let test = self.eval_term(test, frame);
            self.steps += 1;
            result = if identity == YES { self.graph.and(result, test) } else { self.graph.or(result, test) };
        }
        result
    }

    /// Evaluates every arm that may be taken, up to the first whose test is known to hold or is a fault, and selects
    /// among them.
    #[inline(never)]
    fn eval_if(&mut self, arms: &'p [(Expr, Expr)], mut otherwise: &'p Expr, frame: Frame<'p>) -> Value {
        let mut undecided = Vec::new();
        let mut fault = None;
        for (test, result) in arms {
            self.steps += 1;
            match self.eval_term(test, frame) {
                NO => {}
                YES => {
                    otherwise = result;
                    break;
                }
                test @ Term::Known(_) => {
                    fault = Some(Value::One(test));
                    break;
                }
                test => undecided.push((test, self.eval(result, frame))),
            }
        }
        let last = fault.unwrap_or_else(|| self.eval(otherwise, frame));
        undecided.into_iter().rev().fold(last, |no, (test, yes)| self.select(test, yes, no))
    }

    /// Records a fault, and returns the term that stands for it.
    pub fn fail(&mut self, fault: Fault<'p>) -> Term {
        Term::from_fault(self.faults.intern(fault))
    }

    /// Arithmetic on terms. An overflow or a division by zero is a fault at `span`.
    pub(super) fn arithmetic(&mut self, op: Op, a: Term, b: Term, span: &'p Span) -> Term {
        self.steps += 1;
        let fault =
            if matches!(op, Op::Divide | Op::Remainder) { Fault::DivisionByZero } else { Fault::Overflow };
        self.graph.arithmetic(op, a, b, || self.faults.intern(fault(span)))
    }

    /// `if test then yes else no`, for values of any shape. For lists, the result has the items of both, each present
    /// only if its branch is taken.
    pub fn select(&mut self, test: Term, yes: Value, no: Value) -> Value {
        match (test, yes, no) {
            (YES, yes, _) => yes,
            (NO, _, no) => no,
            (_, Value::One(yes), Value::One(no)) => Value::One(self.graph.select(test, yes, no)),
            (_, yes @ (Value::One(_) | Value::Rolled(_)), no @ (Value::One(_) | Value::Rolled(_))) => {
                self.select_throw(test, &yes, &no)
            }
            (
                _,
                yes @ (Value::One(_) | Value::Target { .. } | Value::Rolled(_)),
                no @ (Value::One(_) | Value::Target { .. } | Value::Rolled(_)),
            ) => {
                let number = self.graph.select(test, yes.term(), no.term());
                Value::Target { number, needed: self.graph.select(test, yes.needed(), no.needed()) }
            }
            (_, yes, no) => {
                // A fault in the test must show even if both lists are empty.
                let mut items = vec![ListItem::fault_marker(self.graph.then(test, NO))];
                for (is_taken, list) in [(test, yes.into_items()), (self.graph.not(test), no.into_items())] {
                    if self.spend(list.len()) {
                        self.extend_if(&mut items, is_taken, &list);
                    }
                }
                items.retain(|item| item.present != NO);
                Value::Many(items.into())
            }
        }
    }

    /// Returns the index of each thing that a term may be, after the test that it is that one. A term that can only
    /// be a fault has the single candidate 0, whose test is the fault.
    pub fn candidates(&mut self, thing: Thing, term: Term) -> Vec<(Term, usize)> {
        let interval = self.graph.interval(term);
        let last = interval.high.min(self.roster.count(thing) as i64 - 1);
        let indices = if interval.low > last { 0..=0 } else { interval.low.max(0)..=last };
        indices
            .map(|index| (self.graph.compare(Op::Equal, term, Term::Known(index)), index as usize))
            .collect()
    }

    /// Splits into cases on which thing a term is: calls `case` for each candidate, and selects among the results.
    pub(super) fn cases(
        &mut self,
        thing: Thing,
        term: Term,
        case: &mut dyn FnMut(&mut Self, usize) -> Value,
    ) -> Value {
        match term.number() {
            Some(index) => return case(self, index as usize),
            None if term.is_fault() => return Value::One(term),
            None => {}
        }
        let mut result = Value::One(NO);
        for (test, index) in self.candidates(thing, term) {
            let value = case(self, index);
            result = self.select(test, value, result);
        }
        result
    }
}
