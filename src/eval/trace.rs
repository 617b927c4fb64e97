//! A record of how each result was reached, from which come the score sheet's reasons and `--explain`.
//!
//! A trace is a directed acyclic graph. A memoised result has one node, which all its readers refer to.

use std::ops::Index;

use rustc_hash::FxHashSet;

use super::Evaluator;
use crate::check::Clause;
use crate::layer::DefId;
use crate::syntax::ast::Thing;

/// The work that is counted for each node. It bounds their memory.
const NODE_COST: u64 = 8;

/// A node's place in its trace.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TraceNodeId(usize);

#[derive(Default)]
pub struct Trace<'p> {
    pub nodes: Vec<TraceNode<'p>>,
    /// For each node that has been begun and not ended, innermost last, what it has read so far.
    open: Vec<Vec<TraceNodeId>>,
}

pub struct TraceNode<'p> {
    pub subject: Subject<'p>,
    /// The nodes that it read, in order.
    pub reads: Vec<TraceNodeId>,
}

/// What a node of a trace records.
pub enum Subject<'p> {
    /// The evaluation of a lazy or a thunk, which only groups what that read.
    Group,
    /// A read of a definition.
    Reading {
        id: DefId,
        owner: (Thing, usize),
        arguments: Vec<String>,
        /// Whether it was read `at start`, and could have changed since.
        at_start: bool,
        /// `None` if it is not known.
        result: Option<String>,
    },
    /// A clause that applied.
    Clause {
        /// The definition that contains it.
        id: DefId,
        clause: &'p Clause,
        effect: ClauseEffect,
        /// Its `because`, with the holes filled.
        words: Option<String>,
    },
}

pub enum ClauseEffect {
    /// A guard that passed.
    Passed,
    /// A guard that failed.
    Denied {
        /// Whether the body would otherwise have given something other than 0.
        worth_something: bool,
    },
    /// A clause that gave or changed the amount, with the amount after it if that is known.
    Counted(Option<String>),
    /// A clause that changed nothing, such as a limit that is not reached.
    Idle,
    /// A `drop` that applied.
    Dropped,
}

impl<'p> Index<TraceNodeId> for Trace<'p> {
    type Output = TraceNode<'p>;

    fn index(&self, TraceNodeId(index): TraceNodeId) -> &TraceNode<'p> {
        &self.nodes[index]
    }
}

impl Trace<'_> {
    /// Returns what a node read, without repeats, and with each group replaced by its own reads.
    pub fn reads(&self, node: TraceNodeId) -> Vec<TraceNodeId> {
        let mut seen = FxHashSet::default();
        let mut reads = Vec::new();
        let mut stack: Vec<TraceNodeId> = self[node].reads.iter().rev().copied().collect();
        while let Some(read) = stack.pop() {
            if !seen.insert(read) {
                continue;
            }
            match self[read].subject {
                Subject::Group => stack.extend(self[read].reads.iter().rev()),
                _ => reads.push(read),
            }
        }
        reads
    }
}

/// These do nothing unless the evaluator has a trace.
impl<'p> Evaluator<'p> {
    /// Opens a node, which collects every read until it is ended or discarded.
    #[inline]
    pub(super) fn begin_trace_node(&mut self) {
        if let Some(trace) = &mut self.trace {
            trace.open.push(Vec::new());
        }
    }

    /// Ends the innermost open node, adds it to the reads of the one around it, and returns it.
    #[inline]
    pub(super) fn end_trace_node(
        &mut self,
        subject: impl FnOnce(&mut Self) -> Subject<'p>,
    ) -> Option<TraceNodeId> {
        let reads = self.trace.as_mut()?.open.pop()?;
        let subject = subject(self);
        self.steps += NODE_COST;
        let nodes = &mut self.trace.as_mut()?.nodes;
        nodes.push(TraceNode { subject, reads });
        let node = Some(TraceNodeId(nodes.len() - 1));
        self.trace_read(node);
        node
    }

    pub(super) fn discard_trace_node(&mut self) {
        if let Some(trace) = &mut self.trace {
            trace.open.pop();
        }
    }

    /// Adds an existing node to the reads of the innermost open one.
    #[inline]
    pub(super) fn trace_read(&mut self, node: Option<TraceNodeId>) {
        if let Some(reads) = self.trace.as_mut().and_then(|trace| trace.open.last_mut()) {
            reads.extend(node);
        }
    }

    /// Calls `run`, leaving what it reads out of the open node.
    pub(super) fn untraced(&mut self, run: impl FnOnce(&mut Self)) {
        self.begin_trace_node();
        run(self);
        self.discard_trace_node();
    }

    /// Records, on the guard that has just failed, whether the body would otherwise have given something.
    pub(super) fn trace_denial(&mut self, was_worth_something: bool) {
        let Some(trace) = &mut self.trace else { return };
        for &TraceNodeId(index) in trace.open.last().into_iter().flatten() {
            if let Subject::Clause { effect: ClauseEffect::Denied { worth_something }, .. } =
                &mut trace.nodes[index].subject
            {
                *worth_something = was_worth_something;
            }
        }
    }
}
