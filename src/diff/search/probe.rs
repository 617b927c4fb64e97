//! Says quickly whether two rulesets decide a combat differently. It draws up no score sheet.

use std::collections::BTreeMap;

use super::dials::Inputs;
use super::sketch::Candidate;
use crate::budget::Budget;
use crate::combat::Draft;
use crate::diagnostic::{Severity, Source};
use crate::diff::common::known_to;
use crate::diff::figures::ROUNDING;
use crate::layer::DefId;
use crate::round::{self, OddsQuery};
use crate::run::{Options, Rules};
use crate::syntax::ast::Thing;

/// The work that one combat may take under one ruleset. One that needs more is passed over.
const WORK: u64 = 10_000_000;
/// What reading and checking a combat is reckoned to cost.
const OVERHEAD: u64 = 20_000;
/// A smaller change does not show in a result that is printed.
const VISIBLE: f64 = 0.002;

/// From the least telling to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    /// One ruleset queries the combat, and the other does not.
    Warning,
    /// One refuses it, or goes wrong on it.
    Refusal,
    Slight,
    Plain,
}

/// A combat that the rulesets decide differently.
#[derive(Clone)]
pub struct Witness {
    pub sketch: Candidate,
    pub difference: Difference,
    /// How many times a `warn` queries it.
    pub warnings: usize,
}

pub struct Prober<'a> {
    pub rules: [&'a Rules; 2],
    pub dials: &'a Inputs,
    pub options: &'a Options,
}

enum Evaluation {
    Refused,
    /// It lacks a fact, or is too large.
    Unknown,
    Figures(Measurements),
}

struct Measurements {
    /// By name, and by the number of their owner.
    chances: BTreeMap<(String, usize), f64>,
    averages: BTreeMap<(String, usize), f64>,
    warnings: Vec<String>,
}

impl Prober<'_> {
    /// Adds what it costs to `work`.
    pub fn probe(&self, sketch: Candidate, work: &mut u64) -> Option<Witness> {
        let draft = Draft::read(&Source::new("combat.toml", sketch.toml(self.dials))).ok()?;
        let [old, new] = self.rules;
        let before = self.read(old, new, &draft, sketch.rounds, work);
        if matches!(before, Evaluation::Unknown) {
            return None;
        }
        let (difference, warnings) = match (before, self.read(new, old, &draft, sketch.rounds, work)) {
            (Evaluation::Figures(old), Evaluation::Figures(new)) => {
                (old.against(&new)?, old.warnings.len().max(new.warnings.len()))
            }
            (Evaluation::Figures(one), Evaluation::Refused)
            | (Evaluation::Refused, Evaluation::Figures(one)) => (Difference::Refusal, one.warnings.len()),
            _ => return None,
        };
        Some(Witness { sketch, difference, warnings })
    }

    fn read(&self, own: &Rules, other: &Rules, draft: &Draft, rounds: u32, work: &mut u64) -> Evaluation {
        *work += OVERHEAD;
        let Ok(combat) = own.combat(&known_to(own.program(), other.program(), draft).0) else {
            return Evaluation::Refused;
        };
        let context = combat.context(rounds == 0, self.options);
        let name = |id: DefId| own.program().rulebook.definitions[id].name().to_owned();
        let warnings = match round::raised(context) {
            Ok(raised) if raised.iter().all(|(_, it)| it.severity() != Severity::Error) => {
                raised.into_iter().map(|(id, _)| name(id)).collect()
            }
            _ => return Evaluation::Refused,
        };
        let measures = round::measures(context);
        let mut budget = Budget::new(WORK * context.effort);
        let query = OddsQuery {
            rounds: rounds.max(1),
            measures: &measures,
            tells_ending: rounds > 0,
            ..OddsQuery::of(context)
        };
        let found = query.exactly(&mut budget);
        *work += if found.is_ok() { budget.spent() } else { budget.limit() };
        let Ok(Some(found)) = found else { return Evaluation::Unknown };
        match found.failed(|_| true).as_slice() {
            [] => {}
            faults if faults.iter().any(|it| found.faults.missing(*it).is_some()) => {
                return Evaluation::Unknown;
            }
            _ => return Evaluation::Refused,
        }
        let mut figures = Measurements { chances: BTreeMap::new(), averages: BTreeMap::new(), warnings };
        // The names of these have a space, so that they cannot meet one from the rules.
        for side in 0..combat.roster.count(Thing::Side) {
            figures.chances.insert(("to win".to_owned(), side), found.margins[side].values().sum());
            figures.chances.insert(("to prevail".to_owned(), side), found.prevails(side));
            figures.averages.insert(("the score".to_owned(), side), found.scores[side]);
        }
        match rounds {
            0 => {
                let margin =
                    found.margins.iter().flatten().map(|(margin, chance)| *margin as f64 * chance).sum();
                figures.averages.insert(("the margin".to_owned(), 0), margin)
            }
            _ => figures.chances.insert(("still going".to_owned(), 0), found.undecided()),
        };
        for (measure, figure) in measures.iter().zip(found.measures) {
            let key = (format!("{}.{}", measure.thing, name(measure.id)), measure.owner);
            // `resolve` prints no averages.
            match measure.is_flag {
                true => drop(figures.chances.insert(key, figure)),
                false if rounds > 0 => drop(figures.averages.insert(key, figure)),
                false => {}
            }
        }
        Evaluation::Figures(figures)
    }
}

impl Measurements {
    fn against(&self, other: &Self) -> Option<Difference> {
        let chance = |own: &Self, key| own.chances.get(key).copied().unwrap_or(0.0);
        let chances =
            self.chances.keys().chain(other.chances.keys()).map(|key| chance(self, key) - chance(other, key));
        // An average is printed to fewer places than a chance.
        let averages =
            self.averages.iter().filter_map(|(key, own)| Some((own - other.averages.get(key)?) / 10.0));
        match chances.chain(averages).map(f64::abs).fold(0.0, f64::max) {
            VISIBLE.. => Some(Difference::Plain),
            gap if gap > 10.0 * ROUNDING => Some(Difference::Slight),
            _ => (self.warnings != other.warnings).then_some(Difference::Warning),
        }
    }
}
