//! Writes the error for an expectation that does not hold, with the values that were found.

use super::work::check_budget;
use crate::check::Type;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::joined;
use crate::eval;
use crate::report::percent;
use crate::round::{Distribution, OddsQuery, RunContext};
use crate::syntax::ast::{Example, Expectation, Expr, ExprKind, Measure, Operator};

/// The most parts of an `and` that are examined. Each costs up to three more runs of the combat.
const MAX_CONJUNCTS: usize = 12;
/// The most values that are listed for one operand.
const MAX_VALUES: usize = 12;
/// Figures that agree to this many decimal places differ only by rounding.
const MAX_PLACES: usize = 12;
/// The number of ways that four six-sided dice can fall.
const FOUR_DICE: i32 = 6 * 6 * 6 * 6;

/// A note to attach to one part of a failed condition.
struct ExprLabel<'a> {
    expr: &'a Expr,
    text: String,
}

/// The error that every failure starts from.
pub fn example_failed(example: &Example) -> Diagnostic {
    let message = format!("the example \"{}\" does not come out as it expects", example.title.text);
    Diagnostic::error("failed_example", message)
}

/// The error for an expected chance or average, given the one that was `found`.
pub fn failed_figure(
    example: &Example,
    expectation: &Expectation,
    measure: Measure,
    expected: f64,
    found: f64,
) -> Diagnostic {
    let (decimal, separator) = if measure == Measure::Chance {
        (distinct_decimal(found * 100.0, expected * 100.0, 3) + "%", " in ")
    } else {
        (distinct_decimal(found, expected, 4), "/")
    };
    let mut label = format!("the {measure} is {decimal}");
    if let Some(denominator) = dice_denominator(found) {
        let numerator = (found * f64::from(denominator)).round();
        label += &format!(", or {numerator}{separator}{denominator}");
    }
    example_failed(example).at(&expectation.span, label).help(help(example))
}

/// Writes `found` to at least this many decimal places, and to as many more as tell it from `expected`.
fn distinct_decimal(found: f64, expected: f64, places: usize) -> String {
    let differs = |places: &usize| format!("{found:.places$}") != format!("{expected:.places$}");
    let places = (places..=MAX_PLACES).find(differs).unwrap_or(places);
    format!("{found:.places$}")
}

/// Returns the denominator of `figure` in its lowest terms, if it is a fraction that up to four dice could give.
fn dice_denominator(figure: f64) -> Option<i32> {
    let is_exact = |divisor: f64| (figure - (figure * divisor).round() / divisor).abs() < 1e-12;
    let mut divisors = (1..=FOUR_DICE).filter(|divisor| FOUR_DICE % divisor == 0);
    let denominator = divisors.find(|divisor| is_exact(f64::from(*divisor)))?;
    (denominator > 1).then_some(denominator)
}

/// The error for a condition that can be false. It points at the parts that are to blame, where it can find them.
pub fn failed_condition(
    context: RunContext<'_>,
    example: &Example,
    expectation: &Expectation,
    condition: &Expr,
) -> Diagnostic {
    let mut error = example_failed(example);
    for conjunct in conjuncts(condition).into_iter().take(MAX_CONJUNCTS) {
        for ExprLabel { expr, text } in labels_for(context, conjunct) {
            error = error.at(&expr.span, text);
        }
    }
    if error.labels().is_empty() {
        error = error.at(&expectation.span, "this does not hold");
    }
    error.help(help(example))
}

/// Splits `a and b and c` into its parts. Any other expression is its own only part.
fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::Chain { first, rest } if rest.iter().all(|(operator, _)| *operator == Operator::And) => {
            std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand)).collect()
        }
        _ => vec![condition],
    }
}

/// Says why a condition can be false: what the two sides of a comparison come to, or else how often it holds.
/// Returns nothing if it always holds.
fn labels_for<'a>(context: RunContext<'_>, condition: &'a Expr) -> Vec<ExprLabel<'a>> {
    let chance_false =
        evaluate(context, condition).and_then(|(_, distribution)| distribution.get(&0).copied());
    let Some(chance_false) = chance_false else { return Vec::new() };
    // The comparisons are the operators from `is` onwards.
    if let ExprKind::Chain { first, rest } = &condition.kind
        && let [(operator, second)] = &rest[..]
        && *operator >= Operator::Is
    {
        let operands = [&**first, second].into_iter();
        let labels: Vec<_> = operands.filter_map(|operand| describe_operand(context, operand)).collect();
        if !labels.is_empty() {
            return labels;
        }
    }
    let text = if chance_false > 1.0 - 1e-12 {
        "this does not hold".to_owned()
    } else {
        format!("this holds only {} of the time", percent(1.0 - chance_false))
    };
    vec![ExprLabel { expr: condition, text }]
}

/// Lists the values that an operand can have, unless it is a literal and so says that itself.
fn describe_operand<'a>(context: RunContext<'_>, operand: &'a Expr) -> Option<ExprLabel<'a>> {
    let (operand_type, distribution) = evaluate(context, operand)?;
    let show =
        |value: &i64| eval::format_number(context.program, context.roster, *value, operand_type.scalar);
    let values = joined(distribution.keys().take(MAX_VALUES).map(show), "or");
    if values == operand.span.text().replace('_', " ") {
        return None;
    }
    let verb = if distribution.len() == 1 { "is" } else { "can be" };
    Some(ExprLabel { expr: operand, text: format!("this {verb} {values}") })
}

/// Runs the combat again for one expression. Returns `None` if it is a list, or if anything goes wrong.
fn evaluate(context: RunContext<'_>, expr: &Expr) -> Option<(Type, Distribution)> {
    check_budget(context.budget, context.effort).ok()?;
    let query = context.program.query(expr, Type::UNKNOWN, context.roster).ok()?;
    if query.result.list {
        return None;
    }
    let mut result =
        OddsQuery { questions: std::slice::from_ref(&query), ..OddsQuery::new(context) }.run().ok()?;
    Some((query.result, result.answers.pop()?))
}

fn help(example: &Example) -> String {
    let advice = if example.odds {
        "to watch one round, run `rankfile fight`"
    } else {
        "to see the working, run `rankfile resolve --explain`"
    };
    format!("mend the rule or the example; {advice} with `--rules` and `--example`")
}
