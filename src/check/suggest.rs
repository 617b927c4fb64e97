//! The errors for an unknown name or a wrong type, with a guess at what the author meant.

use std::sync::Arc;

use super::builtin::{Function, SUBJECTS, built_in_names};
use super::scope::{Scope, Typed};
use super::types::{Scalar, Type};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::{nearest, quoted, suggestion, suggestion_or_list};
use crate::layer::{EXTENDS_NOTHING, Key, Namespace};
use crate::syntax::ast::{self, Edit, ExprKind, Kind, Name, Thing, Verb};

/// A longer expression is shown as `...` in advice.
const MAX_QUOTED_BYTES: usize = 60;

/// Rules write numbers in figures. Each word's place in this list is its value.
const NUMBER_WORDS: &[&str] = &[
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

/// The expression that leads from one thing, as `written`, to another kind of thing. From `unit` to a fighter
/// it is `unit.troops`.
pub fn path_between(from: Thing, written: &str, to: Thing) -> String {
    match (from, to) {
        (_, Thing::Combat) => "combat".to_owned(),
        (Thing::Fighter, Thing::Unit) if written.ends_with(".troops") => written.replace(".troops", ""),
        (Thing::Unit, Thing::Fighter) => format!("{written}.troops"),
        (Thing::Fighter, Thing::Side) if written != "fighter" => format!("{written}.unit.side"),
        _ if to < from && written != from.word() => format!("{written}.{to}"),
        _ => to.word().to_owned(),
    }
}

/// How to turn the expression `text` from one type into another.
fn conversion_help(text: &str, found: Type, expected: Type) -> Option<String> {
    Some(match (found, expected) {
        (Type::NUMBER, Type::FLAG) => format!("compare it with something, as in `{text} > 0`"),
        (Type::FLAG, Type::NUMBER) => format!("choose a number for each case: `if {text} then 1 else 0`"),
        (Type { list: true, .. }, Type::FLAG) => {
            format!("to ask whether the list has anything in it, write `any({text})`")
        }
        (Type { list: true, .. }, Type::NUMBER) => {
            "use `count(...)` or `sum(...)` to get a number from a list".to_owned()
        }
        (Type { list: false, .. }, Type { list: true, .. }) => format!("a list of one is written `[{text}]`"),
        (Type { scalar: Scalar::Option(_), .. }, Type::FLAG) => {
            format!("to allow several options, write `... in [one, {text}]`")
        }
        (Type { scalar: Scalar::Choice(_), .. }, Type::FLAG) => {
            format!("compare it with an option, as in `{text} is ...`")
        }
        _ => return None,
    })
}

impl Scope<'_, '_> {
    pub fn report_wrong_type(&mut self, found: Type, expected: Type, expr: &ast::Expr) {
        let text = expr.to_string();
        let help =
            conversion_help(if text.len() <= MAX_QUOTED_BYTES { &text } else { "..." }, found, expected);
        let (expected, found) = (self.checker.describe(expected), self.checker.describe(found));
        let error =
            Diagnostic::error("wrong_type", format!("{expected} is needed here, but this is {found}"));
        self.report(error.at(&expr.span, found).maybe_help(help));
    }

    /// The error for an unknown name where an option is expected. The options of that one choice make better
    /// suggestions than all the names in scope.
    pub fn misspelt_option(&self, expr: &ast::Expr, expected: Type) -> Option<Diagnostic> {
        let (ExprKind::Call { name, arguments }, Scalar::Choice(choice)) = (&expr.kind, expected.scalar)
        else {
            return None;
        };
        if !arguments.is_empty()
            || !self.checker.should_report_unknown(&name.text)
            || self.is_known(&name.text)
        {
            return None;
        }
        self.absent_option(name).or_else(|| {
            let choice = &self.checker.rulebook.definitions[choice];
            let message = format!("`{}` has no option `{}`", choice.name(), name.text);
            let help = suggestion_or_list(&name.text, &choice.options(), "its options are");
            Some(Diagnostic::error("unknown_name", message).at(&name.span, "").maybe_help(help))
        })
    }

    fn is_known(&self, name: &str) -> bool {
        self.local_names().contains(&name)
            || self.checker.vocabulary.options.contains(name)
            || self.checker.rulebook.find(Namespace::Readable, None, name).is_some()
    }

    /// The error for an option that was removed, or whose group is off.
    fn absent_option(&self, name: &Name) -> Option<Diagnostic> {
        let rulebook = self.checker.rulebook;
        rulebook.absence_error(name, |absent| absent.mentions_option(&name.text))
    }

    pub fn report_unknown_name(&mut self, name: &Name) -> Typed {
        if !self.checker.should_report_unknown(&name.text) {
            return Typed::ERROR;
        }
        let absent = self.checker.rulebook.absence_error(name, |absent| {
            let is_readable = absent.kind <= Kind::Table;
            if absent.edit != Edit::Amend {
                return absent.owner.is_none() && absent.is_called(&name.text) && is_readable;
            }
            let is_this_let = |clause: &Arc<ast::Clause>| {
                clause.verb == Verb::Let && clause.label.as_ref().is_some_and(|label| label.text == name.text)
            };
            absent.clauses.iter().any(is_this_let) && self.id == self.checker.rulebook.id_of(&Key::of(absent))
        });
        let error = absent.or_else(|| self.absent_option(name)).unwrap_or_else(|| {
            let message = format!("`{}` means nothing here", name.span.text());
            Diagnostic::error("unknown_name", message).at(&name.span, "").maybe_help(self.name_help(name))
        });
        self.report(error)
    }

    fn name_help(&self, name: &Name) -> Option<String> {
        let (rulebook, text) = (self.checker.rulebook, name.text.as_str());
        if let "true" | "false" = text {
            let word = if text == "true" { "yes" } else { "no" };
            return name.span.replacement_help(word).or_else(|| Some(format!("write `{word}`")));
        }
        if let Some(number) = NUMBER_WORDS.iter().position(|word| *word == text) {
            let number = number.to_string();
            return name.span.replacement_help(&number).or_else(|| Some(format!("write `{number}`")));
        }
        if SUBJECTS.contains(&text) {
            return Some(self.subject_help(text));
        }
        let readable = || rulebook.definitions.keys().filter(|key| key.namespace == Namespace::Readable);
        let with_owners: Vec<String> = readable()
            .filter(|key| key.name == text)
            .map(|key| match (&self.subject, key.owner) {
                (Some((from, _)), Some(to)) => format!("{}.{text}", path_between(*from, from.word(), to)),
                _ => key.to_string(),
            })
            .collect();
        if !with_owners.is_empty() {
            return Some(format!("say whose it is: {}", quoted(with_owners, "or")));
        }
        let mut in_scope = self.local_names();
        in_scope.extend(readable().filter(|key| key.owner.is_none()).map(|key| key.name.as_str()));
        in_scope.extend(self.checker.vocabulary.options.iter().map(String::as_str));
        in_scope.extend(self.participants.map(|participants| participants.names()).unwrap_or_default());
        in_scope.extend(Function::all().map(|function| -> &str { function.name() }));
        suggestion(text, in_scope).or_else(|| {
            let near = nearest(text, readable().map(|key| &key.name));
            readable().find(|key| near.contains(&key.name)).map(|key| format!("did you mean `{key}`?"))
        })
    }

    /// Advice for `unit`, `fighter` or the like, in a rule that is about no such thing.
    fn subject_help(&self, subject: &str) -> String {
        let definitions = &self.checker.rulebook.definitions;
        let is_bonus = self.id.is_some_and(|id| definitions[id].key().namespace == Namespace::Bonus);
        if subject == "unit" && is_bonus {
            "add `for best unit` or `for each unit` after the bonus's title, or ask `any(u in side.units where ...)`".to_owned()
        } else if self.participants.is_some() {
            "name the one that you mean, as the combat does".to_owned()
        } else if subject == "fighter" && self.subject.is_some() {
            "a unit's rank and file are `unit.troops`, and all its fighters `unit.fighters`".to_owned()
        } else {
            format!("this rule is not about one {subject}: give it an owner, or a `for each`")
        }
    }

    pub fn report_unknown_member(&mut self, receiver: &ast::Expr, thing: Thing, name: &Name) -> Typed {
        let text = name.text.as_str();
        if !self.checker.should_report_unknown(text) {
            return Typed::ERROR;
        }
        let absent = self.checker.rulebook.absence_error(name, |absent| {
            absent.edit != Edit::Amend
                && absent.owner == Some(thing)
                && absent.is_called(text)
                && absent.kind != Kind::Next
        });
        let error = absent.unwrap_or_else(|| {
            Diagnostic::error("unknown_name", format!("a {thing} has nothing called `{text}`"))
                .at(&name.span, "")
                .help(self.member_help(receiver.span.text(), thing, text))
        });
        self.report(error)
    }

    /// Advice for `RECEIVER.NAME`, where the receiver is a `thing` and has no such member.
    fn member_help(&self, receiver: &str, thing: Thing, name: &str) -> String {
        let rulebook = self.checker.rulebook;
        let members = |owner: Thing| {
            let keys = rulebook.definitions.keys();
            let declared =
                keys.filter(move |key| key.namespace == Namespace::Readable && key.owner == Some(owner));
            declared.map(|key| key.name.as_str()).chain(built_in_names(Some(owner)))
        };
        if name == "points" && matches!(thing, Thing::Side | Thing::Unit) {
            return format!("name the bonus after it: `{receiver}.points.BONUS`");
        }
        let things = [Thing::Unit, Thing::Fighter, Thing::Side, Thing::Combat];
        if let Some(owner) = things.into_iter().find(|&owner| members(owner).any(|member| member == name)) {
            return if owner > thing && thing != Thing::Unit {
                format!(
                    "it belongs to each {owner}: ask `any(u in {receiver}.units where ...)` or `sum(... for u in {receiver}.units)`"
                )
            } else {
                format!("it belongs to a {owner}: write `{}.{name}`", path_between(thing, receiver, owner))
            };
        }
        let extends_nothing = rulebook.stack.layers.len() == 2 && rulebook.sequence.len() == 1;
        if extends_nothing && nearest(name, members(thing)).is_empty() {
            return format!(
                "declare it, as in `fact {thing}.{name}: flag = no`, or if it is a rulebook's, note that {EXTENDS_NOTHING}"
            );
        }
        if rulebook.find(Namespace::Bonus, None, name).is_some() {
            return format!("for the points of that bonus, write `{receiver}.points.{name}`");
        }
        let mut guess = suggestion(name, members(thing));
        if guess.is_none() && thing == Thing::Unit {
            let near = nearest(name, members(Thing::Fighter));
            guess = near.first().map(|near| format!("did you mean `{receiver}.troops.{near}`?"));
        }
        let guess = guess.map(|guess| guess + "\n").unwrap_or_default();
        format!("{guess}if it is new, declare it first, as in `fact {thing}.{name}: flag = no`")
    }

    pub fn report_unknown_bonus(&mut self, name: &Name) -> Typed {
        let rulebook = self.checker.rulebook;
        let absent = rulebook.absence_error(name, |absent| {
            matches!(absent.kind, Kind::Bonus | Kind::Tiebreak)
                && absent.edit != Edit::Amend
                && absent.is_called(&name.text)
        });
        self.report(absent.unwrap_or_else(|| {
            let keys = rulebook.definitions.keys().filter(|key| key.namespace == Namespace::Bonus);
            let bonuses: Vec<&str> = keys.map(|key| key.name.as_str()).collect();
            Diagnostic::error("unknown_name", format!("there is no bonus called `{}`", name.text))
                .at(&name.span, "")
                .maybe_help(suggestion_or_list(&name.text, &bonuses, "the bonuses are"))
        }))
    }
}
