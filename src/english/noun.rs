//! Numbers, things and options as noun phrases.

use super::scope::{Environment, Meaning, Noun, Reading};
use super::{Phrase, phrase, title};
use crate::check::{Scalar, Type};
use crate::layer::Space;
use crate::limits;
use crate::syntax::ast::{Expr, ExprKind, Name, Operator, Suffix, Thing};

impl Noun {
    pub fn open(words: Phrase) -> Self {
        Self { words, plural: false, open: true }
    }

    /// Its words, fit to have others after them.
    pub fn closed(self) -> Phrase {
        if self.open { self.words.bracketed() } else { self.words }
    }

    /// As in "the unit’s size", or "the size of the unit’s leader".
    pub fn owns(self, what: Phrase) -> Phrase {
        let text = self.words.text();
        match text.contains('’') || text.len() > 30 {
            true => phrase!["the ", what, " of ", self.closed()],
            false => phrase![self.words, if text.ends_with('s') { "’ " } else { "’s " }, what],
        }
    }
}

pub fn moment(suffix: Suffix) -> &'static str {
    match suffix {
        Suffix::AtStart => " at the start of the round",
        Suffix::Now => " at present",
        Suffix::Again => "",
        Suffix::NextRound => " next round",
    }
}

impl<'a> Environment<'a> {
    pub fn noun(&self, expr: &'a Expr) -> Noun {
        let Some(patience) = self.english.patience.get().checked_sub(1) else { return "…".into() };
        self.english.patience.set(patience);
        let expr = self.plain(expr);
        if let Some(((thing, index), combat)) = self.cast_member(expr).zip(self.cast) {
            let name = combat.name(thing, index);
            return Noun {
                plural: thing == Thing::Side || title::is_plural(name) || name.ends_with("men"),
                ..name.into()
            };
        }
        limits::deeper(|| match &expr.kind {
            ExprKind::Flag(flag) => if *flag { "yes" } else { "no" }.into(),
            _ if self.type_of(expr) == Type::FLAG => Noun::open(phrase!["whether ", self.says(expr, false)]),
            ExprKind::Dice { count: 1, faces } => format!("a D{faces}").into(),
            ExprKind::Dice { count, faces } => format!("{count}D{faces}").into(),
            ExprKind::Quoted(text) if crate::syntax::is_dash(text) => "none".into(),
            ExprKind::Previous => "what it would have been".into(),
            ExprKind::Call { name, arguments } => match (self.reading(expr), self.local(&name.text)) {
                (Some(reading), _) => self.read(&reading),
                _ if !arguments.is_empty() => self.function(&name.text, arguments),
                (_, Some((.., Meaning::Called(noun)))) => noun.clone(),
                _ => name.text.replace('_', " ").into(),
            },
            ExprKind::Member { of, name, .. } => match (self.points(expr), self.reading(expr)) {
                (Some((owner, bonus)), _) => {
                    Noun { plural: true, ..owner.owns(phrase!["points for ", bonus]).into() }
                }
                (_, Some(reading)) => self.read(&reading),
                _ => self.built_in(of, name),
            },
            ExprKind::List(items) if items.is_empty() => "none".into(),
            ExprKind::List(items) => {
                Phrase::listed(items.iter().map(|item| self.noun(item).closed()), "and").into()
            }
            ExprKind::Each(each) => self.gathered(each),
            ExprKind::Negate(inner) => phrase!["minus ", self.noun(inner).closed()].into(),
            ExprKind::Chain { first, rest } => self.sum(first, rest),
            ExprKind::If { arms, otherwise } => {
                let arm = |(test, result): &'a (Expr, Expr)| {
                    phrase![self.noun(result).closed(), " if ", self.says(test, false)]
                };
                Noun::open(phrase![
                    Phrase::between(arms.iter().map(arm), "; "),
                    ", and otherwise ",
                    self.noun(otherwise).words
                ])
            }
            ExprKind::Suffixed(inner, Suffix::Again) => self.noun(inner),
            ExprKind::Suffixed(inner, suffix) => {
                let noun = self.noun(inner);
                Noun { plural: noun.plural, ..phrase![noun.closed(), moment(*suffix)].into() }
            }
            _ => expr.to_string().into(),
        })
    }

    fn sum(&self, first: &'a Expr, rest: &'a [(Operator, Expr)]) -> Noun {
        let is_list = self.type_of(first).list;
        let is_total =
            rest[0].0 == Operator::Divide && matches!(self.plain(first).kind, ExprKind::Chain { .. });
        let mut words =
            if is_total { phrase![self.noun(first).words, ", all"] } else { self.noun(first).closed() };
        for (index, (operator, operand)) in rest.iter().enumerate() {
            let operand = self.noun(operand).closed();
            let more = match operator {
                Operator::Plus if is_list => {
                    phrase![if index + 1 < rest.len() { ", " } else { " and " }, operand]
                }
                Operator::Plus => phrase![" plus ", operand],
                Operator::Minus => phrase![" minus ", operand],
                Operator::Times => phrase![" times ", operand],
                Operator::Divide => phrase![
                    " divided by ",
                    operand,
                    ", rounded down",
                    if index + 1 < rest.len() { "," } else { "" }
                ],
                _ => {
                    words.0.splice(..0, phrase!["the remainder of "].0);
                    phrase![" divided by ", operand]
                }
            };
            words.0.extend(more.0);
        }
        Noun { words, plural: is_list, open: !is_list }
    }

    /// Whose points an expression reads, and for which bonus.
    pub fn points(&self, expr: &'a Expr) -> Option<(Noun, Phrase)> {
        let ExprKind::Member { of, name, .. } = &expr.kind else { return None };
        let ExprKind::Member { of: owner, name: points, .. } = &of.kind else { return None };
        let rulebook = &self.english.program.rulebook;
        let bonus = &rulebook.definitions
            [rulebook.find(Space::Bonus, None, &name.text).filter(|_| points.text == "points")?];
        Some((self.noun(owner), Phrase::term(bonus.title(), bonus.key())))
    }

    fn built_in(&self, of: &'a Expr, name: &Name) -> Noun {
        if let (Some(combat), Some((Thing::Unit, unit)), "side") =
            (self.cast, self.cast_member(of), name.text.as_str())
        {
            return Noun { plural: true, ..combat.name(Thing::Side, combat.units[unit].side).into() };
        }
        let words = match (self.thing(of), name.text.as_str()) {
            (Some(Thing::Combat), things) => format!("the {things} in the combat").into(),
            (_, "troops") if self.cast.is_some() => return self.noun(of),
            (_, "troops") => self.noun(of).owns("rank and file".into()),
            (_, part) => self.noun(of).owns(part.into()),
        };
        Noun { plural: name.text.ends_with('s'), ..words.into() }
    }

    pub fn read(&self, reading: &Reading<'a>) -> Noun {
        let Reading { id, definition, owner, arguments } = *reading;
        if let Some(number) = self.english.constant(id).filter(|_| self.cast.is_none()) {
            return Phrase::term(number.to_string(), definition.key()).into();
        }
        let rolls = self.english.program.checked[id].signature.effects.dice.is_some();
        let whole =
            self.english.inside(&if rolls { title::rolled(&definition.title()) } else { definition.title() });
        // What follows a comma, as in "Reach, in inches", would seem to be a part of the sentence.
        let title =
            whole.split_once(", ").map_or(whole.clone(), |(title, aside)| format!("{title} ({aside})"));
        let term = |title: &str| self.with_arguments(title, reading);
        let words = match owner.map(|owner| self.noun(owner)) {
            Some(owner) if id == self.english.program.core.engages => {
                phrase![
                    "the arc of ",
                    self.noun(&arguments[0]).closed(),
                    " that ",
                    owner.words,
                    if owner.plural { " attack" } else { " attacks" }
                ]
            }
            Some(owner) if title.starts_with("its ") => owner.owns(term(&title[4..])),
            Some(owner) if title::is_determined(&title) => {
                match definition.owner().map(|thing| format!("the {thing}")) {
                    Some(own) if own == owner.words.text() => term(&title),
                    _ => phrase![term(&title), " for ", owner.closed()],
                }
            }
            Some(owner) => owner.owns(term(&title)),
            None => {
                let given = Phrase::listed(arguments.iter().map(|it| self.noun(it).closed()), "and");
                let article = if title::is_determined(&title) { "" } else { "the " };
                phrase![
                    article,
                    Phrase::term(&title, definition.key()),
                    if given.is_empty() { "" } else { " for " },
                    given
                ]
            }
        };
        Noun { plural: title::is_plural(&title) && id != self.english.program.core.engages, ..words.into() }
    }

    /// A term with what it is asked about, each put where the title seems to leave room for it.
    pub fn with_arguments(&self, title: &str, reading: &Reading<'a>) -> Phrase {
        let (program, definition) = (self.english.program, reading.definition);
        let (mut words, mut asides, mut is_placed) =
            (Phrase::term(title, definition.key()), Vec::new(), false);
        for (index, argument) in reading.arguments.iter().enumerate() {
            let name =
                definition.declaration.parameters.get(index).map_or("other", |it| it.name.text.as_str());
            let noun = self.noun(argument);
            let is_thing =
                matches!(program.checked[reading.id].signature.parameters[index].scalar, Scalar::Thing(_));
            if !is_thing || std::mem::replace(&mut is_placed, true) {
                let is_passed_on =
                    argument.to_string() == name && noun.words.text() == title::parameter(name);
                asides.extend((!is_passed_on).then(|| match self.type_of(argument) {
                    Type::FLAG => phrase!["going by ", noun.words],
                    _ => phrase!["with ", noun.closed(), " as ", title::parameter(name)],
                }));
                continue;
            }
            let is_flag = program.checked[reading.id].signature.result == Type::FLAG;
            let gaps = [
                "an enemy unit".to_owned(),
                "an enemy".to_owned(),
                format!("a {name}"),
                format!("the {name}"),
            ];
            words = match gaps.iter().find_map(|gap| title.split_once(gap.as_str())) {
                Some((before, after)) => {
                    phrase![Phrase::term(before, definition.key()), noun.closed(), after]
                }
                None if title::takes_an_object(title)
                    || (is_flag
                        && definition
                            .given_title()
                            .is_some_and(|it| !it.contains(' ') || name == "other")) =>
                {
                    phrase![words, " ", noun.closed()]
                }
                None if definition.storage().is_some_and(|it| it.mutual) => {
                    phrase![words, " from ", noun.closed()]
                }
                None => phrase![words, " against ", noun.closed()],
            };
        }
        phrase![words, (!asides.is_empty()).then(|| phrase![" (", Phrase::between(asides, "; "), ")"])]
    }
}
