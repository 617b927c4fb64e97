//! Runs a tape over every way that its dice can fall, merging equal states after each draw.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::op::{Op, is_fault};
use super::{Circuit, DiceOp, DiceOpKind, Rows, Tape, run};
use crate::limits;

/// Exact odds would pass a limit on states, memory or work.
#[derive(Clone, Copy, Debug)]
pub struct TooLarge;

/// The work of finding a row's place, in instructions.
const MERGE: usize = 16;

/// Holds the odds of every toss met so far, so it serves one circuit only.
#[derive(Default)]
pub struct Exact {
    /// By the number that `cache_of` gives: the inputs met, and where the odds for each are.
    caches: Vec<(Rows, Vec<usize>)>,
    /// The sums and pools met so far.
    repeats: IndexSet<DiceOp, FxBuildHasher>,
    odds: Vec<Rows>,
    spare: Vec<Scratch>,
    /// Bytes in the caches, and in the runs that are waiting on a block.
    pub bytes: usize,
    /// Bytes that the caller holds, which count towards the same limit.
    pub elsewhere: usize,
    /// The work that is still allowed.
    pub fuel: u64,
}

#[derive(Default)]
struct Scratch {
    registers: Vec<i64>,
    row: Vec<i64>,
    before: Rows,
    after: Rows,
}

fn gather(row: &mut Vec<i64>, registers: &[i64], from: &[u32]) {
    row.clear();
    row.extend(from.iter().map(|register| registers[*register as usize]));
}

impl Exact {
    /// Calls `probe` with each probe's number, value and chance, and `result` with each joint row and its chance.
    pub fn run(
        &mut self,
        circuit: &Circuit,
        inputs: &[i64],
        mut probe: impl FnMut(usize, i64, f64),
        result: impl FnMut(&[i64], f64),
    ) -> Result<(), TooLarge> {
        if circuit.apart.is_empty() {
            return self.run_tape(circuit, &circuit.main, inputs, probe, result);
        }
        circuit.apart.iter().enumerate().try_for_each(|(number, tape)| {
            self.run_tape(circuit, tape, &[], |_, value, chance| probe(number, value, chance), |_, _| ())
        })
    }

    pub fn burn(&mut self, work: usize) -> Result<(), TooLarge> {
        self.fuel = self.fuel.checked_sub(work as u64).ok_or(TooLarge)?;
        Ok(())
    }

    /// Checks that `growing`, which is not yet counted, has room to double.
    fn fit(&self, growing: &Rows) -> Result<(), TooLarge> {
        if growing.len() > limits::STATES
            || self.elsewhere + self.bytes + 2 * growing.bytes() > limits::ODDS_BYTES
        {
            Err(TooLarge)
        } else {
            Ok(())
        }
    }

    fn run_tape(
        &mut self,
        circuit: &Circuit,
        tape: &Tape,
        inputs: &[i64],
        mut probe: impl FnMut(usize, i64, f64),
        mut result: impl FnMut(&[i64], f64),
    ) -> Result<(), TooLarge> {
        if tape.is_unwieldy {
            return Err(TooLarge);
        }
        let mut scratch = self.spare.pop().unwrap_or_default();
        let Scratch { registers, row, before, after } = &mut scratch;
        registers.clone_from(&tape.registers);
        registers[..tape.inputs].copy_from_slice(inputs);
        let first = &tape.segments[0];
        self.burn(registers.len() + first.code.len())?;
        run(&first.code, registers);
        first.probes.iter().for_each(|&number| probe(number, registers[tape.probes[number] as usize], 1.0));
        before.reset(0);
        before.add(&[], 1.0);
        let mut carried: &[u32] = &[];
        for (index, segment) in tape.segments.iter().enumerate() {
            let Some(draw) = &segment.draw else { continue };
            let is_last = index + 1 == tape.segments.len();
            let outputs = draw.outputs.start as usize..draw.outputs.end as usize;
            let cost = MERGE
                + segment.code.len()
                + 2 * segment.carried.len()
                + 4 * segment.probes.len()
                + outputs.len();
            let cache = self.cache_of(circuit, &draw.toss);
            after.reset(segment.carried.len());
            self.bytes += before.bytes();
            for (state, weight) in before.iter() {
                carried
                    .iter()
                    .zip(state)
                    .for_each(|(register, value)| registers[*register as usize] = *value);
                gather(row, registers, &draw.inputs);
                let odds = self.odds_of(circuit, cache, &draw.toss, row, outputs.len())?;
                self.burn(MERGE + 2 * row.len() + cost * self.odds[odds].len())?;
                for (drawn, chance) in self.odds[odds].iter() {
                    let weight = weight * chance;
                    registers[outputs.clone()]
                        .iter_mut()
                        .zip(drawn)
                        .for_each(|(register, value)| *register = *value);
                    run(&segment.code, registers);
                    segment
                        .probes
                        .iter()
                        .for_each(|&number| probe(number, registers[tape.probes[number] as usize], weight));
                    // The caller merges the last rows in its own way.
                    if is_last {
                        gather(row, registers, &tape.joint);
                        result(row, weight);
                    } else {
                        gather(row, registers, &segment.carried);
                        after.add(row, weight);
                        self.fit(after)?;
                    }
                }
            }
            self.bytes -= before.bytes();
            std::mem::swap(before, after);
            carried = &segment.carried;
        }
        if tape.segments.len() == 1 {
            gather(row, registers, &tape.joint);
            result(row, 1.0);
        }
        self.spare.push(scratch);
        Ok(())
    }

    pub(super) fn odds(&self, number: usize) -> &Rows {
        &self.odds[number]
    }

    /// The number of a toss's cache. Tosses share one only if equal inputs give them equal odds.
    fn cache_of(&mut self, circuit: &Circuit, toss: &DiceOp) -> usize {
        match toss.kind {
            DiceOpKind::Die => 0,
            DiceOpKind::Once => 1 + toss.block,
            DiceOpKind::Sum | DiceOpKind::Pool(_) => {
                1 + circuit.blocks.len() + self.repeats.insert_full(*toss).0
            }
        }
    }

    /// The number of the odds of one run of a toss's block.
    pub(super) fn odds_of_block(
        &mut self,
        circuit: &Circuit,
        toss: &DiceOp,
        inputs: &[i64],
    ) -> Result<usize, TooLarge> {
        let once = DiceOp { kind: DiceOpKind::Once, ..*toss };
        let cache = self.cache_of(circuit, &once);
        self.odds_of(circuit, cache, &once, inputs, circuit.blocks[toss.block].joint.len())
    }

    /// Finds or works out the odds of a toss, and gives their number.
    #[inline]
    fn odds_of(
        &mut self,
        circuit: &Circuit,
        cache: usize,
        toss: &DiceOp,
        inputs: &[i64],
        width: usize,
    ) -> Result<usize, TooLarge> {
        if let Some((known, places)) = self.caches.get(cache).filter(|(known, _)| known.len() > 0)
            && let Some(number) = known.find(inputs)
        {
            return Ok(places[number]);
        }
        let odds = limits::deeper(|| self.work_out(circuit, toss, inputs, width))?;
        self.bytes += odds.bytes() + 16 * inputs.len();
        self.fit(&odds)?;
        self.odds.push(odds);
        if self.caches.len() <= cache {
            self.caches.resize_with(cache + 1, Default::default);
        }
        let (known, places) = &mut self.caches[cache];
        if known.len() == 0 {
            known.reset(inputs.len());
        }
        known.add(inputs, 0.0);
        places.push(self.odds.len() - 1);
        Ok(self.odds.len() - 1)
    }

    fn work_out(
        &mut self,
        circuit: &Circuit,
        toss: &DiceOp,
        inputs: &[i64],
        width: usize,
    ) -> Result<Rows, TooLarge> {
        let count = inputs[0];
        if count == 0 || is_fault(count) {
            return Ok(Rows::certain(&vec![count; width]));
        }
        let mut rows = Rows::new(width);
        match toss.kind {
            DiceOpKind::Die => {
                self.burn(count as usize * MERGE)?;
                for face in 1..=count {
                    rows.add(&[face], 1.0 / count as f64);
                    self.fit(&rows)?;
                }
            }
            DiceOpKind::Once => {
                let mut fits = true;
                self.run_tape(
                    circuit,
                    &circuit.blocks[toss.block],
                    &inputs[1..],
                    |_, _, _| (),
                    |row, chance| {
                        fits &= rows.len() <= limits::STATES && rows.bytes() <= limits::ODDS_BYTES / 4;
                        if fits {
                            rows.add(row, chance);
                        }
                    },
                )?;
                return if fits { Ok(rows) } else { Err(TooLarge) };
            }
            DiceOpKind::Sum | DiceOpKind::Pool(_) => {
                let once: Vec<i64> = std::iter::once(1).chain(inputs[1..].iter().copied()).collect();
                let each = self.odds_of_block(circuit, toss, &once)?;
                let each: Vec<(i64, f64)> =
                    self.odds[each].iter().map(|(row, chance)| (row[0], chance)).collect();
                return self.repeat(toss, &each, count as usize, width);
            }
        }
        Ok(rows)
    }

    /// The odds of the sum, or of the sorted pool, of `count` independent results.
    fn repeat(
        &mut self,
        toss: &DiceOp,
        each: &[(i64, f64)],
        count: usize,
        width: usize,
    ) -> Result<Rows, TooLarge> {
        if toss.kind == DiceOpKind::Sum && each.iter().all(|(value, _)| (-1000..=1000).contains(value)) {
            return self.convolve(each, count);
        }
        // A sorted pool has one state for each way to share the results among their values.
        let ways = (1..each.len()).fold(1.0, |ways, value| ways * (count + value) as f64 / value as f64);
        if toss.kind != DiceOpKind::Sum && ways > limits::STATES as f64 {
            return Err(TooLarge);
        }
        let mut rows = Rows::certain(&vec![0; width]);
        let mut row = Vec::new();
        for done in 0..count {
            self.burn(rows.len() * each.len() * (MERGE + 3 * width))?;
            let mut next = Rows::new(width);
            for (so_far, weight) in rows.iter() {
                for &(value, chance) in each {
                    row.clear();
                    row.extend_from_slice(so_far);
                    if toss.kind == DiceOpKind::Sum {
                        row[0] = Op::Add.checked(row[0], value, toss.overrun);
                    } else {
                        let at = row[..done].partition_point(|earlier| *earlier <= value);
                        row[at..=done].rotate_right(1);
                        row[at] = value;
                    }
                    next.add(&row, weight * chance);
                    self.fit(&next)?;
                }
            }
            rows = next;
        }
        Ok(rows)
    }

    /// Sums small numbers in a plain array.
    fn convolve(&mut self, each: &[(i64, f64)], count: usize) -> Result<Rows, TooLarge> {
        let low = each.iter().map(|(value, _)| *value).min().unwrap_or(0);
        let spread = each.iter().map(|(value, _)| (value - low) as usize).max().unwrap_or(0);
        if spread * count > limits::STATES {
            return Err(TooLarge);
        }
        self.burn((1 + spread * count / 2) * count * each.len())?;
        let mut chances = vec![1.0];
        for _ in 0..count {
            let mut next = vec![0.0; chances.len() + spread];
            for &(value, chance) in each {
                next[(value - low) as usize..]
                    .iter_mut()
                    .zip(&chances)
                    .for_each(|(sum, so_far)| *sum += so_far * chance);
            }
            chances = next;
        }
        let mut rows = Rows::new(1);
        for (offset, chance) in chances.into_iter().enumerate().filter(|(_, chance)| *chance > 0.0) {
            rows.add(&[low * count as i64 + offset as i64], chance);
        }
        Ok(rows)
    }
}
