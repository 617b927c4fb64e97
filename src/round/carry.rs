//! The passage from one round to the next: whether there is one, and the [`RoundState`] in which it begins.

use super::context::RunContext;
use super::state::{RoundState, UNSET};
use crate::check::Scalar;
use crate::combat::FactSlot;
use crate::eval::{Evaluator, Faults, Lineup, Tie, TieSite, all_slots, slot_owner};
use crate::layer::DefId;
use crate::syntax::ast::{Kind, Mark};
use crate::tape::op::{Op, as_fault};
use crate::tape::{FaultCode, NO, Term};

/// The work that is counted for each slot that a round hands on.
const SLOT_COST: usize = 8;

/// A [`RoundState`] in terms of the combat's units and facts.
#[derive(Clone, PartialEq)]
pub struct RoundStart {
    /// For each unit, whether it is still there.
    pub present: Vec<bool>,
    /// The value of `engages` from each unit to each other.
    pub arcs: Vec<Vec<i64>>,
    /// The packed value of each other fact that has been carried.
    pub facts: Vec<(FactSlot, i64)>,
}

/// The layout of one combat's states. It converts between a state and an evaluator.
pub struct Carry<'p> {
    context: RunContext<'p>,
    /// The slot of each column after those of the units.
    slots: Vec<FactSlot>,
    /// Whether the facts of a unit that has left can be dropped. No rule can reach such a unit, unless some fact
    /// has a side, unit or fighter as its value.
    forgets_absent_units: bool,
}

impl<'p> Carry<'p> {
    /// Carries each fact that has a `next`, if the rules or the definitions in `asked` can read it.
    pub fn new(context: RunContext<'p>, asked: impl IntoIterator<Item = DefId>) -> Self {
        let RunContext { program, roster, .. } = context;
        let is_root = |&id: &DefId| {
            let definition = &program.rulebook.definitions[id];
            matches!(definition.kind(), Kind::Bonus | Kind::Tiebreak | Kind::Step | Kind::Outcome)
                || definition.origin.layer == 0
                || definition.has_mark(Mark::Reported)
        };
        let next_of = |id: DefId| program.checked[id].partner;
        let is_read = program.reachable_from(program.rulebook.ids().filter(is_root).chain(asked), next_of);
        let facts = program.of_kind(&[Kind::Fact]).filter(|&id| is_read[id] && next_of(id).is_some());
        // A round could not pay to hand on more slots than this, so it would be refused anyway.
        let most_slots = context.round_work() as usize / SLOT_COST;
        let slots = facts.flat_map(|id| all_slots(program, roster, id)).take(most_slots).collect();
        let holds_a_thing =
            |id: DefId| matches!(program.checked[id].signature.result.scalar, Scalar::Thing(_));
        Self { context, slots, forgets_absent_units: !program.of_kind(&[Kind::Fact]).any(holds_a_thing) }
    }

    fn unit_count(&self) -> usize {
        self.context.roster.units.len()
    }

    /// The number of columns in a state.
    pub(super) fn width(&self) -> usize {
        self.unit_count() + self.slots.len()
    }

    /// Returns the state in which the first round begins.
    pub fn initial_state(&self) -> RoundState {
        let mut columns = vec![1; self.unit_count()];
        columns.resize(self.width(), UNSET);
        RoundState { columns }
    }

    /// Whether a column decides who is present or who fights whom. The evaluator needs those to be known numbers.
    pub(super) fn is_structural(&self, column: usize) -> bool {
        column < self.unit_count()
            || self.slots[column - self.unit_count()].id() == self.context.program.core.engages
    }

    fn present(&self, state: &RoundState) -> Vec<bool> {
        state.columns[..self.unit_count()].iter().map(|flag| *flag == 1).collect()
    }

    /// Returns each slot that a state sets, with its column.
    fn set_slots(&self, state: &RoundState) -> impl Iterator<Item = (FactSlot, usize)> {
        self.slots.iter().copied().zip(self.unit_count()..).filter(|(_, column)| state[*column] != UNSET)
    }

    /// Returns an evaluator at the start of a round. `term_for` supplies the value of each column that is set and
    /// is not structural, as a known number or as an input of the graph.
    pub fn begin_round(
        &self,
        state: &RoundState,
        mut term_for: impl FnMut(&mut Evaluator<'p>, usize) -> Term,
    ) -> Evaluator<'p> {
        let RunContext { program, roster, .. } = self.context;
        let core = program.core;
        let present = self.present(state);
        let arcs = self.arcs(state, &present);
        let engaged = arcs.iter().map(|from_unit| from_unit.iter().any(|arc| *arc != core.none)).collect();
        let mut evaluator = self.context.evaluator(Lineup { present, engaged });
        for slot in all_slots(program, roster, core.engages) {
            let arc = arcs[slot.owner()][slot.other()];
            if arc != self.arc_in_file(slot.owner(), slot.other()) {
                evaluator.write(slot, Term::Known(arc));
            }
        }
        for (slot, column) in self.set_slots(state).filter(|(slot, _)| slot.id() != core.engages) {
            let term = term_for(&mut evaluator, column);
            evaluator.write(slot, term);
        }
        evaluator
    }

    /// Returns what a state says: who is there, who fights whom, and each other fact that it sets.
    pub fn describe(&self, state: &RoundState) -> RoundStart {
        let present = self.present(state);
        let facts = self.set_slots(state).filter(|(slot, _)| slot.id() != self.context.program.core.engages);
        RoundStart {
            arcs: self.arcs(state, &present),
            present,
            facts: facts.map(|(slot, column)| (slot, state[column])).collect(),
        }
    }

    fn arc_in_file(&self, unit: usize, other: usize) -> i64 {
        let RunContext { program, roster, .. } = self.context;
        roster.arc(program, unit, other).map_or(program.core.none, |(arc, _)| *arc)
    }

    /// Returns the value of `engages` from each unit to each other. Only enemies that are both present fight, and a
    /// unit that is engaged without engaging back fights its enemy's front.
    fn arcs(&self, state: &RoundState, present: &[bool]) -> Vec<Vec<i64>> {
        let (core, units) = (self.context.program.core, &self.context.roster.units);
        let table = |arc: &dyn Fn(usize, usize) -> i64| -> Vec<Vec<i64>> {
            (0..units.len()).map(|unit| (0..units.len()).map(|other| arc(unit, other)).collect()).collect()
        };
        let mut stated = table(&|unit, other| self.arc_in_file(unit, other));
        for (slot, column) in self.set_slots(state).filter(|(slot, _)| slot.id() == core.engages) {
            stated[slot.owner()][slot.other()] = state[column];
        }
        table(&|unit, other| {
            if !present[unit] || !present[other] || units[unit].side == units[other].side {
                core.none
            } else if stated[unit][other] == core.none && stated[other][unit] != core.none {
                core.front
            } else {
                stated[unit][other]
            }
        })
    }

    /// Returns whether a unit is present in the next round, if there is one.
    pub(super) fn stays(evaluator: &mut Evaluator<'_>, unit: usize) -> Term {
        if evaluator.lineup.present[unit] {
            evaluator.get(evaluator.program.core.in_combat, unit)
        } else {
            NO
        }
    }

    /// Returns whether there is another round: the rules do not end the combat, and two enemies will still fight.
    pub fn goes_on(evaluator: &mut Evaluator<'_>) -> Term {
        let units = &evaluator.roster.units;
        let mut any_fight = NO;
        for unit in 0..units.len() {
            for other in (0..unit).filter(|other| units[*other].side != units[unit].side) {
                let fight = Self::will_fight(evaluator, unit, other);
                any_fight = evaluator.graph.or(any_fight, fight);
            }
        }
        let is_over = evaluator.get(evaluator.program.core.over, 0);
        evaluator.graph.select(is_over, NO, any_fight)
    }

    /// Returns whether two units both stay, and either engages the other in the next round.
    fn will_fight(evaluator: &mut Evaluator<'_>, unit: usize, other: usize) -> Term {
        let core = evaluator.program.core;
        let next_engages = evaluator.program.checked[core.engages].partner.unwrap_or(core.engages);
        let mut fight = NO;
        for (from, to) in [(unit, other), (other, unit)] {
            let arc = evaluator.get_value(next_engages, from, Some(to)).term();
            let engages = evaluator.graph.compare(Op::NotEqual, arc, Term::Known(core.none));
            fight = evaluator.graph.or(fight, engages);
        }
        for end in [unit, other] {
            let stays = Self::stays(evaluator, end);
            fight = evaluator.graph.and(fight, stays);
        }
        fight
    }

    /// Returns, for each side, whether it alone holds the field if the combat ends now.
    pub fn prevailing(evaluator: &mut Evaluator<'_>) -> [Term; 2] {
        let [first, second] = [0, 1].map(|side| evaluator.get(evaluator.program.core.prevails, side));
        [(first, second), (second, first)].map(|(own, enemy)| evaluator.graph.compare(Op::Less, enemy, own))
    }

    /// Returns a term for each column of the next round's state. Once they are numbers, [`normalize`](Self::normalize) them.
    pub fn next_state(&self, evaluator: &mut Evaluator<'p>) -> Vec<Term> {
        let mut columns: Vec<Term> =
            (0..self.unit_count()).map(|unit| Self::stays(evaluator, unit)).collect();
        for &slot in &self.slots {
            let is_kept =
                evaluator.spend(SLOT_COST) && !self.is_forgotten(slot, |unit| evaluator.lineup.present[unit]);
            columns.push(match self.context.program.checked[slot.id()].partner {
                Some(next) if is_kept => next_value(evaluator, next, slot),
                _ => Term::Known(UNSET),
            });
        }
        columns
    }

    fn is_forgotten(&self, slot: FactSlot, is_present: impl Fn(usize) -> bool) -> bool {
        let (thing, index) = slot_owner(self.context.program, slot);
        self.forgets_absent_units
            && self.context.roster.unit_of(thing, index).is_some_and(|unit| !is_present(unit))
    }

    /// Unsets the columns that cannot matter, so that equivalent states are equal. Fails if a fault remains.
    pub fn normalize(&self, state: &mut RoundState, faults: &Faults<'_>) -> Result<(), FaultCode> {
        let (present, facts) = state.columns.split_at_mut(self.unit_count());
        let core = &self.context.program.core;
        for (slot, value) in self.slots.iter().zip(facts) {
            // A fact that the combat file lacks stays missing. That is an error only when something needs it.
            let missing = as_fault(*value).and_then(|fault| faults.missing(fault));
            if missing.is_some_and(|missing| missing.id() == slot.id())
                || self.is_forgotten(*slot, |unit| present[unit] == 1)
            {
                *value = UNSET;
            } else if slot.id() == core.engages && present[slot.other()] != 1 && as_fault(*value).is_none() {
                *value = core.none;
            }
        }
        state.columns.iter().find_map(|value| as_fault(*value)).map_or(Ok(()), Err)
    }
}

/// Returns the packed value that a fact's `next` gives it. The two ends of a `mutual` relation share a slot, so if
/// they disagree, that is a tie which names decide.
fn next_value(evaluator: &mut Evaluator<'_>, next: DefId, slot: FactSlot) -> Term {
    let program = evaluator.program;
    let Some(stored) = program.checked[slot.id()].stored else { return NO };
    let mut value_from = |owner, other| {
        let value = evaluator.get_value(next, owner, stored.per.is_some().then_some(other));
        evaluator.pack(slot.id(), &value)
    };
    let from_owner = value_from(slot.owner(), slot.other());
    if !stored.mutual {
        return from_owner;
    }
    let from_other = value_from(slot.other(), slot.owner());
    let span = program.rulebook.definitions[next].span();
    let tie = Tie {
        site: TieSite::at(span),
        definition: next,
        place: span.file_and_line(),
        chooser: None,
        thing: stored.owner,
        passed_over: slot.other(),
        preferred: vec![slot.owner()],
        key: None,
    };
    let value = if evaluator.tie_override == Some(tie.reversal()) { from_other } else { from_owner };
    let disagree = evaluator.graph.compare(Op::NotEqual, from_owner, from_other);
    evaluator.record_tie(tie, disagree);
    value
}
