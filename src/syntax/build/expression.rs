//! Builds expressions. The grammar yields a flat run of operands and operators, which is arranged here by
//! precedence climbing.

use std::iter::Peekable;
use std::ops::Range;

use pest::Parser as _;

use super::{Builder, children, keyword};
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::limits;
use crate::syntax::Dimensions;
use crate::syntax::ast::{Comprehension, Expr, ExprKind, Operator, Suffix};
use crate::syntax::failure::ParseFailure;
use crate::syntax::grammar::{Grammar, Rule};
use crate::syntax::keywords::MEASURES;
use crate::syntax::message::{joined_measure_error, syntax_error};
use crate::syntax::nesting::too_deep;
use crate::syntax::parse_tree::{Pair, Pairs, ParseTree};
use crate::syntax::token::tokens;

/// The built-in functions whose argument may be a comprehension, so that `NAME in LIST` introduces a name.
pub const COMPREHENSION_FUNCTIONS: &[&str] = &["any", "all", "count", "sum", "min", "max", "best", "one_of"];

/// How tightly an operator binds. A higher one binds more tightly.
type Precedence = u8;

const OR: Precedence = 0;
const AND: Precedence = 1;
const NOT: Precedence = 2;
const COMPARISON: Precedence = 3;
const SUM: Precedence = 4;
const PRODUCT: Precedence = 5;
const NEGATION: Precedence = 6;

/// The unread children of an `expression` pair.
type PairStream<'i> = Peekable<Pairs<'i>>;

/// What stands between the brackets of a list or a call.
enum BracketContents {
    Items(Vec<Expr>),
    Comprehension(Box<Comprehension>, Span),
}

fn precedence(operator: Operator) -> Precedence {
    match operator {
        Operator::Or => OR,
        Operator::And => AND,
        Operator::Plus | Operator::Minus => SUM,
        Operator::Times | Operator::Divide | Operator::Remainder => PRODUCT,
        _ => COMPARISON,
    }
}

fn peek_operator(pairs: &mut PairStream<'_>) -> Option<Operator> {
    Operator::from_word(&keyword(pairs.peek()?))
}

/// Parses a lone expression, such as a hole in a `because` or the argument of `--ask`.
pub fn parse_expression(source: &Source, range: Range<usize>, diagnostics: &mut Diagnostics) -> Option<Expr> {
    let tokens: Vec<_> = tokens(source.text(), range.clone()).collect();
    if let Some(error) = too_deep(source, &tokens) {
        diagnostics.push(error);
        return None;
    }
    let (offset, text) = (range.start, &source.text()[range]);
    match Grammar::parse(Rule::hole, text) {
        Ok(pairs) => {
            let tree = ParseTree::from_pest(text, pairs);
            let expression = tree.root()?.into_inner().next()?;
            Builder { source, offset, diagnostics }.expression(expression)
        }
        Err(error) => {
            let failure = ParseFailure::new(Rule::hole, text, &error);
            diagnostics.push(syntax_error(&failure, source, offset));
            None
        }
    }
}

impl Builder<'_> {
    pub(super) fn expression(&mut self, pair: Pair<'_>) -> Option<Expr> {
        self.chain(&mut pair.into_inner().peekable(), OR)
    }

    /// Builds the expressions directly inside a pair.
    pub(super) fn inner_expressions(&mut self, pair: Pair<'_>) -> Option<Vec<Expr>> {
        children(pair, Rule::expression).map(|child| self.expression(child)).collect()
    }

    /// Builds the one expression directly inside a pair, such as the condition in `when CONDITION`.
    pub(super) fn inner_expression(&mut self, pair: Pair<'_>) -> Option<Expr> {
        self.expression(children(pair, Rule::expression).next()?)
    }

    /// Reads operands for as long as the operators between them bind at least as tightly as `minimum`. Each run of
    /// operators of one precedence becomes one [`ExprKind::Chain`].
    fn chain(&mut self, pairs: &mut PairStream<'_>, minimum: Precedence) -> Option<Expr> {
        let mut first = limits::ensure_stack(|| self.operand(pairs, minimum))?;
        while let Some(level) = peek_operator(pairs).map(precedence)
            && level >= minimum
        {
            let mut rest = Vec::new();
            while let Some(operator) = peek_operator(pairs)
                && precedence(operator) == level
            {
                pairs.next();
                rest.push((operator, self.chain(pairs, level + 1)?));
            }
            let (_, last) = rest.last()?;
            let span = first.span.to(&last.span);
            if level == COMPARISON && rest.len() > 1 {
                // `chance(x) is 5 in 6` reads as two comparisons anywhere but straight after `expect`.
                if matches!(&first.kind, ExprKind::Call { name, .. } if MEASURES.contains(&name.text.as_str()))
                {
                    return self.fail(joined_measure_error(&span));
                }
                let error = Diagnostic::error("syntax", "one comparison cannot follow another").at(&span, "");
                return self.fail(error.help("join two comparisons with `and`, as in `1 < x and x < 5`"));
            }
            first = Expr { kind: ExprKind::Chain { first: Box::new(first), rest }, span };
        }
        Some(first)
    }

    /// Reads a prefix with all that it applies to, or a primary with its postfixes.
    fn operand(&mut self, pairs: &mut PairStream<'_>, minimum: Precedence) -> Option<Expr> {
        let first = pairs.next()?;
        if first.as_rule() == Rule::prefix {
            let is_negation = first.as_str() == "-";
            let level = if is_negation { NEGATION } else { NOT };
            let operand = Box::new(self.chain(pairs, minimum.max(level))?);
            let span = self.span(&first).to(&operand.span);
            let kind = if is_negation { ExprKind::Negate(operand) } else { ExprKind::Not(operand) };
            return Some(Expr { kind, span });
        }
        let mut term = self.primary(first)?;
        while let Some(postfix) = pairs.next_if(|pair| pair.as_rule() != Rule::operator) {
            term = self.apply_postfix(term, postfix)?;
        }
        Some(term)
    }

    /// Applies a suffix such as `at start`, or a member such as `.engages(other)`.
    fn apply_postfix(&mut self, term: Expr, postfix: Pair<'_>) -> Option<Expr> {
        let span = term.span.to(&self.trimmed_span(&postfix));
        let kind = if postfix.as_rule() == Rule::suffix {
            ExprKind::Suffixed(Box::new(term), Suffix::from_word(&keyword(&postfix))?)
        } else {
            let mut parts = postfix.into_inner();
            let name = self.name(&parts.next()?);
            let arguments = match parts.next() {
                Some(arguments) => self.inner_expressions(arguments)?,
                None => Vec::new(),
            };
            ExprKind::Member { receiver: Box::new(term), name, arguments }
        };
        Some(Expr { kind, span })
    }

    fn primary(&mut self, pair: Pair<'_>) -> Option<Expr> {
        let kind = match pair.as_rule() {
            Rule::number => ExprKind::Number(self.number(&self.span(&pair))?),
            Rule::dice => self.dice(&self.span(&pair))?,
            Rule::dimensions => self.dimensions(&self.span(&pair))?,
            Rule::string => ExprKind::Quoted(self.string(&pair).text),
            Rule::constant => match keyword(&pair).as_str() {
                "previous" => ExprKind::Previous,
                flag => ExprKind::Flag(flag == "yes"),
            },
            Rule::bracketed => ExprKind::Bracketed(Box::new(self.inner_expression(pair.clone())?)),
            Rule::list => match self.bracket_contents(pair.clone())? {
                BracketContents::Items(items) => ExprKind::List(items),
                BracketContents::Comprehension(comprehension, _) => ExprKind::Comprehension(comprehension),
            },
            Rule::conditional => return self.conditional(pair),
            _ => return self.call(pair),
        };
        Some(Expr { kind, span: self.span(&pair) })
    }

    fn conditional(&mut self, pair: Pair<'_>) -> Option<Expr> {
        let span = self.span(&pair);
        // Conditions alternate with results, and the last expression is the `else`.
        let mut parts = self.inner_expressions(pair)?.into_iter();
        let otherwise = Box::new(parts.next_back()?);
        let arms = std::iter::from_fn(|| parts.next().zip(parts.next())).collect();
        Some(Expr { span: span.to(&otherwise.span), kind: ExprKind::If { arms, otherwise } })
    }

    /// Builds a bare name, with its arguments if it has any.
    fn call(&mut self, pair: Pair<'_>) -> Option<Expr> {
        let span = self.trimmed_span(&pair);
        let name = self.name(&pair.clone().into_inner().next()?);
        let arguments = match self.bracket_contents(pair)? {
            BracketContents::Items(arguments) => arguments,
            BracketContents::Comprehension(comprehension, span) => {
                vec![Expr { kind: comprehension_argument(&name.text, comprehension), span }]
            }
        };
        Some(Expr { kind: ExprKind::Call { name, arguments }, span })
    }

    fn bracket_contents(&mut self, pair: Pair<'_>) -> Option<BracketContents> {
        let binding = children(pair.clone(), Rule::binding).next();
        let mut items = self.inner_expressions(pair)?;
        let Some(binding) = binding else { return Some(BracketContents::Items(items)) };
        // The only expression beside a binding is the `RESULT` in `RESULT for NAME in LIST`.
        let result = items.pop();
        let binding_span = self.trimmed_span(&binding);
        let span = result.as_ref().map_or(&binding_span, |result| &result.span).to(&binding_span);
        let mut parts = binding.into_inner();
        let (name, _in, list) = (parts.next()?, parts.next()?, parts.next()?);
        let (name, list) = (self.name(&name), self.expression(list)?);
        let mut comprehension = Comprehension { result, name, list, filter: None, keys: Vec::new() };
        for part in parts {
            match part.as_rule() {
                Rule::filter => comprehension.filter = Some(self.inner_expression(part)?),
                _ => comprehension.keys = self.inner_expressions(part)?,
            }
        }
        Some(BracketContents::Comprehension(Box::new(comprehension), span))
    }

    /// Reads a number. The plus of a target such as `5+` means nothing.
    fn number(&mut self, span: &Span) -> Option<i64> {
        match span.text().trim_end_matches('+').parse() {
            Ok(number) if number <= limits::NUMBER => Some(number),
            _ => {
                let error = Diagnostic::error("limit", "this number is too large").at(span, "");
                self.fail(error.help("no number may be above a billion billion"))
            }
        }
    }

    fn dimensions(&mut self, span: &Span) -> Option<ExprKind> {
        let Some(dimensions) = Dimensions::parse(span.text()) else {
            let error = Diagnostic::error("limit", format!("nothing can measure `{}`", span.text()))
                .at(span, "")
                .help(format!("a width and a depth are each from 1 to {}", Dimensions::RADIX - 1));
            return self.fail(error);
        };
        Some(ExprKind::Dimensions(dimensions))
    }

    fn dice(&mut self, span: &Span) -> Option<ExprKind> {
        let (count, faces) = span.text().split_once(['d', 'D'])?;
        let in_limits =
            |digits: &str| digits.parse().ok().filter(|number| (1..=limits::DICE).contains(number));
        let count = if count.is_empty() { Some(1) } else { in_limits(count) };
        let (Some(count), Some(faces)) = (count, in_limits(faces)) else {
            let error = Diagnostic::error("limit", format!("`{}` cannot be rolled", span.text()))
                .at(span, "")
                .help(format!("the limit is 1 to {0} dice, each with 1 to {0} faces", limits::DICE));
            return self.fail(error);
        };
        Some(ExprKind::Dice { count, faces })
    }
}

/// Resolves an ambiguity in the grammar. In `count(u in side.units)`, `u in side.units` is a comprehension, but as
/// the argument of a ruleset's own value, the same words are a test of membership.
fn comprehension_argument(function: &str, comprehension: Box<Comprehension>) -> ExprKind {
    let is_plain =
        comprehension.result.is_none() && comprehension.filter.is_none() && comprehension.keys.is_empty();
    if !is_plain || COMPREHENSION_FUNCTIONS.contains(&function) {
        return ExprKind::Comprehension(comprehension);
    }
    let Comprehension { name, list, .. } = *comprehension;
    let member = Expr { span: name.span.clone(), kind: ExprKind::Call { name, arguments: Vec::new() } };
    ExprKind::Chain { first: Box::new(member), rest: vec![(Operator::In, list)] }
}
