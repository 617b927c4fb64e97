//! Cuts a tape from the graph: which dice are thrown when, and what must be carried past each throw.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::NodeKind;
use super::op::Op;
use super::{DiceStep, Graph, Instruction, Register, Segment, Tape, Term};

impl Tape {
    /// Lays out what the results need. Nodes that depend on no dice of `scope` become inputs.
    ///
    /// Dice are thrown as they are needed, or else in the order of the rules if that looks cheaper.
    pub(super) fn cut(graph: &Graph, joint: &[Term], probes: &[Term], scope: u32) -> (Self, Vec<Term>) {
        let (mut own, inputs) = needed(graph, &[probes, joint].concat(), scope);
        let as_needed = Self::lay_out(graph, &own, &inputs, joint, probes);
        if as_needed.0.segments.len() <= 2 {
            return (as_needed.0, inputs);
        }
        own.sort_unstable();
        let as_written = Self::lay_out(graph, &own, &inputs, joint, probes);
        (if as_needed.1 < as_written.1 { as_needed.0 } else { as_written.0 }, inputs)
    }

    /// Also gives a rough count of the rows that exact odds would go through.
    fn lay_out(graph: &Graph, own: &[u32], inputs: &[Term], joint: &[Term], probes: &[Term]) -> (Self, f64) {
        let mut layout = Layout {
            graph,
            registers: Vec::new(),
            of: FxHashMap::default(),
            born: Vec::new(),
            values: Vec::new(),
        };
        for input in inputs {
            layout.add(*input, 0);
        }
        let mut segments = vec![Segment::default()];
        for &node in own {
            match graph.nodes[node as usize].origin {
                NodeKind::Op(op, operands) => {
                    let from = operands.map(|operand| layout.register(operand));
                    let segment =
                        from.iter().map(|register| layout.born[*register as usize]).max().unwrap_or(0);
                    let may_fail = |term: &Term| graph.interval(*term).may_fail;
                    let checked = operands[..if op == Op::Select { 1 } else { 3 }].iter().any(may_fail);
                    let to = layout.add(Term::Node(node), segment);
                    segments[segment].code.push(Instruction { op, checked, to, from });
                }
                NodeKind::Drawn(draw) if !layout.of.contains_key(&Term::Node(node)) => {
                    let draw = &graph.draws[draw];
                    let inputs = draw.inputs.iter().map(|input| layout.register(*input)).collect();
                    let first = layout.registers.len() as Register;
                    for output in draw.outputs.clone() {
                        layout.add(Term::Node(output), segments.len());
                    }
                    let outputs = first..layout.registers.len() as Register;
                    segments.push(Segment {
                        draw: Some(DiceStep { toss: draw.toss, inputs, outputs }),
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
        let rows = if is_unwieldy { f64::INFINITY } else { layout.rows(&segments) };
        let (registers, inputs) = (layout.registers, inputs.len());
        (Self { registers, inputs, segments, joint, probes, is_unwieldy, paths }, rows)
    }
}

/// The nodes to work out, each just after what it needs, and the nodes to take as inputs.
fn needed(graph: &Graph, results: &[Term], scope: u32) -> (Vec<u32>, Vec<Term>) {
    let mut pending: Vec<(Term, bool)> = results.iter().rev().map(|term| (*term, false)).collect();
    let mut seen = FxHashSet::default();
    let (mut own, mut inputs) = (Vec::new(), Vec::new());
    while let Some((term, is_ready)) = pending.pop() {
        let Term::Node(node) = term else { continue };
        let needs: &[Term] = match &graph.nodes[node as usize].origin {
            _ if is_ready => {
                own.push(node);
                continue;
            }
            _ if !seen.insert(node) => continue,
            NodeKind::Op(_, operands) if graph.scope_of(term) >= scope => operands,
            NodeKind::Drawn(draw) if graph.scope_of(term) >= scope => &graph.draws[*draw].inputs,
            _ => {
                inputs.push(term);
                continue;
            }
        };
        pending.push((term, true));
        pending.extend(needs.iter().rev().map(|need| (*need, false)));
    }
    (own, inputs)
}

struct Layout<'a> {
    graph: &'a Graph,
    registers: Vec<i64>,
    of: FxHashMap<Term, Register>,
    /// The segment that writes each register.
    born: Vec<usize>,
    /// How many values each register may hold.
    values: Vec<f64>,
}

impl Layout<'_> {
    fn rows(&self, segments: &[Segment]) -> f64 {
        let values = |register: Register| self.values[register as usize];
        let (mut states, mut rows) = (1.0, 0.0);
        for (segment, draw) in segments.iter().filter_map(|segment| Some((segment, segment.draw.as_ref()?))) {
            states *= draw.outputs.clone().map(values).product::<f64>().min(draw.toss.paths as f64);
            rows += states;
            states = f64::min(states, segment.carried.iter().copied().map(values).product());
        }
        rows
    }

    fn add(&mut self, term: Term, segment: usize) -> Register {
        let register = self.registers.len() as Register;
        self.registers.push(if let Term::Known(value) = term { value } else { 0 });
        self.born.push(segment);
        let extent = self.graph.interval(term);
        self.values.push(1.0 + (extent.high - extent.low).max(0) as f64);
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
