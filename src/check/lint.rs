//! Checks that need the whole program: when dice and the score may be read, and clauses with no effect.

use super::Checker;
use super::program::{Body, Clause, Effects, Expr, Moment};
use super::types::Type;
use crate::diagnostic::Diagnostic;
use crate::layer::{DefId, SCORE, Space};
use crate::syntax::ast::{Kind, Mark, Verb};

impl Checker<'_> {
    pub(super) fn forbid_score(&mut self, traits: &Effects, what: &str) {
        if let Some(span) = traits.score.as_ref().or(traits.points.as_ref()) {
            let error = Diagnostic::error(
                "too_early",
                format!("{what} cannot read the result, which is not yet known"),
            );
            let help =
                "scores, points, the winner and the margin are for the steps after `score`, and for `next`";
            self.diagnostics.push(error.at(span, "this reads the result").help(help));
        }
    }

    /// Reports what reads or decides the result of a round, in rules that have none.
    fn check_unscored(&mut self) {
        let verdict = [self.core.wins, self.core.loses, self.core.margin];
        for (id, definition) in self.rulebook.iter() {
            let span = if verdict.contains(&id) {
                definition.amendments.last().map(|(_, edit)| &edit.name.span)
            } else {
                self.rules[id].signature.effects.score.as_ref()
            };
            if let Some(span) = span {
                let error =
                    Diagnostic::error("no_score", "the sequence has no `score`, so no round is won or lost");
                let help = "list `score` in the sequence, where the result of the round is worked out";
                return self.diagnostics.push(error.at(span, "this is about the result").help(help));
            }
        }
    }

    pub(super) fn check_timing(&mut self) {
        let (rulebook, core) = (self.rulebook, self.core);
        // With bonuses, the lack of a score has been reported already.
        if !rulebook.has_score() && rulebook.definitions.keys().all(|key| key.space != Space::Bonus) {
            self.check_unscored();
        }
        let score = rulebook.sequence.iter().position(|step| step.text == SCORE).unwrap_or_default();
        let early: Vec<&str> = rulebook.sequence[..score].iter().map(|step| step.text.as_str()).collect();
        for (id, definition) in rulebook.iter() {
            let mut traits = self.rules[id].signature.effects.clone();
            let what = || format!("the {} `{}`", definition.kind(), definition.key());
            let reported = definition.has(Mark::Reported);
            let (dice, score) = match definition.kind() {
                Kind::Step if early.contains(&definition.name()) => {
                    if let Some(span) = traits.dice.as_ref().filter(|_| !definition.has(Mark::AtTheTable)) {
                        let error = Diagnostic::error("misplaced_dice", format!("{} rolls dice before the score", what()))
                            .at(span, "this rolls")
                            .help("write `at the table` inside the step's braces, so that `resolve` takes what the players rolled");
                        self.diagnostics.push(error);
                    }
                    (true, false)
                }
                Kind::Step => (true, true),
                Kind::Value if id == core.in_combat => (false, false),
                Kind::Value => (!reported && !core.results().contains(&id), true),
                Kind::Next => (false, true),
                Kind::Bonus | Kind::Tiebreak => {
                    traits.points = None;
                    (false, false)
                }
                // How a fact is seen may depend on the result. The steps that read it are checked.
                Kind::Fact | Kind::Outcome => {
                    (false, !traits.changes_at_start || self.rules[id].body.is_some())
                }
                _ => (false, false),
            };
            if !dice && traits.dice.is_some() {
                self.forbid_dice(&traits, &what());
            }
            if !score && (traits.score.is_some() || traits.points.is_some()) {
                self.forbid_score(&traits, &what());
            }
            if reported
                && ![Type::NUMBER, Type::FLAG, Type::UNKNOWN].contains(&self.rules[id].signature.result)
            {
                self.diagnostics.push(
                    Diagnostic::error("misplaced", "only a number or a flag can be `reported`")
                        .at(definition.span(), ""),
                );
            }
        }
    }

    pub(super) fn lint(&mut self) {
        self.lint_outcomes_at_start();
        let mut warnings = Vec::new();
        for (id, rule) in self.rulebook.ids().zip(&self.rules) {
            for body in rule.body.iter().chain(&rule.limit) {
                warnings.extend((0..body.clauses.len()).filter_map(|part| self.no_effect(id, body, part)));
            }
        }
        warnings.into_iter().for_each(|warning| self.diagnostics.push(warning));
    }

    fn lint_outcomes_at_start(&mut self) {
        let is_root = |id: DefId| {
            let (key, definition) = (self.rulebook.definitions[id].key(), &self.rulebook.definitions[id]);
            key.space != Space::Reading || definition.has(Mark::Reported) || definition.origin.layer == 0
        };
        if self.outcome_reads.is_empty() {
            return;
        }
        let mut seen = rustc_hash::FxHashSet::default();
        let mut pending: Vec<_> =
            self.rulebook.ids().filter(|&id| is_root(id)).map(|id| (id, Moment::Now)).collect();
        while let Some((id, moment)) = pending.pop() {
            if seen.insert((id, moment)) {
                pending.extend(
                    self.rules[id].reads.iter().map(|(read, asked)| (*read, asked.unwrap_or(moment))),
                );
            }
        }
        for (id, span) in &self.outcome_reads {
            if seen.contains(&(*id, Moment::Start)) && !seen.contains(&(*id, Moment::Now)) {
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

    /// The number that some code always gives, if it is a literal or names one.
    fn constant(&self, body: &Body, mut code: Expr) -> Option<i64> {
        let mut body = body;
        // No chain is longer than this unless it is a cycle, which is reported elsewhere.
        for _ in 0..crate::limits::CHAIN {
            code = match code {
                Expr::Constant(number) => return Some(number),
                Expr::Lazy(lazy) => body.lazies[lazy].code.clone(),
                Expr::Cite(part) => body.clauses.get(part)?.amount.clone(),
                Expr::Read(access) if self.rules[access.id].stored.is_none() => {
                    body = self.rules[access.id].body.as_ref().filter(|body| body.clauses.len() == 1)?;
                    body.gives.clone()?
                }
                _ => return None,
            };
        }
        None
    }

    fn no_effect(&self, id: DefId, body: &Body, index: usize) -> Option<Diagnostic> {
        let part = &body.clauses[index];
        let definition = &self.rulebook.definitions[id];
        let is_unamended = part.version.origin == definition.origin && definition.amendments.is_empty();
        if is_unamended || part.amount_type == Type::UNKNOWN {
            return None;
        }
        let warning = Diagnostic::warning("no_effect", "this clause can never change anything");
        let amount = self.constant(body, part.amount.clone());
        let always = |other: &&Clause| matches!(other.applies, Expr::Constant(1));
        let verb = part.verb();
        if matches!(
            (verb, amount),
            (Verb::Plus | Verb::Minus | Verb::Unless, Some(0)) | (Verb::Times | Verb::OnlyIf, Some(1))
        ) {
            return matches!(part.amount, Expr::Constant(_))
                .then(|| warning.at(part.span(), "").help("take it out, or give it another amount"));
        }
        let tighter = |other: &&Clause| {
            let limits = amount.zip(self.constant(body, other.amount.clone()));
            other.verb() == verb
                && other.amount_type != Type::UNKNOWN
                && limits.is_some_and(
                    |(own, other)| if verb == Verb::AtMost { other <= own } else { other >= own },
                )
        };
        if !matches!(verb, Verb::AtMost | Verb::AtLeast) || part.version.clause.replaces {
            return None;
        }
        let other = body.clauses[..index].iter().filter(always).find(tighter)?;
        let help = other
            .label
            .as_ref()
            .map(|label| format!("to change that limit, write `replace {label}: {}`", part.version.clause));
        Some(warning.at(part.span(), "").at(other.span(), "this limit still holds").maybe_help(help))
    }
}
