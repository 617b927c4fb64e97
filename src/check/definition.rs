//! Checks each kind of definition: its heading, and which of its clauses make up which body.

use super::builtin::is_built_in;
use super::checker::Checker;
use super::ir::{Access, Argument, Body, Expr};
use super::program::CheckedDefinition;
use super::scope::{Scope, Typed};
use super::types::{Scalar, Type};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::{suggestion, suggestion_or_list};
use crate::layer::{ClauseHistory, DefId, Definition, Namespace};
use crate::syntax::ast::{Kind, Mark, Reach, Thing, TypeName, Verb};

/// Which body of a definition to check. Only facts and outcomes have more than one.
#[derive(Clone, Copy)]
pub struct BodySpec {
    /// What the body is about.
    pub subject: Option<Thing>,
    /// The fact or outcome whose stored value the clauses start from.
    pub starts_from: Option<DefId>,
    /// Picks the body's clauses, by the verb that each was first written with. Every body has all the `let`s.
    pub includes: fn(Verb) -> bool,
}

impl BodySpec {
    fn all_clauses(subject: Option<Thing>) -> Self {
        Self { subject, starts_from: None, includes: |_| true }
    }

    pub fn has_clauses(self, definition: &Definition) -> bool {
        definition.clauses.iter().map(original_verb).any(self.includes)
    }
}

/// What a definition's clauses are about, before any `for each`.
pub fn subject_of(definition: &Definition) -> Option<Thing> {
    match definition.kind() {
        Kind::Bonus | Kind::Tiebreak if definition.reach() == Reach::Side => Some(Thing::Side),
        Kind::Bonus | Kind::Tiebreak => Some(Thing::Unit),
        _ => definition.owner(),
    }
}

fn original_verb(history: &ClauseHistory) -> Verb {
    history.versions[0].clause.verb
}

impl Checker<'_> {
    pub fn check_definition(&mut self, id: DefId) -> CheckedDefinition {
        let definition = &self.rulebook.definitions[id];
        let mut checked = CheckedDefinition::default();
        self.check_marks(definition);
        self.check_name_is_free(definition);
        match definition.kind() {
            Kind::Choice | Kind::Sequence => {}
            Kind::Table => self.check_table(definition, &mut checked),
            Kind::Fact | Kind::Outcome => self.check_stored(id, &mut checked),
            Kind::Next => self.check_next(id, &mut checked),
            Kind::Value => self.check_value(id, &mut checked),
            Kind::Bonus | Kind::Tiebreak => self.check_bonus(id, &mut checked),
            Kind::Step | Kind::Forbid | Kind::Warn => {
                checked.signature.result = Type::FLAG;
                checked.body = Some(self.check_body(id, &mut checked, BodySpec::all_clauses(None)));
            }
        }
        checked
    }

    fn check_value(&mut self, id: DefId, checked: &mut CheckedDefinition) {
        let (definition, core) = (&self.rulebook.definitions[id], self.core);
        for parameter in &definition.declaration.parameters {
            let ty = parameter.type_name.as_ref().map_or(Type::NUMBER, |name| self.resolve_type(name));
            checked.signature.parameters.push(ty);
        }
        checked.signature.result = self.expected_result(id);
        checked.body = Some(self.check_body(id, checked, BodySpec::all_clauses(definition.owner())));
        // These values are frozen at the `score`, so they count as reading it whatever their clauses say.
        if [core.wins, core.loses, core.margin].contains(&id) {
            let effects = &mut checked.signature.effects;
            effects.score.get_or_insert_with(|| definition.span().clone());
            effects.changes = true;
            effects.changes_at_start = true;
        }
    }

    /// The type that a value must have, or else unknown.
    fn expected_result(&self, id: DefId) -> Type {
        let core = self.core;
        if [core.margin, core.left, core.fighter_left].contains(&id) {
            return Type::NUMBER;
        }
        if id == core.in_combat || core.results().contains(&id) {
            return Type::FLAG;
        }
        match self.expected_types.get(id.index()) {
            // One literal option is too narrow: an amendment may give any other option of its choice.
            None | Some(Type { scalar: Scalar::Option(_), .. }) => Type::UNKNOWN,
            Some(ty) => *ty,
        }
    }

    fn check_bonus(&mut self, id: DefId, checked: &mut CheckedDefinition) {
        let definition = &self.rulebook.definitions[id];
        let subject = subject_of(definition);
        checked.signature.result = Type::NUMBER;
        checked.body = Some(self.check_body(id, checked, BodySpec::all_clauses(subject)));
        // Only the units that are still in the combat can earn it.
        if subject == Some(Thing::Unit) {
            self.signature(self.core.in_combat, definition.span());
            checked.reads.push((self.core.in_combat, None));
        }
    }

    fn check_next(&mut self, id: DefId, checked: &mut CheckedDefinition) {
        let definitions = &self.rulebook.definitions;
        let definition = &definitions[id];
        let fact = self.rulebook.find(Namespace::Readable, definition.owner(), definition.name());
        let Some(fact) = fact.filter(|&fact| definitions[fact].kind() == Kind::Fact) else {
            let facts = definitions.values().filter(|other| other.kind() == Kind::Fact);
            let key = definition.key().to_string();
            let message = format!("only a fact has a `next`, and there is no fact `{key}`");
            let help = suggestion(&key, facts.map(|fact| fact.key().to_string()));
            self.diagnostics
                .push(Diagnostic::error("unknown_name", message).at(definition.span(), "").maybe_help(help));
            return;
        };
        let signature = self.signature(fact, definition.span());
        if signature.result.list {
            let error = Diagnostic::error("bad_type", "a list has no `next`").at(definition.span(), "");
            self.diagnostics.push(error.help("declare the fact as `flag per unit` or `flag per fighter`"));
        }
        checked.signature.result = signature.result;
        checked.signature.parameters = signature.parameters;
        checked.partner = Some(fact);
        self.checked[fact].partner = Some(id);
        checked.reads.push((fact, None));
        let spec = BodySpec { starts_from: Some(fact), ..BodySpec::all_clauses(definition.owner()) };
        checked.body = Some(self.check_body(id, checked, spec));
    }

    /// Checks one body. It takes the parameters and any expected type from `checked`, and adds to that the body's
    /// type, effects and reads.
    pub fn check_body(&mut self, id: DefId, checked: &mut CheckedDefinition, spec: BodySpec) -> Body {
        let definition = &self.rulebook.definitions[id];
        let signature = &mut checked.signature;
        let mut scope = Scope::new(self, Some(id));
        scope.subject = spec.subject.map(|thing| (thing, Expr::Local(0)));
        scope.bind_parameters(definition, &signature.parameters);
        scope.initial = spec.starts_from.map(|id| {
            let arguments = (1..=signature.parameters.len())
                .map(|local| Argument { expr: Expr::Local(local), rolls: false })
                .collect();
            let access = Access { id, owner: Expr::Local(0), arguments, span: definition.span().clone() };
            Typed::new(Expr::Stored(Box::new(access)), signature.result)
        });
        for actor in definition.actors() {
            let binder = scope.bind_actor(actor, definition.kind());
            scope.body.actors.push(binder);
        }
        scope.body.keys = definition.wave_keys().iter().map(|key| scope.sort_key(key)).collect();
        scope.body.rivals = definition.rivals().map(|rivals| scope.rivals(rivals));
        scope.shared_locals = scope.locals.len();
        let is_included = |verb| verb == Verb::Let || (spec.includes)(verb);
        scope.clauses =
            definition.clauses.iter().filter(|clause| is_included(original_verb(clause))).collect();
        signature.result = scope.check_clauses(definition, signature.result);
        signature.is_roll = scope.gives_roll;
        scope.body.message = definition.message().map(|message| scope.interpolation(message));
        let finished = scope.finish();
        signature.effects.merge(&finished.effects);
        checked.reads.extend(finished.reads);
        finished.body
    }

    pub fn resolve_type(&mut self, written: &TypeName) -> Type {
        let (name, rulebook) = (&written.name, self.rulebook);
        let resolve = if written.list { Type::list_named } else { Type::named };
        if let Some(ty) = resolve(&name.text, rulebook) {
            return ty;
        }
        if self.should_report_unknown(&name.text) {
            let absent = rulebook
                .absence_error(name, |absent| absent.kind == Kind::Choice && absent.name.text == name.text);
            self.diagnostics.push(absent.unwrap_or_else(|| {
                let mut types = vec!["number", "flag", "target", "dimensions", "unit", "fighter", "side"];
                types.extend(self.vocabulary.choices.iter().map(|(id, _)| rulebook.definitions[*id].name()));
                Diagnostic::error("unknown_name", format!("there is no type called `{}`", name.text))
                    .at(&name.span, "")
                    .maybe_help(suggestion_or_list(&name.text, &types, "the types are"))
            }));
        }
        Type::UNKNOWN
    }

    /// Reports a mark, such as `once`, on a definition that cannot have it.
    fn check_marks(&mut self, definition: &Definition) {
        for (_, edit) in definition.edits() {
            for mark in &edit.marks {
                let (is_allowed, belongs_on) = match mark {
                    Mark::AtTheTable | Mark::Once | Mark::Singly => (edit.kind == Kind::Step, "a step"),
                    Mark::Quiet | Mark::Common => continue,
                    Mark::Reported => (
                        matches!(edit.kind, Kind::Value | Kind::Outcome)
                            && definition.owner().is_some()
                            && definition.declaration.parameters.is_empty()
                            && definition.storage().is_none_or(|storage| storage.per.is_none()),
                        "a value or an outcome with an owner and no parameters",
                    ),
                };
                if !is_allowed {
                    let error = Diagnostic::error("misplaced", format!("`{mark}` belongs on {belongs_on}"));
                    self.diagnostics.push(error.at(&edit.name.span, "it is written in this one"));
                }
            }
        }
    }

    fn check_name_is_free(&mut self, definition: &Definition) {
        if definition.key().namespace == Namespace::Readable
            && is_built_in(definition.owner(), definition.name())
        {
            let error = Diagnostic::error("duplicate", format!("`{}` is built in", definition.key()));
            self.diagnostics.push(error.at(definition.span(), "").help("choose another name"));
        }
    }
}
