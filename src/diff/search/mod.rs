//! Looks for the smallest combat that two rulesets decide differently.
//!
//! It varies the examples' combats, favouring the keys that the changed clauses read, and shrinks what it finds.
//! Each try has its own stream of dice, and work is counted, so any machine finds the same combat.

mod dials;
mod draw;
mod found;
mod guide;
mod probe;
mod shrink;
mod sketch;
mod vary;

use serde::Serialize;

use super::changes::{Patch, RuleEdit};
use super::examples;
use crate::parallel::in_parallel;
use crate::run::{CombatFile, Options, Rules};
use crate::tape::Dice;
use dials::Inputs;
pub use found::{Found, Names};
use guide::Guide;
use probe::{Difference, Prober, Witness};
use sketch::{Candidate, InputValue};
use vary::Varier;

/// How many combats are tried, unless the user says otherwise.
pub const TRIES: usize = 5_000;
/// The work that a try may take, on average.
const WORK: u64 = 400_000;
/// Tries are made this many at a time.
const BATCH: usize = 32;
/// Once there is a find, this many more batches look for a smaller one.
const AFTERWARDS: usize = 4;
/// How many finds are shrunk.
const FINALISTS: usize = 4;
/// The share of the progress bar that is left for shrinking.
const SHRINKING: f64 = 0.1;

#[derive(Serialize)]
pub struct Search {
    pub seed: u64,
    pub tried: usize,
    pub found: Option<Found>,
}

/// Tries up to `tries` combats, with the seed in `options`. If no rule differs, it tries none.
pub fn search(
    rules: [&Rules; 2],
    changes: &[Patch],
    tries: usize,
    names: &Names,
    options: &Options,
) -> Search {
    let edits: Vec<&RuleEdit> = changes.iter().flat_map(|patch| &patch.edits).collect();
    let tries = if edits.is_empty() { 0 } else { tries };
    let programs = rules.map(Rules::program);
    let mut dials = Inputs::new(programs);
    let sketches = stock(rules, &mut dials);
    let guide = Guide::new(programs, &edits, &dials);
    let stock = promising(sketches, &guide);
    let prober = Prober { rules, dials: &dials, options };
    let attempt = |number: usize| {
        let dice = Dice::new(options.seed, number as u64);
        let mut varier = Varier { dials: &dials, guide: &guide, stock: &stock, dice };
        // Every other try is an example as it stands, while they last.
        let sketch = match stock.get(number / 2).filter(|_| number.is_multiple_of(2)) {
            Some((sketch, _)) => varier.complete(sketch.clone()),
            None => varier.next(),
        };
        let mut work = 0;
        (prober.probe(sketch, &mut work), work)
    };
    let tell = |done: f64| options.progress.iter().for_each(|progress| progress(done));

    let enough = if guide.is_about_checks { Difference::Warning } else { Difference::Slight };
    let allowed = WORK.saturating_mul(tries as u64).saturating_mul(options.effort.into());
    let (mut finds, mut tried, mut work, mut afterwards) = (Vec::<Witness>::new(), 0, 0, 0);
    while tried < tries && work < allowed && afterwards <= AFTERWARDS {
        for (witness, cost) in in_parallel(BATCH.min(tries - tried), |number| attempt(tried + number)) {
            finds.extend(witness);
            (tried, work) = (tried + 1, work + cost);
        }
        finds.sort_by_cached_key(|witness| shrink::rank(witness, &dials));
        finds.dedup_by(|a, b| a.sketch == b.sketch);
        finds.truncate(FINALISTS);
        afterwards += usize::from(finds.first().is_some_and(|best| best.difference >= enough));
        tell((1.0 - SHRINKING) * (tried as f64 / tries as f64).max(work as f64 / allowed as f64).min(1.0));
    }
    let mut finds = in_parallel(finds.len(), |at| shrink::shrink(&prober, finds[at].clone()));
    finds.sort_by_cached_key(|witness| shrink::rank(witness, &dials));
    let found = finds
        .iter()
        .find_map(|it| Found::confirm(rules, &it.sketch.toml(&dials), it.sketch.rounds, names, options));
    tell(1.0);
    Search { seed: options.seed, tried, found }
}

/// The examples' combats, from which the dials learn what is usual.
fn stock([old, new]: [&Rules; 2], dials: &mut Inputs) -> Vec<Candidate> {
    let mut sketches = indexmap::IndexSet::new();
    for case in examples::cases(old, new) {
        let file = CombatFile(case.draft);
        let combat = new.combat(&file).or_else(|_| old.combat(&file)).ok();
        sketches.extend(
            combat.map(|it| Candidate { rounds: case.example.odds.into(), ..Candidate::of(&it, dials) }),
        );
    }
    sketches.iter().for_each(|sketch| dials.learn(sketch));
    sketches.insert(Candidate::blank(dials));
    sketches.into_iter().collect()
}

/// Weighs each combat by the warm keys that it has and few others do, and puts the best first.
fn promising(sketches: Vec<Candidate>, guide: &Guide) -> Vec<(Candidate, f64)> {
    let traits = |sketch: &Candidate| {
        let option = |value: &InputValue| {
            if let InputValue::Option(option) = value { Some(option.clone()) } else { None }
        };
        sketch
            .facts
            .iter()
            .map(|(place, value)| (place.dial, option(value)))
            .collect::<std::collections::BTreeSet<_>>()
    };
    let mut counts = std::collections::BTreeMap::new();
    sketches.iter().flat_map(traits).for_each(|it| *counts.entry(it).or_insert(0.0) += 1.0);
    let floor = 0.3 / sketches.len() as f64;
    let weigh = |sketch: Candidate| {
        let worth = |it: (usize, Option<String>)| {
            let warmth = it.1.as_ref().map_or(1.0, |option| 0.2 + guide.words.get(option).unwrap_or(&0.0));
            (guide.heat[it.0] * warmth).powi(2) / counts[&it]
        };
        let promise = floor + traits(&sketch).into_iter().map(worth).sum::<f64>();
        (sketch, promise)
    };
    let mut stock: Vec<_> = sketches.into_iter().map(weigh).collect();
    stock.sort_by(|a, b| b.1.total_cmp(&a.1));
    stock
}
