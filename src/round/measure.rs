//! Measures: the outcomes and values that results report without being asked.

use super::context::RunContext;
use crate::check::{Program, Type};
use crate::eval::Evaluator;
use crate::layer::DefId;
use crate::syntax::ast::{Kind, Mark, Thing};
use crate::tape::{NO, Term};

/// A flag whose chance is reported, or a number whose average is, for one owner.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub id: DefId,
    pub thing: Thing,
    pub owner: usize,
    pub is_flag: bool,
}

/// Returns a combat's measures: those of units first, and each kind of owner in the order of the combat file.
pub fn measures(RunContext { program, roster, .. }: RunContext<'_>) -> Vec<Measure> {
    let is_flag = |id: DefId| program.checked[id].signature.result == Type::FLAG;
    let mut measures = Vec::new();
    for thing in [Thing::Unit, Thing::Fighter, Thing::Side, Thing::Combat] {
        let ids: Vec<DefId> = program
            .of_kind(&[Kind::Outcome, Kind::Value])
            .filter(|id| is_measured(program, *id, thing))
            .collect();
        for owner in roster.in_file_order(thing) {
            measures.extend(ids.iter().map(|&id| Measure { id, thing, owner, is_flag: is_flag(id) }));
        }
    }
    measures
}

/// A plain flag or number is measured if it is marked `reported`. So is a unit's flag outcome that has a default,
/// unless it is marked `quiet`.
fn is_measured(program: &Program, id: DefId, thing: Thing) -> bool {
    let (definition, checked) = (&program.rulebook.definitions[id], &program.checked[id]);
    let signature = &checked.signature;
    let is_plain = signature.parameters.is_empty()
        && signature.effects.dice.is_none()
        && [Type::FLAG, Type::NUMBER].contains(&signature.result);
    let is_unit_fate = definition.kind() == Kind::Outcome
        && thing == Thing::Unit
        && signature.result == Type::FLAG
        && checked.default.is_some()
        && !definition.has_mark(Mark::Quiet);
    definition.owner() == Some(thing) && is_plain && (definition.has_mark(Mark::Reported) || is_unit_fate)
}

impl Measure {
    /// Returns its present value, which is 0 if its unit left in an earlier round.
    pub fn read(&self, evaluator: &mut Evaluator<'_>) -> Term {
        let unit = evaluator.roster.unit_of(self.thing, self.owner);
        let has_left = unit.is_some_and(|unit| !evaluator.lineup.present[unit]);
        if has_left { NO } else { evaluator.get(self.id, self.owner) }
    }
}
