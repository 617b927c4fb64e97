//! Checks that dice are rolled, and the score is read, only where the order of the round allows it.

use super::checker::Checker;
use super::effects::Effects;
use super::types::Type;
use crate::diagnostic::Diagnostic;
use crate::layer::{DefId, Definition, Namespace, SCORE};
use crate::syntax::ast::{Kind, Mark};

/// The effects that a definition may have.
struct Permissions {
    dice: bool,
    score: bool,
}

fn describe(definition: &Definition) -> String {
    format!("the {} `{}`", definition.kind(), definition.key())
}

impl Checker<'_> {
    pub fn check_timing(&mut self) {
        let rulebook = self.rulebook;
        // If there are bonuses, a missing `score` was reported with the sequence.
        if !rulebook.has_score() && rulebook.definitions.keys().all(|key| key.namespace != Namespace::Bonus) {
            self.check_nothing_reads_score();
        }
        let score = rulebook.sequence.iter().position(|step| step.text == SCORE).unwrap_or_default();
        let before_score = &rulebook.sequence[..score];
        for (id, definition) in rulebook.iter() {
            let mut effects = self.checked[id].signature.effects.clone();
            let is_early_step = definition.kind() == Kind::Step
                && before_score.iter().any(|step| step.text == definition.name());
            let allowed = if is_early_step {
                self.check_early_dice(definition, &effects);
                Permissions { dice: true, score: false }
            } else {
                self.permissions(id)
            };
            // One bonus may read the points of another.
            if matches!(definition.kind(), Kind::Bonus | Kind::Tiebreak) {
                effects.points = None;
            }
            if !allowed.dice && effects.dice.is_some() {
                self.forbid_dice(&effects, &describe(definition));
            }
            if !allowed.score && (effects.score.is_some() || effects.points.is_some()) {
                self.forbid_score(&effects, &describe(definition));
            }
            let result = self.checked[id].signature.result;
            if definition.has_mark(Mark::Reported)
                && ![Type::NUMBER, Type::FLAG, Type::UNKNOWN].contains(&result)
            {
                let error = Diagnostic::error("misplaced", "only a number or a flag can be `reported`");
                self.diagnostics.push(error.at(definition.span(), ""));
            }
        }
    }

    /// The permissions of anything but a step before the score.
    fn permissions(&self, id: DefId) -> Permissions {
        let (definition, checked) = (&self.rulebook.definitions[id], &self.checked[id]);
        match definition.kind() {
            Kind::Step => Permissions { dice: true, score: true },
            Kind::Value if id == self.core.in_combat => Permissions { dice: false, score: false },
            Kind::Value => {
                let is_read_outside_steps =
                    definition.has_mark(Mark::Reported) || self.core.results().contains(&id);
                Permissions { dice: !is_read_outside_steps, score: true }
            }
            Kind::Next => Permissions { dice: false, score: true },
            // The clauses that adjust a fact may read the score. The steps that read the fact are then checked.
            Kind::Fact | Kind::Outcome => Permissions {
                dice: false,
                score: !checked.signature.effects.changes_at_start || checked.body.is_some(),
            },
            _ => Permissions { dice: false, score: false },
        }
    }

    /// `resolve` rolls nothing before the score, so such a step must be one that the players roll themselves.
    fn check_early_dice(&mut self, step: &Definition, effects: &Effects) {
        if let Some(span) = &effects.dice
            && !step.has_mark(Mark::AtTheTable)
        {
            let message = format!("{} rolls dice before the score", describe(step));
            let help = "write `at the table` inside the step's braces, so that `resolve` takes what the players rolled";
            self.diagnostics
                .push(Diagnostic::error("misplaced_dice", message).at(span, "this rolls").help(help));
        }
    }

    /// Reports an error about `what` if the effects include dice.
    pub fn forbid_dice(&mut self, effects: &Effects, what: &str) {
        if let Some(span) = &effects.dice {
            let error = Diagnostic::error("misplaced_dice", format!("{what} cannot roll dice"))
                .at(span, "this rolls");
            self.diagnostics
                .push(error.help("roll in a step that does `set` an outcome, and read that outcome here"));
        }
    }

    /// Reports an error about `what` if the effects include reading the score or any points.
    pub fn forbid_score(&mut self, effects: &Effects, what: &str) {
        if let Some(span) = effects.score.as_ref().or(effects.points.as_ref()) {
            let message = format!("{what} cannot read the result, which is not yet known");
            let help =
                "scores, points, the winner and the margin are for the steps after `score`, and for `next`";
            self.diagnostics
                .push(Diagnostic::error("too_early", message).at(span, "this reads the result").help(help));
        }
    }

    /// In rules with no `score`, reports the first definition that reads or amends the result of a round.
    fn check_nothing_reads_score(&mut self) {
        let verdict = [self.core.wins, self.core.loses, self.core.margin];
        let first_use = self.rulebook.iter().find_map(|(id, definition)| {
            if verdict.contains(&id) {
                definition.amendments.last().map(|(_, amendment)| &amendment.name.span)
            } else {
                self.checked[id].signature.effects.score.as_ref()
            }
        });
        if let Some(span) = first_use {
            let error =
                Diagnostic::error("no_score", "the sequence has no `score`, so no round is won or lost");
            let help = "list `score` in the sequence, where the result of the round is worked out";
            self.diagnostics.push(error.at(span, "this is about the result").help(help));
        }
    }
}
