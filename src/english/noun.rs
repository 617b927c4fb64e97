//! Expressions as noun phrases.

use super::environment::{Environment, Wording};
use super::phrase::{Noun, Phrase, phrase};
use crate::layer::Namespace;
use crate::limits;
use crate::syntax::ast::{Expr, ExprKind, Name, Operator, Suffix, Thing};
use crate::syntax::is_dash;

pub fn suffix_words(suffix: Suffix) -> &'static str {
    match suffix {
        Suffix::AtStart => " at the start of the round",
        Suffix::Now => " at present",
        Suffix::Again => "",
        Suffix::NextRound => " next round",
    }
}

/// Matches `-X` or `0 - X`, and returns `X`.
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

impl<'a> Environment<'a> {
    pub fn noun(&self, expr: &'a Expr) -> Noun {
        if self.spend().is_err() {
            return "…".into();
        }
        let expr = self.simplify(expr);
        limits::ensure_stack(|| match &expr.kind {
            ExprKind::Flag(flag) => if *flag { "yes" } else { "no" }.into(),
            _ if self.is_flag(expr) => Noun::open_ended(phrase!["whether ", self.affirm(expr)]),
            ExprKind::Dice { count: 1, faces } => format!("a D{faces}").into(),
            ExprKind::Dice { count, faces } => format!("{count}D{faces}").into(),
            ExprKind::Dimensions(dimensions) => dimensions.to_string().into(),
            ExprKind::Quoted(text) if is_dash(text) => "none".into(),
            ExprKind::Previous => "what it would have been".into(),
            ExprKind::Call { name, arguments } => match (self.reference(expr), self.local(&name.text)) {
                (Some(reference), _) => self.reference_noun(reference),
                _ if !arguments.is_empty() => self.call_noun(name, arguments),
                (_, Some(Wording::Named(noun))) => noun.clone(),
                // An option of a choice.
                _ => name.text.replace('_', " ").into(),
            },
            ExprKind::Member { receiver: of, name, .. } => {
                if let Some((earner, bonus)) = self.points(expr) {
                    Noun { plural: true, ..earner.possessive(phrase!["points for ", bonus]).into() }
                } else if let Some(reference) = self.reference(expr) {
                    self.reference_noun(reference)
                } else {
                    self.built_in_member(of, name)
                }
            }
            ExprKind::List(items) if items.is_empty() => "none".into(),
            ExprKind::List(items) => self.listed_nouns(items, "and").into(),
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension),
            ExprKind::Negate(inner) => phrase!["minus ", self.noun(inner).closed()].into(),
            ExprKind::Chain { first, rest } => self.arithmetic(first, rest),
            ExprKind::If { arms, otherwise } => {
                let arms = arms
                    .iter()
                    .map(|(test, result)| phrase![self.noun(result).closed(), " if ", self.affirm(test)]);
                Noun::open_ended(phrase![
                    Phrase::join(arms, "; "),
                    ", and otherwise ",
                    self.noun(otherwise).words
                ])
            }
            ExprKind::Suffixed(inner, Suffix::Again) => self.noun(inner),
            ExprKind::Suffixed(inner, suffix) => {
                let noun = self.noun(inner);
                Noun { plural: noun.plural, ..phrase![noun.closed(), suffix_words(*suffix)].into() }
            }
            _ => expr.to_string().into(),
        })
    }

    /// As in "a, b and c".
    pub fn listed_nouns(&self, items: &'a [Expr], conjunction: &str) -> Phrase {
        Phrase::listed(items.iter().map(|item| self.noun(item).closed()), conjunction)
    }

    /// Arithmetic on numbers, or `+` on lists.
    fn arithmetic(&self, first: &'a Expr, rest: &'a [(Operator, Expr)]) -> Noun {
        let is_list = self.type_of(first).list;
        // `(a + b) / 2` reads as "a plus b, all divided by 2".
        let divides_a_sum = matches!(rest, [(Operator::Divide, _), ..])
            && matches!(self.simplify(first).kind, ExprKind::Chain { .. });
        let first = self.noun(first);
        let mut words = if divides_a_sum { phrase![first.words, ", all"] } else { first.closed() };
        for (index, (operator, operand)) in rest.iter().enumerate() {
            let operand = self.noun(operand).closed();
            let is_last = index + 1 == rest.len();
            match operator {
                Operator::Plus if is_list => {
                    words.append(phrase![if is_last { " and " } else { ", " }, operand])
                }
                Operator::Plus => words.append(phrase![" plus ", operand]),
                Operator::Minus => words.append(phrase![" minus ", operand]),
                Operator::Times => words.append(phrase![" times ", operand]),
                Operator::Divide => {
                    words.append(phrase![
                        " divided by ",
                        operand,
                        ", rounded down",
                        if is_last { "" } else { "," }
                    ]);
                }
                _ => words = phrase!["the remainder of ", words, " divided by ", operand],
            }
        }
        Noun { words, plural: is_list, open_ended: !is_list }
    }

    /// Matches `EARNER.points.BONUS`, and returns the words for the earner and the bonus.
    pub fn points(&self, expr: &'a Expr) -> Option<(Noun, Phrase)> {
        let ExprKind::Member { receiver: of, name, .. } = &expr.kind else { return None };
        let ExprKind::Member { receiver: earner, name: member, .. } = &of.kind else { return None };
        if member.text != "points" {
            return None;
        }
        let rulebook = &self.english.program.rulebook;
        let bonus = &rulebook.definitions[rulebook.find(Namespace::Bonus, None, &name.text)?];
        Some((self.noun(earner), Phrase::from(bonus.title())))
    }

    fn built_in_member(&self, owner: &'a Expr, name: &Name) -> Noun {
        let words = match (self.thing(owner), name.text.as_str()) {
            (Some(Thing::Combat), things) => format!("the {things} in the combat").into(),
            (_, "troops") => self.noun(owner).possessive("rank and file".into()),
            (_, member) => self.noun(owner).possessive(member.into()),
        };
        Noun { plural: name.text.ends_with('s'), ..words.into() }
    }
}
