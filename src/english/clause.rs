//! One clause as one sentence.

use super::environment::Environment;
use super::noun::negated;
use super::phrase::{Phrase, phrase};
use super::verb::Polarity;
use crate::check::Type;
use crate::syntax::ast::{Clause, Expr, ExprKind, Kind, Operator, Rerolled, Verb};

/// What the wording of a clause needs to know about the rest of its definition.
#[derive(Clone, Copy)]
pub struct ClauseContext<'a> {
    pub kind: Kind,
    pub result: Type,
    /// An expression that reads the definition itself.
    pub self_reference: Option<&'a Expr>,
    /// Whether an earlier sentence has given an amount, or the combat states one.
    pub has_amount: bool,
    /// Whether any of the clauses is a `gives` with a `when`.
    pub has_conditional_gives: bool,
    pub is_only_clause: bool,
}

/// Joins a statement to its condition. If both have the same subject, the condition calls it "it".
fn with_condition(statement: Phrase, conjunction: &str, condition: Phrase) -> Phrase {
    let Phrase(mut runs) = condition;
    if let ([subject, space, ..], [repeated, second_space, ..]) = (statement.runs(), &mut runs[..])
        && subject == repeated
        && space == " "
        && second_space == " "
    {
        *repeated = "it".to_owned();
    }
    phrase![statement, conjunction, Phrase(runs)]
}

impl<'a> Environment<'a> {
    /// Returns `None` for a clause that changes no result, or that goes without saying.
    pub fn clause(&self, clause: &'a Clause, context: ClauseContext<'a>) -> Option<Phrase> {
        let when = clause.when.as_ref().map(|when| self.affirm(when));
        let Some(amount) = &clause.amount else {
            return match clause.verb {
                Verb::Drop => Some(phrase!["this does not apply when ", when?]),
                _ => None,
            };
        };
        let is_flag = context.result == Type::FLAG && context.kind != Kind::Step;
        let noun = || self.noun(amount).words;
        let words = match (clause.verb, &amount.kind) {
            (Verb::Let, _) => {
                let name = self.local_noun(&clause.label.as_ref()?.text).words;
                if self.is_flag(amount) {
                    phrase![name, " is so if ", self.affirm(amount)]
                } else {
                    phrase![name, " means ", noun()]
                }
            }
            (Verb::Default, ExprKind::Flag(false) | ExprKind::Number(0)) => return None,
            (Verb::Default, _) if is_flag => phrase!["unless it is stated, ", self.holds_if(amount, context)],
            (Verb::Default, _) => phrase!["unless it is stated, it is ", noun()],
            (Verb::OnlyIf | Verb::Unless, _) => self.guard(clause.verb, amount, context),
            (Verb::Gives, _) if context.kind == Kind::Forbid => {
                phrase!["not allowed if ", self.affirm(amount)]
            }
            (Verb::Gives, ExprKind::Flag(flag)) if is_flag => {
                return self.gives_yes_or_no(Polarity::of(*flag), when, context);
            }
            (Verb::Gives, ExprKind::Chain { first, rest })
                if matches!((&first.kind, &rest[..]), (ExprKind::Previous, [(Operator::Or, _)])) =>
            {
                let (_, alternative) = &rest[0];
                phrase!["it is enough that ", self.affirm(alternative)]
            }
            (Verb::Gives, _) if is_flag => {
                phrase![
                    self.holds_if(amount, context),
                    if context.has_amount { ", and not otherwise" } else { "" }
                ]
            }
            (Verb::Gives, _) => self.gives_amount(clause, amount, context),
            (Verb::Times, _) => phrase!["multiply by ", noun()],
            (Verb::Plus, _) => phrase!["add ", noun()],
            (Verb::Minus, _) => phrase!["take off ", noun()],
            (Verb::AtMost, _) => phrase!["it is never more than ", noun()],
            (Verb::AtLeast, _) => phrase!["it is never less than ", noun()],
            (Verb::Reroll, _) => match clause.rerolled()? {
                Rerolled::Failures => "a failure is re-rolled".into(),
                Rerolled::Successes => "a success is re-rolled".into(),
                Rerolled::Face(face) => format!("a roll of {face} is re-rolled").into(),
                Rerolled::If(test) => phrase!["it is re-rolled if ", self.affirm(test)],
            },
            (Verb::Take, _) => {
                phrase!["take ", self.noun(amount).closed(), " off ", self.noun(clause.place.as_ref()?).words]
            }
            (Verb::Add, _) => self.add(amount, clause.place.as_ref()?),
            _ => self.set(amount, clause.place.as_ref()?),
        };
        let Some(when) = when else { return Some(words) };
        let separator = if when.text().contains(',') { ": " } else { ", " };
        Some(phrase!["when ", when, separator, words])
    }

    /// Says that the flag being defined holds, or that it does not.
    fn holds(&self, polarity: Polarity, context: ClauseContext<'a>) -> Phrase {
        let Some(reference) = context.self_reference else {
            return polarity.choose("this is so", "this is not so").into();
        };
        let mut scope = self.clone();
        scope.described = None;
        scope.statement(reference, polarity).words()
    }

    /// Says that the flag being defined holds if a condition does.
    fn holds_if(&self, condition: &'a Expr, context: ClauseContext<'a>) -> Phrase {
        match condition.kind {
            ExprKind::Flag(flag) => self.holds(Polarity::of(flag), context),
            _ => with_condition(self.holds(Polarity::Positive, context), " if ", self.affirm(condition)),
        }
    }

    fn gives_yes_or_no(
        &self,
        polarity: Polarity,
        when: Option<Phrase>,
        context: ClauseContext<'a>,
    ) -> Option<Phrase> {
        let statement = self.holds(polarity, context);
        match when {
            Some(when) => Some(with_condition(statement, " if ", when)),
            None if context.is_only_clause || context.has_amount => Some(statement),
            None if polarity == Polarity::Positive => Some(phrase!["normally, ", statement]),
            // The sentences that follow say when it holds, which implies that it otherwise does not.
            None if context.has_conditional_gives => None,
            None => Some(statement),
        }
    }

    fn gives_amount(&self, clause: &Clause, amount: &'a Expr, context: ClauseContext<'a>) -> Phrase {
        let noun = self.noun(amount).words;
        let is_points = matches!(context.kind, Kind::Bonus | Kind::Tiebreak);
        let unit = match amount.kind {
            ExprKind::Number(1) if is_points => " point",
            ExprKind::Number(_) if is_points => " points",
            _ => "",
        };
        let can_stand_alone = !is_points && (context.is_only_clause || noun.text().len() > 12);
        let lead = if clause.when.is_some() {
            "it is "
        } else if context.has_amount {
            "instead, it is "
        } else if context.has_conditional_gives {
            "it is normally "
        } else if can_stand_alone {
            ""
        } else {
            "it is "
        };
        phrase![lead, if is_points { "worth " } else { "" }, noun, unit]
    }

    /// An `only if` or an `unless`.
    fn guard(&self, verb: Verb, test: &'a Expr, context: ClauseContext<'a>) -> Phrase {
        let test = self.affirm(test);
        let needed = Polarity::of(verb == Verb::OnlyIf);
        let gives_an_amount = context.result != Type::FLAG
            && matches!(context.kind, Kind::Value | Kind::Next | Kind::Fact | Kind::Outcome);
        if gives_an_amount {
            let nothing = if context.result.list { "there are none" } else { "it is 0" };
            phrase![nothing, needed.choose(" unless ", " if "), test]
        } else if context.kind == Kind::Value && !context.has_amount && !context.has_conditional_gives {
            with_condition(
                self.holds(Polarity::Positive, context),
                needed.choose(" only if ", " unless "),
                test,
            )
        } else {
            phrase![needed.choose("only if ", "not if "), test]
        }
    }

    fn add(&self, amount: &'a Expr, outcome: &'a Expr) -> Phrase {
        match negated(amount) {
            Some(taken) => phrase!["take ", self.noun(taken).closed(), " off ", self.noun(outcome).words],
            None => phrase!["add ", self.noun(amount).closed(), " to ", self.noun(outcome).words],
        }
    }

    fn set(&self, amount: &'a Expr, outcome: &'a Expr) -> Phrase {
        match amount.kind {
            ExprKind::Flag(flag) => self.statement(outcome, Polarity::of(flag)).words(),
            _ if self.is_flag(amount) => with_condition(self.affirm(outcome), " if ", self.affirm(amount)),
            _ => phrase!["set ", self.noun(outcome).words, " to ", self.noun(amount).words],
        }
    }
}
