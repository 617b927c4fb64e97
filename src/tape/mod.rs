//! Straight-line programs over whole numbers and dice, run exactly or by sampling. Nothing here knows a rule.

mod dice;
mod exact;
mod graph;
pub mod op;
mod rows;
mod sample;

use rustc_hash::{FxHashMap, FxHashSet};

pub use exact::{Exact, TooLarge};
pub use graph::{Graph, NO, Term, YES};
pub use rows::Rows;
pub use sample::{Dice, Hand, Sampler};

use graph::Origin;
use op::Op;

type Register = u32;

/// A run of instructions after each draw of dice. Every instruction runs as early as it can, so that what
/// must be carried past a draw is small and equal states merge.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tape {
    /// The registers before a run: the inputs first, then constants and blanks.
    registers: Vec<i64>,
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
    draw: Option<Draw>,
    code: Vec<Instruction>,
    /// The numbers of the probes that are known once it has run.
    probes: Vec<usize>,
    /// The registers that depend on dice and that later segments read.
    carried: Vec<Register>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Draw {
    toss: Toss,
    /// How many faces or results, or whether to toss at all; then the block's inputs.
    inputs: Vec<Register>,
    outputs: std::ops::Range<Register>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Toss {
    kind: TossKind,
    block: usize,
    /// A bound on the number of ways that its dice can fall.
    paths: u64,
    /// The fault to give if it takes too much work, or its sum is too large.
    overrun: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum TossKind {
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
}

impl Circuit {
    /// Also gives the graph's inputs that it reads, in the order in which it takes them.
    pub fn new(graph: Graph, joint: &[Term], probes: &[Term]) -> (Self, Vec<Term>) {
        let (main, inputs) = Tape::cut(&graph, joint, probes, 0);
        (Self { main, blocks: graph.blocks.into_iter().collect() }, inputs)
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

impl Tape {
    /// Lays out what the results need. Nodes that depend on no dice of `scope` become inputs.
    fn cut(graph: &Graph, joint: &[Term], probes: &[Term], scope: u32) -> (Self, Vec<Term>) {
        let (own, inputs) = needed(graph, joint.iter().chain(probes), scope);
        let mut layout = Layout { registers: Vec::new(), of: FxHashMap::default(), born: Vec::new() };
        for input in &inputs {
            layout.add(*input, 0);
        }
        let mut segments = vec![Segment::default()];
        for node in own {
            match graph.nodes[node as usize].origin {
                Origin::Op(op, operands) => {
                    let from = operands.map(|operand| layout.register(operand));
                    let segment =
                        from.iter().map(|register| layout.born[*register as usize]).max().unwrap_or(0);
                    let may_fail = |term: &Term| graph.extent(*term).may_fail;
                    let checked = operands[..if op == Op::Select { 1 } else { 3 }].iter().any(may_fail);
                    let to = layout.add(Term::Node(node), segment);
                    segments[segment].code.push(Instruction { op, checked, to, from });
                }
                Origin::Drawn(draw) if !layout.of.contains_key(&Term::Node(node)) => {
                    let draw = &graph.draws[draw];
                    let inputs = draw.inputs.iter().map(|input| layout.register(*input)).collect();
                    let first = layout.registers.len() as Register;
                    for output in draw.outputs.clone() {
                        layout.add(Term::Node(output), segments.len());
                    }
                    let outputs = first..layout.registers.len() as Register;
                    segments.push(Segment {
                        draw: Some(Draw { toss: draw.toss, inputs, outputs }),
                        ..Segment::default()
                    });
                }
                _ => {}
            }
        }
        let [joint, probes] =
            [joint, probes].map(|terms| terms.iter().map(|term| layout.register(*term)).collect::<Vec<_>>());
        for (number, probe) in probes.iter().enumerate() {
            segments[layout.born[*probe as usize]].probes.push(number);
        }
        let is_unwieldy = !mark_carried(&mut segments, &layout.born, &joint);
        let draws = segments.iter().filter_map(|segment| segment.draw.as_ref());
        let paths = draws.fold(1, |paths: u64, draw| paths.saturating_mul(draw.toss.paths));
        (Self { registers: layout.registers, segments, joint, probes, is_unwieldy, paths }, inputs)
    }
}

/// The nodes to work out, in an order that suits, and the nodes to take as inputs.
fn needed<'a>(graph: &Graph, results: impl Iterator<Item = &'a Term>, scope: u32) -> (Vec<u32>, Vec<Term>) {
    let mut pending: Vec<Term> = results.copied().collect();
    let mut seen = FxHashSet::default();
    let (mut own, mut inputs) = (Vec::new(), Vec::new());
    while let Some(term) = pending.pop() {
        let Term::Node(node) = term else { continue };
        if !seen.insert(node) {
            continue;
        }
        match graph.nodes[node as usize].origin {
            Origin::Op(_, operands) if graph.scope_of(term) >= scope => pending.extend(operands),
            Origin::Drawn(draw) if graph.scope_of(term) >= scope => pending.extend(&graph.draws[draw].inputs),
            _ => {
                inputs.push(term);
                continue;
            }
        }
        own.push(node);
    }
    own.sort_unstable();
    (own, inputs)
}

struct Layout {
    registers: Vec<i64>,
    of: FxHashMap<Term, Register>,
    /// The segment that writes each register.
    born: Vec<usize>,
}

impl Layout {
    fn add(&mut self, term: Term, segment: usize) -> Register {
        let register = self.registers.len() as Register;
        self.registers.push(if let Term::Known(value) = term { value } else { 0 });
        self.born.push(segment);
        self.of.insert(term, register);
        register
    }

    fn register(&mut self, term: Term) -> Register {
        self.of.get(&term).copied().unwrap_or_else(|| self.add(term, 0))
    }
}

/// Gives up, and says so, if there is too much to carry.
fn mark_carried(segments: &mut [Segment], born: &[usize], joint: &[Register]) -> bool {
    const MOST: usize = 1 << 22;
    let mut total = 0;
    let mut live: std::collections::BTreeSet<Register> = joint.iter().copied().collect();
    for (index, segment) in segments.iter_mut().enumerate().skip(1).rev() {
        live.retain(|register| (1..=index).contains(&born[*register as usize]));
        total += live.len();
        if total > MOST {
            return false;
        }
        segment.carried = live.iter().copied().collect();
        live.extend(segment.code.iter().flat_map(|instruction| instruction.from));
        live.extend(segment.draw.iter().flat_map(|draw| &draw.inputs));
    }
    true
}
