//! Prepares a circuit to run on lanes, by giving each register a slot.
//!
//! A tape writes each register once, and may have thousands. A slot is a column of hundreds of lanes, so it is reused
//! as soon as its register has been read for the last time. That keeps a run within the processor's cache.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::column::NARROW_FAULTS;
use crate::tape::bytecode::{DiceOp, DiceOpKind, Register, Tape};
use crate::tape::circuit::Circuit;
use crate::tape::op::{Op, as_fault};

/// Lanes are worked on in chunks of this many.
pub(super) const CHUNK: usize = 32;
const MAX_LANES: usize = 512;
/// A program whose slots would take more memory than this runs on fewer lanes.
const MAX_BYTES: usize = 4 << 20;

/// A column among those of one run of a tape.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Narrow(u32),
    Wide(u32),
}

pub(super) enum Step {
    /// An instruction whose slots are all narrow.
    Narrow {
        op: Op,
        is_checked: bool,
        destination: u32,
        operands: [u32; 3],
    },
    /// An instruction that has a wide slot. The first is its destination.
    Mixed {
        op: Op,
        is_checked: bool,
        slots: Box<[Slot; 4]>,
    },
    Draw(Box<LaneDraw>),
}

pub(super) struct LaneDraw {
    pub op: DiceOp,
    /// Tells it from the tape's other draws, so that it has dice of its own.
    pub site: u64,
    pub inputs: Box<[Slot]>,
    pub outputs: Box<[Slot]>,
}

/// How many slots there are of each width.
#[derive(Clone, Copy, Default)]
pub(super) struct SlotCounts {
    pub narrow: usize,
    pub wide: usize,
}

pub(super) struct LaneTape {
    pub slots: SlotCounts,
    pub inputs: Vec<Slot>,
    pub constants: Vec<(Slot, i64)>,
    pub steps: Vec<Step>,
    pub joint: Vec<Slot>,
    pub probes: Vec<Slot>,
    /// The work of its instructions, for one chunk.
    pub work: u64,
    /// The memory of one lane, with that of the deepest nest of blocks that it runs.
    lane_bytes: usize,
}

/// A circuit that is ready to be sampled.
pub struct LaneProgram {
    pub(super) main: LaneTape,
    /// By their index in the circuit.
    pub(super) blocks: FxHashMap<usize, LaneTape>,
    /// The circuit's own blocks, from which tables are built.
    pub(super) tapes: Vec<Arc<Tape>>,
}

impl LaneProgram {
    pub fn new(circuit: &Circuit) -> Self {
        // A block draws only from those before it, so one backward pass finds all that are used.
        let mut is_used = vec![false; circuit.blocks.len()];
        let mut used = Vec::new();
        blocks_of(&circuit.main).for_each(|block| is_used[block] = true);
        for (index, tape) in circuit.blocks.iter().enumerate().rev() {
            if is_used[index] {
                blocks_of(tape).for_each(|block| is_used[block] = true);
                used.push((index, &**tape));
            }
        }
        let all_wide = has_wide_fault(&circuit.main) || used.iter().any(|(_, tape)| has_wide_fault(tape));
        let mut blocks = FxHashMap::default();
        for (index, tape) in used.into_iter().rev() {
            blocks.insert(index, LaneTape::new(tape, &blocks, all_wide));
        }
        Self { main: LaneTape::new(&circuit.main, &blocks, all_wide), blocks, tapes: circuit.blocks.clone() }
    }

    /// The most trials that one run should have.
    pub fn max_lanes(&self) -> usize {
        (MAX_BYTES / self.main.lane_bytes.max(1)).next_multiple_of(CHUNK).clamp(CHUNK, MAX_LANES)
    }
}

fn dice_ops(tape: &Tape) -> impl Iterator<Item = DiceOp> {
    tape.segments.iter().filter_map(|segment| Some(segment.draw.as_ref()?.op))
}

fn blocks_of(tape: &Tape) -> impl Iterator<Item = usize> {
    dice_ops(tape).filter(|op| op.kind != DiceOpKind::Die).map(|op| op.block)
}

/// Whether a tape can make a fault that has no narrow code.
fn has_wide_fault(tape: &Tape) -> bool {
    let constants = tape.registers.iter().filter_map(|value| as_fault(*value));
    constants.chain(dice_ops(tape).map(|op| op.overrun)).any(|fault| fault.index() >= NARROW_FAULTS)
}

/// Hands out slots, and takes each back after its register's last read.
struct SlotAllocator<'a> {
    tape: &'a Tape,
    all_wide: bool,
    counts: SlotCounts,
    slot_of: Vec<Slot>,
    reads_left: Vec<u32>,
    free_narrow: Vec<Slot>,
    free_wide: Vec<Slot>,
}

impl SlotAllocator<'_> {
    fn allocate(&mut self, register: Register) -> Slot {
        let next = |count: &mut usize| std::mem::replace(count, *count + 1) as u32;
        let slot = if self.all_wide || self.tape.is_wide[register as usize] {
            self.free_wide.pop().unwrap_or_else(|| Slot::Wide(next(&mut self.counts.wide)))
        } else {
            self.free_narrow.pop().unwrap_or_else(|| Slot::Narrow(next(&mut self.counts.narrow)))
        };
        self.slot_of[register as usize] = slot;
        slot
    }

    fn read(&mut self, register: Register) -> Slot {
        let slot = self.slot_of[register as usize];
        self.reads_left[register as usize] -= 1;
        if self.reads_left[register as usize] == 0 {
            match slot {
                Slot::Narrow(_) => self.free_narrow.push(slot),
                Slot::Wide(_) => self.free_wide.push(slot),
            }
        }
        slot
    }
}

impl LaneTape {
    /// `blocks` must have every block that the tape draws from.
    fn new(tape: &Tape, blocks: &FxHashMap<usize, Self>, all_wide: bool) -> Self {
        let register_count = tape.registers.len();
        let (mut reads_left, mut is_constant) = (vec![0; register_count], vec![true; register_count]);
        is_constant[..tape.input_count].fill(false);
        let mut count_reads =
            |registers: &[Register]| registers.iter().for_each(|it| reads_left[*it as usize] += 1);
        count_reads(&tape.joint);
        count_reads(&tape.probes);
        for segment in &tape.segments {
            if let Some(draw) = &segment.draw {
                count_reads(&draw.inputs);
                is_constant[draw.output_range()].fill(false);
            }
            for instruction in &segment.code {
                count_reads(&instruction.operands);
                is_constant[instruction.destination as usize] = false;
            }
        }
        let mut slots = SlotAllocator {
            tape,
            all_wide,
            counts: SlotCounts::default(),
            slot_of: vec![Slot::Narrow(0); register_count],
            reads_left,
            free_narrow: Vec::new(),
            free_wide: Vec::new(),
        };

        let inputs = (0..tape.input_count as Register).map(|register| slots.allocate(register)).collect();
        let constants = (0..register_count).filter(|register| is_constant[*register]);
        let constants = constants.map(|it| (slots.allocate(it as Register), tape.registers[it])).collect();
        let steps = slots.steps();
        let slots_of =
            |registers: &[Register]| registers.iter().map(|it| slots.slot_of[*it as usize]).collect();
        let nested_bytes = blocks_of(tape).map(|block| blocks[&block].lane_bytes).max().unwrap_or(0);
        Self {
            slots: slots.counts,
            inputs,
            constants,
            joint: slots_of(&tape.joint),
            probes: slots_of(&tape.probes),
            work: steps.iter().map(Step::work).sum::<u64>() + (tape.input_count + tape.probes.len()) as u64,
            steps,
            lane_bytes: 2 * slots.counts.narrow + 8 * slots.counts.wide + nested_bytes,
        }
    }
}

impl SlotAllocator<'_> {
    fn steps(&mut self) -> Vec<Step> {
        let mut steps =
            Vec::with_capacity(self.tape.segments.iter().map(|segment| 1 + segment.code.len()).sum());
        for segment in &self.tape.segments {
            if let Some(draw) = &segment.draw {
                // A draw writes its outputs before it has read all its inputs, so they may not share a slot.
                let outputs = draw.outputs.clone().map(|register| self.allocate(register)).collect();
                let inputs = draw.inputs.iter().map(|register| self.read(*register)).collect();
                steps.push(Step::Draw(Box::new(LaneDraw {
                    op: draw.op,
                    site: draw.site as u64,
                    inputs,
                    outputs,
                })));
            }
            for instruction in &segment.code {
                let (op, is_checked) = (instruction.op, instruction.is_checked);
                let operands = instruction.operands.map(|register| self.read(register));
                steps.push(match (self.allocate(instruction.destination), operands) {
                    (Slot::Narrow(destination), [Slot::Narrow(a), Slot::Narrow(b), Slot::Narrow(c)]) => {
                        Step::Narrow { op, is_checked, destination, operands: [a, b, c] }
                    }
                    (destination, [a, b, c]) => {
                        Step::Mixed { op, is_checked, slots: Box::new([destination, a, b, c]) }
                    }
                });
            }
        }
        steps
    }
}

impl Step {
    /// Its work for one chunk. A draw pays more for each lane that makes it.
    fn work(&self) -> u64 {
        match self {
            Self::Narrow { .. } => 1,
            Self::Mixed { .. } => CHUNK as u64,
            Self::Draw(draw) => (4 + draw.outputs.len()) as u64,
        }
    }
}
