//! Warns of amendments that are valid but cannot do what their author meant.

use rustc_hash::FxHashSet;

use super::checker::Checker;
use super::effects::Moment;
use super::ir::{Body, Clause, Expr};
use super::narrowing;
use super::types::Type;
use crate::diagnostic::Diagnostic;
use crate::layer::{DefId, Namespace};
use crate::limits;
use crate::syntax::ast::{Mark, Verb};

impl Checker<'_> {
    pub fn lint(&mut self) {
        self.lint_outcomes_at_start();
        for id in self.rulebook.ids() {
            for warning in narrowing::warnings(self.rulebook, &self.rulebook.definitions[id]) {
                self.diagnostics.push(warning);
            }
            if let Some(warning) = self.fresh_dice_warning(id) {
                self.diagnostics.push(warning);
            }
            let checked = &self.checked[id];
            for body in checked.body.iter().chain(&checked.limit) {
                for index in 0..body.clauses.len() {
                    if let Some(warning) = self.no_effect_warning(id, body, index) {
                        self.diagnostics.push(warning);
                    }
                }
            }
        }
    }

    /// Warns where an amendment reads an outcome in a definition that is only ever read `at start`, when the
    /// outcome has not yet happened.
    fn lint_outcomes_at_start(&mut self) {
        if self.outcome_reads.is_empty() {
            return;
        }
        let reached = self.moments_reached();
        for (id, span) in &self.outcome_reads {
            if reached.contains(&(*id, Moment::Start)) && !reached.contains(&(*id, Moment::Now)) {
                let message = format!(
                    "`{}` is only read `at start`, when this outcome still has its default",
                    self.rulebook.definitions[*id].key()
                );
                let help = format!("to see what happened during the round, write `{} now`", span.text());
                self.diagnostics
                    .push(Diagnostic::warning("outcome_at_start", message).at(span, "").help(help));
            }
        }
    }

    /// Each definition that a round can read, with each moment at which it can.
    fn moments_reached(&self) -> FxHashSet<(DefId, Moment)> {
        let roots = self.rulebook.iter().filter(|(_, definition)| {
            let is_core = definition.origin.layer == 0;
            definition.key().namespace != Namespace::Readable
                || definition.has_mark(Mark::Reported)
                || is_core
        });
        let mut pending: Vec<_> = roots.map(|(id, _)| (id, Moment::Now)).collect();
        let mut reached = FxHashSet::default();
        while let Some((id, moment)) = pending.pop() {
            if reached.insert((id, moment)) {
                let reads = &self.checked[id].reads;
                pending.extend(reads.iter().map(|(read, asked)| (*read, asked.unwrap_or(moment))));
            }
        }
        reached
    }

    /// The warning for a clause of an amended definition, if it is `plus 0` or the like, or a cap that an earlier
    /// cap makes pointless.
    fn no_effect_warning(&self, id: DefId, body: &Body, index: usize) -> Option<Diagnostic> {
        let clause = &body.clauses[index];
        let definition = &self.rulebook.definitions[id];
        let is_unamended = clause.version.origin == definition.origin && definition.amendments.is_empty();
        if is_unamended || clause.amount_type == Type::UNKNOWN {
            return None;
        }
        let warning = || {
            Diagnostic::warning("no_effect", "this clause can never change anything").at(clause.span(), "")
        };
        match (clause.verb(), &clause.amount) {
            (Verb::Plus | Verb::Minus | Verb::Unless, Expr::Constant(0))
            | (Verb::Times | Verb::OnlyIf, Expr::Constant(1)) => {
                Some(warning().help("take it out, or give it another amount"))
            }
            (Verb::AtMost | Verb::AtLeast, _) if !clause.version.clause.replaces => {
                let tighter = self.tighter_limit(body, index)?;
                let help = tighter.label.as_ref().map(|label| {
                    format!("to change that limit, write `replace {label}: {}`", clause.version.clause)
                });
                Some(warning().at(tighter.span(), "this limit still holds").maybe_help(help))
            }
            _ => None,
        }
    }

    /// An earlier `at most` or `at least` that always applies, and is at least as tight as the one at `index`.
    fn tighter_limit<'b>(&self, body: &'b Body, index: usize) -> Option<&'b Clause> {
        let verb = body.clauses[index].verb();
        let limit = self.constant_value(body, &body.clauses[index].amount)?;
        let is_tighter = |other: i64| if verb == Verb::AtMost { other <= limit } else { other >= limit };
        body.clauses[..index].iter().find(|earlier| {
            matches!(earlier.applies, Expr::Constant(1))
                && earlier.verb() == verb
                && earlier.amount_type != Type::UNKNOWN
                && self.constant_value(body, &earlier.amount).is_some_and(is_tighter)
        })
    }

    /// The value of an expression that is a literal, or that names one through `let`s and one-clause values.
    fn constant_value<'b>(&'b self, mut body: &'b Body, mut expr: &'b Expr) -> Option<i64> {
        // A longer chain is a cycle, which is reported elsewhere.
        for _ in 0..limits::CHAIN {
            expr = match expr {
                Expr::Constant(number) => return Some(*number),
                Expr::Lazy(index) => &body.lazies[*index].expr,
                Expr::Cite(index) => &body.clauses.get(*index)?.amount,
                Expr::Read(access) if self.checked[access.id].stored.is_none() => {
                    body = self.checked[access.id].body.as_ref().filter(|body| body.clauses.len() == 1)?;
                    body.gives.as_ref()?
                }
                _ => return None,
            };
        }
        None
    }
}
