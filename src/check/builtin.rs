//! The names that need no declaring: functions, subjects such as `unit`, and members such as `side.units`.

use super::ir::Navigation;
use super::types::{Scalar, Type};
use crate::syntax::ast::Thing;

/// A built-in function. `Scope::call` checks each one and lowers it to the IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Abs,
    All,
    Amended,
    Any,
    BeforeLimits,
    Best,
    Count,
    CountUntil,
    DepthOf,
    Double,
    Given,
    Highest,
    HighestRoll,
    Lowest,
    LowestRoll,
    Max,
    Min,
    Natural,
    OneOf,
    PerModel,
    Roll,
    Rolled,
    ScoreOf,
    Sum,
    UpTo,
    WidthOf,
}

/// Each function with its name, and an example of a call for errors and editors to show.
const FUNCTIONS: &[(Function, &str, &str)] = &[
    (Function::Abs, "abs", "abs(side.score - enemy.score)"),
    (Function::All, "all", "all(u in side.units where u.in_combat)"),
    (Function::Amended, "amended", "amended(unit.in_combat)"),
    (Function::Any, "any", "any(u in side.units where u.in_combat)"),
    (Function::BeforeLimits, "before_limits", "before_limits(side.margin)"),
    (Function::Best, "best", "best(u in side.units by count(u.fighters))"),
    (Function::Count, "count", "count(side.units)"),
    (Function::CountUntil, "count_until", "count_until(5, 2, d6 >= 4)"),
    (Function::DepthOf, "depth_of", "depth_of(DIMENSIONS)"),
    (Function::Double, "double", "double(1, 2d6)"),
    (Function::Given, "given", "given(unit.engages(other))"),
    (Function::Highest, "highest", "highest(2, roll(3, d6))"),
    (Function::HighestRoll, "highest_roll", "highest_roll(2d6)"),
    (Function::Lowest, "lowest", "lowest(2, roll(3, d6))"),
    (Function::LowestRoll, "lowest_roll", "lowest_roll(2d6)"),
    (Function::Max, "max", "max(0, side.score)"),
    (Function::Min, "min", "min(3, side.score)"),
    (Function::Natural, "natural", "natural(ROLL)"),
    (Function::OneOf, "one_of", "one_of(enemy.units)"),
    (Function::PerModel, "per_model", "per_model(MODELS, AMOUNT)"),
    (Function::Roll, "roll", "roll(3, d6)"),
    (Function::Rolled, "rolled", "rolled(AMOUNT)"),
    (Function::ScoreOf, "score_of", "score_of([unit])"),
    (Function::Sum, "sum", "sum(count(u.fighters) for u in side.units)"),
    (Function::UpTo, "up_to", "up_to(count(side.units))"),
    (Function::WidthOf, "width_of", "width_of(DIMENSIONS)"),
];

impl Function {
    pub fn all() -> impl Iterator<Item = Self> {
        FUNCTIONS.iter().map(|(function, ..)| *function)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        FUNCTIONS.iter().find(|(_, known, _)| *known == name).map(|(function, ..)| *function)
    }

    pub fn name(self) -> &'static str {
        FUNCTIONS.iter().find(|(function, ..)| *function == self).map_or("", |(_, name, _)| name)
    }

    pub fn example(self) -> &'static str {
        FUNCTIONS.iter().find(|(function, ..)| *function == self).map_or("", |(.., example)| example)
    }
}

/// The names for what a rule is about, and for what that belongs to.
pub const SUBJECTS: [&str; 5] = ["combat", "side", "enemy", "unit", "fighter"];

/// What the clauses of a relation call the thing at its far end.
pub const OTHER: &str = "other";

/// A built-in member that leads from one thing to others, such as `side.units`.
pub struct BuiltInMember {
    owner: Thing,
    name: &'static str,
    pub navigation: Navigation,
    pub ty: Type,
}

const fn one(owner: Thing, name: &'static str, navigation: Navigation, to: Thing) -> BuiltInMember {
    BuiltInMember { owner, name, navigation, ty: Type::thing(to) }
}

const fn many(owner: Thing, name: &'static str, navigation: Navigation, to: Thing) -> BuiltInMember {
    BuiltInMember { owner, name, navigation, ty: Type::list(Scalar::Thing(to)) }
}

/// The only other built-in members are the numbers `score` and `points.BONUS`.
const MEMBERS: &[BuiltInMember] = &[
    many(Thing::Combat, "sides", Navigation::Sides, Thing::Side),
    many(Thing::Combat, "units", Navigation::Units, Thing::Unit),
    many(Thing::Combat, "fighters", Navigation::Fighters, Thing::Fighter),
    one(Thing::Side, "enemy", Navigation::Enemy, Thing::Side),
    many(Thing::Side, "units", Navigation::SideUnits, Thing::Unit),
    many(Thing::Side, "bystanders", Navigation::Bystanders, Thing::Unit),
    one(Thing::Unit, "side", Navigation::Side, Thing::Side),
    many(Thing::Unit, "fighters", Navigation::UnitFighters, Thing::Fighter),
    one(Thing::Unit, "troops", Navigation::Troops, Thing::Fighter),
    one(Thing::Fighter, "unit", Navigation::Unit, Thing::Unit),
];

pub fn built_in_member(owner: Thing, name: &str) -> Option<&'static BuiltInMember> {
    MEMBERS.iter().find(|member| member.owner == owner && member.name == name)
}

/// The type of one of the [`built_in_names`] of an owner.
pub fn built_in_member_type(owner: Thing, name: &str) -> Type {
    built_in_member(owner, name).map_or(Type::NUMBER, |member| member.ty)
}

/// The built-in members of an owner or, with no owner, the subjects.
pub fn built_in_names(owner: Option<Thing>) -> Vec<&'static str> {
    let members = MEMBERS.iter().filter(|member| Some(member.owner) == owner).map(|member| member.name);
    match owner {
        None => SUBJECTS.to_vec(),
        Some(Thing::Side) => members.chain(["score", "points"]).collect(),
        Some(Thing::Unit) => members.chain(["points"]).collect(),
        Some(_) => members.collect(),
    }
}

pub fn is_built_in(owner: Option<Thing>, name: &str) -> bool {
    built_in_names(owner).contains(&name)
}
