//! The joint distribution of a few terms of a round that has been played with symbolic dice.

use indexmap::IndexMap;

use crate::budget::Budget;
use crate::tape::{Circuit, ExactSolver, Graph, Term};

/// Returns the chance of each row of values that the terms can have together, or `None` if that takes more than `work`.
/// The graph must have no inputs.
pub fn joint_distribution(graph: &Graph, terms: &[Term], work: u64) -> Option<IndexMap<Vec<i64>, f64>> {
    let unknown: Vec<Term> = terms.iter().copied().filter(|term| matches!(term, Term::Node(_))).collect();
    let mut rows = IndexMap::new();
    let mut add_row = |joint: &[i64], chance: f64| {
        let mut values = joint.iter().copied();
        let value = |term: &Term| match term {
            Term::Known(value) => *value,
            Term::Node(_) => values.next().unwrap_or_default(),
        };
        if chance > 0.0 {
            *rows.entry(terms.iter().map(value).collect()).or_insert(0.0) += chance;
        }
    };
    if unknown.is_empty() {
        add_row(&[], 1.0);
    } else {
        let (circuit, _) = Circuit::new(graph, &unknown, &[]);
        ExactSolver::default().run(&circuit, &[], &mut Budget::new(work), |_, _, _| (), add_row).ok()?;
    }
    Some(rows)
}
