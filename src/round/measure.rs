//! What results report without being asked.

use super::RunContext;
use crate::check::Type;
use crate::eval::Evaluator;
use crate::layer::DefId;
use crate::syntax::ast::{Kind, Mark, Thing};
use crate::tape::{NO, Term};

/// A flag whose chance is reported, or a number whose average is.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub id: DefId,
    pub thing: Thing,
    pub owner: usize,
    pub is_flag: bool,
}

/// In the order of the combat file, with the units first.
pub fn measures(RunContext { program, combat, .. }: RunContext<'_>) -> Vec<Measure> {
    let mut measures = Vec::new();
    for thing in [Thing::Unit, Thing::Fighter, Thing::Side, Thing::Combat] {
        let is_reported = |&id: &DefId| {
            let (definition, signature) = (&program.rulebook.definitions[id], &program.checked[id].signature);
            let is_news =
                definition.kind() == Kind::Outcome && thing == Thing::Unit && !definition.has(Mark::Quiet);
            let has_default = program.checked[id].default.is_some();
            definition.owner() == Some(thing)
                && signature.parameters.is_empty()
                && signature.effects.dice.is_none()
                && [Type::FLAG, Type::NUMBER].contains(&signature.result)
                && (definition.has(Mark::Reported)
                    || (is_news && has_default && signature.result == Type::FLAG))
        };
        let ids: Vec<DefId> = program.of_kind(&[Kind::Outcome, Kind::Value]).filter(is_reported).collect();
        for owner in combat.as_listed(thing) {
            let is_flag = |id: DefId| program.checked[id].signature.result == Type::FLAG;
            measures.extend(ids.iter().map(|&id| Measure { id, thing, owner, is_flag: is_flag(id) }));
        }
    }
    measures
}

impl Measure {
    /// Its value as things stand, which is 0 for a unit that left in an earlier round.
    pub fn read(&self, evaluator: &mut Evaluator<'_>) -> Term {
        let has_left = evaluator
            .combat
            .unit_of(self.thing, self.owner)
            .is_some_and(|unit| !evaluator.lineup.present[unit]);
        if has_left { NO } else { evaluator.get(self.id, self.owner) }
    }
}
