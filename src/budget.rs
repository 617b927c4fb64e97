//! Budgets of work. Every loop whose length the input decides spends from one, so that no input causes a hang.
//!
//! Work is counted in steps and never timed, so a result is the same on every machine.

use std::sync::{Arc, Mutex, PoisonError};

/// An allowance of work, and how much of it has been spent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    limit: u64,
    spent: u64,
    is_exhausted: bool,
}

/// A budget had too little left for some work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

impl Budget {
    pub const fn new(limit: u64) -> Self {
        Self { limit, spent: 0, is_exhausted: false }
    }

    /// Pays for some work. If too little remains, it pays nothing and marks the budget as exhausted.
    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Exhausted> {
        if work > self.remaining() {
            self.is_exhausted = true;
            return Err(Exhausted);
        }
        self.spent += work;
        Ok(())
    }

    pub const fn limit(&self) -> u64 {
        self.limit
    }

    pub const fn spent(&self) -> u64 {
        self.spent
    }

    #[inline]
    pub const fn remaining(&self) -> u64 {
        self.limit - self.spent
    }

    /// Whether any work has been refused.
    pub const fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }
}

/// A [`Budget`] that all its clones spend from, for a command that runs thousands of combats.
///
/// It has no limit of its own: the work has been done by the time that it is paid for, and the command compares
/// [`spent`](Self::spent) with its limit before it starts more.
#[derive(Clone, Debug)]
pub struct SharedBudget(Arc<Mutex<Budget>>);

impl Default for SharedBudget {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Budget::new(u64::MAX))))
    }
}

impl SharedBudget {
    pub fn spend(&self, work: u64) {
        let mut budget = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let work = work.min(budget.remaining());
        budget.spend(work).ok();
    }

    pub fn spent(&self) -> u64 {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).spent()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refused_work_costs_nothing_but_is_remembered() {
        let mut budget = Budget::new(10);
        assert_eq!(budget.spend(7), Ok(()));
        assert!(!budget.is_exhausted());
        assert_eq!(budget.spend(4), Err(Exhausted));
        assert_eq!((budget.spent(), budget.remaining(), budget.is_exhausted()), (7, 3, true));
        assert_eq!(budget.spend(3), Ok(()));
    }

    #[test]
    fn clones_of_a_shared_budget_spend_together_and_never_overflow() {
        let budget = SharedBudget::default();
        budget.clone().spend(5);
        assert_eq!(budget.spent(), 5);
        budget.spend(u64::MAX);
        assert_eq!(budget.spent(), u64::MAX);
    }
}
