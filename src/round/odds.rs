//! Runs an [`OddsQuery`]: exactly if that fits the limits, and otherwise by sampling.

use super::carry::Carry;
use super::chain::exact_odds;
use super::query::OddsQuery;
use super::result::OddsResult;
use super::trials::sampled_odds;
use crate::budget::Budget;
use crate::diagnostic::Diagnostics;

impl<'p> OddsQuery<'p> {
    /// Tries for exact odds with three quarters of a command's work, and samples with what is left if that fails.
    pub fn run(self) -> Result<OddsResult<'p>, Diagnostics> {
        let carry = self.carry();
        let limit = self.context.command_work();
        let mut budget = Budget::new(limit);
        let exact = budget.lend(limit - limit / 4, |loan| exact_odds(self, &carry, loan));
        let result = match exact {
            Ok(Some(result)) => Ok(result),
            Ok(None) => sampled_odds(self, &carry, &mut budget),
            Err(errors) => Err(errors),
        };
        // A run that failed has not counted all its work, so it pays a flat price.
        self.context.budget.spend(if result.is_ok() { budget.spent() } else { limit / 2 });
        result
    }

    /// Returns `None` if exact odds need more work than `budget` has left, or too much memory. That does not mark
    /// the budget as exhausted.
    pub fn run_exact(self, budget: &mut Budget) -> Result<Option<OddsResult<'p>>, Diagnostics> {
        budget.lend(budget.remaining(), |loan| exact_odds(self, &self.carry(), loan))
    }

    fn carry(&self) -> Carry<'p> {
        Carry::new(self.context, self.questions.iter().flat_map(|question| question.reads.iter().copied()))
    }
}
