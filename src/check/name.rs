//! Resolves bare names, and names after a dot.

use super::program::{Access, Effects, Expr, Navigation};
use super::scope::{Scope, Typed, unknown};
use super::types::{Scalar, Type};
use super::unknown::route;
use crate::diagnostic::words::{counted, suggestion_or_list};
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::{DefId, Space};
use crate::syntax::ast::{self, Edit, ExprKind, Kind, Name, Reach, Thing, Verb};
use crate::syntax::{commas, is_dash};

const fn many(thing: Thing) -> Type {
    Type::list(Scalar::Thing(thing))
}

/// The built-in members, besides `score` and `points`.
pub(super) const LINKS: &[(Thing, &str, Navigation, Type)] = &[
    (Thing::Combat, "sides", Navigation::Sides, many(Thing::Side)),
    (Thing::Combat, "units", Navigation::Units, many(Thing::Unit)),
    (Thing::Combat, "fighters", Navigation::Fighters, many(Thing::Fighter)),
    (Thing::Side, "enemy", Navigation::Enemy, Type::thing(Thing::Side)),
    (Thing::Side, "units", Navigation::SideUnits, many(Thing::Unit)),
    (Thing::Side, "bystanders", Navigation::Bystanders, many(Thing::Unit)),
    (Thing::Unit, "side", Navigation::Side, Type::thing(Thing::Side)),
    (Thing::Unit, "fighters", Navigation::UnitFighters, many(Thing::Fighter)),
    (Thing::Unit, "troops", Navigation::Troops, Type::thing(Thing::Fighter)),
    (Thing::Fighter, "unit", Navigation::Unit, Type::thing(Thing::Unit)),
];
pub(super) const SUBJECTS: [&str; 5] = ["combat", "side", "enemy", "unit", "fighter"];

/// The names that need no declaring, after a dot or with no owner.
pub fn built_in(owner: Option<Thing>) -> Vec<&'static str> {
    let links = LINKS.iter().filter(|link| Some(link.0) == owner).map(|link| link.1);
    match owner {
        None => SUBJECTS.to_vec(),
        Some(Thing::Side) => links.chain(["score", "points"]).collect(),
        Some(Thing::Unit) => links.chain(["points"]).collect(),
        Some(_) => links.collect(),
    }
}

pub fn is_built_in(owner: Option<Thing>, name: &str) -> bool {
    built_in(owner).contains(&name)
}

impl<'a> Scope<'_, 'a> {
    /// Whether a bare name means anything here.
    pub fn knows(&self, name: &str) -> bool {
        self.own_names().contains(&name)
            || self.checker.vocabulary.options.contains(name)
            || self.checker.rulebook.find(Space::Reading, None, name).is_some()
    }

    pub(super) fn own_names(&self) -> Vec<&'a str> {
        let lets = self.clauses.iter().filter(|labelled| labelled.versions[0].clause.verb == Verb::Let);
        let lets = lets.filter_map(|labelled| labelled.label.as_deref());
        self.names.iter().map(|(name, _)| *name).chain(lets).chain(SUBJECTS).collect()
    }

    pub fn bare(&mut self, name: &'a Name, arguments: &'a [ast::Expr], expr: &'a ast::Expr) -> Typed {
        let text = name.text.as_str();
        let declared = self.checker.rulebook.reading_at(&name.span, None, text);
        if !arguments.is_empty() {
            let own = declared.filter(|&id| self.checker.arity(id) > 0);
            let built_in = if own.is_none() { self.function(text, arguments, &expr.span) } else { None };
            return built_in.unwrap_or_else(|| match declared {
                Some(id) => self.access(id, Expr::Constant(0), arguments, expr),
                None => self.unknown_bare(name),
            });
        }
        let local = self.names.iter().rev().find(|(own, _)| *own == text).map(|(_, typed)| typed.clone());
        self.traits.named_number |= matches!(local, Some((_, Type { scalar: Scalar::Number, .. })));
        let enemy = |(side, of): Typed| (Expr::Link(Navigation::Enemy, Box::new(side)), of);
        let subject = |scope: &Self| {
            if text == "enemy" {
                scope.thing(Thing::Side).map(enemy)
            } else {
                scope.thing(Thing::from_word(text)?)
            }
        };
        if let Some(typed) = local.or_else(|| self.read_let(text, &name.span)).or_else(|| subject(self)) {
            return typed;
        }
        let option = self.checker.vocabulary.options.get_index_of(text);
        // A unit may be called `Cavalry` beside the option `cavalry`. Its capital tells them apart.
        let as_typed = self.cast.is_some_and(|cast| cast.names().contains(&name.span.text()));
        match (declared, option) {
            _ if as_typed => self.quoted(text, &name.span),
            (Some(id), _) => self.access(id, Expr::Constant(0), arguments, expr),
            (None, Some(option)) => (Expr::Constant(option as i64), Type::one(Scalar::Option(option))),
            _ if self.cast.is_some_and(|cast| !cast.named(text).is_empty()) => self.quoted(text, &name.span),
            _ => self.unknown_bare(name),
        }
    }

    pub fn quoted(&mut self, name: &str, span: &Span) -> Typed {
        if is_dash(name) && self.cast.is_none_or(|cast| cast.named(name).is_empty()) {
            return (Expr::Cannot, Type::NUMBER);
        }
        let Some(cast) = self.cast else {
            let option = name.to_lowercase().replace([' ', '-'], "_");
            let help = match self.checker.vocabulary.options.contains(&option) {
                true => format!("an option is written without quotes: `{option}`"),
                false => "rules hold for any combat, so only an example can name a unit; declare a fact, and give it to that unit".to_owned(),
            };
            return self.report(
                Diagnostic::error("misplaced", "a name in quotes cannot stand here").at(span, "").help(help),
            );
        };
        match cast.named(name).as_slice() {
            [] => {
                let error = Diagnostic::error(
                    "unknown_unit",
                    format!("this combat has no unit, fighter or side called `{name}`"),
                );
                self.report(error.at(span, "").maybe_help(suggestion_or_list(name, &cast.names(), "it has")))
            }
            [(Thing::Fighter, _), (Thing::Fighter, _), ..] => {
                let error = Diagnostic::error("duplicate", format!("several fighters are called `{name}`"));
                self.report(error.at(span, "").help("give them different names"))
            }
            [(thing, index), ..] => (Expr::Constant(*index as i64), Type::thing(*thing)),
        }
    }

    pub fn member(
        &mut self,
        of: &'a ast::Expr,
        name: &'a Name,
        arguments: &'a [ast::Expr],
        expr: &'a ast::Expr,
    ) -> Typed {
        if let ExprKind::Member { of: owner, name: points, .. } = &of.kind
            && points.text == "points"
        {
            return self.points(owner, name, &expr.span);
        }
        let Some((owner, thing)) = self.owner(of) else { return unknown() };
        if let Some(id) = self.checker.rulebook.reading_at(&name.span, Some(thing), &name.text) {
            return self.access(id, owner, arguments, expr);
        }
        let link = LINKS.iter().find(|link| link.0 == thing && link.1 == name.text);
        match link {
            _ if !arguments.is_empty() && is_built_in(Some(thing), &name.text) => self.report(
                Diagnostic::error("wrong_arguments", format!("`{}` takes no brackets", name.text))
                    .at(&expr.span, ""),
            ),
            Some(&(_, _, link, of)) => (Expr::Link(link, Box::new(owner)), of),
            None if thing == Thing::Side && name.text == "score" => {
                self.traits.absorb(&Effects {
                    score: Some(expr.span.clone()),
                    changes: true,
                    changes_at_start: true,
                    ..Effects::default()
                });
                (Expr::Score(Box::new(owner)), Type::NUMBER)
            }
            None => self.unknown_member(of, thing, name),
        }
    }

    /// Names the fact whose clauses are being checked, which would otherwise depend on itself.
    pub fn plain_fact(&mut self, expr: &'a ast::Expr) -> Option<Typed> {
        let (ExprKind::Member { of, name, arguments }, Some(id)) = (&expr.kind, self.id) else { return None };
        let definition = &self.checker.rulebook.definitions[id];
        if definition.name() != name.text || !arguments.is_empty() || self.checker.arity(id) > 0 {
            return None;
        }
        let (owner, _) = self
            .owner(of)
            .filter(|(_, thing)| definition.is_stored() && definition.owner() == Some(*thing))?;
        let access = Access { id, owner, arguments: Vec::new(), span: expr.span.clone() };
        Some((Expr::Read(Box::new(access)), Type::FLAG))
    }

    fn owner(&mut self, expr: &'a ast::Expr) -> Option<(Expr, Thing)> {
        let (code, of) = match &expr.kind {
            ExprKind::Call { name, .. }
                if self.cast.is_some_and(|cast| !cast.named(&name.text).is_empty())
                    && !self.own_names().contains(&name.text.as_str()) =>
            {
                self.quoted(&name.text, &name.span)
            }
            _ => self.expression(expr),
        };
        match of {
            Type::UNKNOWN => None,
            Type { scalar: Scalar::Thing(thing), list: false } => Some((code, thing)),
            _ => {
                let what = self.checker.describe(of);
                let help = of.list.then(|| format!("ask about its members, as in `any(x in {expr} where ...)` or `sum(... for x in {expr})`"));
                let error = Diagnostic::error(
                    "wrong_type",
                    format!("a dot follows one side, unit or fighter, but this is {what}"),
                );
                self.report(error.at(&expr.span, what).maybe_help(help));
                None
            }
        }
    }

    fn points(&mut self, owner: &'a ast::Expr, name: &Name, span: &Span) -> Typed {
        let rulebook = self.checker.rulebook;
        let Some((code, of)) = self.owner(owner) else { return unknown() };
        let Some(bonus) = rulebook.find(Space::Bonus, None, &name.text) else {
            let bonuses: Vec<&str> = rulebook
                .definitions
                .keys()
                .filter(|key| key.space == Space::Bonus)
                .map(|key| key.name.as_str())
                .collect();
            let absent = rulebook.why_absent(name, |it| {
                matches!(it.kind, Kind::Bonus | Kind::Tiebreak)
                    && it.edit != Edit::Amend
                    && it.name.text == name.text
            });
            return self.report(absent.unwrap_or_else(|| {
                let error =
                    Diagnostic::error("unknown_name", format!("there is no bonus called `{}`", name.text));
                error.at(&name.span, "").maybe_help(suggestion_or_list(
                    &name.text,
                    &bonuses,
                    "the bonuses are",
                ))
            }));
        };
        let definition = &rulebook.definitions[bonus];
        if of != Thing::Side && (of != Thing::Unit || definition.reach() == Reach::Side) {
            let error =
                Diagnostic::error("wrong_type", format!("a {of} does not earn `{}`", name.text)).at(span, "");
            return self.report(error.help(format!(
                "write `{}.points.{}`",
                route(of, owner.span.text(), Thing::Side),
                name.text
            )));
        }
        self.checker.signature(bonus, span);
        self.reads.push((bonus, None));
        // A tiebreak's points depend on the whole score.
        let score = (definition.kind() == Kind::Tiebreak).then(|| span.clone());
        self.traits.absorb(&Effects {
            points: Some(span.clone()),
            score,
            changes: true,
            changes_at_start: true,
            ..Effects::default()
        });
        (Expr::Points { bonus, of, owner: Box::new(code) }, Type::NUMBER)
    }

    fn access(&mut self, id: DefId, owner: Expr, given: &'a [ast::Expr], expr: &'a ast::Expr) -> Typed {
        let definition = &self.checker.rulebook.definitions[id];
        let mut signature = self.checker.signature(id, &expr.span);
        self.reads.push((id, self.moment));
        if given.len() != signature.parameters.len() {
            let parameters = &definition.declaration.parameters;
            let form = match signature.parameters.len() {
                0 => String::new(),
                _ if parameters.is_empty() => "(other)".to_owned(),
                _ => format!("({})", commas(parameters.iter().map(|parameter| &parameter.name.text))),
            };
            let needs = counted(signature.parameters.len(), "thing");
            let error = Diagnostic::error(
                "wrong_arguments",
                format!("`{}` takes {needs} in brackets, not {}", definition.key(), given.len()),
            );
            self.report(error.at(&expr.span, "").help(format!("write it as `{}{form}`", definition.key())));
            return (
                Expr::Constant(0),
                if definition.kind() == Kind::Outcome { Type::UNKNOWN } else { signature.result },
            );
        }
        let mut arguments = Vec::new();
        for (argument, wanted) in given.iter().zip(&signature.parameters) {
            let ((code, _), traits) = self.apart(|scope| scope.expect(argument, *wanted));
            self.traits.absorb(&traits);
            arguments.push((code, traits.dice.is_some()));
        }
        if signature.effects.dice.take().is_some() {
            self.roll(&expr.span);
            self.note_rolled(expr);
        }
        self.traits.absorb(&signature.effects.seen_from(&expr.span));
        if let (Kind::Outcome, None, Some(reader), Some((clause, version))) =
            (definition.kind(), self.moment, self.id, self.current)
            && self.version(clause, version).origin != self.checker.rulebook.definitions[reader].origin
        {
            self.checker.outcome_reads.push((reader, expr.span.clone()));
        }
        (Expr::Read(Box::new(Access { id, owner, arguments, span: expr.span.clone() })), signature.result)
    }

    fn note_rolled(&mut self, expr: &ast::Expr) {
        let text = expr.to_string();
        match self.rolled.iter().find(|(earlier, _)| *earlier == text) {
            Some((_, first)) if !self.again => {
                let warning = Diagnostic::warning(
                    "rolled_twice",
                    format!("`{text}` rolls its dice afresh each time that it is named"),
                )
                .at(&expr.span, "a second roll")
                .at(first, "the first roll")
                .help(format!(
                    "to use one roll twice, name it with `let`; if two rolls are meant, write `{text} again`"
                ));
                self.report(warning);
            }
            Some(_) => {}
            // The search is kept short, at the price of a warning in a definition with very many rolls.
            None if self.rolled.len() >= 100 => {}
            None => self.rolled.push((text, expr.span.clone())),
        }
    }

    /// Checks `FACT next round`.
    pub fn next_round(&mut self, term: &'a ast::Expr, span: &Span) -> Typed {
        let rulebook = self.checker.rulebook;
        match self.expression(term) {
            (Expr::Read(mut access), of)
                if self.cast.is_some() && rulebook.definitions[access.id].kind() == Kind::Fact =>
            {
                let fact = &rulebook.definitions[access.id];
                access.id = rulebook.find(Space::Next, fact.owner(), fact.name()).unwrap_or(access.id);
                self.reads.push((access.id, None));
                (Expr::Read(access), of)
            }
            (_, Type::UNKNOWN) => unknown(),
            _ => self.report(
                Diagnostic::error("misplaced", "`next round` follows a fact, in an `expect`").at(span, ""),
            ),
        }
    }
}
