//! The address of one stored value in a combat.

use crate::check::Program;
use crate::layer::DefId;

/// One fact or outcome of one owner, such as the Knights' `models`.
///
/// The fields are narrow because slots are hashed constantly. The limits on definitions and fighters make them fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FactSlot {
    id: u32,
    owner: u16,
    other: u16,
}

impl FactSlot {
    /// `other` is the far end of a relation, and otherwise 0. Both ends of a `mutual` relation share a slot.
    pub fn new(program: &Program, id: DefId, owner: usize, other: usize) -> Self {
        let swap = other < owner && program.checked[id].stored.is_some_and(|stored| stored.mutual);
        let (owner, other) = if swap { (other, owner) } else { (owner, other) };
        Self { id: id.index() as u32, owner: owner as u16, other: other as u16 }
    }

    pub fn id(self) -> DefId {
        DefId::new(self.id as usize)
    }

    /// The index of the side, unit or fighter that it belongs to, or 0 for the combat.
    pub fn owner(self) -> usize {
        self.owner.into()
    }

    /// The index of the far end, if it is a relation.
    pub fn other(self) -> usize {
        self.other.into()
    }
}
