//! Plays the steps of a round. There is one implementation of a step, whatever the source of its dice.

mod actor;
mod carry;
mod chain;
mod checks;
mod measure;
mod meter;
mod plan;
mod probe;
mod step;
mod survey;
mod tally;
mod trials;

use crate::check::{Id, Program};
use crate::combat::Combat;
use crate::diagnostic::Diagnostics;
use crate::eval::story::Event;
use crate::eval::{Favourite, Lineup, Walker};
use crate::limits;
use crate::syntax::ast::Mark;
use crate::tape::Term;
pub use carry::Carry;
pub use checks::raised;
pub use measure::{Measure, measures};
pub use meter::Meter;
pub use survey::{Blame, Ending, Findings, Spread, Survey};

/// A combat under some rules.
#[derive(Clone, Copy)]
pub struct Setting<'p> {
    pub program: &'p Program,
    pub combat: &'p Combat,
    /// Whether the file's outcomes are what happened, so that steps `at the table` are skipped.
    pub takes_outcomes: bool,
    /// Multiplies the limits on work.
    pub effort: u64,
    pub meter: &'p Meter,
    /// Settles some ties the other way, to see whether they matter.
    pub favourite: Option<Favourite>,
}

/// One step that has been played, or the score.
pub struct Stage {
    /// None for the score.
    pub step: Option<Id>,
    /// It went wrong wherever one of these is a fault.
    pub checks: Vec<Term>,
    pub events: Vec<Event>,
}

impl<'p> Setting<'p> {
    pub fn round_work(&self) -> u64 {
        limits::ROUND_WORK.saturating_mul(self.effort)
    }

    pub fn command_work(&self) -> u64 {
        limits::COMMAND_WORK.saturating_mul(self.effort)
    }

    pub fn walker(&self, lineup: Lineup) -> Walker<'p> {
        let mut walker = Walker::new(self.program, self.combat, lineup, self.round_work());
        walker.takes_outcomes = self.takes_outcomes;
        walker.favourite = self.favourite;
        walker
    }

    /// A walker at the start of the first round.
    pub fn first(&self) -> Walker<'p> {
        self.walker(Lineup::first(self.program, self.combat))
    }

    /// Explains faults that stopped a round. If facts are missing, it names all that the round would read,
    /// so that the user need not find them one run at a time.
    pub fn explain(&self, faults: &crate::eval::Faults<'p>, values: &[i64]) -> Diagnostics {
        let mut walker = self.first();
        walker.faults = faults.clone();
        walker.guessed = Some(Vec::new());
        if values.iter().any(|value| faults.missing(*value).is_some()) {
            to_score(&mut walker);
            if !self.takes_outcomes {
                steps(&mut walker, &self.program.after_score);
            }
        }
        let values = values.iter().copied().chain(walker.guessed.take().unwrap_or_default());
        walker.faults.report(values, self.program, self.combat)
    }
}

fn stage(walker: &mut Walker<'_>, step: Option<Id>, mut checks: Vec<Term>) -> Stage {
    checks.retain(|check| walker.graph.extent(*check).may_fail);
    checks.dedup();
    Stage { step, checks, events: walker.story.as_mut().map(|story| story.take()).unwrap_or_default() }
}

/// Plays steps in order.
pub fn steps(walker: &mut Walker<'_>, steps: &[Id]) -> Vec<Stage> {
    let play = |&id: &Id| {
        let skipped = walker.takes_outcomes && walker.program.book.definitions[id].has(Mark::AtTheTable);
        let checks = if skipped { Vec::new() } else { step::play(walker, id) };
        stage(walker, Some(id), checks)
    };
    steps.iter().map(play).collect()
}

/// Plays the steps before the score, and then the score.
pub fn to_score(walker: &mut Walker<'_>) -> Vec<Stage> {
    let program = walker.program;
    let mut stages = steps(walker, &program.before_score);
    let checks = walker.fix_result();
    stages.push(stage(walker, None, checks));
    stages
}

/// The faults in stages whose dice were all known.
pub fn known_faults(stages: &[Stage]) -> Vec<i64> {
    stages.iter().flat_map(|stage| &stage.checks).filter_map(|check| check.fault()).collect()
}
