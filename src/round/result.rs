//! The answer to an [`OddsQuery`].

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::query::OddsQuery;
use crate::eval::{Faults, Tie};
use crate::tape::FaultCode;

/// The chance of each value.
pub type Distribution = BTreeMap<i64, f64>;

/// What was being evaluated when a fault appeared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blame {
    /// A stage, by its place in the sequence.
    Stage(usize),
    /// Whether there is another round, or the state in which it begins.
    End,
    /// One of the query's measures.
    Measure(usize),
    /// One of the query's questions.
    Question(usize),
}

/// For one round, the chance that it is reached and ends in each way.
#[derive(Clone, Copy, Default)]
pub struct RoundEnding {
    /// For each side, the combat ends with that side holding the field.
    pub prevails: [f64; 2],
    /// The combat ends with neither side holding the field.
    pub parted: f64,
    pub goes_on: f64,
}

#[derive(Default)]
pub struct OddsResult<'p> {
    /// `None` if the figures are exact.
    pub trials: Option<u64>,
    /// For each side, the chance that it wins the first round by each margin.
    pub margins: [Distribution; 2],
    /// The chance that the first round is drawn.
    pub draw: f64,
    /// Each side's average score in the first round.
    pub scores: [f64; 2],
    /// For a flag, the chance that it ever holds. For a number, its average total over the rounds.
    pub measures: Vec<f64>,
    /// One for each of the query's questions.
    pub answers: Vec<Distribution>,
    /// One for each round that was played.
    pub endings: Vec<RoundEnding>,
    /// For each unit, and then each of the query's fighters, the average of what is left of it.
    pub left: Vec<f64>,
    /// Whether the limit on work allowed fewer rounds than were asked for.
    pub is_cut_short: bool,
    /// The faults that can occur. No round is played after the first that has one.
    pub failures: BTreeSet<(Blame, FaultCode)>,
    /// The table that the codes in `failures` refer to.
    pub faults: Faults<'p>,
    pub ties: IndexSet<Tie>,
    /// How often each tie occurs on average, by its index in `ties`.
    pub tie_chances: BTreeMap<usize, f64>,
}

impl OddsResult<'_> {
    /// The result before any round has been added to it.
    pub(super) fn empty(query: &OddsQuery<'_>) -> Self {
        Self {
            measures: vec![0.0; query.measures.len()],
            answers: vec![Distribution::new(); query.questions.len()],
            left: vec![0.0; query.context.roster.units.len() + query.left_fighters.len()],
            ..Self::default()
        }
    }

    /// The chance that the combat is still going after the last round that was played.
    pub fn undecided(&self) -> f64 {
        self.endings.last().map_or(0.0, |ending| ending.goes_on)
    }

    /// The chance that the combat ends with a side holding the field.
    pub fn prevails(&self, side: usize) -> f64 {
        self.endings.iter().fold(0.0, |sum, ending| sum + ending.prevails[side])
    }

    /// The chance that the combat ends with neither side holding the field.
    pub fn parted(&self) -> f64 {
        self.endings.iter().fold(0.0, |sum, ending| sum + ending.parted)
    }

    /// The average number of rounds played.
    pub fn rounds(&self) -> f64 {
        self.endings.iter().rev().skip(1).fold(1.0, |sum, ending| sum + ending.goes_on)
    }

    /// Returns the faults whose blame passes `filter`.
    pub fn faults_where(&self, filter: impl Fn(Blame) -> bool) -> Vec<FaultCode> {
        self.failures.iter().filter(|(blame, _)| filter(*blame)).map(|(_, fault)| *fault).collect()
    }
}
