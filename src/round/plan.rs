//! A round as a circuit, which serves every state that has the same units in the same places.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::carry::UNSET;
use super::probe::{Observed, Occasion, Probe};
use super::{Carry, OddsQuery, OddsResult};
use crate::diagnostic::Diagnostic;
use crate::eval::{Faults, Tie};
use crate::limits;
use crate::tape::{Circuit, Term, YES};

/// The least and the most that a column of a state may hold.
type Range = (i64, i64);

pub struct Plan {
    pub circuit: Circuit,
    /// The column of the state that each input takes.
    columns: Vec<usize>,
    ranges: Vec<Range>,
    pub probes: Vec<Probe>,
    /// As in `Observed`. The circuit's joint results fill the places that are not known.
    leaves: Vec<Term>,
    /// The work that making it took.
    work: u64,
}

pub struct Cover {
    /// The number of each state's plan.
    pub plans: Vec<usize>,
    /// The plans that have just been made, or made again.
    pub fresh: Vec<usize>,
}

/// Why some states could not be given plans.
pub enum PlanError {
    OutOfFuel,
    /// One plan takes more work than a round may.
    Overrun(Diagnostic),
}

/// What the plans are for, which decides how many states each is made to serve.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A plan's ranges are kept tight, since what folds away lets more states merge.
    Exact,
    /// A plan that must be made again takes in every value met so far, so that it is seldom made a third time.
    Sampling,
    /// Each state has its own plan, for rules that take too much work while their facts are open.
    SamplingEachState,
}

/// The plans made so far, by the part of a state that they hold fixed.
pub struct Plans<'a, 'p> {
    query: OddsQuery<'p>,
    carry: &'a Carry<'p>,
    pub purpose: Purpose,
    /// Whether the plans made from now on are for the last round, and so need not say what it leaves.
    pub is_last: bool,
    pub all: IndexMap<Vec<i64>, Plan, FxBuildHasher>,
    /// For each column, the values that it has had in any state, other than `UNSET`.
    seen: Vec<Option<Range>>,
    faults: Faults<'p>,
    ties: IndexSet<Tie>,
}

/// Widens `old` to take in `needed`. It doubles, so that plans are rarely made again.
fn widen(old: Range, needed: Range) -> Range {
    let doubled = |bound: i64| bound.saturating_mul(2).clamp(-limits::NUMBER, limits::NUMBER);
    let low = if needed.0 < old.0 { doubled(needed.0).min(0) } else { old.0 };
    (low, if needed.1 > old.1 { doubled(needed.1).max(0) } else { old.1 })
}

fn join(a: Range, b: Range) -> Range {
    (a.0.min(b.0), a.1.max(b.1))
}

impl<'a, 'p> Plans<'a, 'p> {
    pub fn new(query: OddsQuery<'p>, carry: &'a Carry<'p>, purpose: Purpose) -> Self {
        Self {
            query,
            carry,
            purpose,
            is_last: query.rounds == 1,
            all: IndexMap::default(),
            seen: vec![None; carry.width()],
            faults: Faults::default(),
            ties: IndexSet::new(),
        }
    }

    pub fn faults(&self) -> &Faults<'p> {
        &self.faults
    }

    /// Gives findings the faults and ties that their numbers stand for.
    pub fn complete(self, result: OddsResult<'p>) -> OddsResult<'p> {
        OddsResult { faults: self.faults, ties: self.ties, ..result }
    }

    /// Whether a plan holds a column fixed at this value, and does not take it as an input.
    fn is_fixed(&self, column: usize, value: i64) -> bool {
        value == UNSET || self.carry.is_structural(column) || self.purpose == Purpose::SamplingEachState
    }

    /// Sees that each state has a plan. The first state ever given must be that of the first round.
    pub fn cover<'s>(
        &mut self,
        states: impl Iterator<Item = &'s [i64]>,
        fuel: &mut u64,
    ) -> Result<Cover, PlanError> {
        let mut needs: IndexMap<Vec<i64>, Vec<Range>, FxBuildHasher> = IndexMap::default();
        let mut kinds = Vec::new();
        for state in states {
            let fixed =
                |(column, &value): (usize, &i64)| if self.is_fixed(column, value) { value } else { 0 };
            let entry =
                needs.entry(state.iter().enumerate().map(fixed).chain([self.is_last.into()]).collect());
            kinds.push(entry.index());
            let ranges = entry.or_insert_with(|| state.iter().map(|value| (*value, *value)).collect());
            ranges.iter_mut().zip(state).for_each(|(range, value)| *range = join(*range, (*value, *value)));
        }
        for ranges in needs.values() {
            for (seen, range) in self.seen.iter_mut().zip(ranges).filter(|(_, range)| range.0 != UNSET) {
                *seen = Some(seen.map_or(*range, |seen| join(seen, *range)));
            }
        }
        let (mut numbers, mut fresh) = (Vec::new(), Vec::new());
        for (key, mut ranges) in needs {
            if let Some((number, _, old)) = self.all.get_full(&key) {
                if old.ranges.iter().zip(&ranges).all(|(old, needed)| join(*old, *needed) == *old) {
                    numbers.push(number);
                    continue;
                }
                for (column, range) in ranges.iter_mut().enumerate() {
                    if !self.is_fixed(column, range.0) {
                        let pooled = self.seen[column].filter(|_| self.purpose == Purpose::Sampling);
                        *range = widen(old.ranges[column], pooled.unwrap_or(*range));
                    }
                }
            }
            let plan = self.make(ranges).map_err(PlanError::Overrun)?;
            *fuel = fuel.checked_sub(super::EVALUATOR_STEP_COST * plan.work).ok_or(PlanError::OutOfFuel)?;
            let number = self.all.insert_full(key, plan).0;
            numbers.push(number);
            fresh.push(number);
        }
        Ok(Cover { plans: kinds.into_iter().map(|kind| numbers[kind]).collect(), fresh })
    }

    fn make(&mut self, ranges: Vec<Range>) -> Result<Plan, Diagnostic> {
        let query = self.query;
        let lows: Vec<i64> = ranges.iter().map(|range| range.0).collect();
        let mut inputs = Vec::new();
        let mut evaluator = self.carry.begin(&lows, |evaluator, column| match ranges[column] {
            (low, high) if low == high => Term::Known(low),
            (low, high) => {
                inputs.push((evaluator.graph.input(low, high), column));
                inputs[inputs.len() - 1].0
            }
        });
        evaluator.faults = std::mem::take(&mut self.faults);
        let seals = self.purpose == Purpose::Exact && query.rounds > 1;
        let occasion = Occasion { is_first: self.all.is_empty(), is_last: self.is_last, seals };
        let Observed { probes, leaves } = query.observe(&mut evaluator, self.carry, occasion, &mut self.ties);
        let (within_limits, work) = (evaluator.within_limits(), evaluator.work());
        self.faults = evaluator.faults;
        within_limits?;
        let joint: Vec<Term> = leaves.iter().copied().filter(|term| matches!(term, Term::Node(_))).collect();
        let (probes, terms): (Vec<Probe>, Vec<Term>) = probes.into_iter().unzip();
        // With the outcomes given, no dice are common to every probe.
        let (circuit, read) = if query.context.takes_outcomes && query.rounds == 1 {
            (Circuit::apart(evaluator.graph, &terms), Vec::new())
        } else {
            Circuit::new(evaluator.graph, &joint, &terms)
        };
        let column = |term: &Term| {
            inputs.binary_search_by_key(term, |(input, _)| *input).ok().map(|index| inputs[index].1)
        };
        Ok(Plan { circuit, columns: read.iter().filter_map(column).collect(), ranges, probes, leaves, work })
    }
}

impl Plan {
    pub fn inputs(&self, state: &[i64]) -> Vec<i64> {
        self.columns.iter().map(|column| state[*column]).collect()
    }

    /// Fills in what a round leaves: the next state, and then the measured flags. Gives nothing if it is over.
    pub fn leaves(&self, joint: impl IntoIterator<Item = i64>) -> Option<Vec<i64>> {
        let mut joint = joint.into_iter();
        let mut fill =
            |term: &Term| if let Term::Known(value) = term { *value } else { joint.next().unwrap_or(0) };
        (fill(self.leaves.first()?) == 1).then(|| self.leaves[1..].iter().map(fill).collect())
    }

    /// Whether a joint result is sure to end the combat. It spares the work of `leaves`.
    #[inline]
    pub fn ends(&self, joint: &[i64]) -> bool {
        match self.leaves.first() {
            Some(Term::Node(_)) => joint[0] != 1,
            known => known != Some(&YES),
        }
    }
}
