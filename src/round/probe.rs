//! Plays one round with unrolled dice, and lists the terms that odds are made from.

use indexmap::IndexSet;

use super::carry::UNSET;
use super::{Carry, OddsQuery, Stage};
use crate::combat::FactSlot;
use crate::eval::{Evaluator, Tie};
use crate::layer::DefId;
use crate::syntax::ast::Kind;
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

/// What a probe of the circuit is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Probe {
    /// A number whose average is wanted, by its place in a tally's sums.
    Sum(usize),
    /// How the round ends. Its value is the place of the sum that counts such an ending.
    Ending,
    Margin(usize),
    Answer(usize),
    /// The same, only where the combat ends.
    LastAnswer(usize),
    Check(usize),
    /// Whether names decide a tie, by its number among those met.
    Tie(usize),
}

// The places of a tally's sums. The first four count the ways for a round to end.
pub const GOES_ON: usize = 0;
/// One for each side.
pub const PREVAILS: usize = 1;
pub const PARTED: usize = 3;
pub const DRAW: usize = 4;
/// One for each side.
pub const SCORES: usize = 5;
/// One for each measure. Two for each unit follow them: see `Survey::left_sums`.
pub const MEASURES: usize = 7;

pub struct Observed {
    pub probes: Vec<(Probe, Term)>,
    /// What the round leaves: whether it goes on, the next state, and each flag that is measured.
    /// It is empty for a last round.
    pub leaves: Vec<Term>,
}

/// Which round is played, and how.
#[derive(Clone, Copy)]
pub struct Occasion {
    pub is_first: bool,
    pub is_last: bool,
    /// Whether to throw the dice after the score as one toss. Its odds then serve many states.
    pub seals: bool,
}

impl<'p> OddsQuery<'p> {
    /// The places of two sums: what is left of a unit if this is its last round, and what is left if it is not.
    pub(super) fn left_sums(&self, unit: usize) -> [usize; 2] {
        [0, 1].map(|offset| MEASURES + self.measures.len() + 2 * unit + offset)
    }

    /// `ties` numbers the ties that are met.
    pub(super) fn observe(
        &self,
        evaluator: &mut Evaluator<'p>,
        carry: &Carry<'p>,
        occasion: Occasion,
        ties: &mut IndexSet<Tie>,
    ) -> Observed {
        evaluator.ties = self.tells_ties.then(Vec::new);
        let mut stages = super::to_score(evaluator);
        assume_sealed_ties(evaluator);
        let mut probes = if occasion.is_first { verdict(evaluator) } else { Vec::new() };
        let after_score = &self.context.program.after_score[..self.after_score];
        if occasion.seals {
            stages.push(self.sealed(evaluator, after_score));
        } else {
            stages.extend(super::steps(evaluator, after_score));
        }
        for (index, stage) in stages.iter().enumerate() {
            probes.extend(stage.checks.iter().map(|check| (Probe::Check(index), *check)));
        }
        let goes_on = if self.context.takes_outcomes { NO } else { Carry::goes_on(evaluator) };
        let measures: Vec<Term> = self.measures.iter().map(|measure| measure.read(evaluator)).collect();
        probes.extend((MEASURES..).map(Probe::Sum).zip(measures.iter().copied()));
        for (index, question) in self.questions.iter().enumerate() {
            let answer = evaluator.ask(question).term();
            probes.push((Probe::Answer(index), answer));
            if !occasion.is_last {
                let last = evaluator.graph.select(goes_on, Term::Known(UNSET), answer);
                probes.push((Probe::LastAnswer(index), last));
            }
        }
        if self.tells_left {
            probes.extend(self.left(evaluator, if occasion.is_last { NO } else { goes_on }));
        }
        if self.tells_ending {
            // Last, because it depends on every unit, and dice are thrown as the probes need them.
            probes.push((Probe::Ending, ending(evaluator, goes_on)));
        }
        probes.retain(|(probe, term)| !matches!((probe, term), (Probe::Sum(_), &NO)));
        let mut leaves = Vec::new();
        if !occasion.is_last {
            leaves.push(goes_on);
            leaves.extend(carry.leave(evaluator));
            let flags = measures.iter().zip(self.measures);
            leaves.extend(flags.map(|(term, measure)| if measure.is_flag { *term } else { NO }));
        }
        assume_sealed_ties(evaluator);
        let met: IndexSet<(Tie, Term)> = evaluator.ties.take().into_iter().flatten().collect();
        probes.extend(met.into_iter().map(|(tie, happens)| (Probe::Tie(ties.insert_full(tie).0), happens)));
        Observed { probes, leaves }
    }

    /// The probes for what is left of each unit. `goes_on` is whether another round will be played.
    fn left(&self, evaluator: &mut Evaluator<'p>, goes_on: Term) -> Vec<(Probe, Term)> {
        let mut probes = Vec::new();
        for unit in 0..evaluator.combat.units.len() {
            if evaluator.lineup.present[unit] && !evaluator.combat.foes(evaluator.program, unit).is_empty() {
                let left = evaluator.get(evaluator.program.core.left, unit);
                let stays = Carry::stays(evaluator, unit);
                let plays_on = evaluator.graph.and(goes_on, stays);
                let terms =
                    [evaluator.graph.select(plays_on, NO, left), evaluator.graph.select(plays_on, left, NO)];
                probes.extend(self.left_sums(unit).map(Probe::Sum).into_iter().zip(terms));
            }
        }
        probes
    }

    /// Plays steps as one toss, whose results are the outcomes that something reads afterwards.
    fn sealed(&self, evaluator: &mut Evaluator<'p>, steps: &[DefId]) -> Stage {
        let (program, core) = (evaluator.program, evaluator.program.core);
        let roots = program
            .of_kind(&[Kind::Next])
            .chain([core.over, core.prevails, core.left, core.in_combat, core.engages])
            .chain(self.questions.iter().flat_map(|question| question.reads.iter().copied()))
            .chain(self.measures.iter().map(|measure| measure.id));
        let read = program.reach(roots, |_| None);
        evaluator.graph.scope += 1;
        let checks: Vec<Term> =
            super::steps(evaluator, steps).into_iter().flat_map(|stage| stage.checks).collect();
        let sound = checks.into_iter().rev().fold(NO, |sound, check| evaluator.graph.then(check, sound));
        let (slots, mut terms): (Vec<FactSlot>, Vec<Term>) =
            evaluator.written().filter(|(slot, _)| read[slot.id()]).unzip();
        assume_sealed_ties(evaluator);
        terms.extend(evaluator.ties.iter().flatten().map(|(_, happens)| *happens));
        terms.push(sound);
        let overrun = evaluator.overrun_at(program.rulebook.definitions[core.over].span());
        evaluator.graph.seal(YES, &mut terms, overrun);
        for ((_, happens), sealed) in evaluator.ties.iter_mut().flatten().zip(&terms[slots.len()..]) {
            *happens = *sealed;
        }
        slots.into_iter().zip(&terms).for_each(|(slot, term)| evaluator.write(slot, *term));
        evaluator.forget();
        super::stage(evaluator, None, terms.split_off(terms.len() - 1))
    }
}

/// Takes as certain each tie that hangs on one actor's own dice, since nothing outside its toss can read those.
fn assume_sealed_ties(evaluator: &mut Evaluator<'_>) {
    for (_, happens) in evaluator.ties.iter_mut().flatten() {
        if evaluator.graph.is_sealed_in(*happens) {
            *happens = YES;
        }
    }
}

/// The probes that describe the first round's result.
fn verdict(evaluator: &mut Evaluator<'_>) -> Vec<(Probe, Term)> {
    let (winner, margin) = evaluator.verdict();
    let mut probes = vec![(Probe::Sum(DRAW), evaluator.graph.compare(Op::Less, winner, NO))];
    for side in 0..2 {
        let wins = evaluator.graph.compare(Op::Equal, winner, Term::Known(side as i64));
        probes.push((Probe::Margin(side), evaluator.graph.select(wins, margin, Term::Known(UNSET))));
        probes.push((Probe::Sum(SCORES + side), evaluator.score(side)));
    }
    probes
}

/// The value of `Probe::Ending`.
fn ending(evaluator: &mut Evaluator<'_>, goes_on: Term) -> Term {
    let place = |sum: usize| Term::Known(sum as i64);
    let [first, second] = Carry::prevailing(evaluator);
    let mut ending = evaluator.graph.select(second, place(PREVAILS + 1), place(PARTED));
    ending = evaluator.graph.select(first, place(PREVAILS), ending);
    evaluator.graph.select(goes_on, place(GOES_ON), ending)
}
