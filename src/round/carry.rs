//! What one round leaves for the next.
//!
//! A state is a row of numbers: for each unit whether it is still there, and then each fact that has a `next`.

use super::Setting;
use crate::check::{Id, Program, Scalar};
use crate::combat::{Combat, Slot};
use crate::eval::{Faults, Lineup, Tie, TieSite, Walker, owner};
use crate::limits;
use crate::syntax::ast::{Kind, Mark, Thing};
use crate::tape::op::{Op, is_fault};
use crate::tape::{NO, Term};

/// Stands in a state for a fact that is left as the file has it.
pub const UNSET: i64 = limits::NUMBER + 1;

pub struct Carry<'p> {
    setting: Setting<'p>,
    slots: Vec<Slot>,
    /// Whether a unit that has left is beyond every rule's reach, as it is unless some fact names a unit.
    forgets: bool,
}

/// Every slot of a fact or outcome.
pub fn all_slots(program: &Program, combat: &Combat, id: Id) -> impl Iterator<Item = Slot> {
    let (owners, others) = program.rules[id].stored.map_or((0, 0), |stored| {
        (combat.count(stored.owner), combat.count(stored.per.unwrap_or(Thing::Combat)))
    });
    let pairs = (0..owners).flat_map(move |owner| (0..others).map(move |other| (owner, other)));
    pairs.filter_map(move |(owner, other)| {
        Some(Slot::new(program, id, owner, other)).filter(|slot| slot.owner() == owner)
    })
}

/// What a fact becomes, packed. The two ends of a `mutual` relation share a slot, so if their `next`s disagree,
/// names decide between them.
fn next_value(walker: &mut Walker<'_>, next: Id, slot: Slot) -> Term {
    let program = walker.program;
    let Some(stored) = program.rules[slot.id()].stored else { return NO };
    let mut seen_from = |owner, other| {
        let value = walker.get_towards(next, owner, stored.per.map(|_| other));
        walker.pack(slot.id(), &value)
    };
    let own = seen_from(slot.owner(), slot.other());
    if !stored.mutual {
        return own;
    }
    let theirs = seen_from(slot.other(), slot.owner());
    let span = program.book.definitions[next].span();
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
    let value = if walker.favourite == Some(tie.reversal()) { theirs } else { own };
    let differs = walker.graph.compare(Op::Differ, own, theirs);
    walker.note_tie(tie, differs);
    value
}

impl<'p> Carry<'p> {
    /// Carries the facts that the rules, or the definitions in `asked`, go on to read.
    pub fn new(setting: Setting<'p>, asked: impl IntoIterator<Item = Id>) -> Self {
        let Setting { program, combat, .. } = setting;
        let is_root = |&id: &Id| {
            let definition = &program.book.definitions[id];
            matches!(definition.kind(), Kind::Bonus | Kind::Tiebreak | Kind::Step | Kind::Outcome)
                || definition.origin.layer == 0
                || definition.has(Mark::Reported)
        };
        let read = program
            .reach((0..program.rules.len()).filter(is_root).chain(asked), |id| program.rules[id].partner);
        let facts =
            program.of_kind(&[Kind::Fact]).filter(|&id| read[id] && program.rules[id].partner.is_some());
        // More than this could not be read within the work of a round, so that round is refused anyway.
        let slots = facts
            .flat_map(|id| all_slots(program, combat, id))
            .take(setting.round_work() as usize / 8)
            .collect();
        let names_a_thing = |id: Id| matches!(program.rules[id].signature.result.scalar, Scalar::Thing(_));
        Self { setting, slots, forgets: !program.of_kind(&[Kind::Fact]).any(names_a_thing) }
    }

    pub fn width(&self) -> usize {
        self.setting.combat.units.len() + self.slots.len()
    }

    /// The state in which the first round begins.
    pub fn first(&self) -> Vec<i64> {
        let mut state = vec![1; self.setting.combat.units.len()];
        state.resize(self.width(), UNSET);
        state
    }

    /// Whether a column decides who is there and who fights whom.
    pub fn is_structural(&self, column: usize) -> bool {
        let slot = column.checked_sub(self.setting.combat.units.len()).map(|index| self.slots[index]);
        slot.is_none_or(|slot| slot.id() == self.setting.program.core.engages)
    }

    /// A walker at the start of a round. `term` gives each fact that is carried and is not structural.
    pub fn begin(&self, state: &[i64], mut term: impl FnMut(&mut Walker<'p>, usize) -> Term) -> Walker<'p> {
        let Setting { program, combat, .. } = self.setting;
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
        let mut walker = self.setting.walker(Lineup { present: present.clone(), engaged });
        for slot in all_slots(program, combat, core.engages) {
            if arc(slot.owner(), slot.other()) != filed(slot.owner(), slot.other()) {
                walker.write(slot, Term::Known(arc(slot.owner(), slot.other())));
            }
        }
        for (slot, column) in carried().filter(|(slot, _)| slot.id() != core.engages) {
            let term = term(&mut walker, column);
            walker.write(*slot, term);
        }
        walker
    }

    /// Whether a unit is there for the next round, if there is one.
    pub(super) fn stays(walker: &mut Walker<'_>, unit: usize) -> Term {
        if walker.lineup.present[unit] { walker.get(walker.program.core.in_combat, unit) } else { NO }
    }

    /// Whether there is another round.
    pub fn goes_on(walker: &mut Walker<'_>) -> Term {
        let (program, units) = (walker.program, &walker.combat.units);
        let engages = program.rules[program.core.engages].partner.unwrap_or(program.core.engages);
        let mut any = NO;
        for (unit, other) in (0..units.len()).flat_map(|unit| (0..unit).map(move |other| (unit, other))) {
            if units[unit].side != units[other].side {
                let mut fights = NO;
                for (from, to) in [(unit, other), (other, unit)] {
                    let arc = walker.get_towards(engages, from, Some(to)).term();
                    let attacks = walker.graph.compare(Op::Differ, arc, Term::Known(program.core.none));
                    fights = walker.graph.or(fights, attacks);
                }
                for end in [unit, other] {
                    let stays = Self::stays(walker, end);
                    fights = walker.graph.and(fights, stays);
                }
                any = walker.graph.or(any, fights);
            }
        }
        let over = walker.get(program.core.over, 0);
        walker.graph.select(over, NO, any)
    }

    /// For each side, whether it alone holds the field if the combat ends now.
    pub fn prevailing(walker: &mut Walker<'_>) -> [Term; 2] {
        let [first, second] = [0, 1].map(|side| walker.get(walker.program.core.prevails, side));
        [(first, second), (second, first)].map(|(own, enemy)| walker.graph.compare(Op::Less, enemy, own))
    }

    /// The state at the end of a round, before `tidy`.
    pub fn leave(&self, walker: &mut Walker<'p>) -> Vec<Term> {
        let program = walker.program;
        let mut state: Vec<Term> =
            (0..walker.combat.units.len()).map(|unit| Self::stays(walker, unit)).collect();
        for slot in &self.slots {
            let is_kept = walker.spend(8) && !self.is_forgotten(*slot, |unit| walker.lineup.present[unit]);
            state.push(match program.rules[slot.id()].partner.filter(|_| is_kept) {
                Some(next) => next_value(walker, next, *slot),
                None => Term::Known(UNSET),
            });
        }
        state
    }

    fn is_forgotten(&self, slot: Slot, present: impl Fn(usize) -> bool) -> bool {
        let (thing, index) = owner(self.setting.program, slot);
        self.forgets && self.setting.combat.unit_of(thing, index).is_some_and(|unit| !present(unit))
    }

    /// Drops from a state what cannot matter, so that equal states merge. The error is a fault that matters.
    pub fn tidy(&self, state: &mut [i64], faults: &Faults<'_>) -> Result<(), i64> {
        let (present, facts) = state.split_at_mut(self.setting.combat.units.len());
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
