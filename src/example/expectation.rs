//! Runs an example's combat, and checks each of its `expect` lines.

use super::failure::{example_failed, failed_condition, failed_figure};
use crate::check::{Program, Query, Type};
use crate::diagnostic::words::suggestion;
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::eval::ClauseLog;
use crate::round::{self, Blame, Distribution, OddsQuery, RunContext};
use crate::run::{Combat, Options, OutcomeSource};
use crate::syntax::ast::{Claim, Example, Expectation, Kind, Measure, Name, Operator};

/// Figures that are closer than this differ only by rounding.
const EPSILON: f64 = 1e-12;

/// Checks the expectations for mistakes, without running them.
///
/// Returns a query for each in order, except those that expect a `forbid` or a `warn`, which have no expression.
pub fn queries(combat: &Combat, example: &Example) -> Result<Vec<Query>, Diagnostics> {
    let program = combat.rules.program();
    let mut queries = Vec::new();
    let mut errors = Diagnostics::default();
    for expectation in &example.expectations {
        let (expr, expected_type) = match &expectation.claim {
            Claim::Holds(of) | Claim::Measured { measure: Measure::Chance, of, .. } => (of, Type::FLAG),
            Claim::Measured { of, .. } => (of, Type::NUMBER),
            Claim::Raises(kind, name) => {
                if let Err(error) = check_is_declared(program, *kind, name) {
                    errors.push(error);
                }
                continue;
            }
        };
        match program.query(expr, expected_type, &combat.roster) {
            Ok(query) => queries.push(query),
            Err(mistakes) => errors.append(mistakes),
        }
    }
    errors.into_result()?;
    Ok(queries)
}

fn check_is_declared(program: &Program, kind: Kind, name: &Name) -> Result<(), Diagnostic> {
    let definitions = program.rulebook.definitions.values().filter(|definition| definition.kind() == kind);
    let names: Vec<&str> = definitions.map(|definition| definition.name()).collect();
    if names.contains(&name.text.as_str()) {
        return Ok(());
    }
    let error = Diagnostic::error("unknown_name", format!("there is no `{kind}` called `{}`", name.text));
    Err(error.at(&name.span, "").maybe_help(suggestion(&name.text, names)))
}

/// Runs an example. If it fails, the errors say what was expected and what was found.
pub fn verify(combat: &Combat, example: &Example, options: &Options) -> Result<(), Diagnostics> {
    verify_with_log(combat, example, options, None)
}

/// Like [`verify`], and records the clauses that had an effect.
pub fn verify_with_log(
    combat: &Combat,
    example: &Example,
    options: &Options,
    clause_log: Option<&ClauseLog>,
) -> Result<(), Diagnostics> {
    let outcomes = if example.odds { OutcomeSource::Dice } else { OutcomeSource::File };
    let context = RunContext { clause_log, ..combat.run_context(outcomes, options) };
    let queries = queries(combat, example)?;
    let mut failures = Diagnostics::default();
    verify_checks(context, example, &mut failures)?;
    if !queries.is_empty() {
        verify_queries(context, example, &queries, &mut failures)?;
    }
    failures.into_result()?;
    Ok(())
}

/// Records a failure for each expected `forbid` or `warn` that does not apply, and for a refusal that is not expected.
fn verify_checks(
    context: RunContext<'_>,
    example: &Example,
    failures: &mut Diagnostics,
) -> Result<(), Diagnostics> {
    let raised = round::run_checks(context)?;
    let definitions = &context.program.rulebook.definitions;
    let mut expects_refusal = false;
    for expectation in &example.expectations {
        let Claim::Raises(kind, name) = &expectation.claim else { continue };
        expects_refusal |= *kind == Kind::Forbid;
        if raised.iter().all(|(id, _)| definitions[*id].name() != name.text) {
            failures
                .push(example_failed(example).at(&name.span, format!("this `{kind}` lets the combat pass")));
        }
    }
    for (_, diagnostic) in raised {
        if !expects_refusal && diagnostic.severity() == Severity::Error {
            failures.push(diagnostic);
        }
    }
    Ok(())
}

/// Finds the distribution of every query in one run, and records a failure for each that is not as expected.
fn verify_queries(
    context: RunContext<'_>,
    example: &Example,
    queries: &[Query],
    failures: &mut Diagnostics,
) -> Result<(), Diagnostics> {
    let result = OddsQuery { questions: queries, ..OddsQuery::new(context) }.run()?;
    let report = |faults| result.faults.report(faults, context.program, context.roster);

    // A step may lack a fact, so long as no expectation depends on it.
    let mut step_faults = result.faults_where(|blame| matches!(blame, Blame::Stage(_)));
    step_faults.retain(|fault| result.faults.missing(*fault).is_none());
    failures.append(report(step_faults));

    let has_query = |expectation: &&Expectation| !matches!(expectation.claim, Claim::Raises(..));
    for (index, expectation) in example.expectations.iter().filter(has_query).enumerate() {
        let faults = result.faults_where(|blame| blame == Blame::Question(index));
        if !faults.is_empty() {
            failures.push(example_failed(example).at(&expectation.span, "this cannot be worked out"));
            failures.append(report(faults));
            continue;
        }
        let distribution = &result.answers[index];
        match &expectation.claim {
            // A flag is 0 when it is false.
            Claim::Holds(condition) if distribution.contains_key(&0) => {
                failures.push(failed_condition(context, example, expectation, condition));
            }
            Claim::Measured { measure, operator, figure, tolerance, .. } => {
                let found = mean(distribution);
                let tolerance = tolerance + sampling_noise(distribution, result.trials);
                if !satisfies(found, *operator, *figure, tolerance) {
                    failures.push(failed_figure(example, expectation, *measure, *figure, found));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// The average of a number, or the chance of a flag.
fn mean(distribution: &Distribution) -> f64 {
    distribution.iter().fold(0.0, |sum, (value, chance)| sum + *value as f64 * chance)
}

/// How far a sampled mean may be from the truth: four standard errors, and four trials' worth more for an event so
/// rare that no trial met it. `trials` is `None` for exact odds.
fn sampling_noise(distribution: &Distribution, trials: Option<u64>) -> f64 {
    let Some(trials) = trials else { return 0.0 };
    let mean = mean(distribution);
    let variance =
        distribution.iter().fold(0.0, |sum, (value, chance)| sum + (*value as f64 - mean).powi(2) * chance);
    4.0 * (variance / trials as f64).sqrt() + 4.0 / trials as f64
}

/// Whether `found operator expected` holds. `tolerance` applies only to `is` and `is not`.
fn satisfies(found: f64, operator: Operator, expected: f64, tolerance: f64) -> bool {
    let gap = (found - expected).abs();
    let is_close = gap <= tolerance + EPSILON;
    let is_equal = gap <= EPSILON;
    match operator {
        Operator::Is => is_close,
        Operator::IsNot => !is_close,
        Operator::Less => found < expected && !is_equal,
        Operator::AtMost => found < expected || is_equal,
        Operator::More => found > expected && !is_equal,
        _ => found > expected || is_equal,
    }
}
