//! Choices about one run.

use std::sync::Arc;

use crate::limits;

/// How long a combat is fought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rounds {
    /// Until it ends, or for this many rounds if that is sooner.
    AtMost(u32),
    /// Until it ends, or for 100 rounds if that is sooner.
    Finish,
}

/// Choices about one run. Start from the default, and set what you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// For `fight` and `odds`. The default is one round.
    pub rounds: Rounds,
    /// For `fight`, and for the trials of odds that are sampled.
    pub seed: u64,
    /// Whether each line of a score sheet says how it was worked out.
    pub explain: bool,
    /// For `odds`: expressions whose chances are wanted, such as `Orcs.size`.
    pub ask: Vec<String>,
    /// Multiplies the limits on work. The default is 1.
    pub effort: u32,
    /// Hears how much is done, from 0 to 1, while odds are sampled.
    pub progress: Option<Arc<dyn Fn(f64) + Send + Sync>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rounds: Rounds::AtMost(1),
            seed: 0,
            explain: false,
            ask: Vec::new(),
            effort: 1,
            progress: None,
        }
    }
}

impl Options {
    pub(crate) fn most_rounds(&self) -> u32 {
        match self.rounds {
            Rounds::AtMost(rounds) => rounds.max(1),
            Rounds::Finish => limits::ROUNDS,
        }
    }
}
