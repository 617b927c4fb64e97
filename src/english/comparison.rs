//! Comparisons as statements.

use super::environment::{Environment, Reference};
use super::phrase::{Phrase, phrase};
use super::predication::Predication;
use super::verb::Polarity;
use crate::check::Function;
use crate::syntax::ast::{Expr, ExprKind, Operator};

/// Rewrites a comparison so that only `is` and `in` are ever negated: "at least 3", and not "not less than 3".
fn normalize(operator: Operator, polarity: Polarity) -> (Operator, Polarity) {
    use Polarity::{Negative, Positive};
    match (operator, polarity) {
        (Operator::IsNot, _) => (Operator::Is, !polarity),
        (Operator::NotIn, _) => (Operator::In, !polarity),
        (Operator::Less, Negative) => (Operator::AtLeast, Positive),
        (Operator::AtLeast, Negative) => (Operator::Less, Positive),
        (Operator::More, Negative) => (Operator::AtMost, Positive),
        (Operator::AtMost, Negative) => (Operator::More, Positive),
        unchanged => unchanged,
    }
}

/// How many of something there are, as in "fewer than 3" or "no".
fn quantity(operator: Operator, polarity: Polarity, number: Phrase) -> Phrase {
    let is_zero = number.text() == "0";
    match operator {
        Operator::More if is_zero => "any".into(),
        Operator::Is | Operator::AtMost if is_zero && !polarity.is_negative() => "no".into(),
        Operator::Is => number,
        Operator::More => phrase!["more than ", number],
        Operator::Less => phrase!["fewer than ", number],
        Operator::AtMost => phrase!["at most ", number],
        _ => phrase!["at least ", number],
    }
}

impl<'a> Environment<'a> {
    pub fn comparison(
        &self,
        left: &'a Expr,
        operator: Operator,
        right: &'a Expr,
        polarity: Polarity,
    ) -> Predication {
        let (operator, polarity) = normalize(operator, polarity);
        let right = self.simplify(right);
        if operator == Operator::Is && self.is_flag(left) {
            return match right.kind {
                ExprKind::Flag(flag) => self.statement(left, if flag { polarity } else { !polarity }),
                _ => Predication::whole(phrase![
                    self.affirm(left),
                    " exactly when ",
                    self.statement(right, polarity).words()
                ]),
            };
        }
        let object = self.noun(right).closed();
        if operator == Operator::Is
            && let Some(statement) = self.engagement(left, right, &object, polarity)
        {
            return statement;
        }
        // "The unit has at least 5 models". With 1, the plural would be wrong.
        if let Some((owner, things)) = self.possession(left)
            && operator != Operator::In
            && object.text().parse::<u32>().is_ok_and(|number| number != 1)
        {
            let how_many = quantity(operator, polarity, object);
            return Predication::with_verb(owner, "has", polarity, phrase![" ", how_many, " ", things]);
        }
        if let Some((earner, bonus)) = self.points(self.simplify(left))
            && operator == Operator::Is
        {
            return Predication::with_verb(earner, "scores", polarity, phrase![" ", object, " for ", bonus]);
        }
        let complement = match (operator, &right.kind) {
            (Operator::In, ExprKind::List(items)) => phrase![" ", self.listed_nouns(items, "or")],
            (Operator::In, ExprKind::Call { name, .. }) if name.text == Function::Best.name() => {
                phrase![" ", object]
            }
            (Operator::In, _) => phrase![" among ", object],
            (Operator::More, _) => phrase![" more than ", object],
            (Operator::Less, _) => phrase![" less than ", object],
            (Operator::AtMost, _) => phrase![" at most ", object],
            (Operator::AtLeast, _) => phrase![" at least ", object],
            _ => phrase![" ", object],
        };
        Predication::with_verb(self.noun(left), "is", polarity, complement)
    }

    /// Matches `A.engages(B) is ARC`, which reads as "A attacks the ARC of B".
    fn engagement(
        &self,
        left: &'a Expr,
        arc: &'a Expr,
        arc_words: &Phrase,
        polarity: Polarity,
    ) -> Option<Predication> {
        let program = self.english.program;
        let Reference { id, owner: Some(attacker), arguments: [target], .. } = self.reference(left)? else {
            return None;
        };
        if id != program.core.engages || !program.vocabulary.options.contains(&arc.to_string()) {
            return None;
        }
        let (polarity, arc) = if arc_words.text() == "none" {
            (!polarity, Phrase::default())
        } else {
            (polarity, phrase!["the ", arc_words, " of "])
        };
        let attacker = self.noun(attacker);
        Some(Predication::with_verb(
            attacker,
            "attacks",
            polarity,
            phrase![" ", arc, self.noun(target).closed()],
        ))
    }
}
