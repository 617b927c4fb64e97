//! Straight-line programs over whole numbers and dice, run exactly or by sampling. Nothing here knows a rule.

mod dice;
mod exact;
mod graph;
mod layout;
pub mod op;
mod rows;
mod sample;

pub use exact::{Exact, TooLarge};
pub use graph::{Graph, NO, Term, YES};
pub use rows::Rows;
pub use sample::{Dice, Hand, Sampler};

use op::Op;

type Register = u32;

/// A run of instructions after each draw of dice. Every instruction runs as early as it can, so that what
/// must be carried past a draw is small and equal states merge.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tape {
    /// The registers before a run: the inputs first, then constants and blanks.
    registers: Vec<i64>,
    /// How many registers are inputs. Equal tapes share a block, and this tells an input from a constant 0.
    inputs: usize,
    segments: Vec<Segment>,
    /// Results that are wanted together.
    joint: Vec<Register>,
    /// Results that are each wanted alone, and so need not be carried.
    probes: Vec<Register>,
    /// Whether so much must be carried that only sampling can run it.
    is_unwieldy: bool,
    /// A bound on the number of ways that its dice can fall.
    paths: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Segment {
    /// The first segment has none.
    draw: Option<DiceStep>,
    code: Vec<Instruction>,
    /// The numbers of the probes that are known once it has run.
    probes: Vec<usize>,
    /// The registers that depend on dice and that later segments read.
    carried: Vec<Register>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct DiceStep {
    toss: DiceOp,
    /// How many faces or results, or whether to toss at all; then the block's inputs.
    inputs: Vec<Register>,
    outputs: std::ops::Range<Register>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct DiceOp {
    kind: DiceOpKind,
    block: usize,
    /// A bound on the number of ways that its dice can fall.
    paths: u64,
    /// The fault to give if it takes too much work, or its sum is too large.
    overrun: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum DiceOpKind {
    Die,
    Once,
    Sum,
    /// Up to this many results, sorted.
    Pool(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Instruction {
    op: Op,
    /// Whether a fault can come into it or out of it.
    checked: bool,
    to: Register,
    from: [Register; 3],
}

/// A tape with the blocks that its draws run.
#[derive(Clone, Debug)]
pub struct Circuit {
    main: Tape,
    blocks: Vec<Tape>,
    /// If there are any, one for each probe. Exact odds then run these and not `main`.
    apart: Vec<Tape>,
}

/// The most registers that working probes out apart may take in all.
const APART: usize = 1 << 20;

impl Circuit {
    /// Also gives the graph's inputs that it reads, in the order in which it takes them.
    pub fn new(graph: Graph, joint: &[Term], probes: &[Term]) -> (Self, Vec<Term>) {
        let (main, inputs) = Tape::cut(&graph, joint, probes, 0);
        (Self { main, blocks: graph.blocks.into_iter().collect(), apart: Vec::new() }, inputs)
    }

    /// A circuit with no inputs, whose probes are each worked out alone. Independent tests then add to the
    /// work and do not multiply it, but dice that many probes depend on are thrown again for each.
    pub fn apart(graph: Graph, probes: &[Term]) -> Self {
        let mut size = 0;
        let cut = |probe: &Term| {
            let tape = Tape::cut(&graph, &[], &[*probe], 0).0;
            size += tape.registers.len();
            (size <= APART).then_some(tape)
        };
        let apart = probes.iter().map(cut).collect::<Option<_>>().unwrap_or_default();
        Self { apart, ..Self::new(graph, &[], probes).0 }
    }

    pub fn probes(&self) -> usize {
        self.main.probes.len()
    }

    /// Registers for `work_out`. The inputs go at their front.
    pub fn registers(&self) -> Vec<i64> {
        self.main.registers.clone()
    }

    /// Runs a circuit that has no dice, and gives its probes.
    #[inline]
    pub fn work_out<'a>(&'a self, registers: &'a mut [i64]) -> impl Iterator<Item = i64> {
        run(&self.main.segments[0].code, registers);
        self.main.probes.iter().map(|register| registers[*register as usize])
    }
}

#[inline]
fn run(code: &[Instruction], registers: &mut [i64]) {
    for &Instruction { op, checked, to, from } in code {
        let [a, b, c] = from.map(|register| registers[register as usize]);
        registers[to as usize] = if checked { op.checked(a, b, c) } else { op.plain(a, b, c) };
    }
}
