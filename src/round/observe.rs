//! Plays one round with symbolic dice, and lists the terms whose distributions a query needs.

use indexmap::IndexSet;

use super::carry::Carry;
use super::probe::{Probe, sum};
use super::query::OddsQuery;
use super::sequence::{Stage, play_steps, play_to_score};
use super::state::UNSET;
use crate::combat::FactSlot;
use crate::eval::{Evaluator, Tie};
use crate::layer::DefId;
use crate::syntax::ast::Kind;
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

pub struct Observation {
    /// The terms that are each wanted alone.
    pub probes: Vec<(Probe, Term)>,
    /// The terms that the next round needs together: whether there is one, each column of its state, and for each
    /// measure whether it is a flag that holds. It is empty for a last round.
    pub handover: Vec<Term>,
}

#[derive(Clone, Copy)]
pub struct RoundOptions {
    /// Whether to observe who wins the round, which is reported for the first only.
    pub is_first: bool,
    /// Whether no round can follow, so that there is no handover.
    pub is_last: bool,
    /// Whether to seal the steps after the score as one block. They read little, so many states then share its
    /// cached distribution.
    pub seals_after_score: bool,
}

/// Plays the round that `evaluator` is at the start of. Ties are numbered by their place in `ties`, which grows.
pub fn observe<'p>(
    query: &OddsQuery<'p>,
    evaluator: &mut Evaluator<'p>,
    carry: &Carry<'p>,
    options: RoundOptions,
    ties: &mut IndexSet<Tie>,
) -> Observation {
    evaluator.ties = query.wants_ties.then(Vec::new);
    let mut stages = play_to_score(evaluator);
    assume_sealed_ties(evaluator);
    let mut probes = if options.is_first { verdict_probes(evaluator) } else { Vec::new() };

    let after_score = &query.context.program.after_score[..query.after_score];
    if options.seals_after_score {
        stages.push(play_sealed(query, evaluator, after_score));
    } else {
        stages.extend(play_steps(evaluator, after_score));
    }
    for (index, stage) in stages.iter().enumerate() {
        probes.extend(stage.checks.iter().map(|check| (Probe::Check(index), *check)));
    }

    let goes_on = if query.context.takes_outcomes { NO } else { Carry::goes_on(evaluator) };
    let measures: Vec<Term> = query.measures.iter().map(|measure| measure.read(evaluator)).collect();
    probes.extend((sum::MEASURES..).map(Probe::Sum).zip(measures.iter().copied()));
    for (index, question) in query.questions.iter().enumerate() {
        let answer = evaluator.eval_query(question).term();
        probes.push((Probe::Answer(index), answer));
        if !options.is_last {
            let final_answer = evaluator.graph.select(goes_on, Term::Known(UNSET), answer);
            probes.push((Probe::FinalAnswer(index), final_answer));
        }
    }
    if query.wants_left {
        probes.extend(left_probes(query, evaluator, if options.is_last { NO } else { goes_on }));
    }
    if query.wants_ending {
        // A tape may make its draws in the order in which the probes need them. This probe needs the dice of every
        // unit, so it comes after those that need fewer.
        probes.push((Probe::Ending, ending(evaluator, goes_on)));
    }
    probes.retain(|(probe, term)| !matches!((probe, term), (Probe::Sum(_), &NO)));

    let mut handover = Vec::new();
    if !options.is_last {
        handover.push(goes_on);
        handover.extend(carry.next_state(evaluator));
        let flags = measures.iter().zip(query.measures);
        handover.extend(flags.map(|(term, measure)| if measure.is_flag { *term } else { NO }));
    }

    assume_sealed_ties(evaluator);
    let met: IndexSet<(Tie, Term)> = evaluator.ties.take().into_iter().flatten().collect();
    for (tie, condition) in met {
        let (index, _) = ties.insert_full(tie);
        probes.push((Probe::Tie(index), condition));
    }
    Observation { probes, handover }
}

/// Returns the probes for who wins the round, by how much, and with what scores.
fn verdict_probes(evaluator: &mut Evaluator<'_>) -> Vec<(Probe, Term)> {
    let (winner, margin) = evaluator.verdict();
    let mut probes = vec![(Probe::Sum(sum::DRAW), evaluator.graph.compare(Op::Less, winner, NO))];
    for side in 0..2 {
        let wins = evaluator.graph.compare(Op::Equal, winner, Term::Known(side as i64));
        probes.push((Probe::Margin(side), evaluator.graph.select(wins, margin, Term::Known(UNSET))));
        probes.push((Probe::Sum(sum::SCORES + side), evaluator.score(side)));
    }
    probes
}

/// Returns the probes for what is left of each unit and fighter. `goes_on` is whether another round will be played.
fn left_probes(query: &OddsQuery<'_>, evaluator: &mut Evaluator<'_>, goes_on: Term) -> Vec<(Probe, Term)> {
    let mut probes = Vec::new();
    let (core, roster) = (evaluator.program.core, evaluator.roster);
    let units = (0..roster.units.len()).map(|unit| (core.left, unit, unit));
    let fighters = query.left_fighters.iter().map(|&it| (core.fighter_left, it, roster.fighters[it].unit));
    for (index, (id, owner, unit)) in units.chain(fighters).enumerate() {
        if evaluator.lineup.present[unit] && !roster.foes(evaluator.program, unit).is_empty() {
            let left = evaluator.get(id, owner);
            let stays = Carry::stays(evaluator, unit);
            let fights_on = evaluator.graph.and(goes_on, stays);
            let [if_done, if_fighting_on] = sum::left(query, index).map(Probe::Sum);
            probes.push((if_done, evaluator.graph.select(fights_on, NO, left)));
            probes.push((if_fighting_on, evaluator.graph.select(fights_on, left, NO)));
        }
    }
    probes
}

/// Returns the term for [`Probe::Ending`].
fn ending(evaluator: &mut Evaluator<'_>, goes_on: Term) -> Term {
    let known = |index: usize| Term::Known(index as i64);
    let [first, second] = Carry::prevailing(evaluator);
    let mut ending = evaluator.graph.select(second, known(sum::PREVAILS + 1), known(sum::PARTED));
    ending = evaluator.graph.select(first, known(sum::PREVAILS), ending);
    evaluator.graph.select(goes_on, known(sum::GOES_ON), ending)
}

/// Plays steps as one block. Its results are the outcomes that anything reads afterwards, the conditions of ties,
/// and one check that stands for all the steps' checks.
fn play_sealed<'p>(query: &OddsQuery<'p>, evaluator: &mut Evaluator<'p>, step_ids: &[DefId]) -> Stage {
    let (program, core) = (evaluator.program, evaluator.program.core);
    let later_readers = program
        .of_kind(&[Kind::Next])
        .chain([core.over, core.prevails, core.left, core.fighter_left, core.in_combat, core.engages])
        .chain(query.questions.iter().flat_map(|question| question.reads.iter().copied()))
        .chain(query.measures.iter().map(|measure| measure.id));
    let is_read_later = program.reachable_from(later_readers, |_| None);

    evaluator.graph.open_scope();
    let checks: Vec<Term> =
        play_steps(evaluator, step_ids).into_iter().flat_map(|stage| stage.checks).collect();
    let first_fault = checks.into_iter().rev().fold(NO, |later, check| evaluator.graph.then(check, later));
    let (slots, mut results): (Vec<FactSlot>, Vec<Term>) =
        evaluator.written().filter(|(slot, _)| is_read_later[slot.id()]).unzip();
    assume_sealed_ties(evaluator);
    results.extend(evaluator.ties.iter().flatten().map(|(_, condition)| *condition));
    results.push(first_fault);
    let overrun = evaluator.overrun_fault(program.rulebook.definitions[core.over].span());
    evaluator.graph.seal(YES, &mut results, overrun);

    // The terms inside the block can no longer be read, so its outputs replace them.
    let check = results.split_off(results.len() - 1);
    let (outcomes, tie_conditions) = results.split_at(slots.len());
    for ((_, condition), output) in evaluator.ties.iter_mut().flatten().zip(tie_conditions) {
        *condition = *output;
    }
    for (slot, output) in slots.into_iter().zip(outcomes) {
        evaluator.write(slot, *output);
    }
    evaluator.invalidate_memo();
    Stage::finish(evaluator, None, check)
}

/// Treats as certain each tie that depends on the dice of a sealed block, since nothing outside can read those.
fn assume_sealed_ties(evaluator: &mut Evaluator<'_>) {
    for (_, condition) in evaluator.ties.iter_mut().flatten() {
        if evaluator.graph.depends_on_sealed_scope(*condition) {
            *condition = YES;
        }
    }
}
