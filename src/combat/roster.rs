//! A combat that has been checked against a ruleset: who takes part, and the facts given for them.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{DiceAmount, FactSlot, Setting, fold_name};
use crate::check::{Participants, Program};
use crate::diagnostic::Span;
use crate::syntax::ast::Thing;

/// The sides, units and fighters of a combat, which later phases refer to by index.
///
/// They are sorted by name, so that no result depends on their order in the file.
#[derive(Clone, Debug)]
pub struct Roster {
    pub title: Option<String>,
    pub sides: Vec<Named>,
    pub units: Vec<Unit>,
    /// Grouped by unit. A unit's first fighter stands for its troops, and has the unit's name.
    pub fighters: Vec<Fighter>,
    /// Each value that the file gives, and where.
    ///
    /// A flag is 0 or 1. An option, a participant or a list is an index: a list's is into `lists`.
    pub given: FxHashMap<FactSlot, (i64, Span)>,
    /// The facts that the file gives as dice. `given` has the lowest roll of each.
    pub dice: FxHashMap<FactSlot, DiceAmount>,
    /// The members of each list that the file gives, sorted.
    pub lists: Vec<Vec<i64>>,
    /// The slots of `given` that a listed name gives, and no key of their own.
    pub named: FxHashSet<FactSlot>,
    /// Those of `named` that a name gives by being the flag itself, and not by standing for it.
    pub flagged: FxHashSet<FactSlot>,
    /// The listed names that no key can stand in for, in the order of the file.
    pub listed: Vec<Listed>,
    /// The number of the round that the file describes, from 1.
    pub round: i64,
    /// What the rules take for granted, with the printed names that do so.
    pub assumptions: IndexMap<String, IndexSet<String>>,
    /// The settings that have overridden the file.
    pub settings: Vec<Setting>,
}

/// A name in one of a table's lists.
#[derive(Clone, Debug)]
pub struct Listed {
    /// For a unit's table, this is its troops.
    pub owner: (Thing, usize),
    /// `special`, `equipment` or `left_out`.
    pub list: &'static str,
    pub name: String,
}

/// The name of a side, unit or fighter.
#[derive(Clone, Debug)]
pub struct Named {
    /// As first typed.
    pub name: String,
    /// As it is compared. See [`fold_name`].
    pub folded: String,
    pub span: Span,
    /// Rises with its position in the file.
    pub order: usize,
}

#[derive(Clone, Debug)]
pub struct Unit {
    pub named: Named,
    pub side: usize,
    /// Indices into the roster's fighters.
    pub fighters: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Fighter {
    pub named: Named,
    pub unit: usize,
    /// The fighter whose facts it has where it states none. Following these never leads back to it.
    pub copies_from: Option<usize>,
    /// The printed names of its rules that are not modelled.
    pub left_out: IndexSet<String>,
    /// Its points. Those of a unit's troops are for all in the unit who have none of their own.
    pub cost: Option<f64>,
    /// Whether it has joined the unit, and so has no say in the keys of the whole unit.
    pub is_guest: bool,
}

impl Roster {
    /// How many things of a kind there are.
    pub fn count(&self, thing: Thing) -> usize {
        match thing {
            Thing::Combat => 1,
            Thing::Side => self.sides.len(),
            Thing::Unit => self.units.len(),
            Thing::Fighter => self.fighters.len(),
        }
    }

    /// Returns `None` for the combat itself, which has no name.
    pub fn named(&self, thing: Thing, index: usize) -> Option<&Named> {
        match thing {
            Thing::Combat => None,
            Thing::Side => self.sides.get(index),
            Thing::Unit => self.units.get(index).map(|unit| &unit.named),
            Thing::Fighter => self.fighters.get(index).map(|fighter| &fighter.named),
        }
    }

    /// What messages call a thing.
    pub fn name(&self, thing: Thing, index: usize) -> &str {
        self.named(thing, index).map_or("the combat", |named| &named.name)
    }

    /// Returns a fighter's unit, or a unit itself.
    pub fn unit_of(&self, thing: Thing, index: usize) -> Option<usize> {
        match thing {
            Thing::Unit => Some(index),
            Thing::Fighter => Some(self.fighters[index].unit),
            Thing::Combat | Thing::Side => None,
        }
    }

    /// Returns the indices of all the things of a kind, in the order of the file.
    pub fn in_file_order(&self, thing: Thing) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.count(thing)).collect();
        indices.sort_by_key(|&index| self.named(thing, index).map(|named| named.order));
        indices
    }

    /// Returns every thing of a kind that has this name. Only fighters of different units can share one.
    pub fn find(&self, thing: Thing, name: &str) -> Vec<usize> {
        let folded = fold_name(name);
        (0..self.count(thing))
            .filter(|&index| self.named(thing, index).is_some_and(|named| named.folded == folded))
            .collect()
    }

    /// Returns the arc of `other` that `unit` attacks as the combat begins, and where the file says so.
    pub fn arc(&self, program: &Program, unit: usize, other: usize) -> Option<&(i64, Span)> {
        self.given
            .get(&FactSlot::new(program, program.core.engages, unit, other))
            .filter(|(arc, _)| *arc != program.core.none)
    }

    /// Returns the units that `unit` engages as the combat begins.
    pub fn foes(&self, program: &Program, unit: usize) -> Vec<usize> {
        (0..self.units.len()).filter(|&other| self.arc(program, unit, other).is_some()).collect()
    }
}

impl Participants for Roster {
    fn named(&self, name: &str) -> Vec<(Thing, usize)> {
        let matches = |thing| self.find(thing, name).into_iter().map(move |index| (thing, index));
        [Thing::Unit, Thing::Fighter, Thing::Side].into_iter().flat_map(matches).collect()
    }

    fn names(&self) -> Vec<&str> {
        // The fighters cover the units too, since each unit's troops have its name.
        let fighters = self.fighters.iter().map(|fighter| &fighter.named);
        fighters.chain(&self.sides).map(|named| named.name.as_str()).collect()
    }
}
