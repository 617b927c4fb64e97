//! Conditions as statements.

use super::noun::moment;
use super::scope::{Environment, Meaning, Noun, Reading};
use super::title::{self, Form};
use super::{Phrase, phrase};
use crate::check::Type;
use crate::limits;
use crate::syntax::ast::{Expr, ExprKind, Operator, Suffix, Thing};

/// Subjects, each with what is said of it. A part with no subject is a whole sentence.
pub struct Predication {
    parts: Vec<(Phrase, Phrase)>,
    /// "and" or "or".
    word: &'static str,
}

impl Predication {
    pub fn of(subject: impl Into<Phrase>, predicate: Phrase) -> Self {
        Self { parts: vec![(subject.into(), predicate)], word: "and" }
    }

    pub fn join(statements: Vec<Self>, word: &'static str) -> Self {
        let statements = match <[Self; 1]>::try_from(statements) {
            Ok([only]) => return only,
            Err(statements) => statements,
        };
        let parts =
            |it: Self| if it.word == word || it.parts.len() == 1 { it.parts } else { vec![it.bracketed()] };
        Self { parts: statements.into_iter().flat_map(parts).collect(), word }
    }

    fn bracketed(self) -> (Phrase, Phrase) {
        let subject = self.parts[0].0.clone();
        let lead = if self.word == "or" { "either " } else { "both " };
        match self.parts.iter().all(|(own, _)| *own == subject) {
            true => (
                subject,
                phrase![lead, Phrase::listed(self.parts.into_iter().map(|part| part.1), self.word)]
                    .bracketed(),
            ),
            false => (Phrase::default(), self.words().bracketed()),
        }
    }

    /// Each subject is named once for all that is said of it in a row, in the words that `name` gives.
    fn told(self, name: impl Fn(&Phrase) -> Phrase) -> Phrase {
        let run = |run: &[(Phrase, Phrase)]| {
            phrase![name(&run[0].0), Phrase::listed(run.iter().map(|part| part.1.clone()), self.word)]
        };
        let runs: Vec<Phrase> = self.parts.chunk_by(|a, b| a.0 == b.0 && !a.0.is_empty()).map(run).collect();
        let is_short = runs.len() == 2
            && self.parts.len() == 2
            && runs[0].text().len() < 40
            && !self.parts[0].0.is_empty();
        Phrase::between(runs, &format!("{} {} ", if is_short { "" } else { "," }, self.word))
    }

    pub fn words(self) -> Phrase {
        self.told(|subject| phrase![subject, if subject.is_empty() { "" } else { " " }])
    }

    /// As it follows the noun for `member`: " that is fleeing", or " whose size is 5".
    pub fn relative(mut self, member: &Phrase) -> Phrase {
        let space = if self.parts.is_empty() { "" } else { " " };
        // "For which it fears that foe" is better as "that it fears".
        for (subject, predicate) in &mut self.parts {
            let mentions = subject.0.iter().chain(&predicate.0).filter(|run| member.0.contains(run)).count();
            if let Some(rest) =
                predicate.0.strip_suffix(&member.0[..]).filter(|_| mentions == 1 && !subject.is_empty())
            {
                let mut words =
                    phrase![std::mem::replace(subject, member.clone()), " ", Phrase(rest.to_vec())];
                words
                    .0
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.text.truncate(last.text.trim_end().len()));
                *predicate = words;
            }
        }
        let owned = phrase![member, "’s "].0;
        let told = self.told(|subject| match subject.0.strip_prefix(&owned[..]) {
            _ if subject == member => "that ".into(),
            Some(rest) => phrase!["whose ", Phrase(rest.to_vec()), " "],
            None => phrase!["for which ", subject, if subject.is_empty() { "" } else { " " }],
        });
        phrase![space, told]
    }

    /// With a verb that agrees with the subject.
    pub fn verb(subject: Noun, verb: &str, denied: bool, rest: Phrase) -> Self {
        let verb = Form { plural: subject.plural, denied }.verb(verb);
        Self::of(subject.closed(), phrase![verb, rest])
    }
}

impl<'a> Environment<'a> {
    pub fn says(&self, expr: &'a Expr, denied: bool) -> Phrase {
        self.statement(expr, denied).words()
    }

    pub fn called(&self, name: &str) -> Noun {
        if let Some((.., Meaning::Called(noun))) = self.local(name) { noun.clone() } else { name.into() }
    }

    pub fn statement(&self, expr: &'a Expr, denied: bool) -> Predication {
        let expr = self.plain(expr);
        let whole = |words: Phrase| Predication::of("", words);
        limits::deeper(|| match (&expr.kind, self.reading(expr)) {
            (_, Some(reading)) => self.flag(&reading, denied),
            (ExprKind::Not(inner), _) => self.statement(inner, !denied),
            (ExprKind::Flag(flag), _) => whole(if *flag == denied { "never" } else { "always" }.into()),
            (ExprKind::Chain { first, rest }, _) if rest[0].0 <= Operator::And => {
                let operands = std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand));
                let word = if (rest[0].0 == Operator::And) == denied { "or" } else { "and" };
                Predication::join(operands.map(|operand| self.statement(operand, denied)).collect(), word)
            }
            (ExprKind::Chain { first, rest }, _) => self.comparison(first, rest[0].0, &rest[0].1, denied),
            (ExprKind::Call { name, arguments }, _) => match (name.text.as_str(), &arguments[..]) {
                ("any", [list]) => self.any(list, denied),
                ("all", [list]) => self.all(list, denied),
                ("given", [fact]) => {
                    let title = self
                        .reading(fact)
                        .map(|it| (it.owner, Phrase::term(it.definition.title(), it.definition.key())));
                    let (owner, title) = title.unwrap_or_default();
                    let owner = owner.map(|owner| phrase![" for ", self.noun(owner).words]);
                    Predication::verb(title.into(), "is", denied, phrase![" stated", owner])
                }
                (name, []) => Predication::verb(self.called(name), "is", denied, " so".into()),
                (name, _) => Predication::verb(self.function(name, arguments), "is", denied, " so".into()),
            },
            (ExprKind::Suffixed(inner, Suffix::Again), _) => self.statement(inner, denied),
            (ExprKind::Suffixed(inner, suffix), _) => {
                let mut statement = self.statement(inner, denied);
                statement.parts.iter_mut().for_each(|part| part.1 = phrase![&part.1, moment(*suffix)]);
                statement
            }
            (ExprKind::If { arms, otherwise }, _) => {
                let arm = |(test, result): &'a (Expr, Expr)| {
                    phrase!["if ", self.says(test, false), ", ", self.says(result, denied)]
                };
                whole(
                    phrase![
                        Phrase::between(arms.iter().map(arm), "; or else, "),
                        "; otherwise, ",
                        self.says(otherwise, denied)
                    ]
                    .bracketed(),
                )
            }
            _ => Predication::of(
                "it",
                if denied { "would not otherwise be so" } else { "would be so anyway" }.into(),
            ),
        })
    }

    pub fn flag(&self, reading: &Reading<'a>, denied: bool) -> Predication {
        let Reading { id, definition, owner, arguments } = *reading;
        let title = definition.title();
        let term = |title: &str| match (owner, arguments) {
            (None, [_]) => Phrase::term(title, definition.key()),
            _ => self.with_arguments(title, reading),
        };
        let subject = owner.or(arguments.first().filter(|_| arguments.len() == 1)).map(|it| self.noun(it));
        let Some(subject) = subject.filter(|_| !title::is_sentence(&title)) else {
            let sentence = title::sentence(&title, denied);
            let owner =
                owner.filter(|_| definition.owner() != Some(Thing::Combat)).map(|owner| self.noun(owner));
            return Predication::of(
                "",
                match (owner, sentence.strip_prefix("its ")) {
                    (Some(owner), Some(rest)) => {
                        phrase![owner.words, "’s ", self.with_arguments(rest, reading)]
                    }
                    (Some(owner), None) => {
                        phrase![self.with_arguments(&sentence, reading), ", for ", owner.words]
                    }
                    (None, _) => self.with_arguments(&sentence, reading),
                },
            );
        };
        if definition.is_stored()
            && self.told.is_some_and(|it| it.owner() == definition.owner() && it.title() == title)
        {
            return Predication::verb(subject, "is", denied, phrase![" listed with “", term(&title), "”"]);
        }
        let rolls = self.english.program.checked[id].signature.effects.dice.is_some();
        let form = Form { plural: subject.plural, denied };
        match title::predicate(definition, form)
            .filter(|(helper, _)| !(rolls && helper.starts_with(['i', 'a'])))
        {
            Some((helper, rest)) => Predication::of(subject.closed(), phrase![helper, term(&rest)]),
            None if rolls => {
                let roll = subject.owns(term(&self.english.inside(&title::rolled(&title))));
                Predication::of(roll, if denied { "fails" } else { "succeeds" }.into())
            }
            None => Predication::verb(subject, "has", denied, phrase![" ", term(&title)]),
        }
    }

    fn any(&self, list: &'a Expr, denied: bool) -> Predication {
        let Some(each) = self
            .each(list)
            .filter(|each| each.result.as_ref().is_none_or(|it| self.within(each).type_of(it) == Type::FLAG))
        else {
            let how_many = if denied { "no" } else { "any" };
            return match self.possession(list) {
                Some((owner, title)) => {
                    Predication::verb(owner, "has", false, phrase![" ", how_many, " ", title])
                }
                None if self.type_of(list).scalar == Type::FLAG.scalar => Predication::of(
                    phrase![if denied { "none of " } else { "any of " }, self.noun(list).closed()],
                    "succeeds".into(),
                ),
                None => Predication::verb(self.noun(list), "exists", denied, Phrase::default()),
            };
        };
        let among = self.among(each, &Vec::from_iter(each.filter.iter().chain(&each.result)));
        let article = match among.text().starts_with(['a', 'e', 'i', 'o']) {
            _ if denied => "no ",
            true => "an ",
            false => "a ",
        };
        Predication::of("", phrase!["there is ", article, among])
    }

    fn all(&self, list: &'a Expr, denied: bool) -> Predication {
        let lead = if denied { "not every " } else { "every " };
        let Some((each, test)) =
            self.each(list).and_then(|each| Some((each, each.result.as_ref().or(each.filter.as_ref())?)))
        else {
            return Predication::of(phrase![lead, "one of ", self.noun(list).closed()], "succeeds".into());
        };
        let scope = self.within(each);
        let members = phrase![
            lead,
            self.among(each, &Vec::from_iter(each.filter.as_ref().filter(|_| each.result.is_some())))
        ];
        let (statement, member) = (scope.statement(test, false), scope.called(&each.name.text).words);
        Predication::of(
            "",
            match statement.parts.iter().all(|(subject, _)| *subject == member) {
                true => phrase![members, " ", statement.told(|_| Phrase::default())],
                false => phrase![members, " is one", statement.relative(&member)],
            },
        )
    }
}
