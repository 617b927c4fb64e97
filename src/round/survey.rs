//! Asks what happens over every possible roll: exactly if that fits the limits, and otherwise by sampling.

use std::collections::{BTreeMap, BTreeSet};

use super::{Carry, Measure, Setting, chain, trials};
use crate::check::Query;
use crate::diagnostic::Diagnostics;
use crate::eval::Faults;

/// The chance of each value.
pub type Spread = BTreeMap<i64, f64>;

#[derive(Clone, Copy)]
pub struct Survey<'p> {
    pub setting: Setting<'p>,
    /// The most rounds to play.
    pub rounds: u32,
    /// How many of the steps after the score to play.
    pub after_score: usize,
    pub measures: &'p [Measure],
    /// Each is asked at the end of the last round that is played.
    pub questions: &'p [Query],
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

#[derive(Default)]
pub struct Findings<'p> {
    /// None if the figures are exact.
    pub trials: Option<u64>,
    /// For each side, the chance that it wins the first round by each margin.
    pub margins: [Spread; 2],
    pub draw: f64,
    /// Each side's average score in the first round.
    pub scores: [f64; 2],
    /// For a flag, the chance that it ever holds. For a number, its average total over the rounds.
    pub measures: Vec<f64>,
    pub answers: Vec<Spread>,
    pub undecided: f64,
    /// The average number of rounds played.
    pub rounds: f64,
    /// The faults that can come up. No round is played after the first that has one.
    pub failures: BTreeSet<(Blame, i64)>,
    pub faults: Faults<'p>,
}

impl<'p> Survey<'p> {
    /// One whole round, with nothing asked.
    pub fn of(setting: Setting<'p>) -> Self {
        let after_score = setting.program.after_score.len();
        Self { setting, rounds: 1, after_score, measures: &[], questions: &[], progress: None }
    }

    fn carry(&self) -> Carry<'p> {
        Carry::new(self.setting, self.questions.iter().flat_map(|query| query.reads.iter().copied()))
    }

    /// Gives nothing if exact odds would take more work than `fuel`.
    pub fn exactly(self, fuel: &mut u64) -> Result<Option<Findings<'p>>, Diagnostics> {
        chain::follow(self, &self.carry(), fuel)
    }

    pub fn run(self) -> Result<Findings<'p>, Diagnostics> {
        let carry = self.carry();
        let work = self.setting.command_work();
        let mut fuel = work - work / 4;
        let exact = chain::follow(self, &carry, &mut fuel);
        fuel += work / 4;
        let findings =
            exact.and_then(|exact| exact.map_or_else(|| trials::sample(self, &carry, &mut fuel), Ok));
        // What failed does not say how far it got.
        self.setting.meter.add(if findings.is_ok() { work - fuel } else { work / 2 });
        findings
    }

    pub(super) fn blank(&self) -> Findings<'p> {
        let (measures, answers) = (vec![0.0; self.measures.len()], vec![Spread::new(); self.questions.len()]);
        Findings { measures, answers, ..Findings::default() }
    }
}

impl Findings<'_> {
    /// The faults whose blame `pick` takes.
    pub fn failed(&self, pick: impl Fn(Blame) -> bool) -> Vec<i64> {
        self.failures.iter().filter(|(blame, _)| pick(*blame)).map(|(_, fault)| *fault).collect()
    }
}
