//! Checks each kind of definition: its heading, and what its clauses may do.

use super::Checker;
use super::program::{Access, Binder, Body, CheckedDefinition, Effects, Expr, Moment, Navigation, Stored};
use super::scope::Scope;
use super::types::{Scalar, Type};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::suggestion_or_list;
use crate::layer::{DefId, Definition, Labelled, Space};
use crate::syntax::ast::{ActorBinding, Kind, Mark, Reach, Thing, TypeName, Verb};

/// What the clauses of a relation call its far end.
pub const OTHER: &str = "other";

fn first_verb(labelled: &Labelled) -> Verb {
    labelled.versions[0].clause.verb
}

impl<'a> Checker<'a> {
    pub(super) fn rule(&mut self, id: DefId) -> CheckedDefinition {
        let definition = &self.rulebook.definitions[id];
        let mut rule = CheckedDefinition::default();
        self.check_marks(definition);
        self.check_built_in(definition);
        match definition.kind() {
            Kind::Choice | Kind::Sequence => {}
            Kind::Table => self.table(definition, &mut rule),
            Kind::Fact | Kind::Outcome => self.stored(id, &mut rule),
            Kind::Next => self.next(id, &mut rule),
            Kind::Value => {
                for parameter in &definition.declaration.parameters {
                    rule.signature.parameters.push(match &parameter.type_name {
                        Some(name) => self.named_type(name),
                        None => Type::NUMBER,
                    });
                }
                let core = self.core;
                rule.signature.result = match id {
                    _ if id == core.margin || id == core.left => Type::NUMBER,
                    _ if id == core.in_combat || core.results().contains(&id) => Type::FLAG,
                    _ => self
                        .promised
                        .get(id.index())
                        .copied()
                        .filter(|of| !matches!(of.scalar, Scalar::Option(_)))
                        .unwrap_or_default(),
                };
                rule.body = Some(self.clauses(id, &mut rule, definition.owner(), None, |_| true));
                if [core.wins, core.loses, core.margin].contains(&id) {
                    let traits = &mut rule.signature.effects;
                    traits.score.get_or_insert_with(|| definition.span().clone());
                    (traits.changes, traits.changes_at_start) = (true, true);
                }
            }
            Kind::Bonus | Kind::Tiebreak => {
                let subject = if definition.reach() == Reach::Side { Thing::Side } else { Thing::Unit };
                rule.signature.result = Type::NUMBER;
                rule.body = Some(self.clauses(id, &mut rule, Some(subject), None, |_| true));
                if subject == Thing::Unit {
                    self.signature(self.core.in_combat, definition.span());
                    rule.reads.push((self.core.in_combat, None));
                }
            }
            Kind::Step | Kind::Forbid | Kind::Warn => {
                rule.signature.result = Type::FLAG;
                rule.body = Some(self.clauses(id, &mut rule, None, None, |_| true));
            }
        }
        rule
    }

    /// Checks the clauses that `take` picks as one body, and adds what they involve to the rule.
    fn clauses(
        &mut self,
        id: DefId,
        rule: &mut CheckedDefinition,
        subject: Option<Thing>,
        initial: Option<DefId>,
        take: fn(Verb) -> bool,
    ) -> Body {
        let definition = &self.rulebook.definitions[id];
        let mut scope = Scope::new(self, Some(id));
        scope.subject = subject.map(|thing| (thing, Expr::Local(0)));
        let names = definition.declaration.parameters.iter().map(|parameter| parameter.name.text.as_str());
        for (name, of) in names.chain([OTHER]).zip(&rule.signature.parameters) {
            scope.bind(name, *of);
        }
        scope.initial = initial.map(|id| {
            let arguments =
                (0..rule.signature.parameters.len()).map(|index| (Expr::Local(index + 1), false)).collect();
            let access = Access { id, owner: Expr::Local(0), arguments, span: definition.span().clone() };
            (Expr::Stored(Box::new(access)), rule.signature.result)
        });
        for actor in definition.actors() {
            let binder = scope.actor(actor, definition.kind() != Kind::Step);
            scope.body.actors.push(binder);
        }
        scope.body.keys = definition.keys().iter().map(|key| scope.key(key)).collect();
        scope.shared_names = scope.names.len();
        scope.clauses = definition
            .clauses
            .iter()
            .filter(|it| take(first_verb(it)) || first_verb(it) == Verb::Let)
            .collect();
        rule.signature.result = scope.check_clauses(definition, rule.signature.result);
        scope.body.message = definition.message().map(|message| scope.words(message));
        let (body, traits, reads) = scope.finish();
        rule.signature.effects.absorb(&traits);
        rule.reads.extend(reads);
        body
    }

    fn stored(&mut self, id: DefId, rule: &mut CheckedDefinition) {
        let definition = &self.rulebook.definitions[id];
        let (Some(storage), Some(owner)) = (definition.storage(), definition.owner()) else { return };
        let is_outcome = definition.kind() == Kind::Outcome;
        let of = self.named_type(&storage.type_name);
        let is_target = storage.type_name.name.text == "target";
        let first = definition.declaration.storage.as_ref().unwrap_or(storage);
        let first_type = self.named_type(&first.type_name);
        let fault = match () {
            () if of.list && is_outcome => {
                Some("an outcome cannot be a list: use `flag per unit` or `flag per fighter`")
            }
            () if storage.bounds.is_some() && of.scalar != Scalar::Number => {
                Some("only a number can have bounds")
            }
            () if storage.mutual && storage.per != Some(owner) => {
                Some("`mutual` is for a relation between two units, or two fighters")
            }
            () if storage.own && owner != Thing::Fighter => Some("`own` is for a fact about a fighter"),
            () if first_type != of || first.per != storage.per => {
                Some("an amendment may change the bounds of a type, but not the type")
            }
            () => None,
        };
        if let Some(fault) = fault {
            self.diagnostics.push(Diagnostic::error("bad_type", fault).at(&storage.type_name.name.span, ""));
        }
        let (bounds, per, own, mutual) =
            (storage.bounds.unwrap_or_default(), first.per, storage.own, storage.mutual);
        rule.stored = Some(Stored { owner, is_outcome, is_target, bounds, per, own, mutual });
        rule.signature.result = first_type;
        rule.signature.parameters.extend(per.map(Type::thing));
        let has =
            |take: fn(Verb) -> bool| definition.clauses.iter().any(|labelled| take(first_verb(labelled)));
        let is_default = |verb| verb == Verb::Default;
        if has(is_default) {
            rule.default = Some(self.clauses(id, rule, Some(owner), None, is_default))
                .filter(|body| body.gives.is_some());
            rule.signature.effects = std::mem::take(&mut rule.signature.effects).at(Moment::Start);
            rule.reads.iter_mut().for_each(|(_, moment)| *moment = moment.or(Some(Moment::Start)));
        }
        let is_seen: fn(Verb) -> bool = match is_outcome {
            true => |verb| !matches!(verb, Verb::Default | Verb::Let | Verb::AtMost),
            false => |verb| !matches!(verb, Verb::Default | Verb::Let),
        };
        if has(is_seen) {
            rule.body = Some(self.clauses(id, rule, Some(owner), Some(id), is_seen));
        }
        rule.signature.effects.changes |= is_outcome;
        rule.signature.effects.wide_target |= rule.stored.is_some_and(|stored| stored.is_wide_target());
    }

    /// Checks the `at most` clauses of an outcome.
    pub(super) fn limit(&mut self, id: DefId) {
        let definition = &self.rulebook.definitions[id];
        if definition.kind() == Kind::Outcome
            && definition.clauses.iter().any(|it| first_verb(it) == Verb::AtMost)
        {
            let mut limit = CheckedDefinition {
                signature: self.rules[id].signature.clone(),
                ..CheckedDefinition::default()
            };
            limit.signature.effects = Effects::default();
            self.rules[id].limit =
                Some(self.clauses(id, &mut limit, definition.owner(), Some(id), |verb| verb == Verb::AtMost));
            self.rules[id]
                .reads
                .extend(limit.reads.iter().map(|(read, moment)| (*read, moment.or(Some(Moment::Now)))));
            self.forbid_dice(&limit.signature.effects, "the limit of an outcome");
            self.forbid_score(&limit.signature.effects, "the limit of an outcome");
        }
    }

    fn next(&mut self, id: DefId, rule: &mut CheckedDefinition) {
        let definition = &self.rulebook.definitions[id];
        let fact = self.rulebook.find(Space::Reading, definition.owner(), definition.name());
        let Some(fact) = fact.filter(|&fact| self.rulebook.definitions[fact].kind() == Kind::Fact) else {
            let facts = self
                .rulebook
                .definitions
                .values()
                .filter(|it| it.kind() == Kind::Fact)
                .map(|it| it.key().to_string());
            let key = definition.key().to_string();
            let error = Diagnostic::error(
                "unknown_name",
                format!("only a fact has a `next`, and there is no fact `{key}`"),
            );
            return self.diagnostics.push(
                error.at(definition.span(), "").maybe_help(crate::diagnostic::words::suggestion(&key, facts)),
            );
        };
        let signature = self.signature(fact, definition.span());
        if signature.result.list {
            let error = Diagnostic::error("bad_type", "a list has no `next`").at(definition.span(), "");
            self.diagnostics.push(error.help("declare the fact as `flag per unit` or `flag per fighter`"));
        }
        (rule.signature.result, rule.signature.parameters) = (signature.result, signature.parameters);
        (rule.partner, self.rules[fact].partner) = (Some(fact), Some(id));
        rule.reads.push((fact, None));
        rule.body = Some(self.clauses(id, rule, definition.owner(), Some(fact), |_| true));
    }

    fn named_type(&mut self, written: &TypeName) -> Type {
        let name = &written.name;
        let plain = |word: &str| match word {
            "number" | "target" => Some(Scalar::Number),
            "flag" => Some(Scalar::Flag),
            _ => Thing::from_word(word)
                .map(Scalar::Thing)
                .or_else(|| self.rulebook.find(Space::Choice, None, word).map(Scalar::Choice)),
        };
        let singular = name.text.strip_suffix('s').filter(|_| written.list);
        let Some(scalar) = plain(&name.text).or_else(|| plain(singular?)) else {
            if !self.diagnostics.minds(&name.text) {
                return Type::UNKNOWN;
            }
            let choices = self.vocabulary.choices.iter().map(|(id, _)| self.rulebook.definitions[*id].name());
            let types: Vec<&str> =
                ["number", "flag", "target", "unit", "fighter", "side"].into_iter().chain(choices).collect();
            let error = self
                .rulebook
                .why_absent(name, |it| it.kind == Kind::Choice && it.name.text == name.text)
                .unwrap_or_else(|| {
                    let error =
                        Diagnostic::error("unknown_name", format!("there is no type called `{}`", name.text));
                    error.at(&name.span, "").maybe_help(suggestion_or_list(
                        &name.text,
                        &types,
                        "the types are",
                    ))
                });
            self.diagnostics.push(error);
            return Type::UNKNOWN;
        };
        Type { scalar, list: written.list }
    }

    fn check_marks(&mut self, definition: &Definition) {
        for (_, edit) in definition.edits() {
            for mark in &edit.marks {
                let plain = definition.owner().is_some() && definition.declaration.parameters.is_empty();
                let related = definition.storage().is_some_and(|storage| storage.per.is_some());
                let (fits, on) = match mark {
                    Mark::AtTheTable => (edit.kind == Kind::Step, "a step"),
                    Mark::Quiet => (edit.kind == Kind::Outcome, "an outcome"),
                    Mark::Common => (definition.is_stored(), "a fact or an outcome"),
                    Mark::Reported => (
                        matches!(edit.kind, Kind::Value | Kind::Outcome) && plain && !related,
                        "a value or an outcome with an owner and no parameters",
                    ),
                };
                if !fits {
                    let error = Diagnostic::error("misplaced", format!("`{mark}` belongs on {on}"));
                    self.diagnostics.push(error.at(&edit.name.span, "it is written in this one"));
                }
            }
        }
    }

    fn check_built_in(&mut self, definition: &Definition) {
        if definition.key().space == Space::Reading
            && super::name::is_built_in(definition.owner(), definition.name())
        {
            let error = Diagnostic::error("duplicate", format!("`{}` is built in", definition.key()));
            self.diagnostics.push(error.at(definition.span(), "").help("choose another name"));
        }
    }
}

impl<'a> Scope<'_, 'a> {
    /// Checks one name of a `for each`. `listed` takes in the bystanders.
    fn actor(&mut self, actor: &'a ActorBinding, listed: bool) -> Binder {
        let thing = Thing::from_word(&actor.name.text);
        let outer = self.subject.clone().unwrap_or((Thing::Combat, Expr::Constant(0)));
        let link = match (outer.0, thing) {
            (Thing::Combat, Some(Thing::Side)) => Some(Navigation::Sides),
            (Thing::Combat, Some(Thing::Unit)) => {
                Some(if listed { Navigation::ListedUnits } else { Navigation::Units })
            }
            (Thing::Combat, Some(Thing::Fighter)) => {
                Some(if listed { Navigation::ListedFighters } else { Navigation::Fighters })
            }
            (Thing::Side, Some(Thing::Unit)) => Some(Navigation::SideUnits),
            (Thing::Unit, Some(Thing::Fighter)) => Some(Navigation::UnitFighters),
            _ => None,
        };
        let (list, of) = match (&actor.list, link.zip(thing)) {
            (Some(list), _) => self.expect(list, Type::list(Scalar::Unknown)),
            (None, Some((link, thing))) => (Expr::Link(link, Box::new(outer.1)), Type::thing(thing)),
            (None, None) => {
                let name = &actor.name;
                let error = Diagnostic::error(
                    "incomplete",
                    format!("this does not say what `{}` stands for", name.text),
                );
                let help = format!(
                    "write `for each side`, `unit` or `fighter`, or give a list: `{} in enemy.units`",
                    name.text
                );
                self.report(error.at(&name.span, "").help(help))
            }
        };
        let local = self.bind(&actor.name.text, Type::one(of.scalar));
        if let Some(thing) = thing.filter(|thing| of.scalar == Scalar::Thing(*thing) && *thing > outer.0) {
            self.subject = Some((thing, Expr::Local(local)));
        }
        let filter = actor.filter.as_ref().map(|filter| self.expect(filter, Type::FLAG).0);
        Binder { local, of: of.scalar, list, filter }
    }
}
