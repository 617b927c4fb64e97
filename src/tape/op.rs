//! The operations on whole numbers that all rules come down to.
//!
//! A fault, such as a missing fact, is a value too: one below every real number. It spreads through arithmetic
//! but not through a branch that is not taken, so code may run eagerly and still fail only where it matters.

use crate::limits::NUMBER;

pub fn is_fault(value: i64) -> bool {
    value < -NUMBER
}

/// The value that stands for a numbered fault.
pub fn fault(number: usize) -> i64 {
    i64::MIN + number as i64
}

pub fn fault_number(value: i64) -> usize {
    (value - i64::MIN) as usize
}

/// Each takes operands `a`, `b` and `c`. For arithmetic, `c` is the fault to give if it fails.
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
    Differ,
    /// `b` if `a`, and otherwise `c`.
    Select,
    /// `a` and `b`, where a `no` in either outranks a fault in the other.
    Both,
    /// `a` if it is a fault, and otherwise `b`.
    Then,
}

impl Op {
    /// For operands that are no faults, and a result that is known to fit.
    #[inline(always)]
    pub fn plain(self, a: i64, b: i64, c: i64) -> i64 {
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
            Self::Differ => (a != b).into(),
            Self::Select => std::hint::select_unpredictable(a != 0, b, c),
            Self::Both => a & b,
            Self::Then => b,
        }
    }

    pub fn checked(self, a: i64, b: i64, c: i64) -> i64 {
        match self {
            Self::Both if a == 0 || b == 0 => 0,
            _ if is_fault(a) => a,
            Self::Select | Self::Then => self.plain(a, b, c),
            _ if is_fault(b) => b,
            Self::Divide | Self::Remainder if b == 0 => c,
            Self::Multiply => {
                a.checked_mul(b).filter(|product| product.unsigned_abs() <= NUMBER as u64).unwrap_or(c)
            }
            _ => Some(self.plain(a, b, c)).filter(|result| result.abs() <= NUMBER).unwrap_or(c),
        }
    }
}

#[inline(always)]
fn floor_divide(a: i64, b: i64) -> i64 {
    let quotient = a.checked_div(b).unwrap_or(0);
    quotient - i64::from((a < 0) != (b < 0) && quotient.wrapping_mul(b) != a)
}
