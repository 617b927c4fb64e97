//! Budgets of work. Every loop whose length the input decides spends from one, so that no input causes a hang.
//!
//! Work is counted in steps and never timed, so a result is the same on every machine.

use std::sync::{Arc, Mutex, PoisonError};

/// A limit on work, and how much of it remains.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    limit: u64,
    remaining: u64,
    is_exhausted: bool,
}

/// A budget had too little left for some work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

impl Budget {
    pub const fn new(limit: u64) -> Self {
        Self { limit, remaining: limit, is_exhausted: false }
    }

    /// Pays for some work. If too little remains, it pays nothing and marks the budget as exhausted.
    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Exhausted> {
        if work > self.remaining {
            self.is_exhausted = true;
            return Err(Exhausted);
        }
        self.remaining -= work;
        Ok(())
    }

    /// Runs `job` with a budget of its own, of at most `limit`, and pays for what it spent.
    ///
    /// A job that exhausts its loan does not exhaust this budget, so the caller can go on to try another way.
    #[inline]
    pub fn lend<T>(&mut self, limit: u64, job: impl FnOnce(&mut Self) -> T) -> T {
        let mut loan = Self::new(limit.min(self.remaining));
        let result = job(&mut loan);
        self.remaining -= loan.spent();
        result
    }

    /// Returns one of `count` equal shares of what remains, for jobs that run in parallel. The caller pays
    /// afterwards for what each share has spent.
    pub const fn share(&self, count: u64) -> Self {
        Self::new(self.remaining / count)
    }

    pub const fn limit(&self) -> u64 {
        self.limit
    }

    #[inline]
    pub const fn spent(&self) -> u64 {
        self.limit - self.remaining
    }

    #[inline]
    pub const fn remaining(&self) -> u64 {
        self.remaining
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
    fn a_loan_costs_only_what_its_job_spends() {
        let mut budget = Budget::new(10);
        assert_eq!(budget.lend(4, |loan| loan.spend(3).and_then(|()| loan.spend(2))), Err(Exhausted));
        assert_eq!((budget.remaining(), budget.is_exhausted()), (7, false));
        assert_eq!(budget.lend(100, |loan| loan.limit()), 7);
        assert_eq!(budget.share(2).limit(), 3);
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
