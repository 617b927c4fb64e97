//! The expression graph, which simplifies each operation as it is added.
//!
//! Operations with equal operands share a node, constants are folded, and every node has an interval. Whatever the
//! combat's facts decide is therefore computed here, once, and never reaches a tape.
//!
//! Every rewrite must preserve faults as well as numbers. That is why many return `then(a, b)` where `b` alone
//! would give the right number: the operand `a` is dropped only if it cannot be a fault.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bytecode::{DiceOp, Tape};
use super::interval::Interval;
use super::op::{FaultCode, Op, is_fault};
use super::term::{NO, Term, YES};

#[derive(Clone, Copy, Debug)]
pub(super) enum NodeKind {
    /// A number that is supplied each time that the tape runs.
    Input,
    Op(Op, [Term; 3]),
    /// One result of a draw, by the draw's index in `Graph::draws`.
    Drawn(usize),
}

#[derive(Debug)]
pub(super) struct Node {
    pub kind: NodeKind,
    pub interval: Interval,
    /// The depth of the innermost scope whose dice it depends on.
    pub scope: u32,
}

/// A draw in the graph. On a tape it becomes a `Draw`, with registers in place of terms.
#[derive(Debug)]
pub(super) struct DiceSite {
    pub op: DiceOp,
    pub inputs: Vec<Term>,
    /// The nodes of its results, which are consecutive.
    pub outputs: Range<u32>,
}

/// The scopes that have been sealed. Those that compile to equal tapes share a block.
///
/// A graph may begin with the blocks of an earlier one. Their circuits can then share a solver, and all that it has cached.
#[derive(Clone, Debug, Default)]
pub struct Blocks(pub(super) IndexSet<Arc<Tape>, FxBuildHasher>);

/// A directed acyclic graph of operations. A node's operands always come before it.
#[derive(Debug, Default)]
pub struct Graph {
    pub(super) nodes: Vec<Node>,
    pub(super) draws: Vec<DiceSite>,
    pub blocks: Blocks,
    /// The node of each operation that has been added.
    interned: FxHashMap<(Op, [Term; 3]), u32>,
    /// The depth of the scope that owns new dice. The main tape's is 0.
    pub scope: u32,
}

impl Graph {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn push(&mut self, kind: NodeKind, interval: Interval, scope: u32) -> Term {
        self.nodes.push(Node { kind, interval, scope });
        Term::Node(self.nodes.len() as u32 - 1)
    }

    /// Adds a number that is supplied each time that the tape runs. It must then be in `low..=high`.
    pub fn input(&mut self, low: i64, high: i64) -> Term {
        self.push(NodeKind::Input, Interval::between(low, high), 0)
    }

    pub fn interval(&self, term: Term) -> Interval {
        match term {
            Term::Known(value) if is_fault(value) => Interval::FAULT,
            Term::Known(value) => Interval::between(value, value),
            Term::Node(node) => self.nodes[node as usize].interval,
        }
    }

    /// Whether a term can be a fault.
    pub fn may_fail(&self, term: Term) -> bool {
        self.interval(term).may_fail
    }

    pub(super) fn scope_of(&self, term: Term) -> u32 {
        if let Term::Node(node) = term { self.nodes[node as usize].scope } else { 0 }
    }

    /// Returns the operation that computes a term, if one does.
    pub(super) fn operation(&self, term: Term) -> Option<(Op, [Term; 3])> {
        let Term::Node(node) = term else { return None };
        let NodeKind::Op(op, operands) = self.nodes[node as usize].kind else { return None };
        Some((op, operands))
    }

    /// Finds or adds the node of an operation. One with a single possible value is a constant, and has no node.
    fn intern(&mut self, op: Op, operands: [Term; 3], interval: Interval) -> Term {
        if interval.low == interval.high && !interval.may_fail {
            return Term::Known(interval.low);
        }
        let next = self.nodes.len() as u32;
        let node = *self.interned.entry((op, operands)).or_insert(next);
        if node != next {
            return Term::Node(node);
        }
        let scope = operands.iter().map(|operand| self.scope_of(*operand)).max().unwrap_or(0);
        self.push(NodeKind::Op(op, operands), interval, scope)
    }

    /// Adds an arithmetic operation. `fault` is called only if it could overflow or divide by zero.
    pub fn arithmetic(&mut self, op: Op, a: Term, b: Term, fault: impl FnOnce() -> FaultCode) -> Term {
        self.arithmetic_or_else(op, a, b, || Term::from_fault(fault()))
    }

    /// Adds an arithmetic operation that the caller knows cannot fail, such as `Min`, `Max` or a count of flags.
    pub fn infallible(&mut self, op: Op, a: Term, b: Term) -> Term {
        self.arithmetic_or_else(op, a, b, || NO)
    }

    fn arithmetic_or_else(&mut self, op: Op, a: Term, b: Term, on_failure: impl FnOnce() -> Term) -> Term {
        if let (Term::Known(a), Term::Known(b)) = (a, b) {
            // No number or fault has this value.
            const FAILED: i64 = i64::MAX;
            let result = op.apply_checked(a, b, FAILED);
            return if result == FAILED { on_failure() } else { Term::Known(result) };
        }
        let (left, right) = (self.interval(a), self.interval(b));
        match (op, a, b) {
            _ if a.is_fault() => return a,
            _ if b.is_fault() => return self.then(a, b),
            // Identities. `NO` is 0 and `YES` is 1.
            (Op::Add | Op::Subtract, _, NO) | (Op::Multiply | Op::Divide, _, YES) => return a,
            (Op::Add, NO, _) | (Op::Multiply, YES, _) => return b,
            (Op::Subtract, ..) if a == b => return self.then(a, NO),
            (Op::Min | Op::Max, ..) if a == b => return a,
            // Results that the intervals decide.
            (Op::Min, ..) if left.high <= right.low && !right.may_fail => return a,
            (Op::Max, ..) if left.low >= right.high && !right.may_fail => return a,
            (Op::Min, ..) if right.high <= left.low => return self.then(a, b),
            (Op::Max, ..) if right.low >= left.high => return self.then(a, b),
            (Op::Remainder, ..) if left.low >= 0 && left.high < right.low && !right.may_fail => return a,
            _ => {}
        }
        let result = Interval::of_arithmetic(op, left, right);
        let c = if result.may_fail { on_failure() } else { NO };
        let may_fail = result.may_fail || left.may_fail || right.may_fail;
        // Sorting the operands lets `a + b` share a node with `b + a`, but could change which fault comes out.
        let commutes = !may_fail && matches!(op, Op::Add | Op::Multiply | Op::Min | Op::Max);
        let (a, b) = if commutes && b < a { (b, a) } else { (a, b) };
        self.intern(op, [a, b, c], Interval { may_fail, ..result })
    }

    /// Adds a comparison: `Less`, `AtMost`, `Equal` or `NotEqual`.
    pub fn compare(&mut self, op: Op, a: Term, b: Term) -> Term {
        if let (Term::Known(a), Term::Known(b)) = (a, b) {
            return Term::Known(op.apply_checked(a, b, 0));
        }
        let (left, right) = (self.interval(a), self.interval(b));
        let decided = match op {
            // Either answer will do, since the fault replaces it below.
            _ if a.is_fault() || b.is_fault() => Some(false),
            _ if a == b => Some(matches!(op, Op::AtMost | Op::Equal)),
            Op::Less if left.high < right.low => Some(true),
            Op::Less if left.low >= right.high => Some(false),
            Op::AtMost if left.high <= right.low => Some(true),
            Op::AtMost if left.low > right.high => Some(false),
            Op::Equal | Op::NotEqual if !left.overlaps(right) => Some(op == Op::NotEqual),
            _ => None,
        };
        if let Some(holds) = decided {
            let result = self.then(b, Term::Known(holds.into()));
            return self.then(a, result);
        }
        // A choice between two constants is compared in each branch. The test then often drops out.
        if let (Some((Op::Select, [test, yes @ Term::Known(_), no @ Term::Known(_)])), Term::Known(_)) =
            (self.operation(a), b)
        {
            let (yes, no) = (self.compare(op, yes, b), self.compare(op, no, b));
            return self.select(test, yes, no);
        }
        match (op, a, b) {
            (Op::Equal, flag, YES) | (Op::NotEqual, flag, NO) if left.is_flag() => flag,
            (Op::Less, NO, flag) | (Op::AtMost, YES, flag) if right.is_flag() => flag,
            _ => self.intern(op, [a, b, NO], Interval::flag(left.may_fail || right.may_fail)),
        }
    }

    pub fn not(&mut self, flag: Term) -> Term {
        match self.operation(flag) {
            Some((Op::Equal, [a, b, _])) => self.compare(Op::NotEqual, a, b),
            Some((Op::NotEqual, [a, b, _])) => self.compare(Op::Equal, a, b),
            Some((Op::Less, [a, b, _])) if !self.may_fail(flag) => self.compare(Op::AtMost, b, a),
            Some((Op::AtMost, [a, b, _])) if !self.may_fail(flag) => self.compare(Op::Less, b, a),
            _ => self.compare(Op::Equal, flag, NO),
        }
    }

    /// `if test then yes else no`.
    pub fn select(&mut self, test: Term, yes: Term, no: Term) -> Term {
        match test {
            Term::Known(value) if is_fault(value) => return test,
            Term::Known(value) => return if value != 0 { yes } else { no },
            Term::Node(_) => {}
        }
        // A negated test swaps the branches.
        if let Some((Op::Equal, [flag, NO, _])) = self.operation(test)
            && self.interval(flag).is_flag()
        {
            return self.select(flag, no, yes);
        }
        // Within a branch, the test's result is known.
        let simplify = |branch: Term, test_result: Term| match self.operation(branch) {
            _ if branch == test => test_result,
            Some((Op::Select, [inner_test, inner_yes, inner_no])) if inner_test == test => {
                if test_result == YES { inner_yes } else { inner_no }
            }
            _ => branch,
        };
        match (simplify(yes, YES), simplify(no, NO)) {
            (yes, no) if yes == no => self.then(test, yes),
            (YES, NO) => test,
            (NO, YES) => self.not(test),
            (yes, no) => {
                let mut interval = self.interval(yes).join(self.interval(no));
                interval.may_fail |= self.may_fail(test);
                self.intern(Op::Select, [test, yes, no], interval)
            }
        }
    }

    /// `a and b`. A fault in `b` is ignored where `a` is `no`.
    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.select(a, b, NO)
    }

    /// `a or b`. A fault in `b` is ignored where `a` is `yes`.
    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.select(a, YES, b)
    }

    /// `a and b`, where a `no` in either overrides a fault in the other.
    pub fn both(&mut self, a: Term, b: Term) -> Term {
        match (a, b) {
            (Term::Known(a), Term::Known(b)) => Term::Known(Op::Both.apply_checked(a, b, 0)),
            (_, NO) => NO,
            _ if !self.may_fail(a) || b == YES => self.and(a, b),
            _ => self.intern(Op::Both, [a, b, NO], Interval { low: 0, high: 1, may_fail: true }),
        }
    }

    /// `a` where it is a fault, and otherwise `b`.
    pub fn then(&mut self, a: Term, b: Term) -> Term {
        if !self.may_fail(a) || a == b {
            b
        } else if a.is_fault() {
            a
        } else {
            self.intern(Op::Then, [a, b, NO], Interval { may_fail: true, ..self.interval(b) })
        }
    }
}
