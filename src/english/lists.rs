//! Lists, and the built-in functions that sum them up.

use super::clause::negated;
use super::scope::{Environment, Noun};
use super::statement::Predication;
use super::{Phrase, phrase};
use crate::check::Type;
use crate::syntax::ast::{Comprehension, Expr, ExprKind};

impl<'a> Environment<'a> {
    /// The list that an expression builds, if it builds one.
    pub fn each(&self, expr: &'a Expr) -> Option<&'a Comprehension> {
        if let ExprKind::Each(each) = &self.plain(expr).kind { Some(each) } else { None }
    }

    /// What a list's member is called: "that unit", and then "unit".
    fn member(&self, each: &'a Comprehension) -> (Phrase, String) {
        let called = self.within(each).called(&each.name.text).words;
        let kind = called.text().trim_start_matches("that ").to_owned();
        (called, kind)
    }

    /// As in "unit among the side’s units that is fleeing", for the members that pass some tests.
    pub fn among(&self, each: &'a Comprehension, tests: &[&'a Expr]) -> Phrase {
        let (called, kind) = self.member(each);
        let scope = self.within(each);
        let test = Predication::join(tests.iter().map(|test| scope.statement(test, false)).collect(), "and");
        phrase![kind, " among ", self.noun(&each.list).closed(), test.relative(&called)]
    }

    fn every(&self, each: &'a Comprehension) -> Phrase {
        phrase!["every ", self.among(each, &Vec::from_iter(&each.filter))]
    }

    /// The title of what is gathered from each member, if it is only something that the member has.
    fn attribute(&self, each: &'a Comprehension) -> Option<Phrase> {
        let (called, _) = self.member(each);
        let words = self.within(each).noun(each.result.as_ref()?);
        let rest = words.words.0.strip_prefix(&phrase![&called, "’s "].0[..]).filter(|_| !words.open)?;
        (!rest.contains(called.0.first()?)).then(|| Phrase(rest.to_vec()))
    }

    /// As in "the total size of the side’s units", after `lead`.
    fn over(&self, lead: &str, each: &'a Comprehension) -> Noun {
        let words = match (self.attribute(each), &each.result) {
            (Some(attribute), _) if each.filter.is_none() => {
                return phrase![lead, attribute, " of ", self.noun(&each.list).closed()].into();
            }
            (Some(attribute), _) => phrase![lead, attribute, " of ", self.every(each)],
            (None, Some(result)) => {
                let result = self.within(each).noun(result).words;
                let (lead, of) = if lead == "the " { ("taking ", ", ") } else { (lead, ", of ") };
                phrase![
                    lead.trim_end(),
                    if of == ", " { " " } else { ", over " },
                    self.every(each),
                    of,
                    result
                ]
            }
            (None, None) => phrase![lead, "of ", self.every(each)],
        };
        Noun::open(words)
    }

    pub fn gathered(&self, each: &'a Comprehension) -> Noun {
        match (&each.result, &each.filter) {
            (None, None) => self.noun(&each.list),
            (None, Some(_)) => Noun::open(self.every(each)),
            (Some(_), _) => Noun { plural: true, ..self.over("the ", each) },
        }
    }

    /// The functions that give a number or a list.
    pub fn function(&self, name: &str, arguments: &'a [Expr]) -> Noun {
        let noun = |index: usize| self.noun(&arguments[index]).closed();
        let each = self.each(&arguments[0]).filter(|_| arguments.len() == 1);
        let adjective = match name {
            "max" | "highest" => "highest",
            "min" | "lowest" => "lowest",
            _ => "total",
        };
        Noun::open(match (name, each, arguments) {
            ("best", Some(each), _) => {
                let order = self.within(each).order(&each.keys);
                let first = self.among(each, &Vec::from_iter(&each.filter));
                phrase!["the first ", first, ", going by ", order]
            }
            ("count", Some(each), _) => {
                let is_test = |result: &&'a Expr| self.within(each).type_of(result) == Type::FLAG;
                match each.result.as_ref().is_none_or(|result| is_test(&result)) {
                    true => phrase![
                        "one for every ",
                        self.among(each, &Vec::from_iter(each.filter.iter().chain(&each.result)))
                    ],
                    false => phrase!["the number of ", noun(0)],
                }
            }
            ("count", None, [list]) if self.type_of(list).scalar == Type::FLAG.scalar => {
                phrase!["the successes in ", self.noun(list).words]
            }
            ("count", ..) => return phrase!["the number of ", noun(0)].into(),
            ("sum" | "min" | "max", Some(each), _) => return self.over(&format!("the {adjective} "), each),
            ("sum" | "min" | "max", _, [list]) => phrase!["the ", adjective, " of ", self.noun(list).words],
            ("min" | "max", _, [a, b]) if [a, b].iter().any(|it| matches!(it.kind, ExprKind::Number(_))) => {
                let limit = usize::from(matches!(b.kind, ExprKind::Number(_)));
                let bound = if name == "max" { ", but at least " } else { ", but at most " };
                phrase![self.noun(&arguments[1 - limit]).words, bound, noun(limit)]
            }
            ("min" | "max", ..) => {
                let adjective =
                    if arguments.len() == 2 { adjective.replace("est", "er") } else { adjective.to_owned() };
                phrase!["the ", adjective, " of ", Phrase::listed((0..arguments.len()).map(noun), "and")]
            }
            ("highest" | "lowest", _, [_, list]) => {
                phrase!["the ", adjective, " ", noun(0), " of ", self.noun(list).words]
            }
            ("roll", _, [count, result]) => match (&count.kind, &result.kind) {
                (ExprKind::Number(count), ExprKind::Dice { count: 1, faces }) => {
                    return format!("{count}D{faces}").into();
                }
                (ExprKind::Number(count), _) => {
                    phrase![format!("{count} separate rolls for "), self.noun(result).words]
                }
                _ => phrase!["as many rolls as ", noun(0), ", each for ", self.noun(result).words],
            },
            ("one_of", ..) => phrase!["a random one of ", noun(0)],
            _ => phrase![noun(0), ", ignoring its sign"],
        })
    }

    /// What decides who comes first.
    pub fn order(&self, keys: &'a [Expr]) -> Phrase {
        let key = |key: &'a Expr| match &self.plain(key).kind {
            ExprKind::Number(_) => "name".into(),
            ExprKind::Call { name, .. } if name.text == "name" => "name".into(),
            _ if self.type_of(key) == Type::FLAG => self.noun(key).words,
            _ => match negated(self.plain(key)) {
                Some(inner) => phrase![self.noun(inner).words, " (lowest first)"],
                None => phrase![self.noun(key).words, " (highest first)"],
            },
        };
        Phrase::between(keys.iter().map(key), ", then by ")
    }
}
