//! Terms: numbers that may not be known yet.

use super::op::{FaultCode, as_fault, is_fault};

/// A number, a flag or a fault.
///
/// The order of terms puts nodes first, in the order of their creation, and then known values in numerical order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    /// A value that depends on inputs or dice, by the index of its node in the graph.
    Node(u32),
    Known(i64),
}

/// The flag `no`, which is also the number 0.
pub const NO: Term = Term::Known(0);
/// The flag `yes`, which is also the number 1.
pub const YES: Term = Term::Known(1);

impl Term {
    pub fn from_fault(code: FaultCode) -> Self {
        Self::Known(code.value())
    }

    /// Returns its value, if that is known and is not a fault.
    pub fn number(self) -> Option<i64> {
        match self {
            Self::Known(value) if !is_fault(value) => Some(value),
            _ => None,
        }
    }

    /// Returns its fault, if it is known to be one.
    pub fn fault(self) -> Option<FaultCode> {
        match self {
            Self::Known(value) => as_fault(value),
            Self::Node(_) => None,
        }
    }

    /// Whether it is known to be a fault. A node may still turn out to be one: its interval says whether it can.
    pub fn is_fault(self) -> bool {
        self.fault().is_some()
    }
}
