//! Runs a program on lanes, and makes its draws.
//!
//! Instructions run on every lane. A draw is made only on the *active* lanes: those whose count is not 0, and on which
//! every enclosing block was run. The other lanes of a block hold meaningless values, which nothing reads.
//!
//! There is no stream of dice. Each random number is a hash of the trial's seed and of the place where it is drawn. So a
//! trial does not depend on which others share its batch, and rules that differ only in a number roll the same dice.

use super::bank::Bank;
use super::column::{Lane, Values, narrow};
use super::program::{CHUNK, LaneDraw, LaneProgram, LaneTape, Slot, Step};
use super::table::{FamilyId, Tables};
use crate::budget::Budget;
use crate::limits;
use crate::tape::bytecode::{DiceOp, DiceOpKind};
use crate::tape::op::{FaultCode, Op, is_fault};

/// The most runs of a block whose sum has a table. A longer sum is looked up in parts.
const MAX_TABLED_RUNS: i64 = 64;
/// The work of one random number on one lane.
const RANDOM_COST: u64 = 2;

/// The finaliser of SplitMix64, by Steele, Lea and Flood. Each bit of the input flips half the bits of the output.
#[inline(always)]
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Returns the key of one part of what `key` stands for, such as a draw of a tape, or a run of a block.
#[inline(always)]
fn subkey(key: u64, index: u64) -> u64 {
    mix(key.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}

/// Returns the seed of one trial, by its number.
pub fn trial_seed(seed: u64, trial: u64) -> u64 {
    subkey(mix(seed), trial)
}

/// Some trials that are about to run one circuit.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub program: &'a LaneProgram,
    /// One for each trial. There may be no more than [`LaneProgram::max_lanes`].
    pub seeds: &'a [u64],
}

impl Batch<'_> {
    #[inline(always)]
    fn random(&self, lane: Lane, key: u64) -> u64 {
        mix(self.seeds[usize::from(lane)].wrapping_add(key))
    }
}

/// Samples circuits. It caches by the indices of blocks, so all its circuits must share theirs.
#[derive(Default)]
pub struct Sampler {
    tables: Tables,
    /// The main tape's slots, as the last run left them.
    bank: Bank,
    spare_banks: Vec<Bank>,
    /// A buffer for [`pack_inputs`].
    packed: Vec<u128>,
}

/// The results of a batch.
#[derive(Clone, Copy)]
pub struct BatchResults<'a> {
    tape: &'a LaneTape,
    bank: &'a Bank,
}

impl<'a> BatchResults<'a> {
    pub fn joint(self) -> impl Iterator<Item = Values<'a>> {
        self.tape.joint.iter().map(move |slot| self.bank.values(*slot))
    }

    pub fn probes(self) -> impl Iterator<Item = Values<'a>> {
        self.tape.probes.iter().map(move |slot| self.bank.values(*slot))
    }
}

/// One draw, on the lanes that make it.
#[derive(Clone, Copy)]
struct Drawing<'a> {
    batch: Batch<'a>,
    draw: &'a LaneDraw,
    lanes: &'a [Lane],
    key: u64,
}

impl Sampler {
    /// Runs a batch. A trial has other dice for each value of `round`.
    ///
    /// The error is the fault of the draw that exhausted the budget.
    pub fn run<'a, 'v>(
        &'a mut self,
        batch: Batch<'a>,
        inputs: impl Iterator<Item = Values<'v>>,
        round: u32,
        budget: &mut Budget,
    ) -> Result<BatchResults<'a>, FaultCode> {
        let (tape, mut bank) = (&batch.program.main, std::mem::take(&mut self.bank));
        load(&mut bank, tape, batch.seeds.len(), inputs);
        let lanes: Vec<Lane> = (0..batch.seeds.len() as Lane).collect();
        let result = self.run_tape(batch, tape, &mut bank, &lanes, subkey(0, round.into()), budget);
        self.bank = bank;
        result.map(|()| BatchResults { tape, bank: &self.bank })
    }

    fn run_tape(
        &mut self,
        batch: Batch<'_>,
        tape: &LaneTape,
        bank: &mut Bank,
        active: &[Lane],
        key: u64,
        budget: &mut Budget,
    ) -> Result<(), FaultCode> {
        // Only a block has a fault with which to report an overrun. So instructions that cost too much just empty the
        // budget, and the next block fails.
        let work = tape.work * (1 + batch.seeds.len().div_ceil(CHUNK) as u64);
        budget.spend(work.min(budget.remaining())).ok();
        let mut lanes = Vec::new();
        for step in &tape.steps {
            match step {
                &Step::Narrow { op, is_checked, destination, operands } => {
                    bank.execute_narrow(op, is_checked, destination, operands);
                }
                Step::Mixed { op, is_checked, slots } => bank.execute_mixed(*op, *is_checked, **slots),
                Step::Draw(draw) => {
                    begin_draw(draw, bank, active, &mut lanes);
                    if !lanes.is_empty() {
                        self.draw(
                            Drawing { batch, draw, lanes: &lanes, key: subkey(key, draw.site) },
                            bank,
                            budget,
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    fn draw(&mut self, drawing: Drawing<'_>, bank: &mut Bank, budget: &mut Budget) -> Result<(), FaultCode> {
        let Drawing { batch, draw, lanes, key } = drawing;
        let work = lanes.len() as u64 * (RANDOM_COST + (draw.inputs.len() + draw.outputs.len()) as u64 / 2);
        if draw.op.kind == DiceOpKind::Die {
            budget.spend(work.min(budget.remaining())).ok();
            for &lane in lanes {
                let faces = bank.get(draw.inputs[0], lane.into());
                let face = (u128::from(batch.random(lane, key)) * faces as u128) >> u64::BITS;
                bank.set(draw.outputs[0], lane.into(), face as i64 + 1);
            }
            return Ok(());
        }
        budget.spend(work).map_err(|_| draw.op.overrun)?;
        let family = self.tables.family(&batch.program.tapes, &draw.op);
        if family.and_then(|family| self.look_up(drawing, family, bank, budget)).is_none() {
            self.run_block(drawing, bank, budget)?;
        }
        if let DiceOpKind::Pool(_) = draw.op.kind {
            sort_pools(drawing, bank);
        }
        Ok(())
    }

    /// Makes a draw from tables. Returns `None` if one of them is too costly, or the budget is exhausted.
    fn look_up(
        &mut self,
        drawing: Drawing<'_>,
        family: FamilyId,
        bank: &mut Bank,
        budget: &mut Budget,
    ) -> Option<()> {
        let Drawing { batch, draw, lanes, key } = drawing;
        let most_runs = if draw.op.kind == DiceOpKind::Sum { MAX_TABLED_RUNS } else { 1 };
        if let [Slot::Narrow(output)] = *draw.outputs
            && pack_inputs(drawing, bank, most_runs, &mut self.packed)
        {
            // Nearly every look-up is of this kind.
            let (output, count_shift) = (bank.narrow_mut(output), 16 * (draw.inputs.len() - 1));
            let mut total_runs = 0;
            for (&lane, &packed) in lanes.iter().zip(&self.packed) {
                let table = self.tables.find_packed(
                    &batch.program.tapes,
                    family,
                    (packed, draw.inputs.len()),
                    budget,
                )?;
                output[usize::from(lane)] = narrow(self.tables.get(table).pick(batch.random(lane, key))[0]);
                total_runs += (packed >> count_shift) as u64;
            }
            self.tables.credit(family, total_runs);
            return Some(());
        }
        let mut inputs = vec![0; draw.inputs.len()];
        let mut total_runs = 0;
        for &lane in lanes {
            for (input, slot) in inputs.iter_mut().zip(&draw.inputs) {
                *input = bank.get(*slot, lane.into());
            }
            let count = inputs[0];
            inputs[0] = count.min(most_runs);
            let mut table = self.tables.find(&batch.program.tapes, family, &inputs, budget)?;
            let results = self.tables.get(table).pick(batch.random(lane, key));
            for (slot, result) in draw.outputs.iter().zip(results) {
                bank.set(*slot, lane.into(), *result);
            }
            let mut done = inputs[0];
            while done < count {
                budget.spend(2 * RANDOM_COST).ok()?;
                if count - done < inputs[0] {
                    inputs[0] = count - done;
                    table = self.tables.find(&batch.program.tapes, family, &inputs, budget)?;
                }
                let result = self.tables.get(table).pick(batch.random(lane, subkey(key, done as u64)))[0];
                record_later_run(draw, bank, lane.into(), done, result);
                done += inputs[0];
            }
            total_runs += count as u64;
        }
        self.tables.credit(family, total_runs);
        Some(())
    }

    /// Makes a draw by running its block, as many times as the greatest count.
    fn run_block(
        &mut self,
        drawing: Drawing<'_>,
        bank: &mut Bank,
        budget: &mut Budget,
    ) -> Result<(), FaultCode> {
        let Drawing { batch, draw, lanes, key } = drawing;
        let DiceOp { block, overrun, .. } = draw.op;
        let (block, mut inner) = (&batch.program.blocks[&block], self.spare_banks.pop().unwrap_or_default());
        let (mut lanes, mut done) = (lanes.to_vec(), 0);
        while !lanes.is_empty() {
            budget.spend(4 + RANDOM_COST * lanes.len() as u64).map_err(|_| overrun)?;
            load(
                &mut inner,
                block,
                batch.seeds.len(),
                draw.inputs[1..].iter().map(|slot| bank.values(*slot)),
            );
            let key = subkey(key, done as u64);
            limits::ensure_stack(|| self.run_tape(batch, block, &mut inner, &lanes, key, budget))?;
            for (result, output) in block.joint.iter().zip(&draw.outputs) {
                if done == 0 {
                    bank.store_lanes(*output, inner.values(*result), &lanes);
                    continue;
                }
                for lane in lanes.iter().map(|lane| usize::from(*lane)) {
                    record_later_run(draw, bank, lane, done, inner.get(*result, lane));
                }
            }
            done += 1;
            if draw.op.kind == DiceOpKind::Once {
                break;
            }
            lanes.retain(|lane| bank.get(draw.inputs[0], usize::from(*lane)) > done);
        }
        self.spare_banks.push(inner);
        Ok(())
    }
}

/// Readies a bank for a run of a tape.
fn load<'v>(bank: &mut Bank, tape: &LaneTape, lanes: usize, inputs: impl Iterator<Item = Values<'v>>) {
    bank.prepare(tape.slots, lanes);
    tape.inputs.iter().zip(inputs).for_each(|(slot, values)| bank.store(*slot, values));
    tape.constants.iter().for_each(|(slot, value)| bank.fill(*slot, *value));
}

/// Sets `lanes` to those of `active` that make a draw. The outputs of the rest become copies of their counts.
fn begin_draw(draw: &LaneDraw, bank: &mut Bank, active: &[Lane], lanes: &mut Vec<Lane>) {
    draw.outputs.iter().for_each(|slot| bank.fill(*slot, 0));
    let counts = bank.values(draw.inputs[0]);
    let (least, most) = counts.bounds();
    lanes.clear();
    if most > 0 {
        lanes.extend_from_slice(active);
    }
    if least <= 0 && most > 0 {
        counts.retain_positive(lanes);
    }
    if is_fault(least) {
        for lane in active.iter().map(|lane| usize::from(*lane)) {
            let count = bank.get(draw.inputs[0], lane);
            if is_fault(count) {
                draw.outputs.iter().for_each(|slot| bank.set(*slot, lane, count));
            }
        }
    }
}

/// Packs each lane's inputs into one number. Returns false if they do not fit, or if a count is above `most_runs`.
fn pack_inputs(
    Drawing { draw, lanes, .. }: Drawing<'_>,
    bank: &Bank,
    most_runs: i64,
    packed: &mut Vec<u128>,
) -> bool {
    if draw.inputs.len() > (u128::BITS / i16::BITS) as usize
        || bank.values(draw.inputs[0]).bounds().1 > most_runs
    {
        return false;
    }
    packed.clear();
    packed.resize(lanes.len(), 0);
    for slot in &draw.inputs {
        let Values::Narrow(values) = bank.values(*slot) else { return false };
        for (packed, lane) in packed.iter_mut().zip(lanes) {
            *packed = *packed << i16::BITS | u128::from(values[usize::from(*lane)] as u16);
        }
    }
    true
}

/// Adds a result to a sum or a pool that has had `done` runs.
#[inline]
fn record_later_run(draw: &LaneDraw, bank: &mut Bank, lane: usize, done: i64, result: i64) {
    if draw.op.kind == DiceOpKind::Sum {
        let sum = Op::Add.apply_checked(bank.get(draw.outputs[0], lane), result, draw.op.overrun.value());
        bank.set(draw.outputs[0], lane, sum);
    } else {
        bank.set(draw.outputs[done as usize], lane, result);
    }
}

fn sort_pools(Drawing { draw, lanes, .. }: Drawing<'_>, bank: &mut Bank) {
    let mut pool = Vec::new();
    for lane in lanes.iter().map(|lane| usize::from(*lane)) {
        let slots = &draw.outputs[..bank.get(draw.inputs[0], lane) as usize];
        pool.clear();
        pool.extend(slots.iter().map(|slot| bank.get(*slot, lane)));
        pool.sort_unstable();
        slots.iter().zip(&pool).for_each(|(slot, result)| bank.set(*slot, lane, *result));
    }
}
