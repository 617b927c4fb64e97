//! Expressions that give a flag, as statements.

use super::environment::Environment;
use super::noun::suffix_words;
use super::phrase::{Phrase, phrase};
use super::predication::Predication;
use super::verb::Polarity;
use crate::limits;
use crate::syntax::ast::{Expr, ExprKind, Operator, Suffix};

impl<'a> Environment<'a> {
    /// Says that a condition holds.
    pub fn affirm(&self, expr: &'a Expr) -> Phrase {
        self.statement(expr, Polarity::Positive).words()
    }

    /// Negation is pushed inwards, so `not (a and b)` reads as "not a, or not b".
    pub fn statement(&self, expr: &'a Expr, polarity: Polarity) -> Predication {
        limits::ensure_stack(|| {
            let expr = self.simplify(expr);
            if let Some(reference) = self.reference(expr) {
                return self.reference_statement(reference, polarity);
            }
            match &expr.kind {
                ExprKind::Not(inner) => self.statement(inner, !polarity),
                ExprKind::Flag(flag) => {
                    Predication::whole(if Polarity::of(*flag) == polarity { "always" } else { "never" })
                }
                ExprKind::Chain { first, rest } => self.chain_statement(first, rest, polarity),
                ExprKind::Call { name, arguments } if arguments.is_empty() => {
                    Predication::with_verb(self.local_noun(&name.text), "is", polarity, " so")
                }
                ExprKind::Call { name, arguments } => self.call_statement(name, arguments, polarity),
                ExprKind::Suffixed(inner, Suffix::Again) => self.statement(inner, polarity),
                ExprKind::Suffixed(inner, suffix) => {
                    self.statement(inner, polarity).qualified(suffix_words(*suffix))
                }
                ExprKind::If { arms, otherwise } => self.conditional_statement(arms, otherwise, polarity),
                // Only `previous` is left.
                _ => {
                    Predication::new("it", polarity.choose("would be so anyway", "would not otherwise be so"))
                }
            }
        })
    }

    fn chain_statement(
        &self,
        first: &'a Expr,
        rest: &'a [(Operator, Expr)],
        polarity: Polarity,
    ) -> Predication {
        let (operator, second) = &rest[0];
        let conjunction = match operator {
            Operator::And => polarity.choose("and", "or"),
            Operator::Or => polarity.choose("or", "and"),
            _ => return self.comparison(first, *operator, second, polarity),
        };
        let operands = std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand));
        Predication::join(operands.map(|operand| self.statement(operand, polarity)).collect(), conjunction)
    }

    fn conditional_statement(
        &self,
        arms: &'a [(Expr, Expr)],
        otherwise: &'a Expr,
        polarity: Polarity,
    ) -> Predication {
        let arms = arms.iter().map(|(test, result)| {
            phrase!["if ", self.affirm(test), ", ", self.statement(result, polarity).words()]
        });
        let arms = Phrase::join(arms, "; or else, ");
        Predication::whole(
            phrase![arms, "; otherwise, ", self.statement(otherwise, polarity).words()].bracketed(),
        )
    }
}
