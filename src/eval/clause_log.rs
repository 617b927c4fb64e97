//! Records which clauses had an effect in a run, so that coverage need not try an example without the others.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashSet;

use crate::syntax::ast::Clause;

/// The guards that could fail, the `gives` that were chosen, and the adjustments that could change an amount.
///
/// A clause is known by its address, because rulebooks that are made from one stack share their syntax.
#[derive(Default)]
pub struct ClauseLog(Mutex<FxHashSet<usize>>);

impl ClauseLog {
    pub(super) fn insert(&self, clause: &Arc<Clause>) {
        if let Ok(mut clauses) = self.0.lock() {
            clauses.insert(Arc::as_ptr(clause).addr());
        }
    }

    pub fn contains(&self, clause: &Arc<Clause>) -> bool {
        self.0.lock().map_or(true, |clauses| clauses.contains(&Arc::as_ptr(clause).addr()))
    }
}
