//! Lists the pieces of a rulebook that an example should need, and takes one out.

use std::sync::Arc;

use super::report::Uncovered;
use crate::diagnostic::Span;
use crate::diagnostic::words::{counted, split_words};
use crate::layer::{ClauseHistory, DefId, Definition, Origin, Rulebook};
use crate::syntax::ast::{Clause, Declaration, ExprKind, Verb};
use crate::syntax::commas;

/// The rules with one piece taken out.
pub struct Mutant {
    piece: Removable,
    pub origin: Origin,
    pub span: Span,
    /// What to report if no example fails.
    pub description: Uncovered,
}

/// Rulebooks that are made from one stack share their syntax, so a piece is identified by its address in any of them.
enum Removable {
    Clause(Arc<Clause>),
    /// What an amendment does other than by its clauses: its cells, and its changes to the heading.
    Amendment(Arc<Declaration>),
}

/// Returns a mutant for each piece that needs covering and whose origin is wanted.
pub fn mutants(rulebook: &Rulebook, is_wanted: impl Fn(Origin) -> bool) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    for definition in rulebook.definitions.values() {
        let mut add = |piece, origin: Origin, span: &Span, label: Option<&str>, text| {
            let description = Uncovered {
                definition: format!("{} {}", definition.kind(), definition.key()),
                label: label.map(str::to_owned),
                text,
                group: origin.group.map(|group| rulebook.groups[group].syntax.name.text.clone()),
                place: span.file_and_line(),
            };
            mutants.push(Mutant { piece, origin, span: span.clone(), description });
        };
        for history in &definition.clauses {
            for (index, version) in history.versions.iter().enumerate().skip(history.first_in_force()) {
                if is_wanted(version.origin) && needs_covering(history, index) {
                    let clause = &version.clause;
                    let piece = Removable::Clause(Arc::clone(clause));
                    add(piece, version.origin, &clause.span, history.shown_label(), clause.to_string());
                }
            }
        }
        for (origin, amendment) in definition.amendments.iter().filter(|(origin, _)| is_wanted(*origin)) {
            let text = describe_amendment(amendment);
            if !text.is_empty() {
                add(Removable::Amendment(Arc::clone(amendment)), *origin, &amendment.name.span, None, text);
            }
        }
    }
    mutants
}

/// Says what an amendment does other than by its clauses. The text is empty if that is nothing.
fn describe_amendment(amendment: &Declaration) -> String {
    let parts = [
        (!amendment.cells.is_empty()).then(|| counted(amendment.cells.len(), "amended cell")),
        amendment.earners(),
        amendment.actors.as_ref().map(|actors| format!("for each {}", commas(actors))),
        amendment.keys.as_ref().map(|keys| format!("by {}", commas(keys))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Whether one version of a clause decides something that an example could test.
fn needs_covering(history: &ClauseHistory, version: usize) -> bool {
    let original = &history.versions[0].clause;
    // Only another ruleset can make `amended(...)` hold.
    if original.verb == Verb::Say || history.versions[version].clause.to_string().contains("amended(") {
        return false;
    }
    if version > 0 {
        // A `replace` that only rewords its `because` prints the same. One that reads `previous` still applies twice.
        let [old, new] = [version - 1, version].map(|index| history.versions[index].clause.to_string());
        return old != new || split_words(&new).any(|word| word == "previous");
    }
    let amount = original.amount.as_ref().map(|amount| &amount.kind);
    match original.verb {
        // A `let` is covered through the clauses that read it.
        Verb::Let => false,
        // A trivial default, or a base that gives nothing, is only a starting point for other clauses.
        Verb::Default => !amount.is_some_and(|amount| is_nothing(amount) || is_simple(amount)),
        Verb::Gives => !(history.is_base && amount.is_some_and(is_nothing)),
        _ => true,
    }
}

/// Whether an expression is zero, false or an empty list.
fn is_nothing(expr: &ExprKind) -> bool {
    match expr {
        ExprKind::Number(0) | ExprKind::Flag(false) => true,
        ExprKind::List(items) => items.is_empty(),
        _ => false,
    }
}

/// Whether an expression is a literal or a bare name.
fn is_simple(expr: &ExprKind) -> bool {
    match expr {
        ExprKind::Number(_) | ExprKind::Dimensions(_) | ExprKind::Flag(_) | ExprKind::Quoted(_) => true,
        ExprKind::Call { arguments, .. } => arguments.is_empty(),
        _ => false,
    }
}

impl Mutant {
    /// Returns the definition that holds the piece, and the rulebook without the piece. Returns `None` if this
    /// rulebook does not have it.
    pub fn apply(&self, rulebook: &Rulebook) -> Option<(DefId, Rulebook)> {
        let mut rulebook = rulebook.clone();
        let index =
            rulebook.definitions.values_mut().position(|definition| self.piece.remove_from(definition))?;
        Some((DefId::new(index), rulebook))
    }
}

impl Removable {
    /// Returns whether the definition had this piece.
    fn remove_from(&self, definition: &mut Definition) -> bool {
        match self {
            Self::Clause(clause) => {
                let was_found = definition.clauses.iter_mut().any(|history| {
                    remove_first(&mut history.versions, |version| Arc::ptr_eq(&version.clause, clause))
                });
                definition.clauses.retain(|history| !history.versions.is_empty());
                was_found
            }
            Self::Amendment(amendment) => {
                remove_first(&mut definition.amendments, |(_, other)| Arc::ptr_eq(other, amendment))
            }
        }
    }
}

/// Removes the first item that matches, and returns whether there was one.
fn remove_first<T>(items: &mut Vec<T>, is_match: impl Fn(&T) -> bool) -> bool {
    let Some(index) = items.iter().position(is_match) else { return false };
    items.remove(index);
    true
}
