//! Finds rules for the page's search, and writes the amendment of the one that is picked.

use indexmap::IndexSet;
use serde::Serialize;

pub use super::amendment::TEXT_PLACEHOLDER;
use super::amendment::{amendment, redeclaration};
use super::rank::{Query, Target};
use super::search::Index;
use super::{describe, printed};
use crate::check::{Program, Type};
use crate::layer::{DefId, Definition, Group, Origin, Rulebook};
use crate::run::Rules;
use crate::syntax::ast::{ExprKind, Kind};

const MAX_HITS: usize = 15;
/// The kind of a hit that is a printed name.
const PRINTED: &str = "printed";

#[derive(Serialize)]
pub struct Hit {
    kind: String,
    name: String,
    title: String,
    /// What players are told of it.
    text: Option<String>,
    place: String,
}

/// Returns the rules that best match a player's words, best first.
pub fn search(rules: &Rules, query: &str) -> Vec<Hit> {
    let (program, rulebook) = (rules.program(), &rules.program().rulebook);
    let index = Index::new(program);
    let found = index.search(&query.to_lowercase());
    let describe = |target: &Target| {
        let (notes, place) = match *target {
            Target::Definition(id) => {
                let shown = describe::definition(rulebook, &rulebook.definitions[id]);
                (shown.notes, shown.place)
            }
            Target::Group(group) => {
                let shown = describe::group(rulebook, &rulebook.groups[group]);
                (shown.notes, shown.place)
            }
        };
        let heading = index.heading(*target);
        Hit {
            kind: heading.kind.to_owned(),
            name: heading.name.to_owned(),
            title: heading.title.to_owned(),
            text: ["text", "answer"].iter().find_map(|kind| notes.get(kind).cloned()),
            place,
        }
    };
    let targets: IndexSet<&Target> = found.matches.iter().chain(&found.related).collect();
    let mut hits: Vec<Hit> = targets.into_iter().take(MAX_HITS).map(describe).collect();
    // A name with no group only sets keys, and the rules that read those have been found already.
    if let Some((shown, _)) =
        printed::look_up(rules, query).filter(|(it, _)| it.group.is_some() || hits.is_empty())
    {
        let text = shown.notes.get("text").cloned();
        let (name, title) = (query.to_owned(), query.to_owned());
        let position = usize::from(found.is_sure).min(hits.len());
        hits.insert(position, Hit { kind: PRINTED.to_owned(), name, title, text, place: shown.place });
    }
    hits
}

/// Returns text that amends a rule, and changes nothing until it is edited. `query` helps to choose the clause.
pub fn amend(rules: &Rules, kind: &str, name: &str, query: &str) -> Option<String> {
    let query = Query::new(&query.to_lowercase());
    if kind == PRINTED {
        return amend_printed(&printed::look_up(rules, name)?.1, name, &query);
    }
    let (program, rulebook) = (rules.program(), &rules.program().rulebook);
    let is_it = |id: &DefId| {
        let definition = &rulebook.definitions[*id];
        // The score sheet lists tiebreaks among the bonuses.
        let own_kind = if definition.kind() == Kind::Tiebreak { Kind::Bonus } else { definition.kind() };
        [own_kind, definition.kind()].iter().any(|it| it.word() == kind)
            && !definition.is_shadowed
            && definition.key().to_string() == name
    };
    if let Some(id) = rulebook.ids().find(is_it) {
        return amend_definition(rules, behind(program, id), &query);
    }
    let is_group = |group: &Group| group.syntax.kind == kind && group.name() == name;
    amend_group(rules, rulebook.groups.iter().rposition(is_group)?, &query)
}

fn amend_definition(rules: &Rules, id: DefId, query: &Query) -> Option<String> {
    let rulebook = &rules.program().rulebook;
    let definition = &rulebook.definitions[id];
    let text = amendment(rules, Target::Definition(id), query)?;
    Some(
        army_group_line(rulebook, definition.origin)
            + &with_other_clauses(text, &describe::definition(rulebook, definition)),
    )
}

/// A pack sees a group of the army rules only if it switches that group on.
fn army_group_line(rulebook: &Rulebook, origin: Origin) -> String {
    let group = origin.group.filter(|_| rulebook.stack.layers[origin.layer].is_army_rules());
    group.map_or_else(String::new, |group| format!("use {}\n", rulebook.groups[group].name()))
}

/// Amends the group's first bonus, or else its first value with a number. With neither, it offers the group's switch.
fn amend_group(rules: &Rules, group: usize, query: &Query) -> Option<String> {
    let (program, rulebook) = (rules.program(), &rules.program().rulebook);
    let member = |wanted: &dyn Fn(&Definition) -> bool| {
        rulebook.ids().find(|id| {
            rulebook.definitions[*id].origin.group == Some(group) && wanted(&rulebook.definitions[*id])
        })
    };
    let found = member(&|it| it.kind() == Kind::Bonus)
        .or_else(|| member(&|it| it.kind() == Kind::Value && has_number(it)));
    if let Some(id) = found {
        return amend_definition(rules, behind(program, id), query);
    }
    let (title, is_on) = (rulebook.groups[group].title(), rulebook.groups[group].on);
    let switch = amendment(rules, Target::Group(group), query)?;
    let lines: String = switch.lines().map(|line| format!("\n# {}", line.trim_start_matches("# "))).collect();
    Some(format!(
        "# To play {} \"{title}\", take away the `#` below:{lines}",
        if is_on { "without" } else { "with" }
    ))
}

/// A name with a group of its own is changed through that. Any other is declared again.
fn amend_printed(rules: &Rules, name: &str, query: &Query) -> Option<String> {
    let rulebook = &rules.program().rulebook;
    let meaning = printed::meaning_of(rules.program(), name)?;
    let is_its_own = |group: &usize| {
        let title = rulebook.groups[*group].title();
        meaning.printed.names.iter().any(|name| name.literal.text.starts_with(&title))
    };
    match meaning.origin.group.filter(is_its_own) {
        Some(group) => amend_group(rules, group, query),
        None => Some(army_group_line(rulebook, meaning.origin) + &redeclaration(rulebook, &meaning)?),
    }
}

fn has_number(definition: &Definition) -> bool {
    let mut clauses = definition.clauses.iter().flat_map(|history| history.standing_versions());
    clauses.any(|it| it.clause.amount.as_ref().is_some_and(|it| matches!(it.kind, ExprKind::Number(_))))
}

/// A bonus with no number of its own is changed through the value that it gives, if that has one.
fn behind(program: &Program, id: DefId) -> DefId {
    let definitions = &program.rulebook.definitions;
    if definitions[id].kind() != Kind::Bonus || has_number(&definitions[id]) {
        return id;
    }
    let is_its_amount = |read: &DefId| {
        definitions[*read].kind() == Kind::Value
            && program.checked[*read].signature.result == Type::NUMBER
            && has_number(&definitions[*read])
    };
    program.checked[id].reads.iter().map(|(read, _)| *read).find(is_its_amount).unwrap_or(id)
}

/// Lists the clauses that an amendment leaves alone, as comments at the end of its braces.
fn with_other_clauses(text: String, definition: &describe::ShownDefinition) -> String {
    let (end, opening) = ("\n  }\n}", format!("amend {} {} {{", definition.kind, definition.name));
    let Some(start) = text.strip_suffix(end).filter(|_| text.contains(&opening)) else { return text };
    let others = definition.clauses.iter().filter_map(|clause| {
        let label = clause.label.as_ref().filter(|label| !text.contains(&format!("replace {label}:")))?;
        let line = clause.text.strip_prefix(&format!("{label}: "))?;
        Some(format!("\n    # replace {label}: {}", line.split(" because \"").next().unwrap_or(line)))
    });
    let others: String = others.collect();
    if others.is_empty() {
        return text;
    }
    format!("{start}\n    # To change one of its other lines, take away the `#` before it:{others}{end}")
}
