//! Dice in the graph. The dice of a scope are sealed into a block, whose odds can be cached by its inputs.

use super::graph::{DiceSite, Graph, Interval, NO, NodeKind, Term, YES};
use super::{DiceOp, DiceOpKind, Tape};

/// A block with at most this many paths through it is sampled from its exact odds.
const FEW_PATHS: u64 = 1 << 20;

impl Graph {
    /// Whether a term depends on dice of the open scope.
    pub fn is_rolled_here(&self, term: Term) -> bool {
        self.scope > 0 && self.scope_of(term) >= self.scope
    }

    /// Whether a term depends on dice of a scope that has been closed, and so cannot be read any more.
    pub fn is_sealed_in(&self, term: Term) -> bool {
        self.scope_of(term) > self.scope
    }

    fn draw(&mut self, toss: DiceOp, inputs: Vec<Term>, extents: &[Interval]) -> Vec<Term> {
        let may_fail = self.interval(inputs[0]).may_fail;
        let (first, draw) = (self.nodes.len() as u32, self.draws.len());
        self.draws.push(DiceSite { toss, inputs, outputs: first..first + extents.len() as u32 });
        let output = |extent: &Interval| {
            self.push(
                NodeKind::Drawn(draw),
                Interval { may_fail: may_fail || extent.may_fail, ..*extent },
                self.scope,
            )
        };
        extents.iter().map(output).collect()
    }

    /// One die. `faces` must be at least 1, or a fault.
    pub fn die(&mut self, faces: Term) -> Term {
        let high = self.interval(faces).high.max(1);
        let toss = DiceOp { kind: DiceOpKind::Die, block: 0, paths: high as u64, overrun: 0 };
        if faces == YES || faces.fault().is_some() {
            faces
        } else {
            self.draw(toss, vec![faces], &[Interval::between(1, high)])[0]
        }
    }

    /// Closes the open scope as a block with these results, and gives the toss's inputs.
    fn close(
        &mut self,
        kind: DiceOpKind,
        first: Term,
        results: &[Term],
        overrun: i64,
    ) -> (DiceOp, Vec<Term>) {
        let (tape, inputs) = Tape::cut(self, results, &[], self.scope);
        self.scope -= 1;
        let paths = tape.paths;
        let paths = match kind {
            DiceOpKind::Once => paths,
            _ => paths.saturating_pow(self.interval(first).high.clamp(1, 64) as u32),
        };
        let block = self.blocks.insert_full(tape).0;
        (DiceOp { kind, block, paths, overrun }, std::iter::once(first).chain(inputs).collect())
    }

    /// Closes the open scope, whose dice are thrown once if `gate` holds. If it does not, results that
    /// depend on them are 0. `overrun` is the fault for too much work.
    pub fn seal(&mut self, gate: Term, results: &mut [Term], overrun: i64) {
        let mut rolled: Vec<Term> =
            results.iter().copied().filter(|term| self.is_rolled_here(*term)).collect();
        rolled.sort_unstable();
        rolled.dedup();
        if rolled.is_empty() {
            self.scope -= 1;
            return;
        }
        let idle = |extent: Interval| if gate == YES { extent } else { extent.join(Interval::between(0, 0)) };
        let extents: Vec<Interval> = rolled.iter().map(|term| idle(self.interval(*term))).collect();
        let (toss, inputs) = self.close(DiceOpKind::Once, gate, &rolled, overrun);
        let outputs = self.draw(toss, inputs, &extents);
        for result in results {
            *result = rolled.binary_search(result).map_or(*result, |index| outputs[index]);
        }
    }

    /// Closes the open scope, and sums `count` independent results of it. `count` is not negative.
    pub fn seal_sum(&mut self, count: Term, result: Term, overrun: i64) -> Term {
        let (times, each) = (self.interval(count), self.interval(result));
        let corners = [times.low, times.high]
            .map(|n| [each.low, each.high].map(|value| i128::from(n) * i128::from(value)));
        let extent = Interval::around(corners.as_flattened(), each.may_fail);
        let (toss, inputs) = self.close(DiceOpKind::Sum, count, &[result], overrun);
        self.draw(toss, inputs, &[extent])[0]
    }

    /// Closes the open scope, and gives `count` independent results of it from the lowest up, then zeros.
    pub fn seal_pool(&mut self, count: Term, result: Term, overrun: i64) -> Vec<Term> {
        let times = self.interval(count);
        let each = self.interval(result);
        let extents: Vec<Interval> = (0..times.high)
            .map(|index| if index < times.low { each } else { each.join(self.interval(NO)) })
            .collect();
        let (toss, inputs) = self.close(DiceOpKind::Pool(extents.len()), count, &[result], overrun);
        self.draw(toss, inputs, &extents)
    }
}

impl Tape {
    /// Whether its exact odds are likely to be cheap. This depends on no input and no cache.
    pub(super) fn is_small(&self) -> bool {
        self.paths <= FEW_PATHS
    }
}
