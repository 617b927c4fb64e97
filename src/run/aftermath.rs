//! Plays out the steps after the score of a round whose wounds are known, to find what the next round begins with.

use super::{Combat, Options, OutcomeSource};
use crate::combat::FactSlot;
use crate::diagnostic::Diagnostics;
use crate::eval::story::Story;
use crate::eval::{Evaluator, all_slots};
use crate::results::{Fates, Step};
use crate::round::{self, Carry, RoundStart, RunContext};
use crate::syntax::ast::Kind;
use crate::tape::op::as_fault;
use crate::tape::{Dice, NO, Term};

/// The share of a command's work that may go on trying every roll. Past it, the dice are taken to matter.
const WORK_SHARE: u64 = 50;
/// More sequels than this are not listed.
const MAX_SEQUELS: usize = 100;

/// How a round ends.
pub struct Aftermath {
    /// Each distinct thing that can follow, with its chance. It is empty if there are too many rolls to try.
    pub sequels: Vec<(Sequel, f64)>,
    /// The steps after the score, if their dice were rolled.
    pub steps: Vec<Step>,
    /// What became of the units, if the dice were rolled.
    pub fates: Fates,
}

/// What follows a round.
#[derive(PartialEq)]
pub enum Sequel {
    Over {
        /// The index of the side that holds the field.
        prevailed: Option<usize>,
    },
    Next(RoundStart),
}

impl Combat {
    /// Takes the file's outcomes as what happened. With a seed, it rolls for all that they leave open, so there is one
    /// sequel. Without one, it tries every roll.
    pub(crate) fn aftermath(&self, seed: Option<u64>, options: &Options) -> Result<Aftermath, Diagnostics> {
        let context = self.run_context(OutcomeSource::File, options);
        let mut evaluator = context.first_round();
        evaluator.dice = seed.map(|seed| Dice::new(seed, 0));
        evaluator.story = seed.map(|_| Story::default());
        round::play_to_score(&mut evaluator);
        let stages = round::play_steps(&mut evaluator, &context.program.after_score);
        evaluator.story = None;

        let measures = if seed.is_some() { round::measures(context) } else { Vec::new() };
        let flags = measures.iter().filter(|measure| measure.is_flag);
        let fates = self.fates(flags.filter_map(|it| Some((it, it.read(&mut evaluator).number()? as f64))));
        let sequels = sequels(context, &mut evaluator)?;
        Ok(Aftermath { sequels, steps: self.narrated_steps(stages), fates })
    }

    /// Returns this combat as a later round begins, with no outcomes. The units that have left are still in its roster.
    ///
    /// A carried fact is given only where it would not come to the same anyway, so that a default stays a default.
    pub(crate) fn starting_from(&self, start: &RoundStart) -> Self {
        let program = self.rules.program();
        let mut next = self.clone();
        let roster = &mut next.roster;
        roster.round += 1;
        let is_kept = |slot: &FactSlot| {
            slot.id() != program.core.engages && program.rulebook.definitions[slot.id()].kind() == Kind::Fact
        };
        roster.given.retain(|slot, _| is_kept(slot));
        roster.dice.retain(|slot, _| is_kept(slot));
        // A cost is that of all the models that a unit began with.
        roster.fighters.iter_mut().for_each(|fighter| fighter.cost = None);
        for slot in all_slots(program, &self.roster, program.core.engages) {
            let arc = start.arcs[slot.owner()][slot.other()];
            if arc != program.core.none {
                next.give(slot, arc);
            }
        }
        // One fact may be the default of another, so each that is given can change what the rest come to.
        let mut pending = start.facts.clone();
        while let Some(index) = next.first_that_differs(&pending) {
            let (slot, packed) = pending.remove(index);
            let is_target = program.checked[slot.id()].stored.is_some_and(|stored| stored.is_target);
            next.give(slot, if is_target { Evaluator::unpack_known_target(packed) } else { packed });
        }
        next
    }

    /// States a value, as if it were a key of the combat's file.
    pub(super) fn give(&mut self, slot: FactSlot, value: i64) {
        let span = self.rules.program().rulebook.definitions[slot.id()].span().clone();
        self.roster.given.insert(slot, (value, span));
        self.roster.dice.remove(&slot);
        self.roster.named.remove(&slot);
    }

    fn first_that_differs(&self, facts: &[(FactSlot, i64)]) -> Option<usize> {
        let mut evaluator = self.run_context(OutcomeSource::File, &Options::default()).first_round();
        facts
            .iter()
            .position(|(slot, packed)| round::packed_value(&mut evaluator, *slot) != Term::Known(*packed))
    }
}

/// Lists what can follow a round that has been played to its end.
fn sequels<'p>(
    context: RunContext<'p>,
    evaluator: &mut Evaluator<'p>,
) -> Result<Vec<(Sequel, f64)>, Diagnostics> {
    let carry = Carry::new(context, context.program.of_kind(&[Kind::Fact]));
    let goes_on = Carry::goes_on(evaluator);
    let mut terms = vec![goes_on];
    terms.extend(Carry::prevailing(evaluator).map(|term| evaluator.graph.select(goes_on, NO, term)));
    let state = carry.next_state(evaluator);
    terms.extend(state.into_iter().map(|term| evaluator.graph.select(goes_on, term, NO)));
    evaluator.check_budget()?;

    let rows = round::joint_distribution(&evaluator.graph, &terms, context.command_work() / WORK_SHARE);
    let report = |fault| context.report_faults(&evaluator.faults, &[fault]);
    let mut sequels: Vec<(Sequel, f64)> = Vec::new();
    for (row, chance) in rows.unwrap_or_default() {
        let (ending, state) = row.split_at(3);
        if let Some(fault) = ending.iter().find_map(|value| as_fault(*value)) {
            return Err(report(fault));
        }
        let sequel = if ending[0] == 1 {
            let mut state = state.iter().copied().collect();
            carry.normalize(&mut state, &evaluator.faults).map_err(report)?;
            Sequel::Next(carry.describe(&state))
        } else {
            Sequel::Over { prevailed: ending[1..].iter().position(|prevails| *prevails == 1) }
        };
        match sequels.iter().position(|(other, _)| *other == sequel) {
            Some(index) => sequels[index].1 += chance,
            None if sequels.len() == MAX_SEQUELS => return Ok(Vec::new()),
            None => sequels.push((sequel, chance)),
        }
    }
    Ok(sequels)
}
