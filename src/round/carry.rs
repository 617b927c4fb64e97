//! What one round leaves for the next.
//!
//! A state is a row of numbers: for each unit whether it is still there, and then each fact that has a `next`.

use super::RunContext;
use crate::check::{Program, Scalar};
use crate::combat::{FactSlot, Roster};
use crate::eval::{Evaluator, Faults, Lineup, Tie, TieSite, owner};
use crate::layer::DefId;
use crate::limits;
use crate::syntax::ast::{Kind, Mark, Thing};
use crate::tape::op::{Op, is_fault};
use crate::tape::{NO, Term};

/// Stands in a state for a fact that is left as the file has it.
pub const UNSET: i64 = limits::NUMBER + 1;

pub struct Carry<'p> {
    context: RunContext<'p>,
    slots: Vec<FactSlot>,
    /// Whether a unit that has left is beyond every rule's reach, as it is unless some fact names a unit.
    forgets: bool,
}

/// Every slot of a fact or outcome.
pub fn all_slots(program: &Program, combat: &Roster, id: DefId) -> impl Iterator<Item = FactSlot> {
    let (owners, others) = program.checked[id].stored.map_or((0, 0), |stored| {
        (combat.count(stored.owner), combat.count(stored.per.unwrap_or(Thing::Combat)))
    });
    let pairs = (0..owners).flat_map(move |owner| (0..others).map(move |other| (owner, other)));
    pairs.filter_map(move |(owner, other)| {
        Some(FactSlot::new(program, id, owner, other)).filter(|slot| slot.owner() == owner)
    })
}

/// What a fact becomes, packed. The two ends of a `mutual` relation share a slot, so if their `next`s disagree,
/// names decide between them.
fn next_value(evaluator: &mut Evaluator<'_>, next: DefId, slot: FactSlot) -> Term {
    let program = evaluator.program;
    let Some(stored) = program.checked[slot.id()].stored else { return NO };
    let mut seen_from = |owner, other| {
        let value = evaluator.get_towards(next, owner, stored.per.map(|_| other));
        evaluator.pack(slot.id(), &value)
    };
    let own = seen_from(slot.owner(), slot.other());
    if !stored.mutual {
        return own;
    }
    let theirs = seen_from(slot.other(), slot.owner());
    let span = program.rulebook.definitions[next].span();
    let tie = Tie {
        site: TieSite::at(span),
        definition: next,
        place: span.place(),
        chooser: None,
        thing: stored.owner,
        passed_over: slot.other(),
        preferred: vec![slot.owner()],
        key: None,
    };
    let value = if evaluator.favourite == Some(tie.reversal()) { theirs } else { own };
    let differs = evaluator.graph.compare(Op::Differ, own, theirs);
    evaluator.note_tie(tie, differs);
    value
}

impl<'p> Carry<'p> {
    /// Carries the facts that the rules, or the definitions in `asked`, go on to read.
    pub fn new(context: RunContext<'p>, asked: impl IntoIterator<Item = DefId>) -> Self {
        let RunContext { program, combat, .. } = context;
        let is_root = |&id: &DefId| {
            let definition = &program.rulebook.definitions[id];
            matches!(definition.kind(), Kind::Bonus | Kind::Tiebreak | Kind::Step | Kind::Outcome)
                || definition.origin.layer == 0
                || definition.has(Mark::Reported)
        };
        let read = program
            .reach(program.rulebook.ids().filter(is_root).chain(asked), |id| program.checked[id].partner);
        let facts =
            program.of_kind(&[Kind::Fact]).filter(|&id| read[id] && program.checked[id].partner.is_some());
        // More than this could not be read within the work of a round, so that round is refused anyway.
        let slots = facts
            .flat_map(|id| all_slots(program, combat, id))
            .take(context.round_work() as usize / 8)
            .collect();
        let names_a_thing =
            |id: DefId| matches!(program.checked[id].signature.result.scalar, Scalar::Thing(_));
        Self { context, slots, forgets: !program.of_kind(&[Kind::Fact]).any(names_a_thing) }
    }

    pub fn width(&self) -> usize {
        self.context.combat.units.len() + self.slots.len()
    }

    /// The state in which the first round begins.
    pub fn first(&self) -> Vec<i64> {
        let mut state = vec![1; self.context.combat.units.len()];
        state.resize(self.width(), UNSET);
        state
    }

    /// Whether a column decides who is there and who fights whom.
    pub fn is_structural(&self, column: usize) -> bool {
        let slot = column.checked_sub(self.context.combat.units.len()).map(|index| self.slots[index]);
        slot.is_none_or(|slot| slot.id() == self.context.program.core.engages)
    }

    /// An evaluator at the start of a round. `term` gives each fact that is carried and is not structural.
    pub fn begin(
        &self,
        state: &[i64],
        mut term: impl FnMut(&mut Evaluator<'p>, usize) -> Term,
    ) -> Evaluator<'p> {
        let RunContext { program, combat, .. } = self.context;
        let (core, units) = (program.core, combat.units.len());
        let present: Vec<bool> = state[..units].iter().map(|flag| *flag == 1).collect();
        let filed = |unit, other| combat.arc(program, unit, other).map_or(core.none, |(arc, _)| *arc);
        let mut arcs: Vec<Vec<i64>> =
            (0..units).map(|unit| (0..units).map(|other| filed(unit, other)).collect()).collect();
        let carried = || self.slots.iter().zip(units..).filter(|(_, column)| state[*column] != UNSET);
        for (slot, column) in carried().filter(|(slot, _)| slot.id() == core.engages) {
            arcs[slot.owner()][slot.other()] = state[column];
        }
        let arc = |unit: usize, other: usize| match (arcs[unit][other], arcs[other][unit]) {
            _ if !present[unit] || !present[other] || combat.units[unit].side == combat.units[other].side => {
                core.none
            }
            (own, back) if own == core.none && back != core.none => core.front,
            (own, _) => own,
        };
        let engaged = (0..units).map(|unit| (0..units).any(|other| arc(unit, other) != core.none)).collect();
        let mut evaluator = self.context.evaluator(Lineup { present: present.clone(), engaged });
        for slot in all_slots(program, combat, core.engages) {
            if arc(slot.owner(), slot.other()) != filed(slot.owner(), slot.other()) {
                evaluator.write(slot, Term::Known(arc(slot.owner(), slot.other())));
            }
        }
        for (slot, column) in carried().filter(|(slot, _)| slot.id() != core.engages) {
            let term = term(&mut evaluator, column);
            evaluator.write(*slot, term);
        }
        evaluator
    }

    /// Whether a unit is there for the next round, if there is one.
    pub(super) fn stays(evaluator: &mut Evaluator<'_>, unit: usize) -> Term {
        if evaluator.lineup.present[unit] {
            evaluator.get(evaluator.program.core.in_combat, unit)
        } else {
            NO
        }
    }

    /// Whether there is another round.
    pub fn goes_on(evaluator: &mut Evaluator<'_>) -> Term {
        let (program, units) = (evaluator.program, &evaluator.combat.units);
        let engages = program.checked[program.core.engages].partner.unwrap_or(program.core.engages);
        let mut any = NO;
        for (unit, other) in (0..units.len()).flat_map(|unit| (0..unit).map(move |other| (unit, other))) {
            if units[unit].side != units[other].side {
                let mut fights = NO;
                for (from, to) in [(unit, other), (other, unit)] {
                    let arc = evaluator.get_towards(engages, from, Some(to)).term();
                    let attacks = evaluator.graph.compare(Op::Differ, arc, Term::Known(program.core.none));
                    fights = evaluator.graph.or(fights, attacks);
                }
                for end in [unit, other] {
                    let stays = Self::stays(evaluator, end);
                    fights = evaluator.graph.and(fights, stays);
                }
                any = evaluator.graph.or(any, fights);
            }
        }
        let over = evaluator.get(program.core.over, 0);
        evaluator.graph.select(over, NO, any)
    }

    /// For each side, whether it alone holds the field if the combat ends now.
    pub fn prevailing(evaluator: &mut Evaluator<'_>) -> [Term; 2] {
        let [first, second] = [0, 1].map(|side| evaluator.get(evaluator.program.core.prevails, side));
        [(first, second), (second, first)].map(|(own, enemy)| evaluator.graph.compare(Op::Less, enemy, own))
    }

    /// The state at the end of a round, before `tidy`.
    pub fn leave(&self, evaluator: &mut Evaluator<'p>) -> Vec<Term> {
        let program = evaluator.program;
        let mut state: Vec<Term> =
            (0..evaluator.combat.units.len()).map(|unit| Self::stays(evaluator, unit)).collect();
        for slot in &self.slots {
            let is_kept =
                evaluator.spend(8) && !self.is_forgotten(*slot, |unit| evaluator.lineup.present[unit]);
            state.push(match program.checked[slot.id()].partner.filter(|_| is_kept) {
                Some(next) => next_value(evaluator, next, *slot),
                None => Term::Known(UNSET),
            });
        }
        state
    }

    fn is_forgotten(&self, slot: FactSlot, present: impl Fn(usize) -> bool) -> bool {
        let (thing, index) = owner(self.context.program, slot);
        self.forgets && self.context.combat.unit_of(thing, index).is_some_and(|unit| !present(unit))
    }

    /// Drops from a state what cannot matter, so that equal states merge. The error is a fault that matters.
    pub fn tidy(&self, state: &mut [i64], faults: &Faults<'_>) -> Result<(), i64> {
        let (present, facts) = state.split_at_mut(self.context.combat.units.len());
        for (slot, value) in self.slots.iter().zip(facts) {
            // A fact that the file lacks stays missing until something needs it.
            let is_missing =
                is_fault(*value) && faults.missing(*value).is_some_and(|missing| missing.id() == slot.id());
            if is_missing || self.is_forgotten(*slot, |unit| present[unit] == 1) {
                *value = UNSET;
            }
        }
        state.iter().find(|value| is_fault(**value)).map_or(Ok(()), |fault| Err(*fault))
    }
}
