//! Arithmetic on targets: scores to roll, of which `-` is one that no roll reaches.
//!
//! Rules do arithmetic on `-` as if it were 7, so that a shield makes it 6+. But a D10 must not pass it on a 7. So a
//! number that derives from `-` is a [`Value::Target`], with two terms: the `number` that arithmetic sees, and the
//! score that a roll `needed`. While the number is 7 or more, `needed` stays near `CANNOT`, which is far above any
//! roll. Once it falls below 7 the two are equal. For one plain D6, therefore, the distinction changes nothing.

use super::{Evaluator, Value};
use crate::diagnostic::Span;
use crate::layer::DefId;
use crate::syntax::{CANNOT, DASH_NUMBER};
use crate::tape::op::Op;
use crate::tape::{NO, Term};

impl<'p> Evaluator<'p> {
    /// Makes a target, which is a plain number if it has been improved to less than 7.
    pub(super) fn target(&mut self, number: Term, needed: Term) -> Value {
        let is_improved = self.graph.compare(Op::Less, number, Term::Known(DASH_NUMBER));
        let needed = self.graph.select(is_improved, number, needed);
        if needed == number { Value::One(number) } else { Value::Target { number, needed } }
    }

    /// Arithmetic on values. A target stays a target when it is added to, subtracted from or limited. Any other
    /// operation returns a plain number.
    pub fn combine(&mut self, op: Op, a: &Value, b: &Value, span: &'p Span) -> Value {
        let number = self.arithmetic(op, a.term(), b.term(), span);
        match (op, a, b) {
            (Op::Add | Op::Subtract | Op::Min | Op::Max, Value::Target { .. }, _)
            | (Op::Add | Op::Min | Op::Max, _, Value::Target { .. }) => {
                let operand = if op == Op::Subtract { b.term() } else { b.needed() };
                let needed = self.arithmetic(op, a.needed(), operand, span);
                self.target(number, needed)
            }
            _ => Value::One(number),
        }
    }

    /// Returns the terms by which to compare two numbers, each of which comes with whether it may be a roll. A target
    /// is compared with a roll by the score that it needs, unless both are out of reach.
    pub(super) fn terms_to_compare(
        &mut self,
        [(a, a_may_be_roll), (b, b_may_be_roll)]: [(Value, bool); 2],
    ) -> [Term; 2] {
        if let (Value::One(a), Value::One(b)) = (&a, &b) {
            return [*a, *b];
        }
        let (a_out_of_reach, b_out_of_reach) = (self.out_of_reach(&a), self.out_of_reach(&b));
        let both_out_of_reach = self.graph.and(a_out_of_reach, b_out_of_reach);
        [(a, b_may_be_roll), (b, a_may_be_roll)].map(|(value, other_may_be_roll)| {
            if other_may_be_roll {
                self.graph.select(both_out_of_reach, value.term(), value.needed())
            } else {
                value.term()
            }
        })
    }

    /// Returns whether no roll can reach a value. Arithmetic moves `needed` away from `CANNOT`, hence the margin.
    fn out_of_reach(&mut self, value: &Value) -> Term {
        match value {
            Value::Target { needed, .. } => self.graph.compare(Op::AtMost, Term::Known(CANNOT / 2), *needed),
            _ => NO,
        }
    }

    /// Encodes a value as the single term that the fact or outcome `id` holds. For a `target`, that is twice its
    /// number, plus 1 if it is out of reach.
    pub fn pack(&mut self, id: DefId, value: &Value) -> Term {
        let Some(stored) = self.program.checked[id].stored.filter(|stored| stored.is_target) else {
            return value.term();
        };
        let span = self.program.rulebook.definitions[id].span();
        let out_of_reach = self.out_of_reach(value);
        let if_in_reach = if stored.is_wide_target() { value.needed() } else { value.term() };
        let number = self.graph.select(out_of_reach, value.term(), if_in_reach);
        let twice = self.arithmetic(Op::Multiply, number, Term::Known(2), span);
        self.arithmetic(Op::Add, twice, out_of_reach, span)
    }

    /// The inverse of [`pack`](Self::pack).
    pub(super) fn unpack(&mut self, id: DefId, packed: Term) -> Value {
        if self.program.checked[id].stored.is_none_or(|stored| !stored.is_target) {
            return Value::One(packed);
        }
        let span = self.program.rulebook.definitions[id].span();
        let number = self.arithmetic(Op::Divide, packed, Term::Known(2), span);
        let out_of_reach = self.arithmetic(Op::Remainder, packed, Term::Known(2), span);
        let needed = self.graph.select(out_of_reach, Term::Known(CANNOT), number);
        self.target(number, needed)
    }

    /// Returns the score that a roll needs, from a packed target that is known.
    pub fn unpack_known_target(packed: i64) -> i64 {
        if packed % 2 == 0 { packed / 2 } else { CANNOT }
    }
}
