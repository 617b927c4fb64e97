//! Picks the clause of a definition that an editor most likely wants to change, and writes its `replace`.

use super::rank::{Query, Reroll};
use super::terms::Terms;
use crate::check::Type;
use crate::layer::{ClauseHistory, ClauseVersion, Definition};
use crate::syntax::ast::{Clause, Expr, ExprKind, NATURAL, TemplatePart, Verb};
use crate::syntax::token::code_tokens;

/// Returns a `reroll` for a roll that gives this type.
pub fn reroll(which: Reroll, result: Type) -> &'static str {
    match which {
        Reroll::Ones => "reroll 1s",
        // Only a flag can fail or succeed.
        _ if result != Type::FLAG => "reroll if natural < 4",
        Reroll::Failures => "reroll failures",
        Reroll::Successes => "reroll successes",
    }
}

/// Returns the lines that replace one clause with itself, or `None` if no clause can be restated.
///
/// A `replace` would cancel the exceptions that have been made to the clause, so those are restated after it.
pub fn replacement(definition: &Definition, query: &Query) -> Option<Vec<String>> {
    // The terms that found the definition say nothing about which of its clauses is meant.
    let own = Terms::new(&format!("{} {}", definition.name(), definition.title()));
    let spare: Vec<&String> = query.terms.stems.iter().filter(|term| own.likeness_to(term) == 0.0).collect();
    let candidates = definition.clauses.iter().filter_map(|history| {
        let (label, versions) = (history.shown_label()?, &history.versions[history.first_in_force()..]);
        let clause = &versions.first()?.clause;
        // In a `replace`, `previous` means the old amount, so restating it would apply the clause twice.
        let stays = if clause.when.is_some() { versions } else { &versions[..1] };
        let is_unique = definition.clauses.iter().filter(|other| other.has_label(label)).count() == 1;
        if clause.verb == Verb::Drop || !is_unique || stays.iter().any(|it| it.clause.reads_previous()) {
            return None;
        }
        let words = Terms::new(&format!("{label} {}", synonyms(clause.verb)));
        let asked_for = spare.iter().filter(|term| words.likeness_to(term) > 0.0).count();
        Some(((asked_for, appeal(definition, history, clause)), label, versions))
    });
    let (_, label, versions) = candidates.rev().max_by_key(|(order, ..)| *order)?;
    Some(versions.iter().map(|version| restate(label, version)).collect())
}

/// A player's words for what a clause does.
pub fn synonyms(verb: Verb) -> &'static str {
    match verb {
        Verb::AtMost => "cap limit max maximum most",
        Verb::AtLeast => "floor min minimum least",
        _ => "",
    }
}

fn is_literal(clause: &Clause) -> bool {
    let amount = clause.amount.as_ref().map(|amount| &amount.kind);
    matches!(amount, Some(ExprKind::Number(_) | ExprKind::Dice { .. }))
}

/// How likely a clause is to be the one to change, if the query does not say. Higher is likelier.
fn appeal(definition: &Definition, history: &ClauseHistory, clause: &Clause) -> u8 {
    let has_floor = definition.clauses.iter().any(|other| other.versions[0].clause.verb == Verb::AtLeast);
    let is_roll = definition.clauses.iter().any(|other| other.has_label(NATURAL));
    match clause.verb {
        Verb::Gives if history.is_base && is_literal(clause) => 9,
        // In a roll, such a `let` is usually the score that is needed.
        Verb::Let if is_roll && !history.has_label(NATURAL) => 8,
        // A pair of limits only keeps an amount in range.
        Verb::AtMost if !has_floor => 7,
        _ if is_literal(clause) => 6,
        Verb::Gives if history.is_base => 5,
        Verb::Add | Verb::Take => 4,
        Verb::Say => 0,
        Verb::Let => 1,
        _ => 2,
    }
}

/// Returns an expression on one line. Its printed form lacks the square brackets of a list that is passed to a
/// value, and then would not parse.
pub fn parsable(expr: &Expr) -> String {
    let (printed, written) = (expr.to_string(), expr.span.text());
    if written.matches('[').count() <= printed.matches('[').count() {
        return printed;
    }
    let (mut text, mut end) = (String::new(), 0);
    for token in code_tokens(written, 0..written.len()) {
        text.extend([if token.start > end { " " } else { "" }, token.text]);
        end = token.range().end;
    }
    text
}

fn restate(label: &str, version: &ClauseVersion) -> String {
    let clause = &version.clause;
    let printed = [&clause.amount, &clause.when].into_iter().flatten();
    let printed =
        printed.fold(clause.to_string(), |text, expr| text.replace(&expr.to_string(), &parsable(expr)));
    let line = match clause.verb {
        Verb::Drop => return printed.replacen("drop", &format!("drop {label}"), 1),
        Verb::Let => format!("replace {printed}"),
        _ => format!("replace {label}: {printed}"),
    };
    // Fixed words beside a plain number would go on giving the old number once that was changed.
    let has_hole =
        |parts: &[TemplatePart]| parts.iter().any(|part| matches!(part, TemplatePart::Hole { .. }));
    match version.message() {
        Some(words) if clause.verb != Verb::Say && (!is_literal(clause) || has_hole(&words.0)) => {
            format!("{line} because {words}")
        }
        _ => line,
    }
}
