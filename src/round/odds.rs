//! Runs an [`OddsQuery`]: exactly if that fits the limits, and otherwise by sampling.

use super::carry::Carry;
use super::chain::exact_odds;
use super::plan::Planner;
use super::query::OddsQuery;
use super::result::OddsResult;
use super::trials::sampled_odds;
use crate::budget::Budget;
use crate::diagnostic::Diagnostics;
use crate::limits;

/// Where a number of trials will do, exact odds may take this much work, and some more for each trial. That is a few
/// times what sampling one unit against another takes, since an exact answer is worth more.
const EXACT_WORK: u64 = 8_000_000;
const EXACT_WORK_PER_TRIAL: u64 = 1000;

impl<'p> OddsQuery<'p> {
    /// Tries for exact odds, and samples with the work that is left if that fails.
    pub fn run(self) -> Result<OddsResult<'p>, Diagnostics> {
        let carry = self.carry();
        let mut planner = Planner::new(self, &carry);
        let limit = self.context.command_work();
        // Whoever asks for more trials than usual allows the work that they take.
        let times = self.trials.map_or(1, |trials| trials.div_ceil(limits::TRIALS));
        let mut budget = Budget::new(limit.saturating_mul(times));
        let exact = budget.lend(self.exact_work(), |loan| exact_odds(self, &carry, &mut planner, loan));
        let result = match exact {
            Ok(Some(result)) => Ok(planner.finish(result)),
            Ok(None) => sampled_odds(self, &carry, planner, &mut budget),
            Err(errors) => Err(errors),
        };
        // A run that failed has not counted all its work, so it pays a flat price.
        self.context.budget.spend(if result.is_ok() { budget.spent() } else { limit / 2 });
        result
    }

    /// The work that exact odds may take: three quarters of a command's, or less if the query says how many trials will do.
    pub fn exact_work(&self) -> u64 {
        let limit = self.context.command_work();
        let like_sampling =
            |trials: u64| (EXACT_WORK + EXACT_WORK_PER_TRIAL * trials).saturating_mul(self.context.effort);
        self.trials.map_or(u64::MAX, like_sampling).min(limit - limit / 4)
    }

    /// Returns `None` if exact odds need more work than `budget` has left, or too much memory. That does not mark
    /// the budget as exhausted.
    pub fn run_exact(self, budget: &mut Budget) -> Result<Option<OddsResult<'p>>, Diagnostics> {
        let carry = self.carry();
        let mut planner = Planner::new(self, &carry);
        let result = budget.lend(budget.remaining(), |loan| exact_odds(self, &carry, &mut planner, loan))?;
        Ok(result.map(|result| planner.finish(result)))
    }

    fn carry(&self) -> Carry<'p> {
        Carry::new(self.context, self.questions.iter().flat_map(|question| question.reads.iter().copied()))
    }
}
