//! Lists the pieces of a rulebook that an example should need, and takes one out.

use std::sync::Arc;

use super::report::Uncovered;
use crate::check::Program;
use crate::diagnostic::Span;
use crate::diagnostic::words::{counted, split_words};
use crate::layer::{ClauseHistory, DefId, Definition, Key, Origin, Rulebook};
use crate::syntax::ast::{Clause, Declaration, ExprKind, Kind, Verb};
use crate::syntax::commas;

/// The rules with one piece taken out.
pub struct Mutant {
    piece: Removable,
    /// The definition that holds it.
    key: Key,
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
            mutants.push(Mutant { piece, key: definition.key(), origin, span: span.clone(), description });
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
    /// Returns the rulebook without the piece, or `None` if it does not have it.
    pub fn apply(&self, rulebook: &Rulebook) -> Option<Rulebook> {
        let id = self.find_in(rulebook)?;
        let mut rulebook = rulebook.clone();
        self.piece.remove_from(&mut rulebook.definitions[id]).then_some(rulebook)
    }

    /// Returns the definition that holds the piece, if this rulebook has it.
    pub fn find_in(&self, rulebook: &Rulebook) -> Option<DefId> {
        rulebook.id_of(&self.key).filter(|id| self.piece.is_in(&rulebook.definitions[*id]))
    }

    /// Returns the piece, if it is a clause whose removal cannot change a run in which it had no effect.
    ///
    /// That is a guard, an adjustment or a `gives` in a value or a bonus that rolls no dice, provided that nothing
    /// else in the definition goes by the clause's being there.
    pub fn independent_clause(&self, original: &Program, id: DefId) -> Option<&Arc<Clause>> {
        let Removable::Clause(clause) = &self.piece else { return None };
        let (definition, effects) =
            (&original.rulebook.definitions[id], &original.checked[id].signature.effects);
        let (own, others): (Vec<_>, Vec<_>) = definition
            .clauses
            .iter()
            .partition(|it| it.versions.iter().any(|it| Arc::ptr_eq(&it.clause, clause)));
        let rest = others.iter().flat_map(|history| &history.versions);
        let mut others = rest.clone().map(|version| &version.clause);
        // A definition that is left with guards and no `gives` becomes a flag.
        let has_gives = others.clone().any(|other| other.verb == Verb::Gives);
        let keeps_its_form = match definition.kind() {
            // `amended(...)` asks whether a layer has any clause here.
            Kind::Value => has_gives && rest.clone().any(|other| other.origin.layer == self.origin.layer),
            Kind::Bonus | Kind::Tiebreak => has_gives || others.clone().next().is_none(),
            _ => false,
        };
        let is_independent = keeps_its_form
            && (Verb::OnlyIf..=Verb::AtLeast).contains(&clause.verb)
            && own.iter().all(|history| history.versions.len() == 1)
            && effects.dice.is_none()
            && !effects.dice_facts
            && (clause.verb != Verb::Gives || !others.any(|other| other.reads_previous()));
        is_independent.then_some(clause)
    }
}

impl Removable {
    fn is_in(&self, definition: &Definition) -> bool {
        match self {
            Self::Clause(clause) => {
                let mut versions = definition.clauses.iter().flat_map(|history| &history.versions);
                versions.any(|version| Arc::ptr_eq(&version.clause, clause))
            }
            Self::Amendment(amendment) => {
                definition.amendments.iter().any(|(_, it)| Arc::ptr_eq(it, amendment))
            }
        }
    }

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
