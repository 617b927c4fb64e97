//! Adds up what a round's probes give, and passes it on to the findings.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::carry::UNSET;
use super::probe::{DRAW, GOES_ON, MEASURES, PARTED, PREVAILS, Probe, SCORES};
use super::{Blame, OddsQuery, OddsResult};
use crate::tape::op::is_fault;

/// What the probes of some runs of one round gave, weighted by their chances.
#[derive(Clone)]
pub struct Tally {
    sums: Vec<f64>,
    others: IndexMap<(Probe, i64), f64, FxBuildHasher>,
}

impl Tally {
    pub fn new(query: &OddsQuery<'_>) -> Self {
        let sums = query.left_sums(query.context.combat.units.len())[0];
        Self { sums: vec![0.0; sums], others: IndexMap::default() }
    }

    #[inline(always)]
    pub fn note(&mut self, probe: Probe, value: i64, weight: f64) {
        match probe {
            Probe::Sum(sum) if !is_fault(value) => self.sums[sum] += value as f64 * weight,
            Probe::Ending if !is_fault(value) => self.sums[value as usize] += weight,
            Probe::Check(_) if !is_fault(value) => {}
            Probe::Tie(_) if value != 1 => {}
            probe => self.note_other(probe, value, weight),
        }
    }

    #[inline(never)]
    fn note_other(&mut self, probe: Probe, value: i64, weight: f64) {
        if value != UNSET && !self.is_full() {
            *self.others.entry((probe, value)).or_default() += weight;
        }
    }

    /// About how many numbers' worth of memory it takes.
    pub fn size(&self) -> usize {
        self.sums.len() + 6 * self.others.len()
    }

    /// A full tally takes no more, so its caller must give up.
    pub fn is_full(&self) -> bool {
        self.size() >= crate::limits::STATES
    }

    pub fn measure(&mut self, index: usize) -> &mut f64 {
        &mut self.sums[MEASURES + index]
    }

    pub fn has_fault(&self) -> bool {
        self.others.keys().any(|(probe, value)| is_fault(*value) && !matches!(probe, Probe::Answer(_)))
    }

    pub fn merge(&mut self, other: &Self) {
        self.sums.iter_mut().zip(&other.sums).for_each(|(sum, more)| *sum += more);
        for (key, weight) in &other.others {
            *self.others.entry(*key).or_default() += weight;
        }
    }

    /// Adds all but the measures to the findings for their latest round, with which `weight` reaches this one.
    pub fn add_to(&self, result: &mut OddsResult<'_>, query: &OddsQuery<'_>, weight: f64) {
        let round = result.endings.len();
        let (is_first, is_last) = (round == 1, round == query.rounds as usize);
        let sum = |place: usize| weight * self.sums[place];
        if let Some(ending) = result.endings.last_mut() {
            ending.goes_on += sum(GOES_ON);
            ending.parted += sum(PARTED);
            ending.prevails.iter_mut().zip(PREVAILS..).for_each(|(chance, place)| *chance += sum(place));
        }
        // A later round may begin just as the first did, and so be played by the first's plan.
        if is_first {
            result.draw += sum(DRAW);
            result.scores.iter_mut().zip(SCORES..).for_each(|(score, place)| *score += sum(place));
        }
        for (unit, left) in result.left.iter_mut().enumerate() {
            let [done, playing_on] = query.left_sums(unit).map(sum);
            *left += if is_last { done + playing_on } else { done };
        }
        for (&(probe, value), chance) in &self.others {
            let (spread, blame) = match probe {
                Probe::Answer(_) if !is_last => continue,
                Probe::LastAnswer(_) if is_last => continue,
                Probe::Answer(index) | Probe::LastAnswer(index) => {
                    (Some(&mut result.answers[index]), Blame::Question(index))
                }
                Probe::Margin(_) if !is_first => continue,
                Probe::Margin(side) => (Some(&mut result.margins[side]), Blame::End),
                Probe::Tie(tie) => {
                    *result.tie_chances.entry(tie).or_default() += weight * chance;
                    continue;
                }
                Probe::Check(stage) => (None, Blame::Stage(stage)),
                Probe::Sum(sum) if (MEASURES..MEASURES + query.measures.len()).contains(&sum) => {
                    (None, Blame::Measure(sum - MEASURES))
                }
                Probe::Sum(_) | Probe::Ending => (None, Blame::End),
            };
            match spread {
                Some(spread) if !is_fault(value) => *spread.entry(value).or_default() += weight * chance,
                _ => {
                    result.failures.insert((blame, value));
                }
            }
        }
    }
}
