//! Columns: a number for each of many trials.

use std::ops::Range;

use crate::tape::interval::Interval;
use crate::tape::op::{FaultCode, is_fault};

/// The index of a trial within its batch.
pub type Lane = u16;

/// The magnitude of a narrow number. The 16-bit values below its negation are faults.
pub(super) const NARROW_LIMIT: i16 = 1 << 14;
/// How many faults have a narrow code.
pub(super) const NARROW_FAULTS: usize = 1 << 14;

/// Whether every number in an interval is narrow.
pub fn fits_narrow(interval: Interval) -> bool {
    interval.low >= -i64::from(NARROW_LIMIT) && interval.high <= i64::from(NARROW_LIMIT)
}

/// Encodes a value that fits in 16 bits. A fault keeps its index and its sign.
#[inline(always)]
pub(super) fn narrow(value: i64) -> i16 {
    value as i16 | ((value >> 48) as i16 & i16::MIN)
}

#[inline(always)]
pub(super) fn widen(value: i16) -> i64 {
    if value < -NARROW_LIMIT {
        FaultCode::from_index(usize::from(value.abs_diff(i16::MIN))).value()
    } else {
        value.into()
    }
}

/// A borrowed column.
#[derive(Clone, Copy)]
pub enum Values<'a> {
    /// One value, and how many trials have it.
    Same(i64, usize),
    Narrow(&'a [i16]),
    Wide(&'a [i64]),
}

impl Values<'_> {
    fn len(self) -> usize {
        match self {
            Self::Same(_, len) => len,
            Self::Narrow(values) => values.len(),
            Self::Wide(values) => values.len(),
        }
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> i64 {
        match self {
            Self::Same(value, _) => value,
            Self::Narrow(values) => widen(values[index]),
            Self::Wide(values) => values[index],
        }
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        match self {
            Self::Same(value, _) => Self::Same(value, range.len()),
            Self::Narrow(values) => Self::Narrow(&values[range]),
            Self::Wide(values) => Self::Wide(&values[range]),
        }
    }

    /// Returns the least and the greatest value. Faults are less than any number. It must not be empty.
    pub fn bounds(self) -> (i64, i64) {
        match self {
            Self::Same(value, _) => (value, value),
            Self::Narrow(values) => {
                let low = values.iter().copied().fold(i16::MAX, i16::min);
                (widen(low), widen(values.iter().copied().fold(i16::MIN, i16::max)))
            }
            Self::Wide(values) => values
                .iter()
                .fold((i64::MAX, i64::MIN), |(low, high), value| (low.min(*value), high.max(*value))),
        }
    }

    /// Returns it as `Same`, if all its values are equal.
    pub fn simplified(self) -> Self {
        match self.bounds() {
            (low, high) if low == high => Self::Same(low, self.len()),
            _ => self,
        }
    }

    /// Keeps the lanes whose values are above 0.
    pub fn retain_positive(self, lanes: &mut Vec<Lane>) {
        let Self::Narrow(values) = self else { return lanes.retain(|lane| self.get(usize::from(*lane)) > 0) };
        // The test is unpredictable, so this writes every lane and does not branch.
        let mut kept = 0;
        for index in 0..lanes.len() {
            let lane = lanes[index];
            lanes[kept] = lane;
            kept += usize::from(values[usize::from(lane)] > 0);
        }
        lanes.truncate(kept);
    }

    /// Returns the sum of the values, unless one is a fault.
    pub fn total(self) -> Option<f64> {
        let (low, _) = self.bounds();
        (!is_fault(low)).then(|| match self {
            Self::Same(value, len) => value as f64 * len as f64,
            // A batch is too short for this to overflow.
            Self::Narrow(values) => values.iter().map(|value| i32::from(*value)).sum::<i32>().into(),
            Self::Wide(values) => values.iter().map(|value| *value as f64).sum(),
        })
    }

    /// Calls `record` with each value and how many trials have it. A value may come more than once.
    pub fn count_each(self, mut record: impl FnMut(i64, usize)) {
        /// Values that are this close to the least, or equal to the greatest, are counted before they are recorded.
        const SPAN: usize = 64;
        let (low, high) = self.bounds();
        if low == high {
            return record(low, self.len());
        }
        let mut counts = [0; SPAN + 1];
        for value in (0..self.len()).map(|index| self.get(index)) {
            let offset = if value == high { SPAN as u64 } else { value.abs_diff(low) };
            if offset < SPAN as u64 || value == high {
                counts[offset as usize] += 1;
            } else {
                record(value, 1);
            }
        }
        for (offset, count) in counts.into_iter().enumerate().filter(|(_, count)| *count > 0) {
            record(if offset == SPAN { high } else { low + offset as i64 }, count);
        }
    }
}

/// An owned column, which takes the least memory that its values allow.
#[derive(Clone)]
pub enum Column {
    Same(i64, usize),
    Narrow(Vec<i16>),
    Wide(Vec<i64>),
}

impl Column {
    pub const EMPTY: Self = Self::Same(0, 0);

    pub fn values(&self) -> Values<'_> {
        match self {
            Self::Same(value, len) => Values::Same(*value, *len),
            Self::Narrow(values) => Values::Narrow(values),
            Self::Wide(values) => Values::Wide(values),
        }
    }

    /// Appends the values of some lanes.
    pub fn extend(&mut self, from: Values<'_>, lanes: &[Lane]) {
        let indices = lanes.iter().map(|lane| usize::from(*lane));
        let is_narrow = |value: i64| fits_narrow(Interval::between(value, value));
        match (&mut *self, from) {
            (Self::Same(old, len), Values::Same(new, _)) if *len == 0 || *old == new => {
                (*old, *len) = (new, *len + lanes.len());
            }
            (Self::Narrow(values), Values::Same(new, _)) if is_narrow(new) => {
                values.resize(values.len() + lanes.len(), narrow(new));
            }
            (Self::Narrow(values), Values::Narrow(new)) => values.extend(indices.map(|index| new[index])),
            (Self::Wide(values), _) => values.extend(indices.map(|index| from.get(index))),
            (Self::Same(old, len), _) if is_narrow(*old) => {
                *self = Self::Narrow(vec![narrow(*old); *len]);
                self.extend(from, lanes);
            }
            _ => {
                let old = self.values();
                *self = Self::Wide((0..old.len()).map(|index| old.get(index)).collect());
                self.extend(from, lanes);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_narrow_number_and_fault_survives_its_encoding() {
        let numbers = -i64::from(NARROW_LIMIT)..=i64::from(NARROW_LIMIT);
        let faults = (0..NARROW_FAULTS).map(|index| FaultCode::from_index(index).value());
        assert!(numbers.chain(faults).all(|value| widen(narrow(value)) == value));
    }

    #[test]
    fn a_column_keeps_its_values_as_it_widens() {
        let mut column = Column::EMPTY;
        column.extend(Values::Same(7, 9), &[0, 5]);
        column.extend(Values::Narrow(&[1, -2, 3]), &[1, 2]);
        column.extend(Values::Same(1 << 40, 1), &[0]);
        column.extend(Values::Narrow(&[-4]), &[0]);
        let values: Vec<i64> = (0..6).map(|index| column.values().get(index)).collect();
        assert_eq!(values, [7, 7, -2, 3, 1 << 40, -4]);
    }

    #[test]
    fn values_far_apart_are_all_counted() {
        let mut counts = std::collections::BTreeMap::new();
        Values::Wide(&[0, 64, 63, 900, 0, 900, 64])
            .count_each(|value, count| *counts.entry(value).or_insert(0) += count);
        assert_eq!(Vec::from_iter(counts), [(0, 2), (63, 1), (64, 2), (900, 2)]);
    }
}
