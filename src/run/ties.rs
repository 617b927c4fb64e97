//! Warns when a result depends on a tie that was broken by name, and says how to settle it.
//!
//! Many ties are harmless, as when a rule only needs some unit to speak for a side. So the combat is run again with
//! each tie broken the other way, where that is cheap, and the tie is reported only if some figure changes.

use indexmap::{IndexMap, IndexSet};

use crate::budget::Budget;
use crate::check::{Program, Type};
use crate::diagnostic::words::joined;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::eval::{Tie, TieOverride};
use crate::results::Method;
use crate::round::{Distribution, OddsQuery, OddsResult, RunContext};
use crate::syntax::ast::Kind;

/// Figures that are closer than this differ only by rounding.
const EPSILON: f64 = 1e-9;
/// Running odds again for ties may take a command's limit on work, divided by this.
const WORK_DIVISOR: u64 = 10;

/// The effect of breaking a tie the other way, in ascending order of importance.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum TieImpact {
    Nothing,
    /// It was too costly to try.
    Unknown,
    /// The result changes. Holds the largest change in a chance, or 0 if only other figures change.
    Changes(f64),
}

/// The ties that one warning reports: all those that one key of one chooser would settle, whichever rules met them.
struct TieGroup<'a> {
    first: &'a Tie,
    /// The sides, units or fighters that tie.
    rivals: IndexSet<usize>,
    greatest_impact: TieImpact,
}

/// Returns the warnings for the ties that `query` met on its way to `result`.
pub fn warnings_for_odds(query: OddsQuery<'_>, result: &OddsResult<'_>) -> Diagnostics {
    // A tie cannot move a chance by more than its own chance, so one that is rarer than the stated error is ignored.
    let threshold = Method::from_trials(result.trials).error().max(EPSILON);
    let likely = result.tie_chances.iter().filter(|(_, chance)| **chance > threshold);
    // Sampled odds are too costly to repeat.
    let most = query.exact_work().min(query.context.command_work() / WORK_DIVISOR);
    let limit = if result.trials.is_some() { 0 } else { most };
    let mut budget = Budget::new(limit);
    let warnings = warnings(query.context, likely.map(|(tie, _)| &result.ties[*tie]), |context| {
        let rerun = OddsQuery { context, wants_ties: false, ..query };
        if budget.remaining() > 0
            && let Ok(Some(other)) = rerun.run_exact(&mut budget)
        {
            return compare_odds(&query, result, &other);
        }
        // Once one run has failed, no more are tried.
        budget.spend(budget.remaining()).ok();
        TieImpact::Unknown
    });
    query.context.budget.spend(budget.spent());
    warnings
}

/// Compares every figure of two results of one query.
fn compare_odds(query: &OddsQuery<'_>, a: &OddsResult<'_>, b: &OddsResult<'_>) -> TieImpact {
    let wins = |result: &OddsResult<'_>, side: usize| result.margins[side].values().sum::<f64>();
    let chance_of =
        |distribution: &Distribution, value: &i64| distribution.get(value).copied().unwrap_or(0.0);

    let mut chance_gaps = vec![a.draw - b.draw, a.parted() - b.parted(), a.undecided() - b.undecided()];
    for side in 0..2 {
        chance_gaps.extend([a.prevails(side) - b.prevails(side), wins(a, side) - wins(b, side)]);
    }
    for (a, b) in a.margins.iter().zip(&b.margins).chain(a.answers.iter().zip(&b.answers)) {
        chance_gaps.extend(a.keys().chain(b.keys()).map(|value| chance_of(a, value) - chance_of(b, value)));
    }
    let mut average_gaps = vec![a.rounds() - b.rounds()];
    average_gaps.extend(a.scores.iter().zip(&b.scores).chain(a.left.iter().zip(&b.left)).map(|(a, b)| a - b));
    for (measure, (a, b)) in query.measures.iter().zip(a.measures.iter().zip(&b.measures)) {
        let gaps = if measure.is_flag { &mut chance_gaps } else { &mut average_gaps };
        gaps.push(a - b);
    }

    let largest = |gaps: Vec<f64>| gaps.into_iter().map(f64::abs).fold(0.0, f64::max);
    let chance_gap = largest(chance_gaps);
    if chance_gap.max(largest(average_gaps)) > EPSILON || a.failures.len() != b.failures.len() {
        TieImpact::Changes(chance_gap)
    } else {
        TieImpact::Nothing
    }
}

/// Returns one warning for each [`TieGroup`] that matters.
///
/// `rerun` runs the combat in a context that breaks one tie the other way, and compares the results.
pub fn warnings<'a, 'p>(
    context: RunContext<'p>,
    ties: impl Iterator<Item = &'a Tie>,
    mut rerun: impl FnMut(RunContext<'p>) -> TieImpact,
) -> Diagnostics {
    let mut impacts: IndexMap<TieOverride, TieImpact> = IndexMap::new();
    let mut groups: IndexMap<_, TieGroup<'_>> = IndexMap::new();
    for tie in ties {
        let tie_override = tie.reversal();
        let impact = *impacts
            .entry(tie_override)
            .or_insert_with(|| rerun(RunContext { tie_override: Some(tie_override), ..context }));
        if impact == TieImpact::Nothing {
            continue;
        }
        // Ties that no key settles are grouped by their site instead.
        let group = groups.entry((tie.chooser, tie.key.ok_or(tie.site)));
        let group =
            group.or_insert(TieGroup { first: tie, rivals: IndexSet::new(), greatest_impact: impact });
        group.rivals.extend(tie.preferred.iter().chain([&tie.passed_over]));
        if impact > group.greatest_impact {
            group.greatest_impact = impact;
        }
    }
    let mut warnings = Diagnostics::default();
    for mut group in groups.into_values() {
        group.rivals.sort_unstable();
        warnings.push(group.warning(context));
    }
    warnings
}

impl TieGroup<'_> {
    fn warning(&self, context: RunContext<'_>) -> Diagnostic {
        let RunContext { program, roster, .. } = context;
        let tie = self.first;
        let names = joined(self.rivals.iter().map(|rival| roster.name(tie.thing, *rival)), "and");
        let chooser = tie.chooser.and_then(|(thing, index)| roster.named(thing, index));
        let whose = chooser.map(|chooser| format!(" in a choice for {}", chooser.name)).unwrap_or_default();
        let consequence = match self.greatest_impact {
            TieImpact::Changes(chance @ 0.0005..) => {
                format!("would move a chance by up to {:.1} points", chance * 100.0)
            }
            TieImpact::Changes(EPSILON..) => "would move the chances by less than 0.1 points".to_owned(),
            TieImpact::Changes(_) => "would change the result".to_owned(),
            TieImpact::Unknown | TieImpact::Nothing => "might change the result".to_owned(),
        };
        let message =
            format!("{names} can tie{whose}, and the first by name is taken; another {consequence}");
        let definition = &program.rulebook.definitions[tie.definition];
        let remedy = remedy(program, tie, roster.name(tie.thing, tie.passed_over));
        let help =
            format!("{remedy}; the rule is `{} {}`, at {}", definition.kind(), definition.key(), tie.place);
        let span = chooser.or(roster.named(tie.thing, tie.passed_over)).map(|named| &named.span);
        Diagnostic::warning("decided_by_name", message).maybe_at(span, "").help(help)
    }
}

/// Says how to settle a tie: in the combat file if a key can do it, and otherwise in the rule.
fn remedy(program: &Program, tie: &Tie, passed_over: &str) -> String {
    let definitions = &program.rulebook.definitions;
    let Some(id) = tie.key else {
        let advice = match definitions[tie.definition].kind() {
            Kind::Next => "make the rule give one result from both ends",
            _ => "in the rule, add a key after `by` that tells them apart, or `name` if any will do",
        };
        return advice.to_owned();
    };
    let (key, signature) = (definitions[id].name(), &program.checked[id].signature);
    if signature.result != Type::FLAG {
        format!("give a higher `{key}` for the one that you mean")
    } else if signature.parameters.is_empty() {
        format!("give `{key} = true` to just the one that you mean")
    } else {
        format!("say which you mean, as in `{key} = {{ {} = true }}`", toml::Value::from(passed_over))
    }
}
