//! A round as a circuit, which serves every state that has the same units in the same places.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::carry::UNSET;
use super::{Blame, Carry, Findings, Stage, Survey};
use crate::check::Id;
use crate::combat::Slot;
use crate::diagnostic::Diagnostics;
use crate::eval::{Faults, Walker};
use crate::syntax::ast::Kind;
use crate::tape::op::{Op, is_fault};
use crate::tape::{Circuit, NO, Term, YES};

/// What a probe of the circuit is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Probe {
    /// A number whose average is wanted, by its place in a tally's sums.
    Sum(usize),
    Margin(usize),
    Answer(usize),
    /// The same, only where the combat ends.
    LastAnswer(usize),
    Check(usize),
}

/// The sums that come before the measures.
const GOES_ON: usize = 0;
const DRAW: usize = 1;
const SCORES: usize = 2;
const MEASURES: usize = 4;

pub struct Plan {
    pub circuit: Circuit,
    /// The column of the state that each input takes.
    columns: Vec<usize>,
    /// What each column may hold.
    ranges: Vec<(i64, i64)>,
    probes: Vec<Probe>,
    /// What a round leaves: whether it goes on, the next state, and each flag that is measured.
    /// The circuit's joint results fill the places that are not known.
    leaves: Vec<Term>,
    /// The work that making it took.
    pub work: u64,
}

/// What the probes of some runs gave, weighted by their chances.
#[derive(Clone, Default)]
pub struct Tally {
    sums: Vec<f64>,
    others: IndexMap<(Probe, i64), f64, FxBuildHasher>,
}

pub struct Cover {
    /// The number of each state's plan.
    pub plans: Vec<usize>,
    /// The plans that have just been made, or made again.
    pub fresh: Vec<usize>,
}

/// The plans made so far, by the part of a state that they hold fixed.
pub struct Plans<'a, 'p> {
    survey: Survey<'p>,
    carry: &'a Carry<'p>,
    /// Whether to throw the dice after the score as one toss. Its odds then serve many states.
    seals: bool,
    /// Whether the plans made from now on are for the last round, and so need not say what it leaves.
    pub is_last: bool,
    pub all: IndexMap<Vec<i64>, Plan, FxBuildHasher>,
    pub faults: Faults<'p>,
}

impl<'a, 'p> Plans<'a, 'p> {
    pub fn new(survey: Survey<'p>, carry: &'a Carry<'p>, seals: bool) -> Self {
        Self {
            survey,
            carry,
            seals,
            is_last: survey.rounds == 1,
            all: IndexMap::default(),
            faults: Faults::default(),
        }
    }

    /// Sees that each state has a plan. Gives nothing if making them would use more than `fuel`.
    pub fn cover<'s>(
        &mut self,
        states: impl Iterator<Item = &'s [i64]>,
        fuel: &mut u64,
    ) -> Result<Option<Cover>, Diagnostics> {
        let mut needs: IndexMap<Vec<i64>, Vec<(i64, i64)>, FxBuildHasher> = IndexMap::default();
        let mut kinds = Vec::new();
        for state in states {
            let fixed = |(column, value): (usize, &i64)| {
                if *value == UNSET || self.carry.is_structural(column) { *value } else { 0 }
            };
            let entry =
                needs.entry(state.iter().enumerate().map(fixed).chain([self.is_last.into()]).collect());
            kinds.push(entry.index());
            let ranges = entry.or_insert_with(|| state.iter().map(|value| (*value, *value)).collect());
            ranges
                .iter_mut()
                .zip(state)
                .for_each(|(range, value)| *range = (range.0.min(*value), range.1.max(*value)));
        }
        let (mut numbers, mut fresh) = (Vec::new(), Vec::new());
        for (key, mut ranges) in needs {
            let old = self.all.get_full(&key);
            // A range that has had to grow will grow again, so it takes a long stride.
            for (range, old) in ranges.iter_mut().zip(old.iter().flat_map(|(.., plan)| &plan.ranges)) {
                let stretch =
                    |bound: i64| bound.saturating_mul(2).clamp(-crate::limits::NUMBER, crate::limits::NUMBER);
                let low = if range.0 < old.0 { stretch(range.0).min(0) } else { old.0 };
                *range = (low, if range.1 > old.1 { stretch(range.1).max(0) } else { old.1 });
            }
            if let Some((number, ..)) = old.filter(|(.., plan)| plan.ranges == ranges) {
                numbers.push(number);
                continue;
            }
            let plan = self.make(ranges)?;
            let Some(left) = fuel.checked_sub(super::meter::WALKING * plan.work) else { return Ok(None) };
            *fuel = left;
            let number = self.all.insert_full(key, plan).0;
            numbers.push(number);
            fresh.push(number);
        }
        Ok(Some(Cover { plans: kinds.into_iter().map(|kind| numbers[kind]).collect(), fresh }))
    }

    fn make(&mut self, ranges: Vec<(i64, i64)>) -> Result<Plan, Diagnostics> {
        let survey = self.survey;
        let program = survey.setting.program;
        let lows: Vec<i64> = ranges.iter().map(|range| range.0).collect();
        let mut inputs = Vec::new();
        let mut walker = self.carry.begin(&lows, |walker, column| match ranges[column] {
            (low, high) if low == high => Term::Known(low),
            (low, high) => {
                inputs.push((walker.graph.input(low, high), column));
                inputs[inputs.len() - 1].0
            }
        });
        walker.faults = std::mem::take(&mut self.faults);
        let mut stages = super::to_score(&mut walker);
        let mut probes = if self.all.is_empty() { verdict(&mut walker) } else { Vec::new() };
        let after_score = &program.after_score[..survey.after_score];
        let carries = survey.rounds > 1;
        stages.extend(match carries && self.seals {
            true => vec![self.sealed(&mut walker, after_score)],
            false => super::steps(&mut walker, after_score),
        });
        let checks = stages
            .iter()
            .enumerate()
            .flat_map(|(index, stage)| stage.checks.iter().map(move |check| (Probe::Check(index), *check)));
        probes.extend(checks);
        let goes_on = if survey.setting.takes_outcomes { NO } else { Carry::goes_on(&mut walker) };
        let measures: Vec<Term> = survey.measures.iter().map(|measure| measure.read(&mut walker)).collect();
        probes.extend((MEASURES..).map(Probe::Sum).zip(measures.iter().copied()));
        for (index, question) in survey.questions.iter().enumerate() {
            let answer = walker.ask(question).term();
            probes.push((Probe::Answer(index), answer));
            if !self.is_last {
                probes.push((
                    Probe::LastAnswer(index),
                    walker.graph.select(goes_on, Term::Known(UNSET), answer),
                ));
            }
        }
        // Last, because it depends on every unit, and dice are thrown as the probes need them.
        probes.push((Probe::Sum(GOES_ON), goes_on));
        probes.retain(|(probe, term)| !matches!((probe, term), (Probe::Sum(_), &NO)));
        let mut leaves = Vec::new();
        if !self.is_last {
            leaves.push(goes_on);
            leaves.extend(self.carry.leave(&mut walker));
            leaves.extend(
                measures
                    .iter()
                    .zip(survey.measures)
                    .map(|(term, measure)| if measure.is_flag { *term } else { NO }),
            );
        }
        walker.within_limits()?;
        let work = walker.work();
        self.faults = walker.faults;
        let joint: Vec<Term> = leaves.iter().copied().filter(|term| matches!(term, Term::Node(_))).collect();
        let (probes, terms): (Vec<Probe>, Vec<Term>) = probes.into_iter().unzip();
        // With the outcomes given, no dice are common to every probe.
        let (circuit, read) = match survey.setting.takes_outcomes && !carries {
            true => (Circuit::apart(walker.graph, &terms), Vec::new()),
            false => Circuit::new(walker.graph, &joint, &terms),
        };
        let column = |term: &Term| {
            inputs.binary_search_by_key(term, |(input, _)| *input).ok().map(|index| inputs[index].1)
        };
        Ok(Plan { circuit, columns: read.iter().filter_map(column).collect(), ranges, probes, leaves, work })
    }

    /// Plays steps as one toss, whose results are the outcomes that something reads afterwards.
    fn sealed(&self, walker: &mut Walker<'p>, steps: &[Id]) -> Stage {
        let program = walker.program;
        let roots = program.of_kind(&[Kind::Next]).chain([
            program.core.over,
            program.core.in_combat,
            program.core.engages,
        ]);
        let asked = self.survey.questions.iter().flat_map(|question| question.reads.iter().copied());
        let read = program
            .reach(roots.chain(asked).chain(self.survey.measures.iter().map(|measure| measure.id)), |_| None);
        walker.graph.scope += 1;
        let checks: Vec<Term> =
            super::steps(walker, steps).into_iter().flat_map(|stage| stage.checks).collect();
        let sound = checks.into_iter().rev().fold(NO, |sound, check| walker.graph.then(check, sound));
        let (slots, mut terms): (Vec<Slot>, Vec<Term>) =
            walker.written().filter(|(slot, _)| read[slot.id()]).unzip();
        terms.push(sound);
        let overrun = walker.overrun_at(program.book.definitions[program.core.over].span());
        walker.graph.seal(YES, &mut terms, overrun);
        slots.into_iter().zip(&terms).for_each(|(slot, term)| walker.write(slot, *term));
        walker.forget();
        super::stage(walker, None, terms.split_off(terms.len() - 1))
    }
}

/// The probes that describe the first round's result.
fn verdict(walker: &mut Walker<'_>) -> Vec<(Probe, Term)> {
    let (winner, margin) = walker.verdict();
    let mut probes = vec![(Probe::Sum(DRAW), walker.graph.compare(Op::Less, winner, NO))];
    for side in 0..2 {
        let wins = walker.graph.compare(Op::Equal, winner, Term::Known(side as i64));
        probes.push((Probe::Margin(side), walker.graph.select(wins, margin, Term::Known(UNSET))));
        probes.push((Probe::Sum(SCORES + side), walker.score(side)));
    }
    probes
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

    #[inline(always)]
    pub fn note(&self, tally: &mut Tally, probe: usize, value: i64, weight: f64) {
        match self.probes[probe] {
            Probe::Sum(sum) if !is_fault(value) => tally.sums[sum] += value as f64 * weight,
            Probe::Check(_) if !is_fault(value) => {}
            probe => tally.note(probe, value, weight),
        }
    }
}

impl Tally {
    pub fn new(survey: &Survey<'_>) -> Self {
        Self { sums: vec![0.0; MEASURES + survey.measures.len()], others: IndexMap::default() }
    }

    /// Once it is too large it takes no more, and the caller gives up.
    #[inline(never)]
    fn note(&mut self, probe: Probe, value: i64, weight: f64) {
        if value != UNSET && self.size() < crate::limits::STATES {
            *self.others.entry((probe, value)).or_default() += weight;
        }
    }

    pub fn size(&self) -> usize {
        self.sums.len() + 6 * self.others.len()
    }

    pub fn measure(&mut self, index: usize) -> &mut f64 {
        &mut self.sums[MEASURES + index]
    }

    /// Adds all but the measures to the findings. `is_last` says that no further round will be played.
    pub fn add_to(&self, findings: &mut Findings<'_>, weight: f64, is_last: bool) {
        findings.undecided += weight * self.sums[GOES_ON];
        findings.draw += weight * self.sums[DRAW];
        findings.scores.iter_mut().zip(&self.sums[SCORES..]).for_each(|(score, sum)| *score += weight * sum);
        for (&(probe, value), chance) in &self.others {
            let (spread, blame) = match probe {
                Probe::Answer(_) if !is_last => continue,
                Probe::LastAnswer(_) if is_last => continue,
                Probe::Answer(index) | Probe::LastAnswer(index) => {
                    (Some(&mut findings.answers[index]), Blame::Question(index))
                }
                Probe::Margin(side) => (Some(&mut findings.margins[side]), Blame::End),
                Probe::Check(stage) => (None, Blame::Stage(stage)),
                Probe::Sum(sum) => (None, sum.checked_sub(MEASURES).map_or(Blame::End, Blame::Measure)),
            };
            match spread.filter(|_| !is_fault(value)) {
                Some(spread) => *spread.entry(value).or_default() += weight * chance,
                None => drop(findings.failures.insert((blame, value))),
            }
        }
    }
}
