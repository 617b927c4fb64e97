//! Writes an amendment of a definition or a group, for an editor to paste into a pack and then change.
//!
//! It states a rule as it stands, so that it changes no result until it is edited. Re-rolls and switches are the
//! exceptions.

mod printed;

pub use printed::of_printed;
#[cfg(feature = "web")]
pub use printed::redeclaration;

use super::clause::{parsable, replacement, reroll};
use super::rank::{Query, Target};
use super::terms::Terms;
use crate::check::{Program, Type};
use crate::layer::{DefId, Definition, Group, Key, Rulebook};
use crate::run::Rules;
use crate::syntax::ast::{Cell, Declaration, Edit, HeadingPattern, Kind, Verb};
use crate::syntax::commas;

/// What a new house rule says until its author writes something.
pub const TEXT_PLACEHOLDER: &str = "Say here what changes, for the players.";

/// Returns `None` for a definition whose name a later layer has taken, which no pack can amend.
pub fn amendment(rules: &Rules, target: Target, query: &Query) -> Option<String> {
    let program = rules.program();
    let (amendment, switched) = match target {
        Target::Definition(id) => (of_definition(program, id, query)?, None),
        Target::Group(index) => {
            let group = &program.rulebook.groups[index];
            (of_group(rules, group), Some(group))
        }
    };
    // A pack that extends these rules does not get the switches that they are being shown with.
    let switches = rules.selection().switches.iter();
    let others = switches.filter(|switch| switched.is_none_or(|group| !group.is_called(&switch.name)));
    let lines =
        others.map(|switch| format!("{} {}\n", if switch.on { "use" } else { "withdraw" }, switch.name));
    Some(lines.chain([amendment]).collect())
}

fn of_definition(program: &Program, id: DefId, query: &Query) -> Option<String> {
    let rulebook = &program.rulebook;
    let definition = &rulebook.definitions[id];
    if definition.is_shadowed {
        return None;
    }
    // What an editor changes about a roll is the score that it needs, which is usually a value of its own.
    let signature = &program.checked[id].signature;
    if signature.is_roll && signature.result == Type::FLAG && query.reroll.is_none() {
        let is_score = |read: &DefId| {
            let signature = &program.checked[*read].signature;
            rulebook.definitions[*read].kind() == Kind::Value
                && signature.result == Type::NUMBER
                && signature.effects.dice.is_none()
        };
        if let Some(score) = program.checked[id].reads.iter().map(|(read, _)| *read).find(is_score) {
            return of_definition(program, score, query);
        }
    }
    let (kind, key) = (definition.kind(), definition.key());
    let has_namesake = rulebook.definitions.keys().any(|other| other.name == key.name && *other != key);
    let subject = match kind {
        _ if !has_namesake => key.name.clone(),
        Kind::Fact | Kind::Outcome | Kind::Value | Kind::Table => key.to_string(),
        _ => format!("{key}_{kind}"),
    };
    let name = unused_name(rulebook, &subject.replace('.', "_"));

    let heading = format!("amend {kind} {key}");
    let lines = match (kind, shorthand(definition)) {
        (Kind::Fact | Kind::Outcome, Some(default)) => vec![format!("{heading} = {default}")],
        (Kind::Forbid | Kind::Warn, Some(condition)) => vec![format!("{heading} when {condition}")],
        _ => {
            let body = body(program, id, query, &name).into_iter().map(|line| format!("  {line}"));
            std::iter::once(format!("{heading} {{")).chain(body).chain(["}".to_owned()]).collect()
        }
    };
    Some(house_rule(&name, &definition.title(), &lines))
}

/// The lines between the braces of an amendment. `label` is free for a new clause.
fn body(program: &Program, id: DefId, query: &Query, label: &str) -> Vec<String> {
    let (definition, signature) = (&program.rulebook.definitions[id], &program.checked[id].signature);
    if let Some(which) = query.reroll.filter(|_| signature.is_roll) {
        let advice = "# To give it only to some, add `when` and a condition.".to_owned();
        return vec![advice, format!("{label}: {}", reroll(which, signature.result))];
    }
    let restated = match definition.kind() {
        Kind::Table => table_row(definition, query),
        Kind::Choice => Some(vec![format!("add {label}")]),
        Kind::Fact | Kind::Outcome => None,
        _ => replacement(definition, query),
    };
    restated.unwrap_or_else(|| {
        vec![match definition.kind() {
            Kind::Outcome | Kind::Table => "# Add clauses here.".to_owned(),
            Kind::Step | Kind::Forbid | Kind::Warn => format!("{label}: only if yes"),
            _ if signature.result == Type::NUMBER => format!("{label}: plus 0"),
            _ if signature.result == Type::FLAG => format!("{label}: only if yes"),
            _ => format!("{label}: gives previous"),
        }]
    })
}

/// The default of a fact or an outcome, or the condition of a `forbid` or a `warn`.
fn shorthand(definition: &Definition) -> Option<String> {
    let label = if definition.is_stored() { Verb::Default.word() } else { "base" };
    let history = definition.clauses.iter().find(|history| history.has_label(label))?;
    let [only] = history.standing_versions() else { return None };
    only.clause.amount.as_ref().filter(|_| only.clause.when.is_none()).map(parsable)
}

/// One row of a table, under its column headings if it has any. It is from the latest rows, which nothing overrides.
fn table_row(table: &Definition, query: &Query) -> Option<Vec<String>> {
    let cells = table.edits().rev().map(|(_, edit)| &edit.cells).find(|cells| !cells.is_empty())?;
    let fit = |cell: &&Cell| {
        let heading = cell.headings.first().filter(|heading| heading.pattern != HeadingPattern::Otherwise)?;
        let terms = Terms::new(heading.span.text());
        Some(query.terms.stems.iter().filter(|term| terms.likeness_to(term) > 0.0).count())
    };
    let heading = cells.iter().rev().max_by_key(fit)?.headings.first()?;
    let is_in_row = |cell: &&Cell| cell.headings.first().is_some_and(|other| other.span == heading.span);
    let (mut columns, mut row) = (" ".repeat(heading.span.text().len()), heading.span.text().to_owned());
    for cell in cells.iter().filter(is_in_row) {
        let (column, value) =
            (cell.headings.get(1).map_or("", |column| column.span.text()), cell.span.text());
        let width = column.len().max(value.len());
        columns += &format!(" | {column:width$}");
        row += &format!(" | {value:width$}");
    }
    let columns = (table.declaration.parameters.len() > 1).then_some(columns);
    Some(columns.into_iter().chain([row]).map(|line| line.trim_end().to_owned()).collect())
}

/// Switches a group the other way. One that cannot be switched on gets only a comment that says why.
fn of_group(rules: &Rules, group: &Group) -> String {
    let name = group.name();
    if group.on {
        return format!("withdraw {name}");
    }
    let with = rules.selection().clone().with(name);
    let Err(errors) = rules.with_selection(with.clone()) else { return format!("use {name}") };
    let groups = rules.program().rulebook.groups.iter();
    let rivals: Vec<&str> =
        groups.filter(|other| other.on && overlap(group, other)).map(Group::name).collect();
    let without_rivals = rivals.iter().fold(with, |selection, rival| selection.without(rival));
    if !rivals.is_empty() && rules.with_selection(without_rivals).is_ok() {
        return format!("withdraw {}\nuse {name}", commas(rivals));
    }
    let reason = errors.iter().find(|error| error.is_error()).map_or("", |error| error.message());
    format!("# {}", reason.replace('\n', " "))
}

/// Whether two groups declare the same name, or give one definition the same label.
fn overlap(first: &Group, second: &Group) -> bool {
    fn new_labels(edit: &Declaration) -> impl Iterator<Item = &str> {
        let added = edit.clauses.iter().filter(|clause| !clause.replaces);
        added.filter_map(|clause| Some(clause.label.as_ref()?.text.as_str()))
    }
    let clash = |one: &Declaration, other: &Declaration| {
        let declare_both = one.edit == Edit::Declare && other.edit == Edit::Declare;
        one.name.text == other.name.text
            && Key::of(one) == Key::of(other)
            && (declare_both || new_labels(one).any(|label| new_labels(other).any(|it| it == label)))
    };
    let others = &second.syntax.declarations;
    first.syntax.declarations.iter().any(|one| others.iter().any(|other| clash(one, other)))
}

/// Returns a name for a house rule that no group has yet.
fn unused_name(rulebook: &Rulebook, subject: &str) -> String {
    let first = format!("our_{subject}");
    let numbered = (2..).map(|number| format!("{first}_{number}"));
    std::iter::once(first.clone()).chain(numbered).find(|name| !rulebook.has_group(name)).unwrap_or_default()
}

fn house_rule(name: &str, subject: &str, lines: &[String]) -> String {
    let title = in_quotes(&format!("{subject}, our way"));
    let body: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    format!("house rule {name} {title} {{\n  text \"{TEXT_PLACEHOLDER}\"\n{body}}}")
}

fn in_quotes(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "").replace('"', "\\\""))
}

#[cfg(test)]
mod tests;
