//! Describes the page's form for some rules: a field for each fact and outcome, and a switch for each group.

use serde::Serialize;
use serde_json::Value;

use super::combat_json::constant_to_json;
use crate::check::{Expr, Program, Scalar};
use crate::layer::{DefId, Origin};
use crate::run::Rules;
use crate::syntax::CANNOT;
use crate::syntax::ast::{Kind, Mark, Thing};

/// A fact or an outcome. `web/src/data/field.ts` mirrors it.
#[derive(Serialize)]
pub struct FormField<'a> {
    key: &'a str,
    title: String,
    /// Its `text` note, which the page shows as help.
    text: Option<String>,
    /// `combat`, `side`, `unit` or `fighter`.
    owner: &'static str,
    /// `flag`, `number`, `target`, `dimensions`, `choice`, or the kind of participant that it names.
    kind: &'static str,
    list: bool,
    low: Option<i64>,
    high: Option<i64>,
    /// Whether it may be given as dice, such as `D6`.
    dice: bool,
    /// The options of a choice.
    options: Vec<&'a str>,
    /// Its default, if that is the same in every combat.
    default: Option<Value>,
    /// Whether it has a default of any kind.
    optional: bool,
    /// For a relation, the kind of participant at its far end.
    per: Option<&'static str>,
    mutual: bool,
    own: bool,
    outcome: bool,
    /// Whether the rules mark it as `common`, so that the form shows it from the start.
    common: bool,
    /// Whether a pack or an optional rule declares it. The form shows these from the start too.
    on_trial: bool,
    /// Whether the form has it at all: some rule reads it, and it is not a `quiet` one with a default.
    offered: bool,
}

pub fn fields(rules: &Rules) -> Vec<FormField<'_>> {
    let program = rules.program();
    let switched_on = rules.identity().with;
    let in_play = program.in_play();
    let field = |id: DefId| {
        let (definition, checked) = (&program.rulebook.definitions[id], &program.checked[id]);
        let (stored, result) = (checked.stored?, checked.signature.result);
        let has_default = checked.default.is_some();
        Some(FormField {
            key: definition.name(),
            title: definition.title(),
            text: program.rulebook.filled_note(definition, "text"),
            owner: stored.owner.word(),
            kind: match result.scalar {
                Scalar::Flag => "flag",
                Scalar::Choice(_) => "choice",
                Scalar::Dimensions => "dimensions",
                Scalar::Thing(thing) => thing.word(),
                _ if stored.is_target => "target",
                _ => "number",
            },
            list: result.list,
            low: stored.bounds.low,
            high: stored.bounds.high,
            dice: stored.allows_dice,
            options: match result.scalar {
                Scalar::Choice(choice) => program.rulebook.definitions[choice].options(),
                _ => Vec::new(),
            },
            default: constant_default(program, id)
                .and_then(|value| constant_to_json(program, result.scalar, value)),
            optional: has_default,
            per: stored.per.map(Thing::word),
            mutual: stored.mutual,
            own: stored.own,
            outcome: stored.is_outcome,
            common: definition.has_mark(Mark::Common),
            on_trial: !stored.is_outcome && is_on_trial(program, &switched_on, definition.origin),
            offered: in_play[id] && !(definition.has_mark(Mark::Quiet) && has_default),
        })
    };
    let ids = program.of_kind(&[Kind::Fact, Kind::Outcome]);
    ids.filter(|id| !program.rulebook.definitions[*id].is_shadowed).filter_map(field).collect()
}

/// Returns a fact's default, if it is one constant that always applies.
fn constant_default(program: &Program, id: DefId) -> Option<i64> {
    let [clause] = program.checked[id].default.as_ref()?.clauses.as_slice() else { return None };
    match (&clause.applies, &clause.amount) {
        (Expr::Constant(1), Expr::Constant(value)) => Some(*value),
        (Expr::Constant(1), Expr::Cannot) => Some(CANNOT),
        _ => None,
    }
}

/// Returns whether a definition comes from the visitor's pack, the cookbook, or a group that was switched on.
fn is_on_trial(program: &Program, switched_on: &[String], origin: Origin) -> bool {
    let rulebook = &program.rulebook;
    rulebook.stack.layers[origin.layer].is_pack()
        || origin.group.is_some_and(|group| switched_on.contains(&rulebook.groups[group].syntax.name.text))
}

/// A ruling, house rule or special rule that the visitor can switch on or off.
#[derive(Serialize)]
pub struct GroupSwitch<'a> {
    name: &'a str,
    kind: &'a str,
    title: String,
    /// The note that best explains it.
    text: Option<String>,
    optional: bool,
    on: bool,
}

pub fn groups(rules: &Rules) -> Vec<GroupSwitch<'_>> {
    let mut switches = Vec::new();
    let rulebook = &rules.program().rulebook;
    for group in &rulebook.groups {
        let syntax = &group.syntax;
        // A ruling that only confirms its base declares nothing, so switching it would do nothing.
        if syntax.declarations.is_empty() && syntax.instead_of.is_empty() {
            continue;
        }
        switches.push(GroupSwitch {
            name: &syntax.name.text,
            kind: &syntax.kind,
            title: group.title(),
            text: ["answer", "text", "reason"]
                .iter()
                .find_map(|kind| rulebook.filled_group_note(group, kind)),
            optional: syntax.optional,
            on: group.on,
        });
    }
    switches
}
