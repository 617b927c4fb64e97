//! Finds the slots of a fact or outcome, and the owner of a slot.

use crate::check::Program;
use crate::combat::{FactSlot, Roster};
use crate::layer::DefId;
use crate::syntax::ast::Thing;

/// Returns the kind and the index of the thing that a slot belongs to.
pub fn slot_owner(program: &Program, slot: FactSlot) -> (Thing, usize) {
    (program.rulebook.definitions[slot.id()].owner().unwrap_or(Thing::Combat), slot.owner())
}

/// Returns every slot of a fact or outcome. The two ends of a `mutual` relation share one, which comes once.
pub fn all_slots(program: &Program, roster: &Roster, id: DefId) -> impl Iterator<Item = FactSlot> {
    let (owners, others) = program.checked[id].stored.map_or((0, 0), |stored| {
        (roster.count(stored.owner), roster.count(stored.per.unwrap_or(Thing::Combat)))
    });
    let pairs = (0..owners).flat_map(move |owner| (0..others).map(move |other| (owner, other)));
    pairs.filter_map(move |(owner, other)| {
        let slot = FactSlot::new(program, id, owner, other);
        (slot.owner() == owner).then_some(slot)
    })
}
