//! Lists the values that a term can have, where they are few. An interval would include all those in between.

use super::graph::Graph;
use super::op::{Op, is_fault};
use super::term::Term;

/// The most values that are listed.
const MAX_VALUES: usize = 16;
/// The most nodes that are looked at. Beyond them, intervals are used.
const MAX_NODES: usize = 64;

impl Graph {
    /// Returns a sorted list that has every value of a term, and perhaps some more. Returns `None` if there are
    /// too many, or if the term can be a fault.
    pub fn possible_values(&self, term: Term) -> Option<Vec<i64>> {
        self.possible_within(term, &mut { MAX_NODES })
    }

    fn possible_within(&self, term: Term, nodes_left: &mut usize) -> Option<Vec<i64>> {
        let interval = self.interval(term);
        if interval.may_fail {
            return None;
        }
        let range = interval.low..=interval.high;
        let width = interval.high.abs_diff(interval.low);
        if let Some(mut values) = (width > 1).then(|| self.possible_results(term, nodes_left)).flatten() {
            values.retain(|value| range.contains(value) && !is_fault(*value));
            values.sort_unstable();
            values.dedup();
            if values.len() <= MAX_VALUES {
                return Some(values);
            }
        }
        (width < MAX_VALUES as u64).then(|| range.collect())
    }

    /// Applies a node's operation to every combination of its operands' values.
    fn possible_results(&self, term: Term, nodes_left: &mut usize) -> Option<Vec<i64>> {
        let (op, [a, b, c]) = self.operation(term)?;
        *nodes_left = nodes_left.checked_sub(1)?;
        let second = self.possible_within(b, nodes_left)?;
        if op == Op::Select {
            return Some([second, self.possible_within(c, nodes_left)?].concat());
        }
        let first = self.possible_within(a, nodes_left)?;
        Some(first.iter().flat_map(|a| second.iter().map(|b| op.apply_checked(*a, *b, i64::MIN))).collect())
    }
}
