//! Tests quickly whether two rulesets decide a candidate differently.
//!
//! It asks only for exact odds under a small budget, and builds no score sheet.

use std::collections::BTreeMap;

use super::candidate::Candidate;
use super::inputs::Inputs;
use crate::budget::Budget;
use crate::combat::Draft;
use crate::diagnostic::{Severity, Source};
use crate::diff::figures::EPSILON;
use crate::diff::restrict::restrict;
use crate::round::{self, OddsQuery, OddsResult};
use crate::run::{Options, OutcomeSource, Rules};
use crate::syntax::ast::Thing;

/// The work that one combat may take under one ruleset. A combat that needs more is skipped.
const WORK_PER_RUN: u64 = 10_000_000;
/// The work that is charged for reading and checking a combat.
const SETUP_WORK: u64 = 20_000;
/// A smaller change in a chance than this may not show in a printed result.
const VISIBLE_GAP: f64 = 0.002;

/// How two results differ, from the least convincing way to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    /// Different `warn` rules apply.
    Warning,
    /// One ruleset refuses the combat, or goes wrong on it.
    Refusal,
    /// A figure differs, but perhaps too little to see.
    Slight,
    /// A figure differs visibly.
    Clear,
}

/// A combat that the rulesets decide differently.
#[derive(Clone)]
pub struct Witness {
    pub candidate: Candidate,
    pub difference: Difference,
    /// How many warnings its `warn` rules raise, under the ruleset that raises more.
    pub warnings: usize,
}

pub struct Prober<'a> {
    /// The old rules and the new.
    pub rules: [&'a Rules; 2],
    pub inputs: &'a Inputs,
    pub options: &'a Options,
}

/// What a probe found, and the work that has yet to be paid for it.
pub struct ProbeResult {
    witness: Option<Witness>,
    work: u64,
}

impl ProbeResult {
    /// Pays for the probe, and returns its witness. The work is already done, so a budget that has too little is
    /// emptied and the witness still counts.
    pub fn charge_to(self, budget: &mut Budget) -> Option<Witness> {
        budget.spend(self.work.min(budget.remaining())).ok();
        self.witness
    }
}

/// The result of a candidate under one ruleset.
enum Evaluation {
    Refused,
    /// It lacks a fact, or is too large.
    Inconclusive,
    Measured(Measurements),
}

/// The figures that `resolve` or `odds` would print.
struct Measurements {
    chances: BTreeMap<Metric, f64>,
    averages: BTreeMap<Metric, f64>,
    /// The names of the `warn` rules that apply.
    warnings: Vec<String>,
}

/// Identifies a figure in a way that means the same under both rulesets.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Metric {
    Wins {
        side: usize,
    },
    Prevails {
        side: usize,
    },
    Score {
        side: usize,
    },
    Margin,
    Undecided,
    /// Something that the rules report, by a name such as `unit.broken`.
    Reported {
        name: String,
        owner: usize,
    },
}

impl Prober<'_> {
    pub fn probe(&self, candidate: Candidate) -> ProbeResult {
        let mut work = 0;
        let witness = self.compare(candidate, &mut work);
        ProbeResult { witness, work }
    }

    /// Runs a candidate under both rulesets, and adds the cost to `work`.
    fn compare(&self, candidate: Candidate, work: &mut u64) -> Option<Witness> {
        let draft = Draft::read(&Source::new("combat.toml", candidate.to_toml(self.inputs))).ok()?;
        let [old, new] = self.rules;
        let before = self.evaluate(old, new, &draft, &candidate, work);
        if matches!(before, Evaluation::Inconclusive) {
            return None;
        }
        let after = self.evaluate(new, old, &draft, &candidate, work);
        let (difference, warnings) = match (before, after) {
            (Evaluation::Measured(old), Evaluation::Measured(new)) => {
                (old.difference_from(&new)?, old.warnings.len().max(new.warnings.len()))
            }
            (Evaluation::Measured(accepted), Evaluation::Refused)
            | (Evaluation::Refused, Evaluation::Measured(accepted)) => {
                (Difference::Refusal, accepted.warnings.len())
            }
            _ => return None,
        };
        Some(Witness { candidate, difference, warnings })
    }

    /// Runs a candidate under `rules`, and adds the cost to `work`. `draft` is the candidate as it was read back.
    fn evaluate(
        &self,
        rules: &Rules,
        other: &Rules,
        draft: &Draft,
        candidate: &Candidate,
        work: &mut u64,
    ) -> Evaluation {
        *work += SETUP_WORK;
        let Ok(combat) = rules.combat(&restrict(draft, rules, other).file) else {
            return Evaluation::Refused;
        };
        let outcomes = if candidate.uses_resolve() { OutcomeSource::File } else { OutcomeSource::Dice };
        let context = combat.run_context(outcomes, self.options);
        let Ok(raised) = round::run_checks(context) else { return Evaluation::Refused };
        if raised.iter().any(|(_, diagnostic)| diagnostic.severity() == Severity::Error) {
            return Evaluation::Refused;
        }

        let measures = round::measures(context);
        let query = OddsQuery {
            rounds: candidate.rounds.max(1),
            measures: &measures,
            wants_ending: !candidate.uses_resolve(),
            ..OddsQuery::new(context)
        };
        let mut budget = Budget::new(WORK_PER_RUN * context.effort);
        let result = query.run_exact(&mut budget);
        // A run that fails does not say how far it got.
        *work += if result.is_ok() { budget.spent() } else { budget.limit() };
        let Ok(Some(result)) = result else { return Evaluation::Inconclusive };

        let faults = result.faults_where(|_| true);
        if faults.iter().any(|fault| result.faults.missing(*fault).is_some()) {
            return Evaluation::Inconclusive;
        }
        if !faults.is_empty() {
            return Evaluation::Refused;
        }
        let definitions = &context.program.rulebook.definitions;
        let warnings = raised.iter().map(|(id, _)| definitions[*id].name().to_owned()).collect();
        Evaluation::Measured(Measurements::new(candidate, &query, &result, warnings))
    }
}

impl Measurements {
    fn new(
        candidate: &Candidate,
        query: &OddsQuery<'_>,
        result: &OddsResult<'_>,
        warnings: Vec<String>,
    ) -> Self {
        let (mut chances, mut averages) = (BTreeMap::new(), BTreeMap::new());
        for side in 0..query.context.roster.count(Thing::Side) {
            chances.insert(Metric::Wins { side }, result.margins[side].values().sum());
            chances.insert(Metric::Prevails { side }, result.prevails(side));
            averages.insert(Metric::Score { side }, result.scores[side]);
        }
        if candidate.uses_resolve() {
            let margin =
                result.margins.iter().flatten().map(|(margin, chance)| *margin as f64 * chance).sum();
            averages.insert(Metric::Margin, margin);
        } else {
            chances.insert(Metric::Undecided, result.undecided());
        }
        for (measure, &figure) in query.measures.iter().zip(&result.measures) {
            let definition = &query.context.program.rulebook.definitions[measure.id];
            let name = format!("{}.{}", measure.thing, definition.name());
            let metric = Metric::Reported { name, owner: measure.owner };
            if measure.is_flag {
                chances.insert(metric, figure);
            } else if !candidate.uses_resolve() {
                // `resolve` does not print these averages.
                averages.insert(metric, figure);
            }
        }
        Self { chances, averages, warnings }
    }

    fn difference_from(&self, other: &Self) -> Option<Difference> {
        let chance = |measured: &Self, metric| measured.chances.get(metric).copied().unwrap_or(0.0);
        let metrics = self.chances.keys().chain(other.chances.keys());
        let chance_gaps = metrics.map(|metric| chance(self, metric) - chance(other, metric));
        // An average is printed to one place fewer than a chance.
        let average_gaps = self
            .averages
            .iter()
            .filter_map(|(metric, average)| Some((average - other.averages.get(metric)?) / 10.0));
        let largest_gap = chance_gaps.chain(average_gaps).map(f64::abs).fold(0.0, f64::max);
        if largest_gap >= VISIBLE_GAP {
            Some(Difference::Clear)
        } else if largest_gap > 10.0 * EPSILON {
            Some(Difference::Slight)
        } else {
            (self.warnings != other.warnings).then_some(Difference::Warning)
        }
    }
}
