//! Warns of a `replace ... when` that is meant to narrow a clause's condition, and cannot.
//!
//! The old clause stays in force wherever the new `when` fails. So a replacement that does the same thing under
//! another condition can only add cases.

use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::split_words;
use crate::layer::{ClauseVersion, Definition, Rulebook};
use crate::syntax::ast::{Clause, Expr, ExprKind, Operator, Verb};
use crate::syntax::commas;

/// Conditions with more parts than this are not compared, which would take quadratic time.
const MAX_PARTS: usize = 32;

pub fn warnings(rulebook: &Rulebook, definition: &Definition) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for history in &definition.clauses {
        for (old, new) in history.versions.iter().zip(&history.versions[1..]) {
            if rulebook.overrides(new.origin, old.origin) {
                warnings.extend(warning(history.shown_label().unwrap_or_default(), old, new));
            }
        }
    }
    warnings
}

fn warning(label: &str, old: &ClauseVersion, new: &ClauseVersion) -> Option<Diagnostic> {
    let condition = new.clause.when.as_ref().filter(|_| new.clause.replaces)?;
    let action = new.clause.action();
    // A new `because` is a change, and a second `drop` is meant to add cases.
    let rewords = new.message().is_some() && commas(new.message()) != commas(old.message());
    if action != old.clause.action() || rewords || new.clause.verb == Verb::Drop || builds_on_old(&new.clause)
    {
        return None;
    }
    if old.clause.when.as_ref().is_some_and(|old| implies(old, condition) && !implies(condition, old)) {
        return None;
    }
    let message = format!("this does not stop `{label}` from applying wherever it did before");
    let help = format!(
        "`when` on a `replace` makes an exception, and the old clause stays in force the rest of the time\n\
         to change its condition, write `drop {label}`, and on the next line `{label}: {action} when {condition}`"
    );
    let warning = Diagnostic::warning("no_effect", message).at(&new.clause.span, "");
    Some(warning.at(&old.clause.span, "this still applies").help(help))
}

fn builds_on_old(clause: &Clause) -> bool {
    clause.verb != Verb::Reroll && split_words(&commas(&clause.amount)).any(|word| word == "previous")
}

/// Splits a condition at `and` or at `or`.
fn parts(condition: &Expr, connective: Operator) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::Bracketed(inner) => parts(inner, connective),
        ExprKind::Chain { first, rest }
            if rest.first().is_some_and(|(operator, _)| *operator == connective) =>
        {
            [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
        }
        _ => vec![condition],
    }
}

/// Whether it is plain from their wording that `b` holds wherever `a` does.
fn implies(a: &Expr, b: &Expr) -> bool {
    let (known, needed) = (parts(a, Operator::And), parts(b, Operator::And));
    let follows = |needed: &Expr| {
        let alternatives = parts(needed, Operator::Or);
        let facts = known.iter().copied().chain([a]);
        facts
            .into_iter()
            .any(|fact| alternatives.iter().take(MAX_PARTS).chain([&needed]).any(|it| is_as_strict(fact, it)))
    };
    let either =
        || parts(b, Operator::Or).into_iter().take(MAX_PARTS).any(|alternative| is_as_strict(a, alternative));
    known.len().max(needed.len()) <= MAX_PARTS && (needed.iter().all(|it| follows(it)) || either())
}

/// Whether two tests are the same, or `a` is the stricter form of the same comparison.
fn is_as_strict(a: &Expr, b: &Expr) -> bool {
    let text = |expr: &Expr| commas(parts(expr, Operator::And));
    if text(a) == text(b) {
        return true;
    }
    let (Some((left, strict, bound)), Some((other_left, loose, other_bound))) =
        (comparison(a), comparison(b))
    else {
        return false;
    };
    let (Some((sign, margin)), Some((other_sign, other_margin))) = (direction(strict), direction(loose))
    else {
        return false;
    };
    let gap = match (&bound.kind, &other_bound.kind) {
        (ExprKind::Number(a), ExprKind::Number(b)) => a.saturating_sub(*b),
        _ if text(bound) == text(other_bound) => 0,
        _ => return false,
    };
    text(left) == text(other_left) && sign == other_sign && gap.saturating_mul(sign) >= other_margin - margin
}

fn comparison(test: &Expr) -> Option<(&Expr, Operator, &Expr)> {
    match &test.kind {
        ExprKind::Chain { first, rest } if rest.len() == 1 => Some((first, rest[0].0, &rest[0].1)),
        _ => None,
    }
}

/// Returns 1 for a lower bound and -1 for an upper one, with the margin by which it must be passed.
fn direction(operator: Operator) -> Option<(i64, i64)> {
    match operator {
        Operator::AtLeast => Some((1, 0)),
        Operator::More => Some((1, 1)),
        Operator::AtMost => Some((-1, 0)),
        Operator::Less => Some((-1, 1)),
        _ => None,
    }
}
