//! Finds what to ask the players once a round is scored: the outcomes that dice decide, one step at a time.
//!
//! An answer is an outcome that the combat file states. A stated outcome holds from the start of the round, so one that
//! would change the score is never asked for.

use indexmap::IndexMap;

use super::{Combat, Options, OutcomeSource};
use crate::combat::FactSlot;
use crate::layer::DefId;
use crate::round::{self, Measure};
use crate::syntax::ast::Kind;
use crate::tape::Term;

/// The share of a command's work that one question may take.
const WORK_SHARE: u64 = 200;

#[derive(Default)]
pub struct Questions {
    /// In the order of their steps. They end with the first step that has one with no answer.
    pub asked: Vec<Question>,
    /// The outcomes that the file states although no question leads to them, with their values.
    #[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only the page asks"))]
    pub unasked: Vec<(Measure, bool)>,
}

/// Which of some flags of one owner a step sets. It sets one at most.
pub struct Question {
    #[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only the page asks"))]
    pub step: DefId,
    /// Each flag, with its chance. There is at least one.
    pub flags: Vec<(Measure, f64)>,
    /// The chance that it sets none.
    pub chance_of_none: f64,
    /// The file's answer, as an index into `flags`. One past their end means none of them.
    pub answer: Option<usize>,
}

impl Combat {
    pub(crate) fn questions(&self, options: &Options) -> Questions {
        let program = self.rules.program();
        let mut flags = round::measures(self.run_context(OutcomeSource::File, options));
        flags.retain(|it| it.is_flag && program.rulebook.definitions[it.id].kind() == Kind::Outcome);
        let scores = self.scores(options);

        // Take the answers out, and put each back when its question comes.
        let (mut open, mut answers) = (self.clone(), IndexMap::new());
        for flag in &flags {
            let slot = self.slot_of(flag);
            let Some((value, _)) = open.roster.given.remove(&slot) else { continue };
            if open.scores(options) == scores {
                answers.insert(slot, (*flag, value == 1));
            } else {
                open.give(slot, value);
            }
        }
        let mut asked: Vec<Question> = Vec::new();
        while asked.iter().all(|question| question.answer.is_some()) {
            let questions = open.first_questions(&flags, &scores, options);
            if questions.is_empty() {
                break;
            }
            for mut question in questions {
                let slots: Vec<FactSlot> =
                    question.flags.iter().map(|(flag, _)| self.slot_of(flag)).collect();
                let is =
                    |slot: &FactSlot, wanted| answers.get(slot).is_some_and(|(_, value)| *value == wanted);
                let is_none = question.chance_of_none > 0.0 && slots.iter().all(|slot| is(slot, false));
                question.answer =
                    slots.iter().position(|slot| is(slot, true)).or(is_none.then_some(slots.len()));
                for slot in slots.iter().filter(|_| question.answer.is_some()) {
                    if let Some((_, value)) = answers.shift_remove(slot) {
                        open.give(*slot, value.into());
                    }
                }
                asked.push(question);
            }
        }
        Questions { asked, unasked: answers.into_values().collect() }
    }

    fn slot_of(&self, flag: &Measure) -> FactSlot {
        FactSlot::new(self.rules.program(), flag.id, flag.owner, 0)
    }

    fn scores(&self, options: &Options) -> [Term; 2] {
        let mut evaluator = self.run_context(OutcomeSource::File, options).first_round();
        round::play_to_score(&mut evaluator);
        [0, 1].map(|side| evaluator.score(side))
    }

    fn keeps_score(&self, flag: &Measure, scores: &[Term; 2], options: &Options) -> bool {
        [0, 1].into_iter().all(|value| {
            let mut stated = self.clone();
            stated.give(self.slot_of(flag), value);
            stated.scores(options) == *scores
        })
    }

    /// Returns the questions of the first step that has any. There are none if a step before it lacks a fact.
    fn first_questions(&self, flags: &[Measure], scores: &[Term; 2], options: &Options) -> Vec<Question> {
        let context = self.run_context(OutcomeSource::File, options);
        let mut evaluator = context.first_round();
        round::play_to_score(&mut evaluator);
        let mut before: Vec<Term> = flags.iter().map(|flag| flag.read(&mut evaluator)).collect();
        for &step in &context.program.after_score {
            round::play_steps(&mut evaluator, &[step]);
            let after: Vec<Term> = flags.iter().map(|flag| flag.read(&mut evaluator)).collect();
            let is_open = |&index: &usize| {
                matches!(after[index], Term::Node(_))
                    && after[index] != before[index]
                    && self.keeps_score(&flags[index], scores, options)
            };
            let open: Vec<(Measure, Term)> =
                (0..flags.len()).filter(is_open).map(|index| (flags[index], after[index])).collect();
            let by_owner = open.chunk_by(|(a, _), (b, _)| (a.thing, a.owner) == (b.thing, b.owner));
            let ask = |owned: &[(Measure, Term)]| {
                let (flags, terms): (Vec<Measure>, Vec<Term>) = owned.iter().copied().unzip();
                let work = context.command_work() / WORK_SHARE;
                question(step, &flags, &round::joint_distribution(&evaluator.graph, &terms, work)?)
            };
            let questions: Vec<Question> = by_owner.filter_map(ask).collect();
            if !questions.is_empty() {
                return questions;
            }
            before = after;
        }
        Vec::new()
    }
}

/// Asks about the first flag that is in doubt, and each later one that never holds together with those before it.
/// `rows` has the chance of each combination of the flags.
fn question(step: DefId, flags: &[Measure], rows: &IndexMap<Vec<i64>, f64>) -> Option<Question> {
    if rows.keys().flatten().any(|value| !matches!(value, 0 | 1)) {
        return None;
    }
    let chance = |holds: &dyn Fn(&[i64]) -> bool| -> f64 {
        rows.iter().filter(|(row, _)| holds(row)).map(|(_, chance)| chance).sum()
    };
    let mut chosen: Vec<usize> = Vec::new();
    for index in 0..flags.len() {
        let is_in_doubt = [0, 1].iter().all(|value| rows.keys().any(|row| row[index] == *value));
        let overlaps = rows.keys().any(|row| row[index] == 1 && chosen.iter().any(|other| row[*other] == 1));
        if is_in_doubt && !overlaps {
            chosen.push(index);
        }
    }
    (!chosen.is_empty()).then(|| Question {
        step,
        flags: chosen.iter().map(|&index| (flags[index], chance(&|row| row[index] == 1))).collect(),
        chance_of_none: chance(&|row| chosen.iter().all(|index| row[*index] == 0)),
        answer: None,
    })
}
