//! Judges what an example expects of its combat.

use crate::check::{Query, Type};
use crate::diagnostic::words::{joined, suggestion};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::eval;
use crate::layer::DefId;
use crate::report::percent;
use crate::round::{self, Blame, Distribution, OddsQuery, OddsResult, RunContext};
use crate::run::{Combat, Options};
use crate::syntax::ast::{Claim, Example, Expectation, Expr, ExprKind, Kind, Measure, Name, Operator};

/// The checked expression of each expectation that has one.
pub fn queries(combat: &Combat, example: &Example) -> Result<Vec<Query>, Diagnostics> {
    let program = combat.rules.program();
    let (mut queries, mut errors) = (Vec::new(), Diagnostics::default());
    for expectation in &example.expectations {
        let (expr, wanted) = match &expectation.claim {
            Claim::Holds(of) | Claim::Measured { measure: Measure::Chance, of, .. } => (of, Type::FLAG),
            Claim::Measured { of, .. } => (of, Type::NUMBER),
            Claim::Raises(kind, name) => {
                let definitions = program.rulebook.definitions.values().filter(|it| it.kind() == *kind);
                let names: Vec<&str> = definitions.map(|it| it.name()).collect();
                if !names.contains(&name.text.as_str()) {
                    let error = Diagnostic::error(
                        "unknown_name",
                        format!("there is no `{kind}` called `{}`", name.text),
                    );
                    errors.push(error.at(&name.span, "").maybe_help(suggestion(&name.text, names)));
                }
                continue;
            }
        };
        match program.query(expr, wanted, &combat.roster) {
            Ok(query) => queries.push(query),
            Err(found) => errors.append(found),
        }
    }
    errors.checked().map(|_| queries)
}

/// The error says what was expected and what was found.
pub fn judge(combat: &Combat, example: &Example, options: &Options) -> Result<(), Diagnostics> {
    let context = combat.context(!example.odds, options);
    let queries = queries(combat, example)?;
    let mut failures = Diagnostics::default();
    let raised = round::raised(context)?;
    let name_of = |id: DefId| context.program.rulebook.definitions[id].name();
    let expected = |expectation: &'_ Expectation| {
        if let Claim::Raises(kind, name) = &expectation.claim { Some((*kind, name.clone())) } else { None }
    };
    let expected: Vec<(Kind, Name)> = example.expectations.iter().filter_map(expected).collect();
    for (kind, name) in
        expected.iter().filter(|(_, name)| raised.iter().all(|(id, _)| name_of(*id) != name.text))
    {
        failures.push(failure(example).at(&name.span, format!("this `{kind}` lets the combat pass")));
    }
    if expected.iter().all(|(kind, _)| *kind != Kind::Forbid) {
        raised
            .into_iter()
            .filter(|(_, it)| it.severity() == Severity::Error)
            .for_each(|(_, refusal)| failures.push(refusal));
    }
    if queries.is_empty() {
        return failures.checked().map(drop);
    }
    let result = OddsQuery { questions: &queries, ..OddsQuery::of(context) }.run()?;
    let faults = result
        .failed(|blame| matches!(blame, Blame::Stage(_)))
        .into_iter()
        .filter(|it| result.faults.missing(*it).is_none());
    failures.append(result.faults.report(faults, context.program, context.combat));
    let asked = example.expectations.iter().filter(|it| !matches!(it.claim, Claim::Raises(..)));
    for (index, expectation) in asked.enumerate() {
        let faults = result.failed(|blame| blame == Blame::Question(index));
        if faults.is_empty() {
            shortfall(context, example, expectation, &result, &result.answers[index])
                .into_iter()
                .for_each(|it| failures.push(it));
        } else {
            failures.push(failure(example).at(&expectation.span, "this cannot be worked out"));
            failures.append(result.faults.report(faults, context.program, context.combat));
        }
    }
    failures.checked().map(drop)
}

fn failure(example: &Example) -> Diagnostic {
    Diagnostic::error(
        "failed_example",
        format!("the example \"{}\" does not come out as it expects", example.title.text),
    )
}

fn shortfall(
    context: RunContext<'_>,
    example: &Example,
    expectation: &Expectation,
    result: &OddsResult<'_>,
    spread: &Distribution,
) -> Option<Diagnostic> {
    let mean = spread.iter().fold(0.0, |sum, (value, chance)| sum + *value as f64 * chance);
    let help = "mend the rule or the example; to see the working, run `rankfile resolve --explain` with `--rules` and `--example`";
    match &expectation.claim {
        Claim::Holds(expr) if spread.contains_key(&0) => {
            let mut error = failure(example);
            let parts = match &expr.kind {
                ExprKind::Chain { first, rest }
                    if rest.iter().all(|(operator, _)| *operator == Operator::And) =>
                {
                    std::iter::once(&**first).chain(rest.iter().map(|(_, part)| part)).collect()
                }
                _ => vec![expr],
            };
            for (expr, words) in
                parts.into_iter().take(12).filter_map(|part| culprit(context, part)).flatten()
            {
                error = error.at(&expr.span, words);
            }
            let whole = error.labels().is_empty().then_some(&expectation.span);
            Some(error.maybe_at(whole, "this does not hold").help(help))
        }
        Claim::Measured { measure, operator, figure, tolerance, .. } => {
            let variance =
                spread.iter().fold(0.0, |sum, (value, chance)| sum + (*value as f64 - mean).powi(2) * chance);
            let noise = result
                .trials
                .map_or(0.0, |trials| 4.0 * (variance / trials as f64).sqrt() + 4.0 / trials as f64);
            let is_equal = (mean - figure).abs() <= tolerance + noise + 1e-12;
            let is_level = (mean - figure).abs() <= 1e-12;
            let holds = match operator {
                Operator::Is => is_equal,
                Operator::IsNot => !is_equal,
                Operator::Less => mean < *figure && !is_level,
                Operator::AtMost => mean < *figure || is_level,
                Operator::More => mean > *figure && !is_level,
                _ => mean > *figure || is_level,
            };
            let found = if *measure == Measure::Chance {
                format!("{:.3}%", mean * 100.0)
            } else {
                format!("{mean:.4}")
            };
            (!holds).then(|| {
                failure(example)
                    .at(
                        &expectation.span,
                        format!(
                            "the {measure} is {found}{}",
                            fraction(mean, if *measure == Measure::Chance { " in " } else { "/" })
                        ),
                    )
                    .help(help)
            })
        }
        _ => None,
    }
}

/// The same figure as a fraction of some throws of ordinary dice, if it is one.
fn fraction(figure: f64, over: &str) -> String {
    let is_whole = |number: f64| (number - number.round()).abs() < 1e-9;
    let denominator = (1..=1296).filter(|it| 1296 % it == 0).find(|it| is_whole(figure * f64::from(*it)));
    denominator
        .filter(|it| *it > 1)
        .map_or_else(String::new, |it| format!(", or {}{over}{it}", (figure * f64::from(it)).round()))
}

fn ask(context: RunContext<'_>, expr: &Expr) -> Option<(Type, Distribution)> {
    super::check_budget(context.budget, context.effort).ok()?;
    let query =
        context.program.query(expr, Type::UNKNOWN, context.combat).ok().filter(|query| !query.result.list)?;
    let spread = OddsQuery { questions: std::slice::from_ref(&query), ..OddsQuery::of(context) }
        .run()
        .ok()?
        .answers
        .pop()?;
    Some((query.result, spread))
}

/// If a test can fail, what its two sides come to, or else how often it holds.
fn culprit<'a>(context: RunContext<'_>, test: &'a Expr) -> Option<Vec<(&'a Expr, String)>> {
    let fails = *ask(context, test)?.1.get(&0)?;
    let operands = match &test.kind {
        ExprKind::Chain { first, rest } if rest.len() == 1 && rest[0].0 >= Operator::Is => {
            vec![&**first, &rest[0].1]
        }
        _ => Vec::new(),
    };
    let found = |operand: &'a Expr| {
        let (of, spread) = ask(context, operand)?;
        let shown = joined(
            spread
                .keys()
                .take(12)
                .map(|value| eval::show(context.program, context.combat, *value, of.scalar)),
            "or",
        );
        let is_literal = shown == operand.span.text().replace('_', " ");
        (!is_literal)
            .then(|| (operand, format!("this {} {shown}", if spread.len() == 1 { "is" } else { "can be" })))
    };
    let found: Vec<_> = operands.into_iter().filter_map(found).collect();
    let words = if fails > 1.0 - 1e-12 {
        "this does not hold".to_owned()
    } else {
        format!("this holds only {} of the time", percent(1.0 - fails))
    };
    Some(if found.is_empty() { vec![(test, words)] } else { found })
}
