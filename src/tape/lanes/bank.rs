//! The memory of slots, and the loops that run instructions on it.

use super::column::{Lane, NARROW_LIMIT, Values, narrow, widen};
use super::program::{CHUNK, Slot, SlotCounts};
use crate::tape::op::Op;

/// The slots of one run of a tape. Each is `chunks` chunks long, and they lie end to end.
#[derive(Default)]
pub(super) struct Bank {
    narrow: Vec<[i16; CHUNK]>,
    wide: Vec<[i64; CHUNK]>,
    chunks: usize,
    lanes: usize,
}

impl Bank {
    /// Makes room for a run. The slots hold whatever they held before.
    pub fn prepare(&mut self, slots: SlotCounts, lanes: usize) {
        (self.lanes, self.chunks) = (lanes, lanes.div_ceil(CHUNK));
        self.narrow.resize(self.narrow.len().max(slots.narrow * self.chunks), [0; CHUNK]);
        self.wide.resize(self.wide.len().max(slots.wide * self.chunks), [0; CHUNK]);
    }

    /// The positions of a slot's lanes, once its bank is flattened.
    #[inline(always)]
    fn span(&self, index: u32) -> std::ops::Range<usize> {
        let start = index as usize * self.chunks * CHUNK;
        start..start + self.lanes
    }

    #[inline]
    pub fn values(&self, slot: Slot) -> Values<'_> {
        match slot {
            Slot::Narrow(index) => Values::Narrow(&self.narrow.as_flattened()[self.span(index)]),
            Slot::Wide(index) => Values::Wide(&self.wide.as_flattened()[self.span(index)]),
        }
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot, lane: usize) -> i64 {
        match slot {
            Slot::Narrow(index) => widen(self.narrow.as_flattened()[self.span(index).start + lane]),
            Slot::Wide(index) => self.wide.as_flattened()[self.span(index).start + lane],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, lane: usize, value: i64) {
        let (Slot::Narrow(index) | Slot::Wide(index)) = slot;
        let position = self.span(index).start + lane;
        match slot {
            Slot::Narrow(_) => self.narrow.as_flattened_mut()[position] = narrow(value),
            Slot::Wide(_) => self.wide.as_flattened_mut()[position] = value,
        }
    }

    /// Writes every lane of a slot.
    pub fn store(&mut self, slot: Slot, values: Values<'_>) {
        let (Slot::Narrow(index) | Slot::Wide(index)) = slot;
        let span = self.span(index);
        match (slot, values) {
            (Slot::Narrow(_), Values::Same(value, _)) => {
                self.narrow.as_flattened_mut()[span].fill(narrow(value))
            }
            (Slot::Narrow(_), Values::Narrow(values)) => {
                self.narrow.as_flattened_mut()[span].copy_from_slice(values)
            }
            _ => (0..self.lanes).for_each(|lane| self.set(slot, lane, values.get(lane))),
        }
    }

    /// Writes some lanes of a slot.
    pub fn store_lanes(&mut self, slot: Slot, values: Values<'_>, lanes: &[Lane]) {
        let lanes = lanes.iter().map(|lane| usize::from(*lane));
        if let (Slot::Narrow(index), Values::Narrow(values)) = (slot, values) {
            let slot = self.narrow_mut(index);
            lanes.for_each(|lane| slot[lane] = values[lane]);
        } else {
            lanes.for_each(|lane| self.set(slot, lane, values.get(lane)));
        }
    }

    pub fn narrow_mut(&mut self, index: u32) -> &mut [i16] {
        let span = self.span(index);
        &mut self.narrow.as_flattened_mut()[span]
    }

    pub fn fill(&mut self, slot: Slot, value: i64) {
        self.store(slot, Values::Same(value, self.lanes));
    }

    /// Runs an instruction that has a wide slot, one lane at a time.
    pub fn execute_mixed(&mut self, op: Op, is_checked: bool, [destination, a, b, c]: [Slot; 4]) {
        for lane in 0..self.lanes {
            let (a, b, c) = (self.get(a, lane), self.get(b, lane), self.get(c, lane));
            let result = if is_checked { op.apply_checked(a, b, c) } else { op.apply_unchecked(a, b, c) };
            self.set(destination, lane, result);
        }
    }

    /// Runs an instruction on narrow slots. It gives what [`Op::apply_checked`] does. The result's interval is narrow,
    /// so nothing overflows.
    #[inline]
    pub fn execute_narrow(&mut self, op: Op, is_checked: bool, destination: u32, operands: [u32; 3]) {
        let mut kernel = Kernel { bank: self, is_checked, destination, operands };
        match op {
            Op::Add => kernel.strict(|a, b, _| a.wrapping_add(b)),
            Op::Subtract => kernel.strict(|a, b, _| a.wrapping_sub(b)),
            Op::Multiply => kernel.strict(|a, b, _| a.wrapping_mul(b)),
            Op::Divide => kernel.strict(|a, b, c| choose(b == 0, c, floor_divide(a, b))),
            Op::Remainder => {
                kernel.strict(|a, b, c| choose(b == 0, c, a.wrapping_sub(floor_divide(a, b).wrapping_mul(b))))
            }
            Op::Min => kernel.strict(|a, b, _| a.min(b)),
            Op::Max => kernel.strict(|a, b, _| a.max(b)),
            Op::Less => kernel.strict(|a, b, _| (a < b).into()),
            Op::AtMost => kernel.strict(|a, b, _| (a <= b).into()),
            Op::Equal => kernel.strict(|a, b, _| (a == b).into()),
            Op::NotEqual => kernel.strict(|a, b, _| (a != b).into()),
            Op::Select if !is_checked => kernel.map(|a, b, c| choose(a != 0, b, c)),
            Op::Select => kernel.map(|a, b, c| or_fault(a, choose(a != 0, b, c))),
            Op::Both => kernel.map(|a, b, _| choose((a == 0) | (b == 0), 0, or_fault(a, b))),
            Op::Then => kernel.map(|a, b, _| or_fault(a, b)),
        }
    }
}

/// One instruction on narrow slots, waiting for its operation.
struct Kernel<'a> {
    bank: &'a mut Bank,
    is_checked: bool,
    destination: u32,
    operands: [u32; 3],
}

impl Kernel<'_> {
    /// Applies an operation that gives the first fault in `a` or `b`, if there is one.
    #[inline(always)]
    fn strict(&mut self, apply: impl Fn(i16, i16, i16) -> i16) {
        if self.is_checked {
            self.map(|a, b, c| or_fault(a, or_fault(b, apply(a, b, c))));
        } else {
            self.map(apply);
        }
    }

    /// This is the hot loop of sampled odds. A chunk is computed whole before it is stored, so the destination may be
    /// an operand, and the compiler need not fear that.
    #[inline(always)]
    fn map(&mut self, apply: impl Fn(i16, i16, i16) -> i16) {
        let Bank { narrow, chunks, .. } = self.bank;
        let (narrow, chunks) = (narrow.as_mut_slice(), *chunks);
        let [a, b, c] = self.operands;
        let start = |slot: u32| slot as usize * chunks;
        let (a, b, c, destination) = (start(a), start(b), start(c), start(self.destination));
        for chunk in 0..chunks {
            let (a, b, c) = (&narrow[a + chunk], &narrow[b + chunk], &narrow[c + chunk]);
            let mut result = [0; CHUNK];
            for lane in 0..CHUNK {
                result[lane] = apply(a[lane], b[lane], c[lane]);
            }
            narrow[destination + chunk] = result;
        }
    }
}

/// A choice with no branch.
#[inline(always)]
fn choose(test: bool, yes: i16, no: i16) -> i16 {
    let mask = -i16::from(test);
    (yes & mask) | (no & !mask)
}

/// Returns `first` if it is a fault, and otherwise `second`.
#[inline(always)]
fn or_fault(first: i16, second: i16) -> i16 {
    choose(first < -NARROW_LIMIT, first, second)
}

/// Divides, rounding towards negative infinity. Processors have vector division only for floating point.
#[inline(always)]
fn floor_divide(a: i16, b: i16) -> i16 {
    /// Adding this leaves the nearest whole number in a float's lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let quotient = f32::from(a) / f32::from(b);
    let shifted = quotient + ROUNDER;
    (shifted.to_bits() as i16).wrapping_sub((shifted - ROUNDER > quotient).into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tape::op::{FaultCode, is_fault};

    #[test]
    fn narrow_instructions_agree_with_those_on_single_numbers() {
        use Op::*;
        let [first, second, third] = [0, 9, 16_383].map(|index| FaultCode::from_index(index).value());
        let large = [-16_384, -16_383, -129, -128, 127, 128, 5461, 8191, 16_383, 16_384];
        let numbers: Vec<i64> = (-13..=13).chain(large).chain([first, second]).collect();
        let pairs = || numbers.iter().flat_map(|a| numbers.iter().map(|b| (*a, *b)));
        for op in [
            Add, Subtract, Multiply, Divide, Remainder, Min, Max, Less, AtMost, Equal, NotEqual, Select,
            Both, Then,
        ] {
            let is_flag = |value: i64| is_fault(value) || (0..=1).contains(&value);
            let is_narrow = |value: i64| widen(narrow(value)) == value;
            let is_valid = |&(a, b): &(i64, i64)| {
                is_narrow(op.apply_checked(a, b, third)) && (op != Both || (is_flag(a) && is_flag(b)))
            };
            let (a, b): (Vec<i64>, Vec<i64>) = pairs().filter(is_valid).unzip();
            let mut bank = Bank::default();
            bank.prepare(SlotCounts { narrow: 3, wide: 0 }, a.len());
            bank.store(Slot::Narrow(0), Values::Wide(&a));
            bank.store(Slot::Narrow(1), Values::Wide(&b));
            bank.fill(Slot::Narrow(2), third);
            bank.execute_narrow(op, true, 0, [0, 1, 2]);
            for (lane, (a, b)) in a.into_iter().zip(b).enumerate() {
                assert_eq!(bank.get(Slot::Narrow(0), lane), op.apply_checked(a, b, third), "{op:?} {a} {b}");
            }
        }
    }
}
