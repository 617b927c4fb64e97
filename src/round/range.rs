//! The ranges of values for which a plan is compiled.

use crate::limits;

/// The least and the most that a column may hold, inclusive.
#[derive(Clone, Copy)]
pub struct ColumnRange {
    pub low: i64,
    pub high: i64,
}

impl ColumnRange {
    /// What an open column is expected to reach, however little of it has been seen.
    pub const SMALL: Self = Self { low: 0, high: 3 };

    pub fn only(value: i64) -> Self {
        Self { low: value, high: value }
    }

    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn contains(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// Extends it to 0, unless it is a single value. A number that falls in one round is likely to go on falling.
    pub fn reaching_zero(self) -> Self {
        if self.low == self.high { self } else { self.join(Self::only(0)) }
    }

    /// Narrows it to `bounds`, as far as it can while it still contains `needed`.
    pub fn within(self, bounds: Self, needed: Self) -> Self {
        Self { low: self.low.max(bounds.low), high: self.high.min(bounds.high) }.join(needed)
    }

    /// Widens it to contain `needed`. A bound that must move goes to twice what is needed, or to 0 if that is
    /// further, so that plans are rarely rebuilt.
    pub fn widen(self, needed: Self) -> Self {
        let doubled = |bound: i64| bound.saturating_mul(2).clamp(-limits::NUMBER, limits::NUMBER);
        Self {
            low: if needed.low < self.low { doubled(needed.low).min(0) } else { self.low },
            high: if needed.high > self.high { doubled(needed.high).max(0) } else { self.high },
        }
    }
}
