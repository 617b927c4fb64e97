//! Asks what happens over every possible roll: exactly if that fits the limits, and otherwise by sampling.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::{Carry, Measure, RunContext, chain, trials};
use crate::budget::Budget;
use crate::check::Query;
use crate::diagnostic::Diagnostics;
use crate::eval::{Faults, Tie};

/// The chance of each value.
pub type Distribution = BTreeMap<i64, f64>;

#[derive(Clone, Copy)]
pub struct OddsQuery<'p> {
    pub context: RunContext<'p>,
    /// The most rounds to play.
    pub rounds: u32,
    /// How many of the steps after the score to play.
    pub after_score: usize,
    pub measures: &'p [Measure],
    /// Each is asked at the end of the last round that is played.
    pub questions: &'p [Query],
    /// Whether to find how the combat ends. It must be set for more than one round.
    pub tells_ending: bool,
    /// Whether to find what is left of each unit. That keeps states apart until the round's last dice, which
    /// costs little only if they are kept apart for a next round anyway.
    pub tells_left: bool,
    /// Whether to find the ties that names decide.
    pub tells_ties: bool,
    /// Chooses the trials, if there are any.
    pub seed: u64,
    /// Hears how much of the sampling is done, from 0 to 1.
    pub progress: Option<&'p (dyn Fn(f64) + Sync)>,
}

/// Where a fault came to light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blame {
    /// A place in the sequence.
    Stage(usize),
    /// Deciding whether there is another round, and what it begins with.
    End,
    Measure(usize),
    Question(usize),
}

/// The chance that one round is reached and ends in each way.
#[derive(Clone, Copy, Default)]
pub struct RoundEnding {
    /// For each side, with it holding the field.
    pub prevails: [f64; 2],
    pub parted: f64,
    pub goes_on: f64,
}

#[derive(Default)]
pub struct OddsResult<'p> {
    /// None if the figures are exact.
    pub trials: Option<u64>,
    /// For each side, the chance that it wins the first round by each margin.
    pub margins: [Distribution; 2],
    pub draw: f64,
    /// Each side's average score in the first round.
    pub scores: [f64; 2],
    /// For a flag, the chance that it ever holds. For a number, its average total over the rounds.
    pub measures: Vec<f64>,
    pub answers: Vec<Distribution>,
    /// One for each round that was played.
    pub endings: Vec<RoundEnding>,
    /// For each unit, the average of what is left of it.
    pub left: Vec<f64>,
    /// Whether the limit on work allowed fewer rounds than were asked for.
    pub is_cut_short: bool,
    /// The faults that can come up. No round is played after the first that has one.
    pub failures: BTreeSet<(Blame, i64)>,
    pub faults: Faults<'p>,
    pub ties: IndexSet<Tie>,
    /// By its place in `ties`, how often each comes up, on average.
    pub tie_chances: BTreeMap<usize, f64>,
}

impl<'p> OddsQuery<'p> {
    /// One whole round, with nothing asked.
    pub fn of(context: RunContext<'p>) -> Self {
        let after_score = context.program.after_score.len();
        Self {
            context,
            rounds: 1,
            after_score,
            measures: &[],
            questions: &[],
            tells_ending: false,
            tells_left: false,
            tells_ties: false,
            seed: 0,
            progress: None,
        }
    }

    fn carry(&self) -> Carry<'p> {
        Carry::new(self.context, self.questions.iter().flat_map(|query| query.reads.iter().copied()))
    }

    /// Gives nothing if exact odds would take more work than `budget` has left.
    pub fn exactly(self, budget: &mut Budget) -> Result<Option<OddsResult<'p>>, Diagnostics> {
        let mut fuel = budget.remaining();
        let result = chain::follow(self, &self.carry(), &mut fuel);
        budget.spend(budget.remaining() - fuel).ok();
        result
    }

    pub fn run(self) -> Result<OddsResult<'p>, Diagnostics> {
        let carry = self.carry();
        let work = self.context.command_work();
        let mut fuel = work - work / 4;
        let exact = chain::follow(self, &carry, &mut fuel);
        fuel += work / 4;
        let result =
            exact.and_then(|exact| exact.map_or_else(|| trials::sample(self, &carry, &mut fuel), Ok));
        // What failed does not say how far it got.
        self.context.budget.spend(if result.is_ok() { work - fuel } else { work / 2 });
        result
    }

    pub(super) fn blank(&self) -> OddsResult<'p> {
        let (measures, answers) =
            (vec![0.0; self.measures.len()], vec![Distribution::new(); self.questions.len()]);
        OddsResult {
            measures,
            answers,
            left: vec![0.0; self.context.combat.units.len()],
            ..OddsResult::default()
        }
    }
}

impl OddsResult<'_> {
    /// The chance that the combat is still going after the last round that was played.
    pub fn undecided(&self) -> f64 {
        self.endings.last().map_or(0.0, |ending| ending.goes_on)
    }

    pub fn prevails(&self, side: usize) -> f64 {
        self.endings.iter().fold(0.0, |sum, ending| sum + ending.prevails[side])
    }

    pub fn parted(&self) -> f64 {
        self.endings.iter().fold(0.0, |sum, ending| sum + ending.parted)
    }

    /// The average number of rounds played.
    pub fn rounds(&self) -> f64 {
        self.endings.iter().rev().skip(1).fold(1.0, |sum, ending| sum + ending.goes_on)
    }

    /// The faults whose blame `pick` takes.
    pub fn failed(&self, pick: impl Fn(Blame) -> bool) -> Vec<i64> {
        self.failures.iter().filter(|(blame, _)| pick(*blame)).map(|(_, fault)| *fault).collect()
    }
}
