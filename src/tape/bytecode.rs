//! The format of a tape, and the loop that executes its instructions.

use std::ops::Range;

use super::op::{FaultCode, Op};

/// An index into a tape's registers. Each register is written by one instruction or draw at most.
pub(super) type Register = u32;

/// A register program with no jumps: a sequence of draws, each followed by the instructions that it enables.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Tape {
    /// The initial contents of the registers. The inputs come first. Constants hold their values, and the rest 0.
    pub registers: Vec<i64>,
    /// For each register, whether its interval needs more than 16 bits when it is sampled.
    pub is_wide: Vec<bool>,
    /// How many registers are inputs. Equal tapes share a block, and this tells an input from a constant 0.
    pub input_count: usize,
    /// There is always at least one.
    pub segments: Vec<Segment>,
    /// The results that are wanted together, and so are carried to the end.
    pub joint: Vec<Register>,
    /// The results that are each wanted alone. They are reported as soon as they are known, and not carried.
    pub probes: Vec<Register>,
    /// Whether its carried registers are not listed, so that it can only be sampled. There may be too many.
    pub is_sampling_only: bool,
    /// An upper bound on the number of ways that its dice can fall.
    pub paths: u64,
}

/// A draw, and every instruction whose last operand to be known depends on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Segment {
    /// `None` for the first segment only, whose code depends on no dice.
    pub draw: Option<Draw>,
    pub code: Vec<Instruction>,
    /// The probes that become known here, as indices into `Tape::probes`.
    pub probes: Vec<usize>,
    /// The registers that are live after it and depend on dice. Two runs that agree on these have the same future.
    pub carried: Vec<Register>,
}

/// One random step of a tape.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Draw {
    pub op: DiceOp,
    /// Its place among the tape's draws, in the order in which the rules made them. Sampling seeds its dice with this,
    /// so they do not depend on the layout.
    pub site: usize,
    /// The count, whose meaning [`DiceOpKind`] gives, and then the block's inputs. If the count is 0 or a fault,
    /// nothing is rolled and every output is a copy of it.
    pub inputs: Vec<Register>,
    pub outputs: Range<Register>,
}

/// What a draw does with its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct DiceOp {
    pub kind: DiceOpKind,
    /// The index of its block in the circuit. A `Die` has none, and ignores this.
    pub block: usize,
    /// An upper bound on the number of ways that its dice can fall.
    pub paths: u64,
    /// The fault to report if it takes too much work, or its sum overflows. A `Die` ignores this.
    pub overrun: FaultCode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum DiceOpKind {
    /// Rolls one die. The count is its number of faces.
    Die,
    /// Runs the block once, and outputs its joint results. The count is a flag that says whether to run it.
    Once,
    /// Runs the block `count` times, and outputs the sum of its one result.
    Sum,
    /// Runs the block `count` times, and outputs the results in ascending order, padded with zeros to this length.
    Pool(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Instruction {
    pub op: Op,
    /// Whether it must check for faults and overflow. The intervals show that most need not.
    pub is_checked: bool,
    pub destination: Register,
    pub operands: [Register; 3],
}

impl Draw {
    #[inline]
    pub fn output_range(&self) -> Range<usize> {
        self.outputs.start as usize..self.outputs.end as usize
    }
}

#[inline]
pub(super) fn execute(code: &[Instruction], registers: &mut [i64]) {
    for &Instruction { op, is_checked, destination, operands: [a, b, c] } in code {
        let (a, b, c) = (registers[a as usize], registers[b as usize], registers[c as usize]);
        registers[destination as usize] =
            if is_checked { op.apply_checked(a, b, c) } else { op.apply_unchecked(a, b, c) };
    }
}
