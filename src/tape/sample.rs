//! Runs a circuit once, with seeded dice.
//!
//! A small block is not run die by die. Its exact distribution is computed once, and each run of it is then one
//! random number and a binary search.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bytecode::{DiceOp, DiceOpKind, Tape, execute};
use super::circuit::Circuit;
use super::dice::Dice;
use super::exact::{DistributionId, ExactSolver};
use super::op::{FaultCode, Op, is_fault};
use super::rows::Rows;
use crate::budget::Budget;
use crate::limits;

/// A block with at most this many paths is sampled from its exact distribution.
const MAX_EXACT_PATHS: u64 = 1 << 20;
/// Many samplers run at once, so each may cache only this much.
const CACHE_BYTES: usize = limits::ODDS_BYTES / 16;

/// Samples a circuit. Its caches refer to blocks by index, so one sampler must serve only one circuit.
#[derive(Default)]
pub struct Sampler {
    solver: ExactSolver,
    /// The cumulative chances of each exact distribution that has been sampled.
    cumulative: FxHashMap<DistributionId, Vec<f64>>,
    /// The small blocks whose exact distributions turned out to be too costly all the same.
    costly_blocks: FxHashSet<usize>,
    /// The main tape's registers, as the last run left them.
    registers: Vec<i64>,
    spare_buffers: Vec<Vec<i64>>,
}

impl Sampler {
    /// Runs the circuit. Read its results with [`joint`](Self::joint) and [`probes`](Self::probes).
    ///
    /// The error is the fault of the draw that exhausted the budget.
    pub fn run(
        &mut self,
        circuit: &Circuit,
        inputs: &[i64],
        dice: &mut Dice,
        budget: &mut Budget,
    ) -> Result<(), FaultCode> {
        let mut registers = std::mem::take(&mut self.registers);
        if registers.is_empty() {
            registers.clone_from(&circuit.main.registers);
        }
        let result = self.run_tape(circuit, &circuit.main, &mut registers, inputs, dice, budget);
        self.registers = registers;
        result
    }

    /// Returns the joint results of the last run.
    pub fn joint<'a>(&'a self, circuit: &'a Circuit) -> impl Iterator<Item = i64> {
        circuit.main.joint.iter().map(|register| self.registers[*register as usize])
    }

    /// Returns the values of the probes in the last run.
    pub fn probes<'a>(&'a self, circuit: &'a Circuit) -> impl Iterator<Item = i64> {
        circuit.main.probes.iter().map(|register| self.registers[*register as usize])
    }

    /// This is the hot loop of sampled odds.
    fn run_tape(
        &mut self,
        circuit: &Circuit,
        tape: &Tape,
        registers: &mut [i64],
        inputs: &[i64],
        dice: &mut Dice,
        budget: &mut Budget,
    ) -> Result<(), FaultCode> {
        registers[..tape.input_count].copy_from_slice(inputs);
        let mut draw_inputs = self.spare_buffers.pop().unwrap_or_default();
        for segment in &tape.segments {
            if let Some(draw) = &segment.draw {
                let count = registers[draw.inputs[0] as usize];
                let outputs = draw.output_range();
                if count == 0 || is_fault(count) {
                    registers[outputs].fill(count);
                } else if draw.op.kind == DiceOpKind::Die {
                    registers[outputs.start] = dice.roll(count);
                } else {
                    draw_inputs.clear();
                    draw_inputs.extend(draw.inputs.iter().map(|register| registers[*register as usize]));
                    self.sample_block(
                        circuit,
                        &draw.op,
                        &mut draw_inputs,
                        &mut registers[outputs],
                        dice,
                        budget,
                    )?;
                }
            }
            // Only a block has a fault with which to report an overrun. So instructions that cost too much just
            // empty the budget, and the next block fails.
            let work = segment.code.len() as u64 + 4;
            budget.spend(work.min(budget.remaining())).ok();
            execute(&segment.code, registers);
        }
        self.spare_buffers.push(draw_inputs);
        Ok(())
    }

    /// Makes a draw that runs a block. `inputs` begins with the number of runs, which this overwrites.
    fn sample_block(
        &mut self,
        circuit: &Circuit,
        op: &DiceOp,
        inputs: &mut [i64],
        outputs: &mut [i64],
        dice: &mut Dice,
        budget: &mut Budget,
    ) -> Result<(), FaultCode> {
        let overrun = |_| op.overrun;
        let count = std::mem::replace(&mut inputs[0], 1) as usize;
        budget.spend((16 + inputs.len() + outputs.len() + 8 * count) as u64).map_err(overrun)?;
        outputs.fill(0);
        let mut record = |run: usize, column: usize, value: i64| match op.kind {
            DiceOpKind::Sum => outputs[0] = Op::Add.apply_checked(outputs[0], value, op.overrun.value()),
            DiceOpKind::Pool(_) => outputs[run] = value,
            DiceOpKind::Once | DiceOpKind::Die => outputs[column] = value,
        };
        if let Some(id) = self.exact_distribution(circuit, op, inputs, budget) {
            let distribution = self.solver.distribution(id);
            let cumulative = self.cumulative.entry(id).or_insert_with(|| cumulative_chances(distribution));
            for run in 0..count {
                let fraction = dice.fraction();
                // Rounding can leave the last total just short of 1.
                let index =
                    cumulative.partition_point(|total| *total <= fraction).min(distribution.len() - 1);
                for (column, value) in distribution.row(index).iter().enumerate() {
                    record(run, column, *value);
                }
            }
        } else {
            let block = &circuit.blocks[op.block];
            let mut registers = self.spare_buffers.pop().unwrap_or_default();
            registers.clone_from(&block.registers);
            budget.spend(registers.len() as u64 / 4).map_err(overrun)?;
            for run in 0..count {
                budget.spend(4).map_err(overrun)?;
                limits::ensure_stack(|| {
                    self.run_tape(circuit, block, &mut registers, &inputs[1..], dice, budget)
                })?;
                for (column, register) in block.joint.iter().enumerate() {
                    record(run, column, registers[*register as usize]);
                }
            }
            self.spare_buffers.push(registers);
        }
        if let DiceOpKind::Pool(_) = op.kind {
            outputs[..count].sort_unstable();
        }
        Ok(())
    }

    /// Returns the exact distribution of one run of a block, if the block is small and that takes no more than an
    /// eighth of the remaining budget.
    fn exact_distribution(
        &mut self,
        circuit: &Circuit,
        op: &DiceOp,
        inputs: &[i64],
        budget: &mut Budget,
    ) -> Option<DistributionId> {
        if circuit.blocks[op.block].paths > MAX_EXACT_PATHS || self.costly_blocks.contains(&op.block) {
            return None;
        }
        self.solver.reserved_bytes = limits::ODDS_BYTES - CACHE_BYTES;
        let result = budget
            .lend(budget.remaining() / 8, |loan| self.solver.block_distribution(circuit, op, inputs, loan));
        if result.is_err() {
            self.costly_blocks.insert(op.block);
        }
        result.ok()
    }
}

fn cumulative_chances(distribution: &Rows) -> Vec<f64> {
    let mut total = 0.0;
    let running_total = |(_, chance)| {
        total += chance;
        total
    };
    distribution.iter().map(running_total).collect()
}
