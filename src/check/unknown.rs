//! Says what a name that means nothing may have been meant for.

use super::function::FUNCTIONS;
use super::name::{SUBJECTS, built_in};
use super::scope::{Scope, Typed, unknown};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::{nearest, quoted, suggestion};
use crate::layer::{EXTENDS_NOTHING, Space};
use crate::syntax::ast::{Edit, Expr, Kind, Name, Thing};

/// How to get from one thing to a member of another, as in `unit.troops`.
pub(super) fn route(from: Thing, written: &str, to: Thing) -> String {
    match (from, to) {
        (_, Thing::Combat) => "combat".to_owned(),
        (Thing::Fighter, Thing::Unit) if written.ends_with(".troops") => written.replace(".troops", ""),
        (Thing::Unit, Thing::Fighter) => format!("{written}.troops"),
        (Thing::Fighter, Thing::Side) if written != "fighter" => format!("{written}.unit.side"),
        _ if to < from && written != from.word() => format!("{written}.{to}"),
        _ => to.word().to_owned(),
    }
}

impl Scope<'_, '_> {
    pub fn absent_option(&self, name: &Name) -> Option<Diagnostic> {
        self.checker
            .rulebook
            .why_absent(name, |absent| absent.options.iter().any(|(_, option)| option.text == name.text))
    }

    pub(super) fn unknown_bare(&mut self, name: &Name) -> Typed {
        let (rulebook, text) = (self.checker.rulebook, name.text.as_str());
        if !self.checker.diagnostics.minds(text) {
            return unknown();
        }
        let absent = rulebook.why_absent(name, |it| {
            it.edit != Edit::Amend && it.owner.is_none() && it.name.text == text && it.kind <= Kind::Table
        });
        if let Some(error) = absent.or_else(|| self.absent_option(name)) {
            return self.report(error);
        }
        let readings = || rulebook.definitions.keys().filter(|key| key.space == Space::Reading);
        let owned: Vec<String> = readings()
            .filter(|key| key.name == text)
            .map(|key| match (&self.subject, key.owner) {
                (Some((from, _)), Some(to)) => format!("{}.{text}", route(*from, from.word(), to)),
                _ => key.to_string(),
            })
            .collect();
        let is_bonus = self.id.is_some_and(|id| rulebook.definitions[id].key().space == Space::Bonus);
        let help = match text {
            "true" | "false" => {
                let word = if text == "true" { "yes" } else { "no" };
                name.span.rewritten(word).or_else(|| Some(format!("write `{word}`")))
            }
            "unit" if is_bonus => Some("add `for best unit` or `for each unit` after the bonus's title, or ask `any(u in side.units where ...)`".to_owned()),
            _ if SUBJECTS.contains(&text) && self.cast.is_some() => Some("name the one that you mean, as the combat does".to_owned()),
            "fighter" if self.subject.is_some() => Some("a unit's rank and file are `unit.troops`, and all its fighters `unit.fighters`".to_owned()),
            _ if SUBJECTS.contains(&text) => Some(format!("this rule is not about one {text}: give it an owner, or a `for each`")),
            _ if !owned.is_empty() => Some(format!("say whose it is: {}", quoted(owned, "or"))),
            _ => {
                let globals = readings().filter(|key| key.owner.is_none()).map(|key| key.name.as_str());
                let options = self.checker.vocabulary.options.iter().map(String::as_str);
                let cast = self.cast.map(|cast| cast.names()).unwrap_or_default();
                let functions = FUNCTIONS.iter().map(|(name, _)| *name);
                suggestion(text, self.own_names().into_iter().chain(globals).chain(options).chain(cast).chain(functions)).or_else(|| {
                    let near = nearest(text, readings().map(|key| &key.name));
                    readings().find(|key| near.contains(&key.name)).map(|key| format!("did you mean `{key}`?"))
                })
            }
        };
        let error = Diagnostic::error("unknown_name", format!("`{}` means nothing here", name.span.text()));
        self.report(error.at(&name.span, "").maybe_help(help))
    }

    pub(super) fn unknown_member(&mut self, of: &Expr, thing: Thing, name: &Name) -> Typed {
        let (rulebook, text) = (self.checker.rulebook, name.text.as_str());
        if !self.checker.diagnostics.minds(text) {
            return unknown();
        }
        if let Some(error) = rulebook.why_absent(name, |it| {
            it.edit != Edit::Amend && it.owner == Some(thing) && it.name.text == text && it.kind != Kind::Next
        }) {
            return self.report(error);
        }
        let members = |owner: Thing| {
            let declared = rulebook
                .definitions
                .keys()
                .filter(move |key| key.space == Space::Reading && key.owner == Some(owner));
            declared.map(|key| key.name.as_str()).chain(built_in(Some(owner)))
        };
        let written = of.span.text();
        let things = [Thing::Unit, Thing::Fighter, Thing::Side, Thing::Combat];
        let help = match things.into_iter().find(|&other| members(other).any(|member| member == text)) {
            _ if text == "points" && matches!(thing, Thing::Side | Thing::Unit) => {
                format!("name the bonus after it: `{written}.points.BONUS`")
            }
            Some(other) if other > thing && thing != Thing::Unit => {
                format!(
                    "it belongs to each {other}: ask `any(u in {written}.units where ...)` or `sum(... for u in {written}.units)`"
                )
            }
            Some(other) => {
                format!("it belongs to a {other}: write `{}.{text}`", route(thing, written, other))
            }
            None if rulebook.stack.layers.len() == 2
                && rulebook.sequence.len() == 1
                && nearest(text, members(thing)).is_empty() =>
            {
                format!(
                    "declare it, as in `fact {thing}.{text}: flag = no`, or if it is a rulebook's, note that {EXTENDS_NOTHING}"
                )
            }
            None if rulebook.find(Space::Bonus, None, text).is_some() => {
                format!("for the points of that bonus, write `{written}.points.{text}`")
            }
            None => {
                let near = suggestion(text, members(thing)).or_else(|| {
                    let near = nearest(text, members(Thing::Fighter));
                    near.first()
                        .filter(|_| thing == Thing::Unit)
                        .map(|near| format!("did you mean `{written}.troops.{near}`?"))
                });
                let near = near.map(|near| near + "\n").unwrap_or_default();
                format!("{near}if it is new, declare it first, as in `fact {thing}.{text}: flag = no`")
            }
        };
        let error = Diagnostic::error("unknown_name", format!("a {thing} has nothing called `{text}`"));
        self.report(error.at(&name.span, "").help(help))
    }
}
