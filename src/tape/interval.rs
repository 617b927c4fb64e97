//! Interval arithmetic, which bounds the values of every term.

use super::op::Op;
use crate::limits::NUMBER;

/// Inclusive bounds on the values of a term other than faults. If it is always a fault, `low` is above `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
    /// Whether the term can be a fault.
    pub may_fail: bool,
}

impl Interval {
    /// The interval of a term that is always a fault.
    pub(super) const FAULT: Self = Self { low: NUMBER, high: -NUMBER, may_fail: true };

    pub fn between(low: i64, high: i64) -> Self {
        Self { low, high, may_fail: false }
    }

    pub(super) fn flag(may_fail: bool) -> Self {
        Self { low: 0, high: 1, may_fail }
    }

    /// Returns the smallest interval that contains both.
    pub fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            may_fail: self.may_fail || other.may_fail,
        }
    }

    /// Returns the smallest interval that contains `values`. A value beyond the limit on numbers is an overflow,
    /// so it is clamped and sets `may_fail`.
    pub(super) fn enclosing(values: &[i128]) -> Self {
        let (low, high) = (values.iter().min().unwrap_or(&0), values.iter().max().unwrap_or(&0));
        let limit = i128::from(NUMBER);
        let clamp = |bound: &i128| (*bound).clamp(-limit, limit) as i64;
        Self { low: clamp(low), high: clamp(high), may_fail: *low < -limit || *high > limit }
    }

    /// Adds another reason why the operation may fail.
    pub(super) fn or_failing(self, may_fail: bool) -> Self {
        Self { may_fail: self.may_fail || may_fail, ..self }
    }

    /// Bounds the result of an arithmetic operation. `may_fail` says only whether the operation itself can fail,
    /// and ignores faults in the operands.
    pub(super) fn of_arithmetic(op: Op, left: Self, right: Self) -> Self {
        // The operands lie in a..=b and c..=d.
        let [a, b, c, d] = [left.low, left.high, right.low, right.high].map(i128::from);
        let may_divide_by_zero = c <= 0 && 0 <= d;
        match op {
            Op::Add => Self::enclosing(&[a + c, b + d]),
            Op::Subtract => Self::enclosing(&[a - d, b - c]),
            Op::Multiply => Self::enclosing(&[a * c, a * d, b * c, b * d]),
            Op::Divide if c >= 0 => {
                let (c, d) = (c.max(1), d.max(1));
                let corners = [a.div_euclid(c), a.div_euclid(d), b.div_euclid(c), b.div_euclid(d)];
                Self::enclosing(&corners).or_failing(may_divide_by_zero)
            }
            Op::Divide => Self::enclosing(&[a, b, -a, -b]).or_failing(may_divide_by_zero),
            Op::Remainder => {
                Self::enclosing(&[(c + 1).min(0), (d - 1).max(0)]).or_failing(may_divide_by_zero)
            }
            Op::Min => Self::enclosing(&[a.min(c), b.min(d)]),
            _ => Self::enclosing(&[a.max(c), b.max(d)]),
        }
    }

    pub(super) fn is_flag(self) -> bool {
        self.low >= 0 && self.high <= 1
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }
}
