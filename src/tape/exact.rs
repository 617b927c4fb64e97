//! Computes the exact distribution of a circuit's results.
//!
//! A run keeps a table, whose rows are values of the carried registers, each with its chance. For each segment, it executes
//! the code once for every row and every outcome of the draw, and adds the result to the next table. Rolls that
//! leave equal rows merge there, so the work grows with the number of rows and not with the number of rolls.
//!
//! The distribution of each draw is computed once for each row of inputs, and cached.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::bytecode::{DiceOp, DiceOpKind, Register, Tape, execute};
use super::circuit::Circuit;
use super::op::{Op, is_fault};
use super::rows::{RowMap, Rows};
use crate::budget::{Budget, Exhausted};
use crate::limits;

/// The work of finding a row in a table, in instructions.
const LOOKUP_COST: usize = 16;
/// The fewest rows from which the work of a segment is forecast.
const FORECAST_ROWS: usize = 64;
/// A sum whose terms are all within this distance of 0 is computed in a dense array.
const MAX_DENSE_VALUE: i64 = 1000;

/// Exact odds would pass a limit on rows, memory or work.
#[derive(Clone, Copy, Debug)]
pub struct TooLarge;

impl From<Exhausted> for TooLarge {
    fn from(_: Exhausted) -> Self {
        Self
    }
}

/// An index into `ExactSolver::distributions`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct DistributionId(usize);

/// Runs circuits exactly. Its caches refer to blocks by index, so all the circuits of one solver must share theirs.
#[derive(Default)]
pub struct ExactSolver {
    /// The distribution of the outputs of every draw that has been computed.
    distributions: Vec<Rows>,
    /// For each operation, as `cache_index` numbers them, the distribution for each row of inputs.
    caches: Vec<RowMap<DistributionId>>,
    /// The sums and pools met so far, which numbers their caches.
    repeated_ops: IndexSet<DiceOp, FxBuildHasher>,
    /// Buffers to reuse. A block runs in the middle of its caller's run, so several can be in use at once.
    spare_scratch: Vec<Scratch>,
    /// The memory of the caches, and of the tables of runs that are waiting for a block.
    bytes: usize,
    /// Memory that is used elsewhere, and counts towards the same limit.
    pub reserved_bytes: usize,
}

/// The buffers of one run of a tape.
#[derive(Default)]
struct Scratch {
    registers: Vec<i64>,
    row: Vec<i64>,
    table: Rows,
    next_table: Rows,
}

/// Replaces `row` with the values of the registers in `from`.
fn gather(row: &mut Vec<i64>, registers: &[i64], from: &[Register]) {
    row.clear();
    row.extend(from.iter().map(|register| registers[*register as usize]));
}

impl ExactSolver {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Runs a circuit over every roll. It calls `on_probe` with a probe's index, a value and a chance, and
    /// `on_joint` with a row of joint results and a chance. A value or row may come many times, and the caller
    /// sums its chances.
    pub fn run(
        &mut self,
        circuit: &Circuit,
        inputs: &[i64],
        budget: &mut Budget,
        mut on_probe: impl FnMut(usize, i64, f64),
        on_joint: impl FnMut(&[i64], f64),
    ) -> Result<(), TooLarge> {
        if circuit.probe_tapes.is_empty() {
            return self.run_tape(&circuit.blocks, &circuit.main, inputs, budget, on_probe, on_joint);
        }
        for (index, tape) in circuit.probe_tapes.iter().enumerate() {
            let on_only_probe = |_, value, chance| on_probe(index, value, chance);
            self.run_tape(&circuit.blocks, tape, &[], budget, on_only_probe, |_, _| ())?;
        }
        Ok(())
    }

    /// Checks that a table, which `bytes` does not yet count, is within the limits and has room to double.
    fn check_room(&self, growing: &Rows) -> Result<(), TooLarge> {
        if growing.len() > limits::STATES
            || self.reserved_bytes + self.bytes + 2 * growing.bytes() > limits::ODDS_BYTES
        {
            Err(TooLarge)
        } else {
            Ok(())
        }
    }

    /// This is the hot loop of exact odds.
    fn run_tape(
        &mut self,
        blocks: &[Arc<Tape>],
        tape: &Tape,
        inputs: &[i64],
        budget: &mut Budget,
        mut on_probe: impl FnMut(usize, i64, f64),
        mut on_joint: impl FnMut(&[i64], f64),
    ) -> Result<(), TooLarge> {
        if tape.is_sampling_only {
            return Err(TooLarge);
        }
        let mut scratch = self.spare_scratch.pop().unwrap_or_default();
        let Scratch { registers, row, table, next_table } = &mut scratch;
        registers.clone_from(&tape.registers);
        registers[..tape.input_count].copy_from_slice(inputs);

        // The first segment has no dice, so it runs once and leaves one row, which is empty.
        let first = &tape.segments[0];
        budget.spend((registers.len() + first.code.len()) as u64)?;
        execute(&first.code, registers);
        for &probe in &first.probes {
            on_probe(probe, registers[tape.probes[probe] as usize], 1.0);
        }
        table.reset(0);
        table.add(&[], 1.0);
        let mut carried: &[Register] = &[];

        for (index, segment) in tape.segments.iter().enumerate() {
            let Some(draw) = &segment.draw else { continue };
            let is_last = index + 1 == tape.segments.len();
            let outputs = draw.output_range();
            let cost_per_outcome = LOOKUP_COST
                + segment.code.len()
                + 2 * segment.carried.len()
                + 4 * segment.probes.len()
                + outputs.len();
            let cache = self.cache_index(&draw.op);
            next_table.reset(segment.carried.len());
            self.bytes += table.bytes();
            let mut outcomes_run = 0;
            for (rows_run, (values, row_chance)) in table.iter().enumerate() {
                // Once a fair share of a large table has been run, the rest can be forecast.
                if rows_run >= FORECAST_ROWS && rows_run == table.len() / 16 {
                    let forecast = 15 * outcomes_run * cost_per_outcome as u64;
                    if forecast / 3 > budget.remaining() {
                        return Err(TooLarge);
                    }
                }
                for (register, value) in carried.iter().zip(values) {
                    registers[*register as usize] = *value;
                }
                gather(row, registers, &draw.inputs);
                let id = self.draw_distribution(blocks, cache, &draw.op, row, outputs.len(), budget)?;
                let outcomes = self.distribution(id);
                outcomes_run += outcomes.len() as u64;
                budget.spend((LOOKUP_COST + 2 * row.len() + cost_per_outcome * outcomes.len()) as u64)?;
                for (outcome, outcome_chance) in outcomes.iter() {
                    let chance = row_chance * outcome_chance;
                    for (register, value) in registers[outputs.clone()].iter_mut().zip(outcome) {
                        *register = *value;
                    }
                    execute(&segment.code, registers);
                    for &probe in &segment.probes {
                        on_probe(probe, registers[tape.probes[probe] as usize], chance);
                    }
                    // The last rows go straight to the caller, which merges them in its own way.
                    if is_last {
                        gather(row, registers, &tape.joint);
                        on_joint(row, chance);
                    } else {
                        gather(row, registers, &segment.carried);
                        next_table.add(row, chance);
                        self.check_room(next_table)?;
                    }
                }
            }
            self.bytes -= table.bytes();
            std::mem::swap(table, next_table);
            carried = &segment.carried;
        }
        if tape.segments.len() == 1 {
            gather(row, registers, &tape.joint);
            on_joint(row, 1.0);
        }
        self.spare_scratch.push(scratch);
        Ok(())
    }

    #[inline]
    fn distribution(&self, id: DistributionId) -> &Rows {
        &self.distributions[id.0]
    }

    /// Returns an operation's index in `caches`. Operations share one only if equal inputs give them equal
    /// distributions: all dice have the first, each block has an odd one, and each sum or pool an even one.
    fn cache_index(&mut self, op: &DiceOp) -> usize {
        match op.kind {
            DiceOpKind::Die => 0,
            DiceOpKind::Once => 1 + 2 * op.block,
            DiceOpKind::Sum | DiceOpKind::Pool(_) => {
                let (index, _) = self.repeated_ops.insert_full(DiceOp { paths: 0, ..*op });
                2 + 2 * index
            }
        }
    }

    /// Finds or computes the distribution of a block that is run once, or of a sum. `inputs` begins with the count.
    pub(super) fn distribution_of(
        &mut self,
        blocks: &[Arc<Tape>],
        op: &DiceOp,
        inputs: &[i64],
        budget: &mut Budget,
    ) -> Result<&Rows, TooLarge> {
        let (cache, width) = (self.cache_index(op), blocks[op.block].joint.len());
        let id = self.draw_distribution(blocks, cache, op, inputs, width, budget)?;
        Ok(self.distribution(id))
    }

    /// Finds or computes the distribution of a draw that has `width` outputs.
    #[inline]
    fn draw_distribution(
        &mut self,
        blocks: &[Arc<Tape>],
        cache: usize,
        op: &DiceOp,
        inputs: &[i64],
        width: usize,
        budget: &mut Budget,
    ) -> Result<DistributionId, TooLarge> {
        if let Some(id) = self.caches.get(cache).and_then(|cache| cache.get(inputs)) {
            return Ok(id);
        }
        let distribution = limits::ensure_stack(|| self.compute_draw(blocks, op, inputs, width, budget))?;
        self.bytes += distribution.bytes() + 16 * inputs.len();
        self.check_room(&distribution)?;
        let id = DistributionId(self.distributions.len());
        self.distributions.push(distribution);
        if self.caches.len() <= cache {
            self.caches.resize_with(cache + 1, RowMap::default);
        }
        self.caches[cache].insert_if_absent(inputs, id);
        Ok(id)
    }

    fn compute_draw(
        &mut self,
        blocks: &[Arc<Tape>],
        op: &DiceOp,
        inputs: &[i64],
        width: usize,
        budget: &mut Budget,
    ) -> Result<Rows, TooLarge> {
        let (count, block_inputs) = (inputs[0], &inputs[1..]);
        if count == 0 || is_fault(count) {
            return Ok(Rows::certain(&vec![count; width]));
        }
        match op.kind {
            DiceOpKind::Die => self.compute_die(count, budget),
            DiceOpKind::Once => self.compute_block(blocks, &blocks[op.block], block_inputs, budget),
            DiceOpKind::Sum | DiceOpKind::Pool(_) => {
                let once = DiceOp { kind: DiceOpKind::Once, ..*op };
                let once = self.distribution_of(blocks, &once, &[&[1], block_inputs].concat(), budget)?;
                let each: Vec<(i64, f64)> = once.iter().map(|(row, chance)| (row[0], chance)).collect();
                let is_dense =
                    each.iter().all(|(value, _)| (-MAX_DENSE_VALUE..=MAX_DENSE_VALUE).contains(value));
                if op.kind == DiceOpKind::Sum && is_dense {
                    convolve(&each, count as usize, budget)
                } else {
                    self.compute_repeats(op, &each, count as usize, width, budget)
                }
            }
        }
    }

    fn compute_die(&self, faces: i64, budget: &mut Budget) -> Result<Rows, TooLarge> {
        budget.spend((faces as usize * LOOKUP_COST) as u64)?;
        let mut rows = Rows::new(1);
        for face in 1..=faces {
            rows.add(&[face], 1.0 / faces as f64);
            self.check_room(&rows)?;
        }
        Ok(rows)
    }

    fn compute_block(
        &mut self,
        blocks: &[Arc<Tape>],
        block: &Tape,
        inputs: &[i64],
        budget: &mut Budget,
    ) -> Result<Rows, TooLarge> {
        let mut rows = Rows::new(block.joint.len());
        let mut fits = true;
        let on_joint = |row: &[i64], chance| {
            fits &= rows.len() <= limits::STATES && rows.bytes() <= limits::ODDS_BYTES / 4;
            if fits {
                rows.add(row, chance);
            }
        };
        self.run_tape(blocks, block, inputs, budget, |_, _, _| (), on_joint)?;
        if fits { Ok(rows) } else { Err(TooLarge) }
    }

    /// Computes the sum, or the sorted pool, of `count` independent values from the distribution `each`, by adding
    /// one value at a time.
    fn compute_repeats(
        &self,
        op: &DiceOp,
        each: &[(i64, f64)],
        count: usize,
        width: usize,
        budget: &mut Budget,
    ) -> Result<Rows, TooLarge> {
        if op.kind != DiceOpKind::Sum && multiset_count(each.len(), count) > limits::STATES as f64 {
            return Err(TooLarge);
        }
        let mut rows = Rows::certain(&vec![0; width]);
        let mut row = Vec::new();
        for done in 0..count {
            budget.spend((rows.len() * each.len() * (LOOKUP_COST + 3 * width)) as u64)?;
            let mut next = Rows::new(width);
            for (so_far, chance_so_far) in rows.iter() {
                for &(value, chance) in each {
                    row.clear();
                    row.extend_from_slice(so_far);
                    if op.kind == DiceOpKind::Sum {
                        row[0] = Op::Add.apply_checked(row[0], value, op.overrun.value());
                    } else {
                        let position = row[..done].partition_point(|earlier| *earlier <= value);
                        row[position..=done].rotate_right(1);
                        row[position] = value;
                    }
                    next.add(&row, chance_so_far * chance);
                    self.check_room(&next)?;
                }
            }
            rows = next;
        }
        Ok(rows)
    }
}

/// Returns how many sorted pools of `size` results there are, if each is one of `values` values.
fn multiset_count(values: usize, size: usize) -> f64 {
    (1..values).fold(1.0, |ways, value| ways * (size + value) as f64 / value as f64)
}

/// Computes the sum of `count` independent values from the distribution `each`, by repeated convolution.
fn convolve(each: &[(i64, f64)], count: usize, budget: &mut Budget) -> Result<Rows, TooLarge> {
    let low = each.iter().map(|(value, _)| *value).min().unwrap_or(0);
    let spread = each.iter().map(|(value, _)| (value - low) as usize).max().unwrap_or(0);
    if spread * count > limits::STATES {
        return Err(TooLarge);
    }
    budget.spend(((1 + spread * count / 2) * count * each.len()) as u64)?;
    // The chance of each sum so far, from the least possible upwards.
    let mut chances = vec![1.0];
    for _ in 0..count {
        let mut next = vec![0.0; chances.len() + spread];
        for &(value, chance) in each {
            for (sum, so_far) in next[(value - low) as usize..].iter_mut().zip(&chances) {
                *sum += so_far * chance;
            }
        }
        chances = next;
    }
    let mut rows = Rows::new(1);
    for (offset, chance) in chances.into_iter().enumerate().filter(|(_, chance)| *chance > 0.0) {
        rows.add(&[low * count as i64 + offset as i64], chance);
    }
    Ok(rows)
}
