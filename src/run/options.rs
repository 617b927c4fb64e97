//! The options for running a combat.

use std::sync::Arc;

use crate::limits;
use crate::results::Method;

/// How long a combat is fought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rounds {
    /// Until it ends, or for this many rounds if that is sooner.
    AtMost(u32),
    /// Until it ends, or for 100 rounds if that is sooner.
    Finish,
}

/// Options for one run of a combat. Start from the default, and set the fields that you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// How many rounds `fight` and `odds` play. The default is one.
    pub rounds: Rounds,
    /// Seeds the dice of `fight`, and of odds that have to be sampled.
    pub seed: u64,
    /// Whether each line of a score sheet says how it was worked out.
    pub explain: bool,
    /// Expressions whose distributions `odds` should report, such as `Orcs.size`.
    pub ask: Vec<String>,
    /// How precise odds must be. If they are sampled, each chance is within this of the truth, 95 times in 100. With a
    /// value, they are also sampled wherever that is much quicker than exact odds. It counts as 0.0001 if it is less.
    pub error: Option<f64>,
    /// Multiplies the limits on work. The default is 1.
    pub effort: u32,
    /// Called with the fraction done, from 0 to 1, while odds are sampled.
    pub progress: Option<Arc<dyn Fn(f64) + Send + Sync>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rounds: Rounds::AtMost(1),
            seed: 0,
            explain: false,
            ask: Vec::new(),
            error: None,
            effort: 1,
            progress: None,
        }
    }
}

impl Options {
    /// The maximum number of rounds to play, which is at least 1.
    pub(crate) fn max_rounds(&self) -> u32 {
        match self.rounds {
            Rounds::AtMost(rounds) => rounds.max(1),
            Rounds::Finish => limits::ROUNDS,
        }
    }

    /// The number of trials that [`error`](Self::error) asks for.
    pub(crate) fn trials(&self) -> Option<u64> {
        self.error.map(|error| Method::trials_for(error.max(limits::LEAST_ERROR)))
    }

    /// Passes the fraction done to the progress callback, if there is one.
    pub(crate) fn report_progress(&self, fraction: f64) {
        if let Some(progress) = &self.progress {
            progress(fraction);
        }
    }

    /// The progress callback, in the form that an odds query takes.
    pub(super) fn progress_callback(&self) -> Option<&(dyn Fn(f64) + Sync)> {
        self.progress.as_deref().map(|progress| progress as _)
    }
}
