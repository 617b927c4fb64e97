//! Describes the page's form for some rules: a field for each fact and outcome, and a switch for each group.

use serde::Serialize;
use serde_json::Value;

use crate::check::{Expr, Program, Scalar};
use crate::export::constant_to_json;
use crate::layer::{DefId, Origin};
use crate::run::Rules;
use crate::syntax::CANNOT;
use crate::syntax::ast::{Annotation, Kind, Mark, Thing};

/// A fact or an outcome. `web/src/data/field.ts` mirrors it.
#[derive(Serialize)]
pub struct FormField<'a> {
    key: &'a str,
    title: String,
    /// The other names that it can be found by.
    also_called: Vec<&'a str>,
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

/// Returns the rules under which units with some listed names and keys are played.
pub fn rules_for(rules: Rules, names: &[String], keys: &[String]) -> Rules {
    let is_unknown = |key: &&str| rules.program().find_stored(key, Thing::ALL).is_none();
    let keys: Vec<&str> = keys.iter().map(String::as_str).filter(is_unknown).collect();
    rules.for_names_and_keys(names, &keys, !names.is_empty() || !keys.is_empty()).unwrap_or(rules)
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
            also_called: definition
                .edits()
                .flat_map(|(_, edit)| Annotation::other_names(&edit.notes))
                .collect(),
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

/// A name that a unit's `special` may list.
#[derive(Serialize)]
pub struct PrintedName {
    name: String,
    text: Option<String>,
    /// Whether it has an `X`, which stands for an amount.
    takes_amount: bool,
}

/// Lists the printed names, with those of the army rules. It leaves out those that are not for players to type.
pub fn printed_names(rules: &Rules) -> Vec<PrintedName> {
    let rules = rules.for_names(&[]).unwrap_or_else(|_| rules.clone());
    let names = rules.program().rulebook.printed.names().into_iter();
    names
        .filter(|(_, name, _)| !name.literal.text.contains('_'))
        .map(|(_, name, printed)| PrintedName {
            name: name.literal.text.clone(),
            text: Annotation::find(&printed.notes, "text").map(str::to_owned).or(printed.no_bearing.clone()),
            takes_amount: name.loose.has_placeholder(),
        })
        .collect()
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
    /// Whether it is on until it is switched.
    on: bool,
    /// Whether it is on now, by its own switch or because of another.
    in_force: bool,
}

pub fn groups<'a>(unswitched: &'a Rules, switched: &Rules) -> Vec<GroupSwitch<'a>> {
    let mut switches = Vec::new();
    let rulebook = &unswitched.program().rulebook;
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
            in_force: switched.program().rulebook.groups.iter().any(|it| it.on && it.name() == group.name()),
        });
    }
    switches
}
