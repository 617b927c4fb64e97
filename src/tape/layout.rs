//! Compiles a graph to a tape: orders the draws, assigns registers, and finds what is live after each draw.
//!
//! Exact odds keep one state for each combination of live values, so the aim is to keep few of them. Each
//! instruction goes in the earliest segment that has all its operands. A die is then usually reduced to a flag or a
//! count at once, and need not be carried past the next draw.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::bytecode::{Draw, Instruction, Register, Segment, Tape};
use super::graph::{DiceSite, Graph, NodeKind};
use super::lanes::fits_narrow;
use super::op::Op;
use super::term::Term;

/// The most carried registers, summed over a tape's segments, that are listed for exact odds.
const MAX_CARRIED: usize = 1 << 22;

impl Tape {
    /// Compiles what the results need, and returns the tape with the terms that it takes as inputs. Those are the
    /// graph's own inputs, and any node that depends on no dice of `scope`.
    ///
    /// It tries two orders for the draws, that in which the results need them and that in which the rules made
    /// them, and keeps whichever looks cheaper to run exactly.
    pub(super) fn compile(graph: &Graph, joint: &[Term], probes: &[Term], scope: u32) -> (Self, Vec<Term>) {
        let Dependencies { mut nodes, inputs } = dependencies(graph, &[probes, joint].concat(), scope);
        let build = |nodes: &[u32]| TapeBuilder::new(graph, &inputs, nodes.len()).build(nodes, joint, probes);
        let (as_needed, cost_as_needed) = build(&nodes);
        if as_needed.segments.len() <= 2 {
            return (as_needed, inputs);
        }
        nodes.sort_unstable();
        let (as_written, cost_as_written) = build(&nodes);
        (if cost_as_needed < cost_as_written { as_needed } else { as_written }, inputs)
    }

    /// Like [`compile`](Self::compile) for a main tape that will only be sampled, which needs no carried registers.
    pub(super) fn compile_for_sampling(graph: &Graph, joint: &[Term], probes: &[Term]) -> (Self, Vec<Term>) {
        let Dependencies { mut nodes, inputs } = dependencies(graph, &[probes, joint].concat(), 0);
        nodes.sort_unstable();
        let builder = TapeBuilder { is_sampling_only: true, ..TapeBuilder::new(graph, &inputs, nodes.len()) };
        let (tape, _) = builder.build(&nodes, joint, probes);
        (tape, inputs)
    }
}

/// The part of a graph that some results depend on.
struct Dependencies {
    /// The nodes to compute, each after its operands.
    nodes: Vec<u32>,
    /// The nodes to take as inputs.
    inputs: Vec<Term>,
}

/// Traverses the graph in post-order. It keeps its own stack, because a graph can be very deep.
fn dependencies(graph: &Graph, results: &[Term], scope: u32) -> Dependencies {
    enum Visit {
        Enter(Term),
        Leave(u32),
    }
    let mut stack: Vec<Visit> = results.iter().rev().copied().map(Visit::Enter).collect();
    let mut seen = FxHashSet::default();
    let (mut nodes, mut inputs) = (Vec::new(), Vec::new());
    while let Some(visit) = stack.pop() {
        match visit {
            Visit::Enter(term @ Term::Node(node)) if seen.insert(node) => {
                let is_in_scope = graph.scope_of(term) >= scope;
                let operands: &[Term] = match &graph.nodes[node as usize].kind {
                    NodeKind::Op(_, operands) if is_in_scope => operands,
                    NodeKind::Drawn(draw) if is_in_scope => &graph.draws[*draw].inputs,
                    _ => {
                        inputs.push(term);
                        continue;
                    }
                };
                stack.push(Visit::Leave(node));
                stack.extend(operands.iter().rev().copied().map(Visit::Enter));
            }
            Visit::Enter(_) => {}
            Visit::Leave(node) => nodes.push(node),
        }
    }
    Dependencies { nodes, inputs }
}

struct TapeBuilder<'a> {
    graph: &'a Graph,
    input_count: usize,
    segments: Vec<Segment>,
    register_of: FxHashMap<Term, Register>,
    /// For each register, its initial contents.
    registers: Vec<i64>,
    /// For each register, the segment that writes it. Inputs and constants count as written by the first.
    written_in: Vec<usize>,
    /// For each register, how many values its interval allows.
    value_counts: Vec<f64>,
    is_wide: Vec<bool>,
    is_sampling_only: bool,
}

impl<'a> TapeBuilder<'a> {
    fn new(graph: &'a Graph, inputs: &[Term], node_count: usize) -> Self {
        // The spare room is for constants.
        let capacity = inputs.len() + node_count + 8;
        let mut builder = Self {
            graph,
            input_count: inputs.len(),
            segments: vec![Segment::default()],
            register_of: FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher),
            registers: Vec::with_capacity(capacity),
            written_in: Vec::with_capacity(capacity),
            value_counts: Vec::with_capacity(capacity),
            is_wide: Vec::with_capacity(capacity),
            is_sampling_only: false,
        };
        for input in inputs {
            builder.allocate(*input, 0);
        }
        builder
    }

    /// Lays out `nodes`, making their draws in the order given. Returns the tape and its estimated cost.
    fn build(mut self, nodes: &[u32], joint: &[Term], probes: &[Term]) -> (Tape, f64) {
        let graph = self.graph;
        for &node in nodes {
            match graph.nodes[node as usize].kind {
                NodeKind::Op(op, operands) => self.add_instruction(node, op, operands),
                // The first output of a draw to be met allocates all of them.
                NodeKind::Drawn(draw) if !self.register_of.contains_key(&Term::Node(node)) => {
                    self.add_segment(&graph.draws[draw], draw);
                }
                NodeKind::Drawn(_) | NodeKind::Input => {}
            }
        }
        let mut draws: Vec<&mut Draw> = self.segments.iter_mut().filter_map(|it| it.draw.as_mut()).collect();
        draws.sort_unstable_by_key(|draw| draw.site);
        draws.into_iter().enumerate().for_each(|(site, draw)| draw.site = site);
        let joint = self.registers_for(joint);
        let probes = self.registers_for(probes);
        for (index, probe) in probes.iter().enumerate() {
            self.segments[self.written_in[*probe as usize]].probes.push(index);
        }
        let is_sampling_only = self.is_sampling_only || !self.mark_carried(&joint);
        let cost = if is_sampling_only { f64::INFINITY } else { self.estimate_cost() };
        let Self { registers, is_wide, input_count, segments, .. } = self;
        let draws = segments.iter().filter_map(|segment| segment.draw.as_ref());
        let paths = draws.fold(1, |paths: u64, draw| paths.saturating_mul(draw.op.paths));
        (Tape { registers, is_wide, input_count, segments, joint, probes, is_sampling_only, paths }, cost)
    }

    /// Adds an instruction to the earliest segment in which all its operands are known.
    fn add_instruction(&mut self, node: u32, op: Op, terms: [Term; 3]) {
        let operands = terms.map(|term| self.register_for(term));
        let segment = operands.iter().map(|register| self.written_in[*register as usize]).max().unwrap_or(0);
        // A `Select` copies a fault in a branch like any other value. Arithmetic that can overflow has a fault as
        // its third operand.
        let inspected = if op == Op::Select { &terms[..1] } else { &terms[..] };
        let is_checked = inspected.iter().any(|term| self.graph.may_fail(*term));
        let destination = self.allocate(Term::Node(node), segment);
        self.segments[segment].code.push(Instruction { op, is_checked, destination, operands });
    }

    fn add_segment(&mut self, site: &DiceSite, index: usize) {
        let inputs = self.registers_for(&site.inputs);
        let first_output = self.registers.len() as Register;
        for output in site.outputs.clone() {
            self.allocate(Term::Node(output), self.segments.len());
        }
        let outputs = first_output..self.registers.len() as Register;
        self.segments.push(Segment {
            draw: Some(Draw { op: site.op, site: index, inputs, outputs }),
            ..Segment::default()
        });
    }

    /// Allocates a register for a term that `segment` computes.
    fn allocate(&mut self, term: Term, segment: usize) -> Register {
        let register = self.registers.len() as Register;
        self.registers.push(if let Term::Known(value) = term { value } else { 0 });
        self.written_in.push(segment);
        let interval = self.graph.interval(term);
        self.value_counts.push(1.0 + (interval.high - interval.low).max(0) as f64);
        self.is_wide.push(!fits_narrow(interval));
        self.register_of.insert(term, register);
        register
    }

    /// Returns a term's register. A constant is allocated one at its first use.
    fn register_for(&mut self, term: Term) -> Register {
        self.register_of.get(&term).copied().unwrap_or_else(|| self.allocate(term, 0))
    }

    fn registers_for(&mut self, terms: &[Term]) -> Vec<Register> {
        terms.iter().map(|term| self.register_for(*term)).collect()
    }

    /// Fills in each segment's `carried`: a register is carried from the segment that writes it to the last that reads
    /// it. Returns false, and does nothing, if there is too much to carry.
    fn mark_carried(&mut self, joint: &[Register]) -> bool {
        let mut last_read = vec![0; self.registers.len()];
        for (index, segment) in self.segments.iter().enumerate() {
            let operands = segment.code.iter().flat_map(|instruction| &instruction.operands);
            for register in operands.chain(segment.draw.iter().flat_map(|draw| &draw.inputs)) {
                last_read[*register as usize] = index;
            }
        }
        for register in joint {
            last_read[*register as usize] = self.segments.len();
        }
        // What the first segment writes is the same for every roll, so it can stay in its register.
        let spans = self.written_in.iter().zip(last_read).map(|(&written, read)| written..read);
        let spans: Vec<_> = (0..).zip(spans).filter(|(_, span)| span.start > 0 && !span.is_empty()).collect();
        if spans.iter().map(|(_, span)| span.len()).sum::<usize>() > MAX_CARRIED {
            return false;
        }
        for (register, span) in spans {
            self.segments[span].iter_mut().for_each(|segment| segment.carried.push(register));
        }
        true
    }

    /// Estimates how many times an exact run would execute a segment: once for each state and outcome of its draw.
    fn estimate_cost(&self) -> f64 {
        let value_count = |register: Register| self.value_counts[register as usize];
        let (mut states, mut cost) = (1.0, 0.0);
        for segment in &self.segments {
            let Some(draw) = &segment.draw else { continue };
            states *= draw.outputs.clone().map(value_count).product::<f64>().min(draw.op.paths as f64);
            cost += states;
            states = f64::min(states, segment.carried.iter().copied().map(value_count).product());
        }
        cost
    }
}
