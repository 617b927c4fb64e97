//! Plays the steps of a round. There is one implementation of a step, whatever the source of its dice.

mod actor;
mod carry;
mod chain;
mod checks;
mod measure;
mod plan;
mod probe;
mod query;
mod step;
mod tally;
mod trials;

use crate::budget::SharedBudget;
use crate::check::Program;
use crate::combat::Roster;
use crate::diagnostic::Diagnostics;
use crate::eval::story::StoryEvent;
use crate::eval::{Evaluator, Favourite, Lineup};
use crate::layer::DefId;
use crate::limits;
use crate::syntax::ast::Mark;
use crate::tape::Term;
pub use carry::Carry;
pub use checks::raised;
pub use measure::{Measure, measures};
pub use query::{Blame, Distribution, OddsQuery, OddsResult, RoundEnding};

/// A step of the evaluator takes about as long as this many steps of a tape.
const EVALUATOR_STEP_COST: u64 = 16;

/// A combat under some rules.
#[derive(Clone, Copy)]
pub struct RunContext<'p> {
    pub program: &'p Program,
    pub combat: &'p Roster,
    /// Whether the file's outcomes are what happened, so that steps `at the table` are skipped.
    pub takes_outcomes: bool,
    /// Multiplies the limits on work.
    pub effort: u64,
    pub budget: &'p SharedBudget,
    /// Settles some ties the other way, to see whether they matter.
    pub favourite: Option<Favourite>,
}

/// One step that has been played, or the score.
pub struct Stage {
    /// None for the score.
    pub step: Option<DefId>,
    /// It went wrong wherever one of these is a fault.
    pub checks: Vec<Term>,
    pub events: Vec<StoryEvent>,
}

impl<'p> RunContext<'p> {
    pub fn round_work(&self) -> u64 {
        limits::ROUND_WORK.saturating_mul(self.effort)
    }

    pub fn command_work(&self) -> u64 {
        limits::COMMAND_WORK.saturating_mul(self.effort)
    }

    pub fn evaluator(&self, lineup: Lineup) -> Evaluator<'p> {
        let mut evaluator = Evaluator::new(self.program, self.combat, lineup, self.round_work());
        evaluator.takes_outcomes = self.takes_outcomes;
        evaluator.favourite = self.favourite;
        evaluator
    }

    /// An evaluator at the start of the first round.
    pub fn first(&self) -> Evaluator<'p> {
        self.evaluator(Lineup::first(self.program, self.combat))
    }

    /// Explains faults that stopped a round. If facts are missing, it names all that the round would read,
    /// so that the user need not find them one run at a time.
    pub fn explain(&self, faults: &crate::eval::Faults<'p>, values: &[i64]) -> Diagnostics {
        let mut evaluator = self.first();
        evaluator.faults = faults.clone();
        evaluator.guessed = Some(Vec::new());
        if values.iter().any(|value| faults.missing(*value).is_some()) {
            to_score(&mut evaluator);
            if !self.takes_outcomes {
                steps(&mut evaluator, &self.program.after_score);
            }
        }
        let values = values.iter().copied().chain(evaluator.guessed.take().unwrap_or_default());
        evaluator.faults.report(values, self.program, self.combat)
    }
}

fn stage(evaluator: &mut Evaluator<'_>, step: Option<DefId>, mut checks: Vec<Term>) -> Stage {
    checks.retain(|check| evaluator.graph.interval(*check).may_fail);
    checks.dedup();
    Stage { step, checks, events: evaluator.story.as_mut().map(|story| story.take()).unwrap_or_default() }
}

/// Plays steps in order.
pub fn steps(evaluator: &mut Evaluator<'_>, steps: &[DefId]) -> Vec<Stage> {
    let play = |&id: &DefId| {
        let skipped =
            evaluator.takes_outcomes && evaluator.program.rulebook.definitions[id].has(Mark::AtTheTable);
        let checks = if skipped { Vec::new() } else { step::play(evaluator, id) };
        stage(evaluator, Some(id), checks)
    };
    steps.iter().map(play).collect()
}

/// Plays the steps before the score, and then the score.
pub fn to_score(evaluator: &mut Evaluator<'_>) -> Vec<Stage> {
    let program = evaluator.program;
    let mut stages = steps(evaluator, &program.before_score);
    let checks = evaluator.fix_result();
    stages.push(stage(evaluator, None, checks));
    stages
}

/// The faults in stages whose dice were all known.
pub fn known_faults(stages: &[Stage]) -> Vec<i64> {
    stages.iter().flat_map(|stage| &stage.checks).filter_map(|check| check.fault()).collect()
}
