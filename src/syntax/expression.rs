//! Builds expressions, arranging each flat run of operands and operators by precedence.

use std::iter::Peekable;

use pest::iterators::Pairs;

use super::Rule;
use super::ast::{Comprehension, Expr, ExprKind, Operator, Suffix};
use super::build::{Builder, Pair, children, keyword};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;

/// The functions in which `NAME in` introduces a name.
pub const OVER_LISTS: &[&str] = &["any", "all", "count", "sum", "min", "max", "best", "one_of"];

const NOT: u8 = 2;
const COMPARISON: u8 = 3;
const NEGATION: u8 = 6;

type PairStream<'i> = Peekable<Pairs<'i, Rule>>;

fn precedence(operator: Operator) -> u8 {
    match operator {
        Operator::Or => 0,
        Operator::And => 1,
        Operator::Plus | Operator::Minus => 4,
        Operator::Times | Operator::Divide | Operator::Remainder => 5,
        _ => COMPARISON,
    }
}

fn next_operator(run: &mut PairStream<'_>) -> Option<Operator> {
    Operator::from_word(&keyword(run.peek()?))
}

impl Builder<'_> {
    pub fn expression(&mut self, pair: Pair<'_>) -> Option<Expr> {
        self.chain(&mut pair.into_inner().peekable(), 0)
    }

    /// The expressions directly inside a pair.
    pub fn expressions(&mut self, pair: Pair<'_>) -> Option<Vec<Expr>> {
        children(pair, Rule::expression).map(|child| self.expression(child)).collect()
    }

    /// Reads on while operators bind at least as tightly as `weakest`.
    fn chain(&mut self, run: &mut PairStream<'_>, weakest: u8) -> Option<Expr> {
        let mut first = limits::deeper(|| self.operand(run, weakest))?;
        while let Some(level) = next_operator(run).map(precedence).filter(|level| *level >= weakest) {
            let mut rest = Vec::new();
            while let Some(operator) = next_operator(run).filter(|operator| precedence(*operator) == level) {
                run.next();
                rest.push((operator, self.chain(run, level + 1)?));
            }
            let span = first.span.to(&rest.last()?.1.span);
            if level == COMPARISON && rest.len() > 1 {
                let error = Diagnostic::error("syntax", "one comparison cannot follow another").at(&span, "");
                return self.fail(error.help("join two comparisons with `and`, as in `1 < x and x < 5`"));
            }
            first = Expr { kind: ExprKind::Chain { first: Box::new(first), rest }, span };
        }
        Some(first)
    }

    fn operand(&mut self, run: &mut PairStream<'_>, weakest: u8) -> Option<Expr> {
        let first = run.next()?;
        if first.as_rule() == Rule::prefix {
            let negates = first.as_str() == "-";
            let operand = Box::new(self.chain(run, weakest.max(if negates { NEGATION } else { NOT }))?);
            let span = self.span(&first).to(&operand.span);
            return Some(Expr {
                kind: if negates { ExprKind::Negate(operand) } else { ExprKind::Not(operand) },
                span,
            });
        }
        let mut term = self.primary(first)?;
        while let Some(postfix) = run.next_if(|pair| pair.as_rule() != Rule::operator) {
            let span = term.span.to(&self.tight_span(&postfix));
            let of = Box::new(term);
            let kind = if postfix.as_rule() == Rule::suffix {
                ExprKind::Suffixed(of, Suffix::from_word(&keyword(&postfix))?)
            } else {
                let mut parts = postfix.into_inner();
                let name = self.name(&parts.next()?);
                let arguments =
                    parts.next().map_or(Some(Vec::new()), |arguments| self.expressions(arguments))?;
                ExprKind::Member { of, name, arguments }
            };
            term = Expr { kind, span };
        }
        Some(term)
    }

    fn primary(&mut self, pair: Pair<'_>) -> Option<Expr> {
        let mut span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::number => ExprKind::Number(self.number(&span)?),
            Rule::dice => self.dice(&span)?,
            Rule::string => ExprKind::Quoted(self.text(&pair).text),
            Rule::constant => match keyword(&pair).as_str() {
                "previous" => ExprKind::Previous,
                word => ExprKind::Flag(word == "yes"),
            },
            Rule::bracketed => ExprKind::Bracketed(Box::new(self.expressions(pair)?.pop()?)),
            Rule::list => match self.contents(pair)? {
                (mut items, true) => items.pop()?.kind,
                (items, false) => ExprKind::List(items),
            },
            Rule::conditional => {
                let mut parts = self.expressions(pair)?;
                let otherwise = Box::new(parts.pop()?);
                span = span.to(&otherwise.span);
                let mut parts = parts.into_iter();
                ExprKind::If {
                    arms: std::iter::from_fn(|| parts.next().zip(parts.next())).collect(),
                    otherwise,
                }
            }
            _ => {
                span = self.tight_span(&pair);
                let name = self.name(&pair.clone().into_inner().next()?);
                let (mut arguments, is_each) = self.contents(pair)?;
                if is_each && !OVER_LISTS.contains(&name.text.as_str()) {
                    arguments = arguments.into_iter().map(membership).collect();
                }
                ExprKind::Call { name, arguments }
            }
        };
        Some(Expr { kind, span })
    }

    /// What stands between brackets, and whether it is one `NAME in LIST` form.
    fn contents(&mut self, pair: Pair<'_>) -> Option<(Vec<Expr>, bool)> {
        let each = children(pair.clone(), Rule::each).next();
        let mut items = self.expressions(pair)?;
        let Some(each) = each else { return Some((items, false)) };
        let result = items.pop();
        let own = self.tight_span(&each);
        let span = result.as_ref().map_or(&own, |result| &result.span).to(&own);
        let mut parts = each.into_inner();
        let name = self.name(&parts.next()?);
        let list = self.expression(parts.nth(1)?)?;
        let mut each = Comprehension { result, name, list, filter: None, keys: Vec::new() };
        for part in parts {
            match part.as_rule() {
                Rule::filter => each.filter = self.expressions(part)?.pop(),
                _ => each.keys = self.expressions(part)?,
            }
        }
        Some((vec![Expr { kind: ExprKind::Each(Box::new(each)), span }], true))
    }

    fn number(&mut self, span: &Span) -> Option<i64> {
        let number =
            span.text().trim_end_matches('+').parse().ok().filter(|number| *number <= limits::NUMBER);
        number.or_else(|| {
            let error = Diagnostic::error("limit", "this number is too large").at(span, "");
            self.fail(error.help("no number may be above a billion billion"))
        })
    }

    fn dice(&mut self, span: &Span) -> Option<ExprKind> {
        let (count, faces) = span.text().split_once(['d', 'D'])?;
        let read = |digits: &str| digits.parse().ok().filter(|number| (1..=limits::DICE).contains(number));
        match (if count.is_empty() { Some(1) } else { read(count) }, read(faces)) {
            (Some(count), Some(faces)) => Some(ExprKind::Dice { count, faces }),
            _ => {
                let error =
                    Diagnostic::error("limit", format!("`{}` cannot be rolled", span.text())).at(span, "");
                self.fail(
                    error.help(format!("the limit is 1 to {0} dice, each with 1 to {0} faces", limits::DICE)),
                )
            }
        }
    }
}

/// Reads a plain `NAME in LIST` as a question, as it is in the arguments of a ruleset's own value.
fn membership(expr: Expr) -> Expr {
    let kind = match expr.kind {
        ExprKind::Each(each) if each.result.is_none() && each.filter.is_none() && each.keys.is_empty() => {
            let span = each.name.span.clone();
            let first =
                Box::new(Expr { kind: ExprKind::Call { name: each.name, arguments: Vec::new() }, span });
            ExprKind::Chain { first, rest: vec![(Operator::In, each.list)] }
        }
        kind => kind,
    };
    Expr { kind, span: expr.span }
}
