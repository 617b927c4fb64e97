//! Finds the faults that stopped a round, and reports them.

use super::context::RunContext;
use super::sequence::{Stage, play_steps, play_to_score};
use crate::diagnostic::Diagnostics;
use crate::eval::Faults;
use crate::tape::FaultCode;

/// Returns the checks that are known to be faults. That is all the failures if the stages had no symbolic dice.
pub fn known_faults(stages: &[Stage]) -> Vec<FaultCode> {
    stages.iter().flat_map(|stage| &stage.checks).filter_map(|check| check.fault()).collect()
}

impl<'p> RunContext<'p> {
    /// Turns the faults that stopped a round into diagnostics.
    ///
    /// If any is a missing fact, it plays the first round again with a guess for each missing number. That finds
    /// all that the round needs, so the user does not have to discover them one run at a time.
    pub fn report_faults(&self, faults: &Faults<'p>, codes: &[FaultCode]) -> Diagnostics {
        let mut evaluator = self.first_round();
        evaluator.faults = faults.clone();
        evaluator.guessed_facts = Some(Vec::new());
        if codes.iter().any(|code| faults.missing(*code).is_some()) {
            play_to_score(&mut evaluator);
            if !self.takes_outcomes {
                play_steps(&mut evaluator, &self.program.after_score);
            }
        }
        let codes = codes.iter().copied().chain(evaluator.guessed_facts.take().unwrap_or_default());
        evaluator.faults.report(codes, self.program, self.roster)
    }
}
