//! A whole compiled graph.

use std::sync::Arc;

use super::bytecode::Tape;
use super::graph::Graph;
use super::term::Term;

/// The most registers that the separate tapes of a circuit's probes may have in all.
const MAX_SEPARATE_REGISTERS: usize = 1 << 20;

/// A main tape, with the blocks that its draws run.
#[derive(Clone, Debug)]
pub struct Circuit {
    pub(super) main: Tape,
    pub(super) blocks: Vec<Arc<Tape>>,
    /// Either empty, or a tape for each probe. Exact odds run these in place of `main`.
    pub(super) probe_tapes: Vec<Tape>,
}

impl Circuit {
    /// Compiles what the results need. Also returns the graph's inputs that the circuit reads, in the order in
    /// which it takes them.
    pub fn new(graph: &Graph, joint: &[Term], probes: &[Term]) -> (Self, Vec<Term>) {
        let (main, inputs) = Tape::compile(graph, joint, probes, 0);
        (Self::with_main(graph, main), inputs)
    }

    /// Like [`new`](Self::new), but quicker, for a circuit that will only be sampled.
    pub fn for_sampling(graph: &Graph, joint: &[Term], probes: &[Term]) -> (Self, Vec<Term>) {
        let (main, inputs) = Tape::compile_for_sampling(graph, joint, probes);
        (Self::with_main(graph, main), inputs)
    }

    fn with_main(graph: &Graph, main: Tape) -> Self {
        Self { main, blocks: graph.blocks.0.iter().cloned().collect(), probe_tapes: Vec::new() }
    }

    /// Compiles a graph that has no inputs, with a separate tape for each probe if they are not too large.
    ///
    /// Independent rolls then add to the work of exact odds and do not multiply it, but dice that many probes
    /// depend on are enumerated again for each.
    pub fn with_separate_probes(graph: &Graph, probes: &[Term]) -> Self {
        let mut probe_tapes = Vec::new();
        let mut register_count = 0;
        for &probe in probes {
            let (tape, _) = Tape::compile(graph, &[], &[probe], 0);
            register_count += tape.registers.len();
            if register_count > MAX_SEPARATE_REGISTERS {
                probe_tapes.clear();
                break;
            }
            probe_tapes.push(tape);
        }
        let (circuit, _) = Self::new(graph, &[], probes);
        Self { probe_tapes, ..circuit }
    }
}
