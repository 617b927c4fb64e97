//! What the page offers for some rules: a field for each fact and outcome, and a switch for each group.

use serde::Serialize;
use serde_json::Value;

use super::sketch;
use crate::check::{Expr, Program, Scalar};
use crate::layer::{DefId, Origin};
use crate::load::shipped;
use crate::run::Rules;
use crate::syntax::ast::{Annotation, Kind, Mark, Thing};

#[derive(Serialize)]
pub struct Field<'a> {
    key: &'a str,
    title: String,
    text: Option<&'a str>,
    owner: &'static str,
    /// `flag`, `number`, `target`, `choice`, or the thing that it names.
    kind: &'static str,
    list: bool,
    low: Option<i64>,
    high: Option<i64>,
    options: Vec<&'a str>,
    /// Its default, if that is the same in every combat.
    default: Option<Value>,
    /// Whether it has a default of any kind.
    optional: bool,
    per: Option<&'static str>,
    mutual: bool,
    own: bool,
    outcome: bool,
    common: bool,
    /// Whether a pack or an optional rule brings it, so that it is offered as the common ones are.
    on_trial: bool,
    /// Whether it is worth asking for: some rule reads it, and it is not book-keeping.
    offered: bool,
}

pub fn fields(rules: &Rules) -> Vec<Field<'_>> {
    let (program, switched) = (rules.program(), rules.identity().with);
    let in_play = program.in_play();
    let field = |id: DefId| {
        let (definition, rule) = (&program.rulebook.definitions[id], &program.checked[id]);
        let (stored, result) = (rule.stored?, rule.signature.result);
        Some(Field {
            key: definition.name(),
            title: definition.title(),
            text: definition.note("text"),
            owner: stored.owner.word(),
            kind: match result.scalar {
                Scalar::Flag => "flag",
                Scalar::Choice(_) => "choice",
                Scalar::Thing(thing) => thing.word(),
                _ if stored.is_target => "target",
                _ => "number",
            },
            list: result.list,
            low: stored.bounds.low,
            high: stored.bounds.high,
            options: match result.scalar {
                Scalar::Choice(choice) => program.rulebook.definitions[choice].options(),
                _ => Vec::new(),
            },
            default: constant_default(program, id)
                .and_then(|value| sketch::plain(program, result.scalar, value)),
            optional: rule.default.is_some(),
            per: stored.per.map(Thing::word),
            mutual: stored.mutual,
            own: stored.own,
            outcome: stored.is_outcome,
            common: definition.has(Mark::Common),
            on_trial: !stored.is_outcome && is_on_trial(program, &switched, definition.origin),
            offered: in_play[id] && !(definition.has(Mark::Quiet) && rule.default.is_some()),
        })
    };
    program
        .of_kind(&[Kind::Fact, Kind::Outcome])
        .filter(|id| !program.rulebook.is_shadowed(*id))
        .filter_map(field)
        .collect()
}

fn constant_default(program: &Program, id: DefId) -> Option<i64> {
    match program.checked[id].default.as_ref()?.clauses.as_slice() {
        [part] => match (&part.applies, &part.amount) {
            (Expr::Constant(1), Expr::Constant(value)) => Some(*value),
            (Expr::Constant(1), Expr::Cannot) => Some(crate::syntax::CANNOT),
            _ => None,
        },
        _ => None,
    }
}

/// Whether it comes from the user's pack, from the cookbook or from a group that was switched on.
fn is_on_trial(program: &Program, switched: &[String], origin: Origin) -> bool {
    let layer = &program.rulebook.stack.layers[origin.layer];
    !layer.shipped
        || shipped::name_of(&layer.files[0]).starts_with(shipped::COOKBOOK)
        || origin
            .group
            .is_some_and(|group| switched.contains(&program.rulebook.groups[group].syntax.name.text))
}

#[derive(Serialize)]
pub struct GroupSwitch<'a> {
    name: &'a str,
    kind: &'a str,
    title: String,
    text: Option<&'a str>,
    optional: bool,
    on: bool,
}

pub fn groups(rules: &Rules) -> Vec<GroupSwitch<'_>> {
    let rulebook = &rules.program().rulebook;
    // A ruling that only confirms its base has nothing to switch.
    let groups = rulebook.groups.iter().filter(|group| !group.syntax.declarations.is_empty()).map(|group| {
        GroupSwitch {
            name: &group.syntax.name.text,
            kind: &group.syntax.kind,
            title: group.title(),
            text: ["answer", "text", "reason"]
                .iter()
                .find_map(|kind| Annotation::find(&group.syntax.notes, kind)),
            optional: group.syntax.optional,
            on: group.on,
        }
    });
    groups.collect()
}
