//! Works out what the page draws of each unit, from the `drawn_` values that `core` declares and a game amends.

use std::sync::LazyLock;

use serde::Serialize;

use crate::check::{Program, Query, Scalar, Type};
use crate::diagnostic::{Diagnostics, Source};
use crate::eval::Evaluator;
use crate::layer::{DefId, Namespace};
use crate::run::{Combat, Options, OutcomeSource};
use crate::syntax::ast::Thing;
use crate::syntax::{self, Dimensions};

/// Stand-ins for the values, for rules that were written before `core` had them.
static STAND_INS: LazyLock<toml::Table> =
    LazyLock::new(|| include_str!("../../rules/releases/1.0.0-picture.toml").parse().unwrap_or_default());

const VALUES: [(Thing, &str, Type); 5] = [
    (Thing::Fighter, "drawn_models", Type::NUMBER),
    (Thing::Fighter, "drawn_slain", Type::NUMBER),
    (Thing::Unit, "drawn_width", Type::NUMBER),
    (Thing::Unit, "drawn_base", Type::one(Scalar::Dimensions)),
    (Thing::Unit, "drawn_banner", Type::FLAG),
];

/// `web/src/engine/protocol.ts` mirrors it. A number is `None` if the rules do not say, or the combat lacks a fact.
#[derive(Serialize)]
pub struct DrawnUnit<'a> {
    name: &'a str,
    side: &'a str,
    /// Its troops, and then its listed fighters.
    fighters: Vec<DrawnFighter>,
    width: Option<i64>,
    base: Option<Dimensions>,
    banner: bool,
}

#[derive(Serialize)]
struct DrawnFighter {
    models: Option<i64>,
    slain: Option<i64>,
}

/// Where one of the values comes from.
enum Reading {
    Amended(DefId),
    StandIn(Box<Query>),
    Unknown,
}

impl Reading {
    fn read<'p>(&'p self, evaluator: &mut Evaluator<'p>, owner: usize) -> Option<i64> {
        let value = match self {
            Self::Amended(id) => evaluator.get_value(*id, owner, None),
            Self::StandIn(query) => evaluator.eval_query_about(query, owner),
            Self::Unknown => return None,
        };
        evaluator.check_budget().ok()?;
        value.term().number()
    }
}

/// Returns the units in the order of the combat's file.
pub fn drawn_units(combat: &Combat) -> Vec<DrawnUnit<'_>> {
    let roster = &combat.roster;
    let [models, slain, width, base, banner] = readings(combat.rules.program());
    let evaluator = &mut combat.run_context(OutcomeSource::File, &Options::default()).first_round();
    let mut units = Vec::new();
    for index in roster.in_file_order(Thing::Unit) {
        let unit = &roster.units[index];
        let fighters = unit.fighters.clone().map(|fighter| DrawnFighter {
            models: models.read(evaluator, fighter),
            slain: slain.read(evaluator, fighter),
        });
        units.push(DrawnUnit {
            name: &unit.named.name,
            side: &roster.sides[unit.side].name,
            fighters: fighters.collect(),
            width: width.read(evaluator, index),
            base: base.read(evaluator, index).map(Dimensions::unpack),
            banner: banner.read(evaluator, index) == Some(1),
        });
    }
    units
}

fn readings(program: &Program) -> [Reading; 5] {
    let rulebook = &program.rulebook;
    let amended = |thing, name| {
        let id = rulebook.find_in_layer(Some(0), Namespace::Readable, Some(thing), name)?;
        (!rulebook.definitions[id].amendments.is_empty()).then_some(id)
    };
    VALUES.map(|(thing, name, expected)| match amended(thing, name) {
        Some(id) => {
            let signature = &program.checked[id].signature;
            let is_usable = signature.effects.is_certain() && signature.result == expected;
            if is_usable { Reading::Amended(id) } else { Reading::Unknown }
        }
        None => stand_in(program, thing, name, expected)
            .map_or(Reading::Unknown, |query| Reading::StandIn(query.into())),
    })
}

/// Returns the first stand-in for a value whose names the rules have.
fn stand_in(program: &Program, thing: Thing, name: &str, expected: Type) -> Option<Query> {
    STAND_INS.get(name)?.as_array()?.iter().filter_map(toml::Value::as_str).find_map(|text| {
        let source = Source::new(name, text);
        let expr = syntax::parse_expression(&source, 0..source.text().len(), &mut Diagnostics::default())?;
        let query = program.query_about(thing, &expr, expected).ok()?;
        let is_certain = |id: &DefId| program.checked[*id].signature.effects.is_certain();
        query.reads.iter().all(is_certain).then_some(query)
    })
}
