//! One clause as one sentence.

use super::scope::Environment;
use super::{Phrase, phrase};
use crate::check::Type;
use crate::syntax::ast::{Clause, Expr, ExprKind, Kind, Operator, Verb};

/// Where a clause stands among those of its definition.
#[derive(Clone, Copy)]
pub struct ClausePosition<'a> {
    pub kind: Kind,
    pub result: Type,
    /// An expression that reads the definition itself.
    pub itself: Option<&'a Expr>,
    /// Whether a sentence above has given an amount.
    pub follows: bool,
    /// Whether another clause gives one on some condition.
    pub has_rivals: bool,
    pub is_alone: bool,
}

/// `X` of `0 - X` or `-X`.
pub fn negated(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Negate(inner) => Some(inner),
        ExprKind::Chain { first, rest } => match (&first.kind, &rest[..]) {
            (ExprKind::Number(0), [(Operator::Minus, inner)]) => Some(inner),
            _ => None,
        },
        _ => None,
    }
}

/// Joins a statement to its condition, in which the same subject is "it".
fn provided(statement: Phrase, word: &str, mut condition: Phrase) -> Phrase {
    if let ([subject, space, ..], [same, gap, ..]) = (&statement.0[..], &mut condition.0[..])
        && (subject, space.text.as_str()) == (&*same, " ")
        && gap.text == " "
    {
        *same = super::TextRun { text: "it".to_owned(), term: None };
    }
    phrase![statement, word, condition]
}

impl<'a> Environment<'a> {
    /// None for a clause that only tells, or that goes without saying.
    pub fn clause(&self, clause: &'a Clause, place: ClausePosition<'a>) -> Option<Phrase> {
        let mut when = clause.when.as_ref().map(|when| self.says(when, false));
        let Some(amount) = &clause.amount else {
            return when
                .filter(|_| clause.verb == Verb::Drop)
                .map(|when| phrase!["this does not apply when ", when]);
        };
        let is_flag = place.result == Type::FLAG && place.kind != Kind::Step;
        let noun = || self.noun(amount).words;
        let words = match (clause.verb, &amount.kind) {
            (Verb::Let, _) => {
                let name = self.called(&clause.label.as_ref()?.text).words;
                match self.type_of(amount) {
                    Type::FLAG => phrase![name, " is so if ", self.says(amount, false)],
                    _ => phrase![name, " means ", noun()],
                }
            }
            (Verb::Default, ExprKind::Flag(false) | ExprKind::Number(0)) => return None,
            (Verb::Default, _) if is_flag => phrase!["unless it is stated, ", self.truth(amount, place)],
            (Verb::Default, _) => phrase!["unless it is stated, it is ", noun()],
            (Verb::OnlyIf | Verb::Unless, _) => self.guard(clause.verb, amount, place),
            (Verb::Gives, _) if place.kind == Kind::Forbid => {
                phrase!["not allowed if ", self.says(amount, false)]
            }
            (Verb::Gives, ExprKind::Flag(flag)) if is_flag => match when.take() {
                Some(when) => provided(self.itself(place, !flag), " if ", when),
                None if place.is_alone || place.follows => self.itself(place, !flag),
                None if *flag => phrase!["normally, ", self.itself(place, false)],
                None => return (!place.has_rivals).then(|| self.itself(place, true)),
            },
            (Verb::Gives, ExprKind::Chain { first, rest })
                if matches!((&first.kind, &rest[..]), (ExprKind::Previous, [(Operator::Or, _)])) =>
            {
                phrase!["it is enough that ", self.says(&rest[0].1, false)]
            }
            (Verb::Gives, _) if is_flag => {
                phrase![self.truth(amount, place), if place.follows { ", and not otherwise" } else { "" }]
            }
            (Verb::Gives, _) => self.amount(amount, when.is_some(), place),
            (Verb::Times, _) => phrase!["multiply by ", noun()],
            (Verb::Plus, _) => phrase!["add ", noun()],
            (Verb::Minus, _) => phrase!["take off ", noun()],
            (Verb::AtMost, _) => phrase!["it is never more than ", noun()],
            (Verb::AtLeast, _) => phrase!["it is never less than ", noun()],
            _ => self.action(clause.verb, amount, clause.place.as_ref()?),
        };
        let Some(when) = when else { return Some(words) };
        Some(phrase!["when ", &when, if when.text().contains(',') { ": " } else { ", " }, words])
    }

    /// That the flag being defined holds, or does not.
    fn itself(&self, place: ClausePosition<'a>, denied: bool) -> Phrase {
        let Some(itself) = place.itself else {
            return if denied { "this is not so" } else { "this is so" }.into();
        };
        let mut words = Environment { told: None, ..self.clone() }.says(itself, denied);
        words.0.iter_mut().for_each(|run| run.term = None);
        words
    }

    fn truth(&self, expr: &'a Expr, place: ClausePosition<'a>) -> Phrase {
        match expr.kind {
            ExprKind::Flag(flag) => self.itself(place, !flag),
            _ => provided(self.itself(place, false), " if ", self.says(expr, false)),
        }
    }

    fn guard(&self, verb: Verb, test: &'a Expr, place: ClausePosition<'a>) -> Phrase {
        let is_amount = place.result != Type::FLAG
            && matches!(place.kind, Kind::Value | Kind::Next | Kind::Fact | Kind::Outcome);
        let (test, is_needed) = (self.says(test, false), verb == Verb::OnlyIf);
        match place.kind {
            _ if is_amount => {
                let nothing = if place.result.list { "there are none" } else { "it is 0" };
                phrase![nothing, if is_needed { " unless " } else { " if " }, test]
            }
            Kind::Value if !place.follows && !place.has_rivals => {
                provided(self.itself(place, false), if is_needed { " only if " } else { " unless " }, test)
            }
            _ => phrase![if is_needed { "only if " } else { "not if " }, test],
        }
    }

    fn amount(&self, amount: &'a Expr, is_conditional: bool, place: ClausePosition<'a>) -> Phrase {
        let noun = self.noun(amount).words;
        let is_points = matches!(place.kind, Kind::Bonus | Kind::Tiebreak);
        let points = match amount.kind {
            ExprKind::Number(1) if is_points => " point",
            ExprKind::Number(_) if is_points => " points",
            _ => "",
        };
        let lead = match (place.follows, is_conditional) {
            (true, false) => "instead, it is ",
            (false, false) if place.has_rivals => "it is normally ",
            (false, false) if !is_points && (place.is_alone || noun.text().len() > 12) => "",
            _ => "it is ",
        };
        phrase![lead, if is_points { "worth " } else { "" }, noun, points]
    }

    fn action(&self, verb: Verb, amount: &'a Expr, outcome: &'a Expr) -> Phrase {
        match (verb, &amount.kind, negated(amount)) {
            (Verb::Add, _, Some(less)) => {
                phrase!["take ", self.noun(less).closed(), " off ", self.noun(outcome).words]
            }
            (Verb::Add, ..) => phrase!["add ", self.noun(amount).closed(), " to ", self.noun(outcome).words],
            (_, ExprKind::Flag(flag), _) => self.says(outcome, !flag),
            _ if self.type_of(amount) == Type::FLAG => {
                provided(self.says(outcome, false), " if ", self.says(amount, false))
            }
            _ => phrase!["set ", self.noun(outcome).words, " to ", self.noun(amount).words],
        }
    }
}
