//! Walks code.

use super::{Evaluator, Fault, Frame, ListItem, Local, Value};
use crate::check::{Expr, Moment, Navigation};
use crate::diagnostic::Span;
use crate::limits;
use crate::syntax::ast::{Operator, Thing};
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

impl<'p> Evaluator<'p> {
    #[inline]
    pub fn term(&mut self, code: &'p Expr, frame: Frame<'p>) -> Term {
        self.value(code, frame).term()
    }

    #[inline]
    pub fn value(&mut self, code: &'p Expr, frame: Frame<'p>) -> Value {
        match code {
            Expr::Constant(number) => Value::One(Term::Known(*number)),
            Expr::Local(local) => self.local(frame.base + local),
            _ if !self.spend(1) => Value::One(NO),
            Expr::Lazy(lazy) => self.lazy(*lazy, frame),
            Expr::Cite(part) => self.cite(&frame.body.clauses[*part], frame),
            _ => limits::deeper(|| self.compound(code, frame)),
        }
    }

    /// Deep rules put this on the stack thousands of times, and a browser's stack cannot grow. So it only
    /// dispatches, and what it calls is not inlined into it.
    fn compound(&mut self, code: &'p Expr, frame: Frame<'p>) -> Value {
        Value::One(match code {
            Expr::Constant(_) | Expr::Local(_) | Expr::Lazy(_) | Expr::Cite(_) => {
                return self.value(code, frame);
            }
            Expr::Cannot => return Value::stated(crate::syntax::CANNOT),
            Expr::Clash(error) => self.fail(Fault::Clash(error)),
            Expr::Read(access) => return self.read(access, frame),
            Expr::Stored(access) => return self.read_stored(access, frame),
            Expr::Given(access) => return self.is_given(access, frame),
            Expr::Link(link, of) => {
                let of = self.term(of, frame);
                return self.cases(link.from(), of, &mut |evaluator, index| evaluator.follow(*link, index));
            }
            Expr::Points { bonus, of, owner } => {
                let owner = self.term(owner, frame);
                return self.cases(*of, owner, &mut |evaluator, index| {
                    Value::One(evaluator.points(*bonus, *of, index))
                });
            }
            Expr::Score(side) => {
                let side = self.term(side, frame);
                return self
                    .cases(Thing::Side, side, &mut |evaluator, side| Value::One(evaluator.score(side)));
            }
            Expr::Not(flag) => {
                let flag = self.term(flag, frame);
                self.graph.not(flag)
            }
            Expr::All(tests) => self.connect(tests, YES, frame),
            Expr::Any(tests) => self.connect(tests, NO, frame),
            Expr::Compare(operator, pair) => self.comparison(*operator, pair, frame),
            Expr::Arithmetic { first, rest, span } => return self.arithmetic(first, rest, span, frame),
            Expr::If { arms, otherwise } => return self.branch(arms, otherwise, frame),
            Expr::At(moment, inner) => return self.value(inner, Frame { moment: *moment, ..frame }),
            Expr::List(parts) => return self.list(parts, frame),
            Expr::Each(each) => return self.each(&each.0, &each.1, frame),
            Expr::Best(best) => return self.best(best, frame),
            Expr::Fold(fold, list, span) => return self.fold(*fold, list, span, frame),
            Expr::Keep { highest, operands } => {
                return self.keep(*highest, &operands[0], &operands[1], frame);
            }
            Expr::Dice { count, faces } => self.throw(*count, *faces),
            Expr::OneOf(list, span) => return self.one_of(list, span, frame),
            Expr::Roll(operands, span) => return self.pool(&operands[0], &operands[1], span, frame),
        })
    }

    #[inline(never)]
    fn comparison(&mut self, operator: Operator, [a, b]: &'p [(Expr, bool); 2], frame: Frame<'p>) -> Term {
        let pair = [(self.value(&a.0, frame), a.1), (self.value(&b.0, frame), b.1)];
        let [a, b] = self.compared(pair);
        match operator {
            Operator::Is => self.graph.compare(Op::Equal, a, b),
            Operator::IsNot => self.graph.compare(Op::Differ, a, b),
            Operator::Less => self.graph.compare(Op::Less, a, b),
            Operator::AtMost => self.graph.compare(Op::AtMost, a, b),
            Operator::More => self.graph.compare(Op::Less, b, a),
            _ => self.graph.compare(Op::AtMost, b, a),
        }
    }

    #[inline(never)]
    fn arithmetic(
        &mut self,
        first: &'p Expr,
        rest: &'p [(Operator, Expr)],
        span: &'p Span,
        frame: Frame<'p>,
    ) -> Value {
        let mut result = self.value(first, frame);
        for (operator, operand) in rest {
            let operand = self.value(operand, frame);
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

    pub fn fail(&mut self, fault: Fault<'p>) -> Term {
        Term::Known(self.faults.raise(fault))
    }

    pub fn calculate(&mut self, op: Op, a: Term, b: Term, span: &'p Span) -> Term {
        self.spent += 1;
        let fault =
            if matches!(op, Op::Divide | Op::Remainder) { Fault::DivisionByZero } else { Fault::Overflow };
        self.graph.calculate(op, a, b, || self.faults.raise(fault(span)))
    }

    /// `and` if `neutral` is yes, and `or` if it is no. Reads no further than it must.
    #[inline(never)]
    fn connect(&mut self, tests: &'p [Expr], neutral: Term, frame: Frame<'p>) -> Term {
        let mut result = neutral;
        for test in tests {
            if matches!(result, Term::Known(_)) && result != neutral {
                break;
            }
            let test = self.term(test, frame);
            self.spent += 1;
            result = if neutral == YES { self.graph.and(result, test) } else { self.graph.or(result, test) };
        }
        result
    }

    #[inline(never)]
    fn branch(&mut self, arms: &'p [(Expr, Expr)], mut otherwise: &'p Expr, frame: Frame<'p>) -> Value {
        let mut open = Vec::new();
        let mut failed = None;
        for (test, result) in arms {
            self.spent += 1;
            match self.term(test, frame) {
                NO => continue,
                YES => otherwise = result,
                test @ Term::Known(_) => failed = Some(Value::One(test)),
                test => {
                    open.push((test, self.value(result, frame)));
                    continue;
                }
            }
            break;
        }
        let last = failed.unwrap_or_else(|| self.value(otherwise, frame));
        open.into_iter().rev().fold(last, |no, (test, yes)| self.select(test, yes, no))
    }

    pub fn select(&mut self, test: Term, yes: Value, no: Value) -> Value {
        match (test, yes, no) {
            (YES, yes, _) => yes,
            (NO, _, no) => no,
            (_, Value::One(yes), Value::One(no)) => Value::One(self.graph.select(test, yes, no)),
            (
                _,
                yes @ (Value::One(_) | Value::Target { .. }),
                no @ (Value::One(_) | Value::Target { .. }),
            ) => {
                let number = self.graph.select(test, yes.term(), no.term());
                Value::Target { number, needed: self.graph.select(test, yes.needed(), no.needed()) }
            }
            (_, yes, no) => {
                // The test's own fault must show even if both lists are empty.
                let mut items = vec![ListItem::new(self.graph.then(test, NO), NO)];
                for (test, list) in [(test, yes.items()), (self.graph.not(test), no.items())] {
                    if self.spend(list.len()) {
                        items.extend(
                            list.iter().map(|item| ListItem {
                                present: self.graph.and(test, item.present),
                                ..*item
                            }),
                        );
                    }
                }
                items.retain(|item| item.present != NO);
                Value::Many(items.into())
            }
        }
    }

    /// The things that a term may be, each with the test that it is that one.
    pub fn candidates(&mut self, thing: Thing, term: Term) -> Vec<(Term, usize)> {
        let extent = self.graph.interval(term);
        let last = extent.high.min(self.combat.count(thing) as i64 - 1);
        let candidates = if extent.low > last { 0..=0 } else { extent.low.max(0)..=last };
        candidates
            .map(|index| (self.graph.compare(Op::Equal, term, Term::Known(index)), index as usize))
            .collect()
    }

    /// Works something out for whichever thing a term turns out to be.
    pub fn cases(
        &mut self,
        thing: Thing,
        term: Term,
        of: &mut dyn FnMut(&mut Self, usize) -> Value,
    ) -> Value {
        match term.number() {
            Some(index) => return of(self, index as usize),
            None if term.fault().is_some() => return Value::One(term),
            None => {}
        }
        let mut result = Value::One(NO);
        for (test, index) in self.candidates(thing, term) {
            let own = of(self, index);
            result = self.select(test, own, result);
        }
        result
    }

    fn follow(&mut self, link: Navigation, from: usize) -> Value {
        let (combat, lineup) = (self.combat, &self.lineup);
        let one = |index: usize| Value::One(Term::Known(index as i64));
        let units = |keep: &dyn Fn(usize) -> bool| -> Vec<usize> {
            (0..combat.units.len()).filter(|&unit| lineup.present[unit] && keep(unit)).collect()
        };
        let fighters = |units: Vec<usize>| {
            units.into_iter().flat_map(|unit| combat.units[unit].fighters.clone()).collect()
        };
        let indices: Vec<usize> = match link {
            Navigation::Enemy => return one(1 - from),
            Navigation::Side => return one(combat.units[from].side),
            Navigation::Troops => return one(combat.units[from].fighters.start),
            Navigation::Unit => return one(combat.fighters[from].unit),
            Navigation::Sides => vec![0, 1],
            Navigation::Units => units(&|unit| lineup.engaged[unit]),
            Navigation::ListedUnits => units(&|_| true),
            Navigation::Fighters => fighters(units(&|unit| lineup.engaged[unit])),
            Navigation::ListedFighters => fighters(units(&|_| true)),
            Navigation::SideUnits => units(&|unit| lineup.engaged[unit] && combat.units[unit].side == from),
            Navigation::Bystanders => units(&|unit| !lineup.engaged[unit] && combat.units[unit].side == from),
            Navigation::UnitFighters => fighters(vec![from]),
        };
        self.spent += indices.len() as u64;
        Value::Many(indices.into_iter().map(|index| ListItem::new(YES, Term::Known(index as i64))).collect())
    }

    #[inline(never)]
    fn local(&mut self, place: usize) -> Value {
        match &self.locals[place] {
            Local::Ready(value, note) => {
                let (value, note) = (value.clone(), *note);
                self.recall(note);
                value
            }
            Local::Waiting { code, frame, scope } => self.force(place, code, *frame, *scope),
            Local::Empty => Value::One(NO),
        }
    }

    /// Dice roll once for the frame. Anything else is worked out once for each moment that asks.
    #[inline(never)]
    fn lazy(&mut self, number: usize, frame: Frame<'p>) -> Value {
        let lazy = &frame.body.lazies[number];
        let place = frame.base
            + frame.body.locals
            + 2 * number
            + usize::from(frame.moment == Moment::Now && !lazy.rolls);
        if matches!(self.locals[place], Local::Empty) {
            self.force(place, &lazy.code, frame, frame.scope)
        } else {
            self.local(place)
        }
    }

    #[inline(always)]
    fn force(&mut self, place: usize, code: &'p Expr, frame: Frame<'p>, scope: u32) -> Value {
        let outer = std::mem::replace(&mut self.graph.scope, scope);
        self.begin_note();
        let value = limits::deeper(|| self.value(code, frame));
        let note = self.end_note(|_| super::trace::Subject::Group);
        self.graph.scope = outer;
        self.locals[place] = Local::Ready(value.clone(), note);
        value
    }
}

impl Navigation {
    fn from(self) -> Thing {
        match self {
            Self::Sides | Self::Units | Self::Fighters | Self::ListedUnits | Self::ListedFighters => {
                Thing::Combat
            }
            Self::Enemy | Self::SideUnits | Self::Bystanders => Thing::Side,
            Self::Side | Self::UnitFighters | Self::Troops => Thing::Unit,
            Self::Unit => Thing::Fighter,
        }
    }
}
