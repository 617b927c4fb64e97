//! Checks facts and outcomes: the definitions whose values a combat stores.
//!
//! Each has up to three bodies: its default, the clauses that adjust the stored value when it is read, and, for
//! an outcome, the limit on what `add` can raise it to.

use super::checker::Checker;
use super::definition::BodySpec;
use super::effects::{Effects, Moment};
use super::program::{CheckedDefinition, Signature, Stored};
use super::types::{Scalar, Type};
use crate::diagnostic::Diagnostic;
use crate::layer::DefId;
use crate::syntax::ast::{Kind, Thing, Verb};

impl Checker<'_> {
    pub fn check_stored(&mut self, id: DefId, checked: &mut CheckedDefinition) {
        let Some((stored, ty)) = self.check_storage(id) else { return };
        let definition = &self.rulebook.definitions[id];
        checked.stored = Some(stored);
        checked.signature.result = ty;
        checked.signature.parameters.extend(stored.per.map(Type::thing));

        let subject = Some(stored.owner);
        let default = BodySpec { subject, starts_from: None, includes: |verb| verb == Verb::Default };
        if default.has_clauses(definition) {
            let body = self.check_body(id, checked, default);
            checked.default = body.gives.is_some().then_some(body);
            // A default is evaluated as at the start of the round.
            checked.signature.effects = std::mem::take(&mut checked.signature.effects).at(Moment::Start);
            for (_, moment) in &mut checked.reads {
                moment.get_or_insert(Moment::Start);
            }
        }

        let includes: fn(Verb) -> bool = if stored.is_outcome {
            |verb| !matches!(verb, Verb::Default | Verb::Let | Verb::AtMost)
        } else {
            |verb| !matches!(verb, Verb::Default | Verb::Let)
        };
        let adjustments = BodySpec { subject, starts_from: Some(id), includes };
        if adjustments.has_clauses(definition) {
            checked.body = Some(self.check_body(id, checked, adjustments));
        }
        checked.signature.effects.changes |= stored.is_outcome;
        checked.signature.effects.wide_target |= stored.is_wide_target();
        checked.signature.effects.dice_facts |= stored.allows_dice;
    }

    /// Checks what follows the colon, as in `: number per unit`, in the latest amendment that has one.
    fn check_storage(&mut self, id: DefId) -> Option<(Stored, Type)> {
        let definition = &self.rulebook.definitions[id];
        let (storage, owner) = (definition.storage()?, definition.owner()?);
        let is_outcome = definition.kind() == Kind::Outcome;
        let ty = self.resolve_type(&storage.type_name);
        let declared = definition.declaration.storage.as_ref().unwrap_or(storage);
        let declared_type = self.resolve_type(&declared.type_name);
        let mistake = if ty.list && is_outcome {
            Some("an outcome cannot be a list: use `flag per unit` or `flag per fighter`")
        } else if storage.bounds.is_some() && ty.scalar != Scalar::Number {
            Some("only a number can have bounds")
        } else if storage.allows_dice
            && (is_outcome || ty != Type::NUMBER || storage.type_name.name.text == "target")
        {
            Some("`or dice` is for a fact that is a number")
        } else if storage.mutual && storage.per != Some(owner) {
            Some("`mutual` is for a relation between two units, or two fighters")
        } else if storage.own && owner != Thing::Fighter {
            Some("`own` is for a fact about a fighter")
        } else if declared_type != ty || declared.per != storage.per {
            Some("an amendment may change the bounds of a type, but not the type")
        } else {
            None
        };
        if let Some(message) = mistake {
            self.diagnostics
                .push(Diagnostic::error("bad_type", message).at(&storage.type_name.name.span, ""));
        }
        let stored = Stored {
            owner,
            is_outcome,
            is_target: storage.type_name.name.text == "target",
            bounds: storage.bounds.unwrap_or_default(),
            per: declared.per,
            own: storage.own,
            mutual: storage.mutual,
            // An amendment that only changes the bounds need not repeat it.
            allows_dice: storage.allows_dice || declared.allows_dice,
        };
        Some((stored, declared_type))
    }

    /// Checks the `at most` clauses of an outcome. Their effects are not those of the outcome, which never runs them.
    pub fn check_outcome_limit(&mut self, id: DefId) {
        let definition = &self.rulebook.definitions[id];
        let spec = BodySpec {
            subject: definition.owner(),
            starts_from: Some(id),
            includes: |verb| verb == Verb::AtMost,
        };
        if definition.kind() != Kind::Outcome || !spec.has_clauses(definition) {
            return;
        }
        let signature = Signature { effects: Effects::default(), ..self.checked[id].signature.clone() };
        let mut limit = CheckedDefinition { signature, ..CheckedDefinition::default() };
        self.checked[id].limit = Some(self.check_body(id, &mut limit, spec));
        let reads = limit.reads.iter().map(|(read, moment)| (*read, moment.or(Some(Moment::Now))));
        self.checked[id].reads.extend(reads);
        self.forbid_dice(&limit.signature.effects, "the limit of an outcome");
        self.forbid_score(&limit.signature.effects, "the limit of an outcome");
    }
}
