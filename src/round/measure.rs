//! What results report without being asked.

use super::Setting;
use crate::check::{Id, Type};
use crate::eval::Walker;
use crate::syntax::ast::{Kind, Mark, Thing};
use crate::tape::{NO, Term};

/// A flag whose chance is reported, or a number whose average is.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub id: Id,
    pub thing: Thing,
    pub owner: usize,
    pub is_flag: bool,
}

/// In the order of the combat file, with the units first.
pub fn measures(Setting { program, combat, .. }: Setting<'_>) -> Vec<Measure> {
    let mut measures = Vec::new();
    for thing in [Thing::Unit, Thing::Fighter, Thing::Side, Thing::Combat] {
        let is_reported = |&id: &Id| {
            let (definition, signature) = (&program.book.definitions[id], &program.rules[id].signature);
            let is_news =
                definition.kind() == Kind::Outcome && thing == Thing::Unit && !definition.has(Mark::Quiet);
            let has_default = program.rules[id].default.is_some();
            definition.owner() == Some(thing)
                && signature.parameters.is_empty()
                && signature.traits.dice.is_none()
                && [Type::FLAG, Type::NUMBER].contains(&signature.result)
                && (definition.has(Mark::Reported)
                    || (is_news && has_default && signature.result == Type::FLAG))
        };
        let ids: Vec<Id> = program.of_kind(&[Kind::Outcome, Kind::Value]).filter(is_reported).collect();
        for owner in combat.as_listed(thing) {
            let is_flag = |id: Id| program.rules[id].signature.result == Type::FLAG;
            measures.extend(ids.iter().map(|&id| Measure { id, thing, owner, is_flag: is_flag(id) }));
        }
    }
    measures
}

impl Measure {
    /// Its value as things stand, which is 0 for a unit that left in an earlier round.
    pub fn read(&self, walker: &mut Walker<'_>) -> Term {
        let has_left =
            walker.combat.unit_of(self.thing, self.owner).is_some_and(|unit| !walker.lineup.present[unit]);
        if has_left { NO } else { walker.get(self.id, self.owner) }
    }
}
