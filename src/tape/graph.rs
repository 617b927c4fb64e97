//! Terms that stand for numbers not yet known, simplified as they are made.
//!
//! Equal terms share a node, and every node knows the range of its values. Whatever the combat's own facts
//! decide is therefore worked out here, once, and never reaches the tape.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::op::{Op, is_fault};
use super::{DiceOp, Tape};
use crate::limits::NUMBER;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    Node(u32),
    Known(i64),
}

pub const NO: Term = Term::Known(0);
pub const YES: Term = Term::Known(1);

impl Term {
    /// Its value, if that is known and is no fault.
    pub fn number(self) -> Option<i64> {
        match self {
            Self::Known(value) if !is_fault(value) => Some(value),
            _ => None,
        }
    }

    pub fn fault(self) -> Option<i64> {
        match self {
            Self::Known(value) if is_fault(value) => Some(value),
            _ => None,
        }
    }
}

/// What is sure about a term. The range leaves faults out, and is empty if there is nothing else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
    pub may_fail: bool,
}

impl Interval {
    pub fn between(low: i64, high: i64) -> Self {
        Self { low, high, may_fail: false }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            may_fail: self.may_fail || other.may_fail,
        }
    }

    /// Encloses some wide results, noting whether any is too large.
    pub(super) fn around(results: &[i128], may_fail: bool) -> Self {
        let (low, high) = (results.iter().min().unwrap_or(&0), results.iter().max().unwrap_or(&0));
        let limit = i128::from(NUMBER);
        let fit = |bound: &i128| (*bound).clamp(-limit, limit) as i64;
        Self { low: fit(low), high: fit(high), may_fail: may_fail || *low < -limit || *high > limit }
    }

    fn is_flag(self) -> bool {
        self.low >= 0 && self.high <= 1
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum NodeKind {
    Input,
    Op(Op, [Term; 3]),
    /// One result of the numbered draw.
    Drawn(usize),
}

#[derive(Debug)]
pub(super) struct Node {
    pub origin: NodeKind,
    pub extent: Interval,
    /// The innermost scope whose dice it depends on.
    pub scope: u32,
}

#[derive(Debug)]
pub(super) struct DiceSite {
    pub toss: DiceOp,
    pub inputs: Vec<Term>,
    pub outputs: std::ops::Range<u32>,
}

#[derive(Debug, Default)]
pub struct Graph {
    pub(super) nodes: Vec<Node>,
    pub(super) draws: Vec<DiceSite>,
    pub(super) blocks: IndexSet<Tape, FxBuildHasher>,
    shared: FxHashMap<(Op, [Term; 3]), u32>,
    /// How many scopes are open. Dice belong to the scope that is open when they are thrown.
    pub scope: u32,
}

impl Graph {
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn push(&mut self, origin: NodeKind, extent: Interval, scope: u32) -> Term {
        self.nodes.push(Node { origin, extent, scope });
        Term::Node(self.nodes.len() as u32 - 1)
    }

    /// A number that is given each time that the tape runs.
    pub fn input(&mut self, low: i64, high: i64) -> Term {
        self.push(NodeKind::Input, Interval::between(low, high), 0)
    }

    pub fn interval(&self, term: Term) -> Interval {
        match term {
            Term::Known(value) if is_fault(value) => Interval { low: NUMBER, high: -NUMBER, may_fail: true },
            Term::Known(value) => Interval::between(value, value),
            Term::Node(node) => self.nodes[node as usize].extent,
        }
    }

    pub(super) fn scope_of(&self, term: Term) -> u32 {
        if let Term::Node(node) = term { self.nodes[node as usize].scope } else { 0 }
    }

    fn made_by(&self, term: Term) -> Option<(Op, [Term; 3])> {
        let Term::Node(node) = term else { return None };
        if let NodeKind::Op(op, operands) = self.nodes[node as usize].origin {
            Some((op, operands))
        } else {
            None
        }
    }

    fn node(&mut self, op: Op, operands: [Term; 3], extent: Interval) -> Term {
        if extent.low == extent.high && !extent.may_fail {
            return Term::Known(extent.low);
        }
        if let Some(&node) = self.shared.get(&(op, operands)) {
            return Term::Node(node);
        }
        self.shared.insert((op, operands), self.nodes.len() as u32);
        let scope = operands.iter().map(|operand| self.scope_of(*operand)).max().unwrap_or(0);
        self.push(NodeKind::Op(op, operands), extent, scope)
    }

    /// Arithmetic. `failure` is asked for its fault only if the operation could fail.
    pub fn calculate(&mut self, op: Op, a: Term, b: Term, failure: impl FnOnce() -> i64) -> Term {
        if let (Term::Known(a), Term::Known(b)) = (a, b) {
            let result = op.checked(a, b, i64::MAX);
            return Term::Known(if result == i64::MAX { failure() } else { result });
        }
        let (x, y) = (self.interval(a), self.interval(b));
        match (op, a, b) {
            _ if a.fault().is_some() => return a,
            _ if b.fault().is_some() => return self.then(a, b),
            (Op::Add | Op::Subtract, _, NO) | (Op::Multiply | Op::Divide, _, YES) => return a,
            (Op::Add, NO, _) | (Op::Multiply, YES, _) => return b,
            (Op::Subtract, ..) if a == b => return self.then(a, NO),
            (Op::Min | Op::Max, ..) if a == b => return a,
            (Op::Min, ..) if x.high <= y.low && !y.may_fail => return a,
            (Op::Max, ..) if x.low >= y.high && !y.may_fail => return a,
            (Op::Min, ..) if y.high <= x.low => return self.then(a, b),
            (Op::Max, ..) if y.low >= x.high => return self.then(a, b),
            (Op::Remainder, ..) if x.low >= 0 && x.high < y.low && !y.may_fail => return a,
            _ => {}
        }
        let own = result_of(op, x, y);
        let c = if own.may_fail { Term::Known(failure()) } else { NO };
        let may_fail = own.may_fail || x.may_fail || y.may_fail;
        let commutes = !may_fail && matches!(op, Op::Add | Op::Multiply | Op::Min | Op::Max);
        let (a, b) = if commutes && b < a { (b, a) } else { (a, b) };
        self.node(op, [a, b, c], Interval { may_fail, ..own })
    }

    /// An operation that cannot fail by itself: a comparison, `Min` or `Max`.
    pub fn compare(&mut self, op: Op, a: Term, b: Term) -> Term {
        if matches!(op, Op::Min | Op::Max) {
            return self.calculate(op, a, b, || 0);
        }
        if let (Term::Known(a), Term::Known(b)) = (a, b) {
            return Term::Known(op.checked(a, b, 0));
        }
        let (x, y) = (self.interval(a), self.interval(b));
        let apart = x.high < y.low || y.high < x.low;
        let settled = match op {
            _ if a.fault().is_some() || b.fault().is_some() => Some(false),
            _ if a == b => Some(matches!(op, Op::AtMost | Op::Equal)),
            Op::Less if x.high < y.low || x.low >= y.high => Some(x.high < y.low),
            Op::AtMost if x.high <= y.low || x.low > y.high => Some(x.high <= y.low),
            Op::Equal | Op::Differ if apart => Some(op == Op::Differ),
            _ => None,
        };
        match (op, a, b) {
            _ if settled.is_some() => {
                let result = self.then(b, Term::Known((settled == Some(true)).into()));
                self.then(a, result)
            }
            (Op::Equal, flag, YES) | (Op::Differ, flag, NO) if x.is_flag() => flag,
            (Op::Less, NO, flag) | (Op::AtMost, YES, flag) if y.is_flag() => flag,
            _ => self.node(op, [a, b, NO], Interval { low: 0, high: 1, may_fail: x.may_fail || y.may_fail }),
        }
    }

    pub fn not(&mut self, flag: Term) -> Term {
        match self.made_by(flag) {
            Some((Op::Equal, [a, b, _])) => self.compare(Op::Differ, a, b),
            Some((Op::Differ, [a, b, _])) => self.compare(Op::Equal, a, b),
            Some((op @ (Op::Less | Op::AtMost), [a, b, _])) if !self.interval(flag).may_fail => {
                self.compare(if op == Op::Less { Op::AtMost } else { Op::Less }, b, a)
            }
            _ => self.compare(Op::Equal, flag, NO),
        }
    }

    pub fn select(&mut self, test: Term, yes: Term, no: Term) -> Term {
        match test {
            Term::Known(value) if is_fault(value) => return test,
            Term::Known(value) => return if value != 0 { yes } else { no },
            Term::Node(_) => {}
        }
        if let Some((Op::Equal, [flag, NO, _])) = self.made_by(test)
            && self.interval(flag).is_flag()
        {
            return self.select(flag, no, yes);
        }
        // Within a branch, the test's own result is known.
        let within = |branch: Term, taken: usize, result: Term| match self.made_by(branch) {
            _ if branch == test => result,
            Some((Op::Select, operands)) if operands[0] == test => operands[taken],
            _ => branch,
        };
        match (within(yes, 1, YES), within(no, 2, NO)) {
            (yes, no) if yes == no => self.then(test, yes),
            (YES, NO) => test,
            (NO, YES) => self.not(test),
            (yes, no) => {
                let mut extent = self.interval(yes).join(self.interval(no));
                extent.may_fail |= self.interval(test).may_fail;
                self.node(Op::Select, [test, yes, no], extent)
            }
        }
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.select(a, b, NO)
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.select(a, YES, b)
    }

    /// `a` and `b`, where a `no` in either outranks a fault in the other.
    pub fn both(&mut self, a: Term, b: Term) -> Term {
        match (a, b) {
            (Term::Known(a), Term::Known(b)) => Term::Known(Op::Both.checked(a, b, 0)),
            (_, NO) => NO,
            _ if !self.interval(a).may_fail || b == YES => self.and(a, b),
            _ => self.node(Op::Both, [a, b, NO], Interval { low: 0, high: 1, may_fail: true }),
        }
    }

    /// `b`, unless `a` is a fault.
    pub fn then(&mut self, a: Term, b: Term) -> Term {
        if !self.interval(a).may_fail || a == b {
            b
        } else if a.fault().is_some() {
            a
        } else {
            self.node(Op::Then, [a, b, NO], Interval { may_fail: true, ..self.interval(b) })
        }
    }
}

/// The range of an operation's results, and whether it can fail on sound operands.
fn result_of(op: Op, x: Interval, y: Interval) -> Interval {
    let [a, b, c, d] = [x.low, x.high, y.low, y.high].map(i128::from);
    let may_be_zero = c <= 0 && 0 <= d;
    match op {
        Op::Add => Interval::around(&[a + c, b + d], false),
        Op::Subtract => Interval::around(&[a - d, b - c], false),
        Op::Multiply => Interval::around(&[a * c, a * d, b * c, b * d], false),
        Op::Divide if c >= 0 => {
            let (c, d) = (c.max(1), d.max(1));
            Interval::around(
                &[a.div_euclid(c), a.div_euclid(d), b.div_euclid(c), b.div_euclid(d)],
                may_be_zero,
            )
        }
        Op::Divide => Interval::around(&[a, b, -a, -b], may_be_zero),
        Op::Remainder => Interval::around(&[(c + 1).min(0), (d - 1).max(0)], may_be_zero),
        Op::Min => Interval::around(&[a.min(c), b.min(d)], false),
        _ => Interval::around(&[a.max(c), b.max(d)], false),
    }
}
