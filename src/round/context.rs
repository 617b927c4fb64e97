//! What every run of a combat shares: the rules, the combat and the limits on work.

use crate::budget::{Budget, SharedBudget};
use crate::check::Program;
use crate::combat::Roster;
use crate::eval::{ClauseLog, Evaluator, Lineup, TieOverride};
use crate::limits;

/// A step of the evaluator takes about as long as this many instructions of a tape.
pub const EVALUATOR_STEP_COST: u64 = 16;

/// A combat under some rules.
#[derive(Clone, Copy)]
pub struct RunContext<'p> {
    pub program: &'p Program,
    pub roster: &'p Roster,
    /// Whether the combat file's outcomes are taken as what happened. Steps `at the table` are then skipped.
    pub takes_outcomes: bool,
    /// Multiplies the limits on work.
    pub effort: u64,
    /// Counts the work of the whole command, which may run many combats.
    pub budget: &'p SharedBudget,
    /// Settles the ties at one site the other way, to find out whether they matter.
    pub tie_override: Option<TieOverride>,
    /// If `Some`, every evaluator records in it the clauses that had an effect.
    pub clause_log: Option<&'p ClauseLog>,
}

impl<'p> RunContext<'p> {
    /// The limit on the work of evaluating one round, or of sampling it once.
    pub fn round_work(&self) -> u64 {
        limits::ROUND_WORK.saturating_mul(self.effort)
    }

    /// The limit on the work of one query for odds.
    pub fn command_work(&self) -> u64 {
        limits::COMMAND_WORK.saturating_mul(self.effort)
    }

    /// Returns an evaluator for a round with this lineup, in which every fact is as the combat file has it.
    pub fn evaluator(&self, lineup: Lineup) -> Evaluator<'p> {
        let mut evaluator = Evaluator::new(self.program, self.roster, lineup, Budget::new(self.round_work()));
        evaluator.takes_outcomes = self.takes_outcomes;
        evaluator.tie_override = self.tie_override;
        evaluator.clause_log = self.clause_log;
        evaluator
    }

    /// Returns an evaluator at the start of the first round.
    pub fn first_round(&self) -> Evaluator<'p> {
        self.evaluator(Lineup::initial(self.program, self.roster))
    }
}
