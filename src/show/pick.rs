//! Finds rules for the page's search, and writes the amendment of the one that is picked.

use indexmap::IndexSet;
use serde::Serialize;

pub use super::amendment::TEXT_PLACEHOLDER;
use super::amendment::amendment;
use super::rank::{Query, Target};
use super::search::Index;
use super::{describe, printed};
use crate::check::{Program, Type};
use crate::layer::{DefId, Definition};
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
    if let Some((shown, _)) = printed::look_up(rules, query) {
        let text = Some(shown.notes.get("text").cloned().unwrap_or(shown.meaning));
        let (name, title) = (query.to_owned(), query.to_owned());
        let position = usize::from(found.is_sure).min(hits.len());
        hits.insert(position, Hit { kind: PRINTED.to_owned(), name, title, text, place: shown.place });
    }
    hits
}

/// Returns the text that amends a rule. `query` helps to choose the clause.
pub fn amend(rules: &Rules, kind: &str, name: &str, query: &str) -> Option<String> {
    if kind == PRINTED {
        return printed::look_up(rules, name)?.0.amendment;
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
    let query = Query::new(&query.to_lowercase());
    let Some(id) = rulebook.ids().find(is_it).map(|id| behind(program, id)) else {
        let group = rulebook.groups.iter().rposition(|group| group.name() == name)?;
        return amendment(rules, Target::Group(group), &query);
    };
    let text = amendment(rules, Target::Definition(id), &query)?;
    Some(with_other_clauses(text, &describe::definition(rulebook, &rulebook.definitions[id])))
}

/// A bonus with no number of its own is changed through the value that it gives, if that has one.
fn behind(program: &Program, id: DefId) -> DefId {
    let definitions = &program.rulebook.definitions;
    let has_number = |definition: &Definition| {
        let mut clauses = definition.clauses.iter().flat_map(|history| history.standing_versions());
        clauses.any(|it| it.clause.amount.as_ref().is_some_and(|it| matches!(it.kind, ExprKind::Number(_))))
    };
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
