//! Adds dice to the graph, and seals scopes into blocks.
//!
//! A scope begins with [`Graph::open_scope`] and ends with one of the `seal` methods. Sealing compiles what depends
//! on the scope's dice to a tape of its own, a block, and leaves one draw in its place. Whatever the block reads
//! from outside becomes an input of that draw. The enclosing tape then sees only the block's results, whose
//! distribution is computed once for each row of inputs.
//!
//! Each `seal` method takes `overrun`, the fault that the draw reports if it needs too much work.

use std::sync::Arc;

use super::bytecode::{DiceOp, DiceOpKind, Tape};
use super::graph::{DiceSite, Graph, NodeKind};
use super::interval::Interval;
use super::op::FaultCode;
use super::term::{Term, YES};

/// A draw with one output, kept so that it can be made again with fresh dice.
pub struct Redraw {
    op: DiceOp,
    inputs: Vec<Term>,
    interval: Interval,
}

impl Graph {
    /// Seals the open scope as a block with one result, and returns that. If the result depends on the scope's dice,
    /// it also returns the means to draw it again.
    pub fn seal_for_reuse(&mut self, result: Term, overrun: FaultCode) -> (Term, Option<Redraw>) {
        if !self.depends_on_open_scope(result) {
            self.scope -= 1;
            return (result, None);
        }
        let interval = self.interval(result);
        let (op, inputs) = self.close_scope(DiceOpKind::Once, YES, &[result], overrun);
        let redraw = Redraw { op, inputs, interval };
        (self.redraw(&redraw), Some(redraw))
    }

    /// Adds an independent copy of a draw to the open scope. Its inputs must still be readable.
    pub fn redraw(&mut self, draw: &Redraw) -> Term {
        self.add_draw(draw.op, draw.inputs.clone(), &[draw.interval])[0]
    }

    pub fn open_scope(&mut self) {
        self.scope += 1;
    }

    /// Whether a term depends on dice of the innermost open scope.
    pub fn depends_on_open_scope(&self, term: Term) -> bool {
        self.scope > 0 && self.scope_of(term) >= self.scope
    }

    /// Whether a term depends on dice of a scope that has been sealed, and so can no longer be read.
    pub fn depends_on_sealed_scope(&self, term: Term) -> bool {
        self.scope_of(term) > self.scope
    }

    /// Adds one die. `faces` must be at least 1, or a fault.
    pub fn die(&mut self, faces: Term) -> Term {
        if faces == YES || faces.is_fault() {
            return faces;
        }
        let most = self.interval(faces).high.max(1);
        let op =
            DiceOp { kind: DiceOpKind::Die, block: 0, paths: most as u64, overrun: FaultCode::from_index(0) };
        self.add_draw(op, vec![faces], &[Interval::between(1, most)])[0]
    }

    /// Seals the open scope as a block that runs once if `gate` holds. Each of `results` that depends on the
    /// scope's dice is replaced by an output of the draw, which is 0 where `gate` does not hold.
    pub fn seal(&mut self, gate: Term, results: &mut [Term], overrun: FaultCode) {
        let mut random: Vec<Term> =
            results.iter().copied().filter(|term| self.depends_on_open_scope(*term)).collect();
        random.sort_unstable();
        random.dedup();
        if random.is_empty() {
            self.scope -= 1;
            return;
        }
        let gated = |interval: Interval| if gate == YES { interval } else { or_zero(interval) };
        let intervals: Vec<Interval> = random.iter().map(|term| gated(self.interval(*term))).collect();
        let (op, inputs) = self.close_scope(DiceOpKind::Once, gate, &random, overrun);
        let outputs = self.add_draw(op, inputs, &intervals);
        for result in results {
            if let Ok(index) = random.binary_search(result) {
                *result = outputs[index];
            }
        }
    }

    /// Seals the open scope, and returns the sum of `count` independent values of `result`. `count` must not be
    /// negative.
    pub fn seal_sum(&mut self, count: Term, result: Term, overrun: FaultCode) -> Term {
        let (times, each) = (self.interval(count), self.interval(result));
        let corners = [times.low, times.high]
            .map(|n| [each.low, each.high].map(|value| i128::from(n) * i128::from(value)));
        let interval = Interval::enclosing(corners.as_flattened()).or_failing(each.may_fail);
        let (op, inputs) = self.close_scope(DiceOpKind::Sum, count, &[result], overrun);
        self.add_draw(op, inputs, &[interval])[0]
    }

    /// Seals the open scope, and returns `count` independent values of `result` in ascending order. Zeros pad them
    /// to the most that `count` can be.
    pub fn seal_pool(&mut self, count: Term, result: Term, overrun: FaultCode) -> Vec<Term> {
        let (times, each) = (self.interval(count), self.interval(result));
        let intervals: Vec<Interval> =
            (0..times.high).map(|index| if index < times.low { each } else { or_zero(each) }).collect();
        let (op, inputs) = self.close_scope(DiceOpKind::Pool(intervals.len()), count, &[result], overrun);
        self.add_draw(op, inputs, &intervals)
    }

    /// Compiles the open scope to a block with these results, and closes it. Returns the operation that runs the
    /// block `count` times, and that operation's inputs.
    fn close_scope(
        &mut self,
        kind: DiceOpKind,
        count: Term,
        results: &[Term],
        overrun: FaultCode,
    ) -> (DiceOp, Vec<Term>) {
        let (tape, block_inputs) = Tape::compile(self, results, &[], self.scope);
        self.scope -= 1;
        let paths = match kind {
            DiceOpKind::Once => tape.paths,
            _ => tape.paths.saturating_pow(self.interval(count).high.clamp(1, 64) as u32),
        };
        let (block, _) = self.blocks.0.insert_full(Arc::new(tape));
        let op = DiceOp { kind, block, paths, overrun };
        (op, std::iter::once(count).chain(block_inputs).collect())
    }

    /// Adds a draw to the open scope, and returns a new node for each of its outputs.
    fn add_draw(&mut self, op: DiceOp, inputs: Vec<Term>, intervals: &[Interval]) -> Vec<Term> {
        let count_may_fail = self.may_fail(inputs[0]);
        let (first, draw) = (self.nodes.len() as u32, self.draws.len());
        self.draws.push(DiceSite { op, inputs, outputs: first..first + intervals.len() as u32 });
        let output = |interval: &Interval| {
            let interval = Interval { may_fail: count_may_fail || interval.may_fail, ..*interval };
            self.push(NodeKind::Drawn(draw), interval, self.scope)
        };
        intervals.iter().map(output).collect()
    }
}

fn or_zero(interval: Interval) -> Interval {
    interval.join(Interval::between(0, 0))
}
