//! Adds up the values of a round's probes, and passes the totals on to the result.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::probe::{Probe, sum};
use super::query::OddsQuery;
use super::result::{Blame, OddsResult};
use super::state::UNSET;
use crate::limits;
use crate::tape::FaultCode;
use crate::tape::lanes::Values;
use crate::tape::op::{as_fault, is_fault};

/// The values of the probes over many runs of one round. Each has a weight: a chance, or a number of trials.
#[derive(Clone)]
pub struct Tally {
    /// The weighted totals, as [`sum`] lays them out.
    sums: Vec<f64>,
    /// The weight of each value of the probes whose whole distribution is wanted, and of each fault.
    histogram: IndexMap<(Probe, i64), f64, FxBuildHasher>,
}

impl Tally {
    pub fn new(query: &OddsQuery<'_>) -> Self {
        Self { sums: vec![0.0; sum::count(query)], histogram: IndexMap::default() }
    }

    #[inline(always)]
    pub fn record(&mut self, probe: Probe, value: i64, weight: f64) {
        match probe {
            Probe::Sum(index) if !is_fault(value) => self.sums[index] += value as f64 * weight,
            Probe::Ending if !is_fault(value) => self.sums[value as usize] += weight,
            Probe::Check(_) if !is_fault(value) => {}
            Probe::Tie(_) if value != 1 => {}
            probe => self.record_in_histogram(probe, value, weight),
        }
    }

    #[inline(never)]
    fn record_in_histogram(&mut self, probe: Probe, value: i64, weight: f64) {
        if value != UNSET && !self.is_full() {
            *self.histogram.entry((probe, value)).or_default() += weight;
        }
    }

    /// Records a probe's value in each of some trials.
    pub fn record_trials(&mut self, probe: Probe, values: Values<'_>) {
        match (probe, values.total()) {
            (Probe::Sum(index), Some(total)) => self.sums[index] += total,
            (Probe::Tie(_), Some(total)) if total > 0.0 => self.record(probe, 1, total),
            (Probe::Check(_) | Probe::Tie(_), Some(_)) => {}
            _ => values.count_each(|value, count| self.record(probe, value, count as f64)),
        }
    }

    /// Records a trial that a fault has ended.
    pub fn record_failed_trial(&mut self, fault: FaultCode) {
        self.record(Probe::Ending, fault.value(), 1.0);
    }

    /// Estimates its memory, in words of eight bytes.
    pub fn size(&self) -> usize {
        self.sums.len() + 6 * self.histogram.len()
    }

    /// A full tally drops what it is given, so its caller must give up.
    pub fn is_full(&self) -> bool {
        self.size() >= limits::STATES
    }

    /// Returns the weighted total of one of the query's measures.
    pub fn measure(&self, index: usize) -> f64 {
        self.sums[sum::MEASURES + index]
    }

    /// Whether it has a fault that must stop the fight. One in an answer counts only if this is the last round.
    pub fn has_fault(&self) -> bool {
        self.histogram.keys().any(|(probe, value)| is_fault(*value) && !matches!(probe, Probe::Answer(_)))
    }

    pub fn merge(&mut self, other: &Self) {
        for (total, more) in self.sums.iter_mut().zip(&other.sums) {
            *total += more;
        }
        for (key, weight) in &other.histogram {
            *self.histogram.entry(*key).or_default() += weight;
        }
    }

    /// Adds it to a result's latest round, with every weight multiplied by `scale`.
    ///
    /// The caller adds the measures, because a flag must count only once however many rounds it holds in.
    pub fn add_to(&self, result: &mut OddsResult<'_>, query: &OddsQuery<'_>, scale: f64) {
        let round = result.endings.len();
        // A tally does not know its round. A later one may begin just as the first did, and share its plan.
        let (is_first, is_last) = (round == 1, round == query.rounds as usize);
        let scaled = |index: usize| scale * self.sums[index];
        if let Some(ending) = result.endings.last_mut() {
            ending.goes_on += scaled(sum::GOES_ON);
            ending.parted += scaled(sum::PARTED);
            for (side, chance) in ending.prevails.iter_mut().enumerate() {
                *chance += scaled(sum::PREVAILS + side);
            }
        }
        if is_first {
            result.draw += scaled(sum::DRAW);
            for (side, score) in result.scores.iter_mut().enumerate() {
                *score += scaled(sum::SCORES + side);
            }
        }
        for (index, left) in result.left.iter_mut().enumerate() {
            let [if_done, if_fighting_on] = sum::left(query, index).map(scaled);
            *left += if is_last { if_done + if_fighting_on } else { if_done };
        }
        for (&(probe, value), weight) in &self.histogram {
            let applies = match probe {
                Probe::Answer(_) => is_last,
                Probe::FinalAnswer(_) => !is_last,
                Probe::Margin(_) => is_first,
                Probe::Sum(_) | Probe::Ending | Probe::Check(_) | Probe::Tie(_) => true,
            };
            if applies {
                add_value(result, query, probe, value, scale * weight);
            }
        }
    }
}

/// Adds one entry of a histogram to a result.
fn add_value(result: &mut OddsResult<'_>, query: &OddsQuery<'_>, probe: Probe, value: i64, chance: f64) {
    if let Some(fault) = as_fault(value) {
        result.failures.insert((blame(query, probe), fault));
        return;
    }
    match probe {
        Probe::Answer(index) | Probe::FinalAnswer(index) => {
            *result.answers[index].entry(value).or_default() += chance
        }
        Probe::Margin(side) => *result.margins[side].entry(value).or_default() += chance,
        Probe::Tie(tie) => *result.tie_chances.entry(tie).or_default() += chance,
        // These probes reach the histogram only when their value is a fault.
        Probe::Sum(_) | Probe::Ending | Probe::Check(_) => {}
    }
}

fn blame(query: &OddsQuery<'_>, probe: Probe) -> Blame {
    let measures = sum::MEASURES..sum::MEASURES + query.measures.len();
    match probe {
        Probe::Answer(index) | Probe::FinalAnswer(index) => Blame::Question(index),
        Probe::Check(stage) => Blame::Stage(stage),
        Probe::Sum(index) if measures.contains(&index) => Blame::Measure(index - measures.start),
        Probe::Sum(_) | Probe::Ending | Probe::Margin(_) | Probe::Tie(_) => Blame::End,
    }
}
