//! TOML, JSON and examples to one combat, checked against a ruleset's facts.

mod bind;
mod document;
mod draft;
mod engagement;
mod roster;
mod slip;
mod unknown;
mod value;

use std::ops::Range;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

pub use bind::bind;
pub use draft::Draft;

use crate::check::{Participants, Program};
use crate::diagnostic::Span;
use crate::layer::DefId;
use crate::syntax::ast::Thing;

/// Sides and units are in order of name, so that no result depends on the order of the file.
#[derive(Clone, Debug)]
pub struct Roster {
    pub title: Option<String>,
    pub sides: Vec<Named>,
    pub units: Vec<Unit>,
    /// Each unit's fighters stand together, its troops first.
    pub fighters: Vec<Fighter>,
    /// What the file states, and where. A list is given by its place in `lists`.
    pub given: FxHashMap<FactSlot, (i64, Span)>,
    pub lists: Vec<Vec<i64>>,
}

#[derive(Clone, Debug)]
pub struct Named {
    /// As first typed.
    pub name: String,
    pub folded: String,
    pub span: Span,
    /// Its place in the file.
    pub order: usize,
}

#[derive(Clone, Debug)]
pub struct Unit {
    pub named: Named,
    pub side: usize,
    pub fighters: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Fighter {
    pub named: Named,
    pub unit: usize,
}

/// One fact or outcome of one owner and, in a relation, towards one other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FactSlot {
    id: u32,
    owner: u16,
    other: u16,
}

impl FactSlot {
    /// Both ends of a `mutual` relation share a slot.
    pub fn new(program: &Program, id: DefId, owner: usize, other: usize) -> Self {
        let swap = other < owner && program.checked[id].stored.is_some_and(|stored| stored.mutual);
        let (owner, other) = if swap { (other, owner) } else { (owner, other) };
        Self { id: id.index() as u32, owner: owner as u16, other: other as u16 }
    }

    pub fn id(self) -> DefId {
        DefId::new(self.id as usize)
    }

    pub fn owner(self) -> usize {
        self.owner.into()
    }

    pub fn other(self) -> usize {
        self.other.into()
    }
}

impl Roster {
    pub fn count(&self, thing: Thing) -> usize {
        match thing {
            Thing::Combat => 1,
            Thing::Side => self.sides.len(),
            Thing::Unit => self.units.len(),
            Thing::Fighter => self.fighters.len(),
        }
    }

    pub fn named(&self, thing: Thing, index: usize) -> Option<&Named> {
        match thing {
            Thing::Combat => None,
            Thing::Side => self.sides.get(index),
            Thing::Unit => self.units.get(index).map(|unit| &unit.named),
            Thing::Fighter => self.fighters.get(index).map(|fighter| &fighter.named),
        }
    }

    pub fn name(&self, thing: Thing, index: usize) -> &str {
        self.named(thing, index).map_or("the combat", |named| &named.name)
    }

    /// The unit that a unit or fighter is, or is in.
    pub fn unit_of(&self, thing: Thing, index: usize) -> Option<usize> {
        match thing {
            Thing::Unit => Some(index),
            Thing::Fighter => Some(self.fighters[index].unit),
            _ => None,
        }
    }

    /// The things of a kind, in the order of the file.
    pub fn as_listed(&self, thing: Thing) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.count(thing)).collect();
        indices.sort_by_key(|&index| self.named(thing, index).map(|named| named.order));
        indices
    }

    pub fn find(&self, thing: Thing, name: &str) -> Vec<usize> {
        let folded = fold_name(name);
        (0..self.count(thing))
            .filter(|&index| self.named(thing, index).is_some_and(|named| named.folded == folded))
            .collect()
    }
}

impl Participants for Roster {
    fn named(&self, name: &str) -> Vec<(Thing, usize)> {
        let of = |thing| self.find(thing, name).into_iter().map(move |index| (thing, index));
        [Thing::Unit, Thing::Fighter, Thing::Side].into_iter().flat_map(of).collect()
    }

    fn names(&self) -> Vec<&str> {
        self.fighters
            .iter()
            .map(|fighter| &fighter.named)
            .chain(&self.sides)
            .map(|named| named.name.as_str())
            .collect()
    }
}

/// Names match across letter case, spacing, Unicode normal forms and curly apostrophes.
pub fn fold_name(name: &str) -> String {
    let straight = |c| if matches!(c, '’' | '‘' | 'ʼ') { '\'' } else { c };
    let name: String = name.nfkc().map(straight).flat_map(char::to_lowercase).collect();
    name.split(crate::syntax::token::is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Keys and options match as names do, and a space or a hyphen stands for an underscore.
pub fn fold_key(key: &str) -> String {
    fold_name(key).replace([' ', '-'], "_")
}
