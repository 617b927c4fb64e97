//! A combat as the page holds it: in the shape of a JSON combat file, with every key and value in one spelling.

use serde_json::{Map, Value};

use crate::check::{Program, Scalar};
use crate::combat::FactSlot;
use crate::layer::DefId;
use crate::run::{Combat, Options, OutcomeSource};
use crate::syntax::CANNOT;
use crate::syntax::ast::{Kind, Thing};

pub type JsonObject = Map<String, Value>;

/// A value that is not a thing.
pub fn plain(program: &Program, of: Scalar, value: i64) -> Option<Value> {
    match of {
        Scalar::Flag => Some((value != 0).into()),
        Scalar::Choice(_) | Scalar::Option(_) => {
            program.vocabulary.options.get_index(value as usize).map(|it| it.as_str().into())
        }
        Scalar::Number if value == CANNOT => Some("-".into()),
        Scalar::Number => Some(value.into()),
        Scalar::Thing(_) | Scalar::Unknown => None,
    }
}

fn scalar(combat: &Combat, id: DefId, value: i64) -> Option<Value> {
    match combat.rules.program().checked[id].signature.result.scalar {
        Scalar::Thing(thing) => Some(combat.roster.name(thing, value as usize).into()),
        of => plain(combat.rules.program(), of, value),
    }
}

/// What the combat's file states.
pub fn stated(combat: &Combat) -> JsonObject {
    let (program, roster) = (combat.rules.program(), &combat.roster);
    let given = |id: DefId, owner, other| {
        let (value, _) = roster.given.get(&FactSlot::new(program, id, owner, other))?;
        match program.checked[id].signature.result.list {
            true => roster.lists[*value as usize].iter().map(|value| scalar(combat, id, *value)).collect(),
            false => scalar(combat, id, *value),
        }
    };
    // Only one end of a mutual relation or of an engagement is kept: the attacker's, or else the later unit's.
    let is_kept = |id: DefId, per: Thing, owner: usize, other: usize| {
        let is_later =
            roster.named(per, owner).map(|it| it.order) > roster.named(per, other).map(|it| it.order);
        let is_front =
            |unit, foe| roster.arc(program, unit, foe).is_some_and(|(arc, _)| *arc == program.core.front);
        match id == program.core.engages {
            true => is_front(other, owner) && (is_later || !is_front(owner, other)),
            false => is_later || !program.checked[id].stored.is_some_and(|it| it.mutual),
        }
    };
    sketch(combat, &mut |id, owner| {
        let Some(per) = program.checked[id].stored?.per else { return given(id, owner, 0) };
        let others = roster.as_listed(per).into_iter().filter(|&other| is_kept(id, per, owner, other));
        let table: JsonObject = others
            .filter_map(|other| Some((roster.name(per, other).to_owned(), given(id, owner, other)?)))
            .collect();
        (!table.is_empty()).then(|| table.into())
    })
}

/// Every plain fact as the rules see it, defaults and all, and the values that `also` names.
pub fn read(combat: &Combat, also: &[String]) -> JsonObject {
    let program = combat.rules.program();
    let mut evaluator = combat.run_context(OutcomeSource::File, &Options::default()).first();
    sketch(combat, &mut |id, owner| {
        let (rule, name) = (&program.checked[id], program.rulebook.definitions[id].name());
        let signature = &rule.signature;
        let is_wanted = rule.stored.is_some() || also.iter().any(|it| it == name);
        let is_known = signature.effects.dice.is_none() && signature.effects.score.is_none();
        if !(is_wanted && is_known && signature.parameters.is_empty() && !signature.result.list) {
            return None;
        }
        let value = evaluator.get_towards(id, owner, None);
        let is_target = rule.stored.is_some_and(|stored| stored.is_target);
        let value = if is_target && value.is_cannot() { CANNOT } else { value.term().number()? };
        evaluator.within_limits().ok()?;
        scalar(combat, id, value)
    })
}

/// Lays out whatever `value` has for each definition and each of its owners.
fn sketch(combat: &Combat, value: &mut dyn FnMut(DefId, usize) -> Option<Value>) -> JsonObject {
    let (program, roster) = (combat.rules.program(), &combat.roster);
    let mut fill = |mut table: JsonObject, thing: Thing, owner: usize| {
        for id in program.of_kind(&[Kind::Fact, Kind::Outcome, Kind::Value]) {
            let definition = &program.rulebook.definitions[id];
            if let Some(value) = (definition.owner() == Some(thing)).then(|| value(id, owner)).flatten() {
                table.insert(definition.name().to_owned(), value);
            }
        }
        table
    };
    let entry = |key: &str, text: &str| (key.to_owned(), Value::from(text));
    let mut units = Vec::new();
    for index in roster.as_listed(Thing::Unit) {
        let unit = &roster.units[index];
        let names = [entry("name", &unit.named.name), entry("side", &roster.sides[unit.side].name)];
        let troops = fill(names.into_iter().collect(), Thing::Fighter, unit.fighters.start);
        let mut table = fill(troops, Thing::Unit, index);
        let listed =
            roster.as_listed(Thing::Fighter).into_iter().filter(|it| unit.fighters.contains(it)).skip(1);
        let fighters = listed.map(|it| {
            fill(JsonObject::from_iter([entry("name", roster.name(Thing::Fighter, it))]), Thing::Fighter, it)
        });
        table.insert("fighter".to_owned(), fighters.collect());
        units.push(table);
    }
    let sides: JsonObject = roster
        .as_listed(Thing::Side)
        .into_iter()
        .map(|side| {
            (roster.name(Thing::Side, side).to_owned(), fill(JsonObject::new(), Thing::Side, side).into())
        })
        .collect();
    let mut table = fill(roster.title.iter().map(|title| entry("title", title)).collect(), Thing::Combat, 0);
    table.extend([("side".to_owned(), sides.into()), ("unit".to_owned(), units.into())]);
    table
}
