//! The operations on whole numbers that all rules compile to, and the encoding of faults.
//!
//! A fault, such as a missing fact, is a value too: one below every real number. It propagates through arithmetic
//! but not through a branch that is not taken, so code may run eagerly and still fail only where it matters.

use crate::limits::NUMBER;

/// A value that is known to be a fault. It encodes an index into the evaluator's table of faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FaultCode(i64);

pub fn is_fault(value: i64) -> bool {
    value < -NUMBER
}

/// Returns the fault that a value encodes, if it is one.
pub fn as_fault(value: i64) -> Option<FaultCode> {
    is_fault(value).then_some(FaultCode(value))
}

impl FaultCode {
    /// Returns the code of the fault at `index` in a table of faults.
    pub fn from_index(index: usize) -> Self {
        Self(i64::MIN + index as i64)
    }

    pub fn index(self) -> usize {
        (self.0 - i64::MIN) as usize
    }

    /// Returns the number that stands for it in a term or a register.
    pub fn value(self) -> i64 {
        self.0
    }
}

/// An operation on three operands, `a`, `b` and `c`. Flags are 0 and 1.
///
/// Only `Select` has a use for three numbers. For arithmetic, `c` is the fault to return on overflow or division
/// by zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    Remainder,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    NotEqual,
    /// `b` if `a`, and otherwise `c`. A fault in the operand that is not chosen is ignored.
    Select,
    /// `a` and `b`, where a `no` in either overrides a fault in the other.
    Both,
    /// `a` if it is a fault, and otherwise `b`.
    Then,
}

impl Op {
    /// Applies the operation, assuming that no operand is a fault and that the result is in range.
    #[inline(always)]
    pub fn apply_unchecked(self, a: i64, b: i64, c: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => floor_divide(a, b),
            Self::Remainder => a.wrapping_sub(floor_divide(a, b).wrapping_mul(b)),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Equal => (a == b).into(),
            Self::NotEqual => (a != b).into(),
            Self::Select => std::hint::select_unpredictable(a != 0, b, c),
            Self::Both => a & b,
            Self::Then => b,
        }
    }

    /// Applies the operation, propagating faults in the operands. Returns `c` if the arithmetic fails.
    pub fn apply_checked(self, a: i64, b: i64, c: i64) -> i64 {
        match self {
            Self::Both if a == 0 || b == 0 => 0,
            _ if is_fault(a) => a,
            Self::Select | Self::Then => self.apply_unchecked(a, b, c),
            _ if is_fault(b) => b,
            Self::Divide | Self::Remainder if b == 0 => c,
            Self::Multiply => match a.checked_mul(b) {
                Some(product) if product.unsigned_abs() <= NUMBER as u64 => product,
                _ => c,
            },
            _ => {
                let result = self.apply_unchecked(a, b, c);
                if result.unsigned_abs() <= NUMBER as u64 { result } else { c }
            }
        }
    }
}

/// Divides, rounding towards negative infinity. It does not panic if `b` is 0.
#[inline(always)]
fn floor_divide(a: i64, b: i64) -> i64 {
    let quotient = a.checked_div(b).unwrap_or(0);
    quotient - i64::from((a < 0) != (b < 0) && quotient.wrapping_mul(b) != a)
}
