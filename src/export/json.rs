//! Converts a combat to the tables of a JSON combat file.

use serde_json::{Map, Value};

use crate::check::{Program, Scalar};
use crate::combat::{COST, FactSlot, JOINED, ROUND_NUMBER};
use crate::layer::DefId;
use crate::round::RoundStart;
use crate::run::{Combat, Rules};
use crate::syntax::ast::{Kind, Thing};
use crate::syntax::{CANNOT, Dimensions};

pub type JsonObject = Map<String, Value>;

/// Returns what the combat's file states, with no defaults. Printed names stay as they are, in place of their keys.
#[cfg(feature = "web")]
pub fn stated(combat: &Combat) -> JsonObject {
    stated_of(combat, &vec![true; combat.roster.units.len()])
}

/// Returns the file of the round that follows a combat's.
pub fn next_round(combat: &Combat, start: &RoundStart) -> JsonObject {
    stated_of(&combat.starting_from(start), &start.present)
}

/// Puts a combat's `rules`, and the switches that it is played with, at its top.
pub fn with_rules(mut combat: JsonObject, names: &[String], rules: &Rules) -> JsonObject {
    let identity = rules.identity();
    for (key, groups) in [("without", identity.without), ("with", identity.with)] {
        if !groups.is_empty() {
            combat.shift_insert(0, key.to_owned(), groups.into());
        }
    }
    match names {
        [] => None,
        [name] => combat.shift_insert(0, "rules".to_owned(), name.as_str().into()),
        _ => combat.shift_insert(0, "rules".to_owned(), names.into()),
    };
    combat
}

/// Leaves out each unit that is not `present`, and every mention of it.
fn stated_of(combat: &Combat, present: &[bool]) -> JsonObject {
    let (program, roster) = (combat.rules.program(), &combat.roster);
    let values = &mut |id: DefId, owner| {
        let Some(per) = program.checked[id].stored?.per else {
            return stated_value(combat, present, FactSlot::new(program, id, owner, 0));
        };
        let others = roster.in_file_order(per).into_iter();
        let table: JsonObject = others
            .filter(|&other| is_present(combat, present, per, other))
            .filter(|&other| is_stating_end(combat, id, per, owner, other))
            .filter_map(|other| {
                let value = stated_value(combat, present, FactSlot::new(program, id, owner, other))?;
                Some((roster.name(per, other).to_owned(), value))
            })
            .collect();
        if table.is_empty() { None } else { Some(table.into()) }
    };
    build(combat, present, values)
}

fn is_present(combat: &Combat, present: &[bool], thing: Thing, index: usize) -> bool {
    combat.roster.unit_of(thing, index).is_none_or(|unit| present[unit])
}

/// Returns the value that a key of the file gives, or a flag in one of its lists.
fn stated_value(combat: &Combat, present: &[bool], slot: FactSlot) -> Option<Value> {
    let (roster, id) = (&combat.roster, slot.id());
    let result = combat.rules.program().checked[id].signature.result;
    let (value, _) = roster.given.get(&slot)?;
    let names_nobody_absent = |value: &&i64| match result.scalar {
        Scalar::Thing(thing) => is_present(combat, present, thing, **value as usize),
        _ => true,
    };
    if roster.named.contains(&slot) && !roster.flagged.contains(&slot) {
        None
    } else if let Some(dice) = roster.dice.get(&slot) {
        Some(dice.to_string().into())
    } else if result.list {
        let items = roster.lists[*value as usize].iter().filter(names_nobody_absent);
        items.map(|item| value_to_json(combat, id, *item)).collect()
    } else {
        names_nobody_absent(&value).then(|| value_to_json(combat, id, *value))?
    }
}

/// Returns whether a relation between two participants of kind `per` should be written on `owner`.
///
/// The roster holds both ends of an engagement or a mutual relation, but a file states only one. An engagement
/// is written on the attacker, which is the unit that fights with its front. If both do, or the relation is
/// mutual, it is written on the one that comes later in the file.
fn is_stating_end(combat: &Combat, id: DefId, per: Thing, owner: usize, other: usize) -> bool {
    let (program, roster) = (combat.rules.program(), &combat.roster);
    let position = |index| roster.named(per, index).map(|named| named.order);
    let is_later = position(owner) > position(other);
    if id == program.core.engages {
        let attacks_front =
            |unit, foe| roster.arc(program, unit, foe).is_some_and(|(arc, _)| *arc == program.core.front);
        attacks_front(other, owner) && (is_later || !attacks_front(owner, other))
    } else {
        is_later || !program.checked[id].stored.is_some_and(|stored| stored.mutual)
    }
}

/// Returns the facts and outcomes as the rules see them, defaults included.
///
/// It leaves out lists and relations, and whatever needs dice or the score, or cannot be worked out.
#[cfg(feature = "web")]
pub fn evaluated(combat: &Combat) -> JsonObject {
    use crate::run::{Options, OutcomeSource};

    let program = combat.rules.program();
    let mut evaluator = combat.run_context(OutcomeSource::File, &Options::default()).first_round();
    build(combat, &vec![true; combat.roster.units.len()], &mut |id, owner| {
        let checked = &program.checked[id];
        let signature = &checked.signature;
        let is_single = signature.parameters.is_empty() && !signature.result.list;
        if !(signature.effects.is_certain() && is_single) {
            return None;
        }
        let value = evaluator.get_value(id, owner, None);
        let is_target = checked.stored.is_some_and(|stored| stored.is_target);
        let value = if is_target && value.is_out_of_reach() { CANNOT } else { value.term().number()? };
        evaluator.check_budget().ok()?;
        value_to_json(combat, id, value)
    })
}

/// Converts a value of a definition, or one item if it is a list. A participant becomes its name.
fn value_to_json(combat: &Combat, id: DefId, value: i64) -> Option<Value> {
    let program = combat.rules.program();
    match program.checked[id].signature.result.scalar {
        Scalar::Thing(thing) => Some(combat.roster.name(thing, value as usize).into()),
        scalar => constant_to_json(program, scalar, value),
    }
}

/// Converts a flag, an option or a number. Returns `None` for a participant, which only a combat can name.
pub fn constant_to_json(program: &Program, scalar: Scalar, value: i64) -> Option<Value> {
    match scalar {
        Scalar::Flag => Some((value != 0).into()),
        Scalar::Choice(_) | Scalar::Option(_) => {
            program.vocabulary.options.get_index(value as usize).map(|option| option.as_str().into())
        }
        Scalar::Dimensions => Some(Dimensions::unpack(value).to_string().into()),
        Scalar::Number if value == CANNOT => Some("-".into()),
        Scalar::Number => Some(value.into()),
        Scalar::Thing(_) | Scalar::Unknown => None,
    }
}

/// Gives the value to write for a definition and the index of its owner, or `None` to leave the key out.
type ValueSource<'a> = dyn FnMut(DefId, usize) -> Option<Value> + 'a;

/// Builds the tables of a whole combat, with the participants in the order of its file.
fn build(combat: &Combat, present: &[bool], values: &mut ValueSource<'_>) -> JsonObject {
    let roster = &combat.roster;
    let mut order = roster.in_file_order(Thing::Unit);
    let first_side = order.first().map(|unit| roster.units[*unit].side);
    order.retain(|unit| present[*unit]);
    // The first unit's side is the first side, which must not change when that unit leaves.
    if let Some(position) = order.iter().position(|unit| Some(roster.units[*unit].side) == first_side) {
        order[..=position].rotate_right(1);
    }
    let units: Vec<JsonObject> = order.into_iter().map(|unit| build_unit(combat, unit, values)).collect();
    let mut sides = JsonObject::new();
    for side in roster.in_file_order(Thing::Side) {
        let keys = keys_of(combat, Thing::Side, side, values);
        sides.insert(roster.name(Thing::Side, side).to_owned(), keys.into());
    }
    let mut table = JsonObject::new();
    if let Some(title) = &roster.title {
        table.insert("title".to_owned(), title.as_str().into());
    }
    if roster.round > 1 {
        table.insert(ROUND_NUMBER.to_owned(), roster.round.into());
    }
    table.extend(keys_of(combat, Thing::Combat, 0, values));
    table.insert("side".to_owned(), sides.into());
    table.insert("unit".to_owned(), units.into());
    table
}

fn build_unit(combat: &Combat, index: usize, values: &mut ValueSource<'_>) -> JsonObject {
    let roster = &combat.roster;
    let unit = &roster.units[index];
    let mut table = named_table(&unit.named.name);
    table.insert("side".to_owned(), roster.sides[unit.side].name.as_str().into());
    // The first fighter is the rank and file, whose keys go on the unit itself.
    table.extend(keys_of(combat, Thing::Fighter, unit.fighters.start, values));
    table.extend(keys_of(combat, Thing::Unit, index, values));

    let members =
        roster.in_file_order(Thing::Fighter).into_iter().filter(|fighter| unit.fighters.contains(fighter));
    let fighters = members.skip(1).map(|fighter| {
        let mut table = named_table(roster.name(Thing::Fighter, fighter));
        table.extend(keys_of(combat, Thing::Fighter, fighter, values));
        table
    });
    table.insert("fighter".to_owned(), fighters.collect());
    table
}

fn named_table(name: &str) -> JsonObject {
    JsonObject::from_iter([("name".to_owned(), name.into())])
}

/// Returns the keys of one participant, or of the combat itself.
fn keys_of(combat: &Combat, thing: Thing, owner: usize, values: &mut ValueSource<'_>) -> JsonObject {
    let program = combat.rules.program();
    let mut keys = JsonObject::new();
    for id in program.of_kind(&[Kind::Fact, Kind::Outcome]) {
        let definition = &program.rulebook.definitions[id];
        if definition.owner() == Some(thing)
            && let Some(value) = values(id, owner)
        {
            keys.insert(definition.name().to_owned(), value);
        }
    }
    if let Some(fighter) = combat.roster.fighters.get(owner).filter(|_| thing == Thing::Fighter) {
        if fighter.is_guest {
            keys.entry(JOINED).or_insert(true.into());
        }
        if let Some(cost) = fighter.cost {
            keys.insert(
                COST.to_owned(),
                if cost.fract() == 0.0 { (cost as i64).into() } else { cost.into() },
            );
        }
    }
    for listed in combat.roster.listed.iter().filter(|listed| listed.owner == (thing, owner)) {
        if let Value::Array(names) = keys.entry(listed.list).or_insert(Value::Array(Vec::new())) {
            names.push(listed.name.as_str().into());
        }
    }
    keys
}
