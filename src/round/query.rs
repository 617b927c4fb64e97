//! A request for odds. `odds.rs` runs it.

use super::context::RunContext;
use super::measure::Measure;
use crate::check::Query;
use crate::limits;

/// What to find out about a combat, over every possible roll.
#[derive(Clone, Copy)]
pub struct OddsQuery<'p> {
    pub context: RunContext<'p>,
    /// The most rounds to play.
    pub rounds: u32,
    /// How many of the steps after the score to play.
    pub after_score: usize,
    pub measures: &'p [Measure],
    /// Expressions to evaluate at the end of the last round that is played.
    pub questions: &'p [Query],
    /// Whether to find how the combat ends. It must be set if there is more than one round.
    pub wants_ending: bool,
    /// Whether to find what is left of each unit. That stops states from merging until a round's last dice, so it
    /// is cheap only if a next round needs those states anyway.
    pub wants_left: bool,
    /// With `wants_left`, the fighters of whom that is wanted too.
    pub left_fighters: &'p [usize],
    /// Whether to find the ties that names decide.
    pub wants_ties: bool,
    /// Seeds the dice, if the odds have to be sampled.
    pub seed: u64,
    /// How many trials will do, if the user has said. Exact odds are then given up once they cost more than those.
    pub trials: Option<u64>,
    /// Is called with the fraction of the sampling that is done.
    pub progress: Option<&'p (dyn Fn(f64) + Sync)>,
}

impl<'p> OddsQuery<'p> {
    /// A query for one whole round, which asks only who wins it.
    pub fn new(context: RunContext<'p>) -> Self {
        Self {
            context,
            rounds: 1,
            after_score: context.program.after_score.len(),
            measures: &[],
            questions: &[],
            wants_ending: false,
            wants_left: false,
            left_fighters: &[],
            wants_ties: false,
            seed: 0,
            trials: None,
            progress: None,
        }
    }

    /// Whether a sample will do, so that exact odds should be given up at the first sign that they are slower.
    pub(super) fn is_hasty(&self) -> bool {
        self.trials.is_some()
    }

    /// How many trials to play, if the odds have to be sampled.
    pub(super) fn trials_wanted(&self) -> u64 {
        self.trials.unwrap_or(limits::TRIALS.saturating_mul(self.context.effort))
    }
}
