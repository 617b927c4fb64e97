//! Scores to roll, of which `-` is one that no roll reaches.
//!
//! Rules do arithmetic on `-` as if it were 7: a shield makes it 6+. So a number that comes from it has two terms,
//! the `number` that arithmetic sees and the score that a roll `needed`. They differ only while the number is 7 or
//! more, which is why nothing changes for one plain D6.

use super::{Evaluator, Value};
use crate::diagnostic::Span;
use crate::layer::DefId;
use crate::syntax::{CANNOT, DASH_NUMBER};
use crate::tape::op::Op;
use crate::tape::{NO, Term};

impl Value {
    /// A number as a combat or a table holds it.
    pub fn stated(number: i64) -> Self {
        if number == CANNOT {
            Self::Target { number: Term::Known(DASH_NUMBER), needed: Term::Known(CANNOT) }
        } else {
            Self::One(Term::Known(number))
        }
    }

    /// The score that a roll needs to reach it.
    pub fn needed(&self) -> Term {
        if let Self::Target { needed, .. } = self { *needed } else { self.term() }
    }

    /// Whether it is known to be out of any roll's reach.
    pub fn is_cannot(&self) -> bool {
        matches!(self, Self::Target { needed: Term::Known(needed), .. } if *needed >= CANNOT / 2)
    }
}

impl<'p> Evaluator<'p> {
    pub(super) fn target(&mut self, number: Term, needed: Term) -> Value {
        let is_improved = self.graph.compare(Op::Less, number, Term::Known(DASH_NUMBER));
        let needed = self.graph.select(is_improved, number, needed);
        if needed == number { Value::One(number) } else { Value::Target { number, needed } }
    }

    /// Arithmetic. `-` stays out of reach when it is added to, taken from or limited, until it falls below 7.
    pub fn combine(&mut self, op: Op, a: &Value, b: &Value, span: &'p Span) -> Value {
        let number = self.calculate(op, a.term(), b.term(), span);
        match (op, a, b) {
            (Op::Add | Op::Subtract | Op::Min | Op::Max, Value::Target { .. }, _)
            | (Op::Add | Op::Min | Op::Max, _, Value::Target { .. }) => {
                let operand = if op == Op::Subtract { b.term() } else { b.needed() };
                let needed = self.calculate(op, a.needed(), operand, span);
                self.target(number, needed)
            }
            _ => Value::One(number),
        }
    }

    /// The terms by which two numbers are compared. Each comes with whether it may be a roll.
    pub(super) fn compared(&mut self, [(a, a_rolls), (b, b_rolls)]: [(Value, bool); 2]) -> [Term; 2] {
        if let (Value::One(a), Value::One(b)) = (&a, &b) {
            return [*a, *b];
        }
        let (a_cannot, b_cannot) = (self.out_of_reach(&a), self.out_of_reach(&b));
        let both = self.graph.and(a_cannot, b_cannot);
        [(a, b_rolls), (b, a_rolls)].map(|(value, meets_roll)| {
            if meets_roll { self.graph.select(both, value.term(), value.needed()) } else { value.term() }
        })
    }

    fn out_of_reach(&mut self, value: &Value) -> Term {
        match value {
            Value::Target { needed, .. } => self.graph.compare(Op::AtMost, Term::Known(CANNOT / 2), *needed),
            _ => NO,
        }
    }

    /// A value as the one term that a fact or outcome holds. For a `target` that is twice its number, plus 1
    /// if it is out of reach.
    pub fn pack(&mut self, id: DefId, value: &Value) -> Term {
        let Some(stored) = self.program.checked[id].stored.filter(|stored| stored.is_target) else {
            return value.term();
        };
        let span = self.program.rulebook.definitions[id].span();
        let cannot = self.out_of_reach(value);
        let plain = if stored.is_wide_target() { value.needed() } else { value.term() };
        let number = self.graph.select(cannot, value.term(), plain);
        let twice = self.calculate(Op::Multiply, number, Term::Known(2), span);
        self.calculate(Op::Add, twice, cannot, span)
    }

    pub fn unpack(&mut self, id: DefId, packed: Term) -> Value {
        if self.program.checked[id].stored.is_none_or(|stored| !stored.is_target) {
            return Value::One(packed);
        }
        let span = self.program.rulebook.definitions[id].span();
        let [number, cannot] =
            [Op::Divide, Op::Remainder].map(|op| self.calculate(op, packed, Term::Known(2), span));
        let needed = self.graph.select(cannot, Term::Known(CANNOT), number);
        self.target(number, needed)
    }
}
