//! Searches for the smallest combat that two rulesets decide differently.
//!
//! It works like a differential fuzzer:
//!
//! 1. `guide` rates each key by how closely the changed clauses depend on it.
//! 2. `corpus` collects the combats of the examples, and `mutate` makes random variations of them.
//! 3. `probe` runs each candidate under both rulesets. One that comes out differently is a witness.
//! 4. `shrink` minimises the best witnesses, and `found` confirms one by running it as a user would.
//!
//! Each try has its own stream of dice, and work is counted and never timed, so a seed finds the same combat on any
//! machine. Changing the order or number of random draws changes what a seed finds.

mod candidate;
mod corpus;
mod found;
mod generate;
mod guide;
mod inputs;
mod mutate;
mod probe;
mod random;
mod render;
mod shrink;
mod value;

use serde::Serialize;

use super::changes::{Patch, RuleEdit};
use crate::budget::Budget;
use crate::parallel::in_parallel;
use crate::run::{Options, Rules};
use candidate::Candidate;
use corpus::CorpusEntry;
pub use found::{DisplayNames, Found};
use guide::Guide;
use inputs::Inputs;
use mutate::Mutator;
use probe::{Difference, Prober, Witness};
use random::Random;

/// How many combats are tried, unless the user says otherwise.
pub const DEFAULT_TRIES: usize = 5_000;
/// The work that one try may take, on average.
const WORK_PER_TRY: u64 = 400_000;
/// How many tries run in parallel between checks of whether to stop.
const BATCH_SIZE: usize = 32;
/// Once there is a good enough witness, this many more batches look for a smaller one.
const EXTRA_BATCHES: usize = 4;
/// How many witnesses are kept for shrinking.
const MAX_WITNESSES: usize = 4;
/// The share of the progress bar that is left for shrinking.
const SHRINKING_SHARE: f64 = 0.1;

/// The result of a search.
#[derive(Serialize)]
pub struct Search {
    pub seed: u64,
    /// How many combats were tried, not counting those tried while shrinking.
    pub tried: usize,
    pub found: Option<Found>,
}

/// Tries up to `tries` combats, with the seed in `options`. If no rule differs, it tries none.
pub fn search(
    rules: [&Rules; 2],
    changes: &[Patch],
    tries: usize,
    names: &DisplayNames,
    options: &Options,
) -> Search {
    let edits: Vec<&RuleEdit> = changes.iter().flat_map(|patch| &patch.edits).collect();
    let programs = rules.map(Rules::program);
    let mut inputs = Inputs::new(programs);
    let candidates = corpus::collect(rules, &mut inputs);
    let guide = Guide::new(programs, &edits, &inputs);
    let corpus = corpus::weigh(candidates, &guide);
    let prober = Prober { rules, inputs: &inputs, options };

    let mut explorer = Explorer { prober: &prober, guide: &guide, corpus: &corpus, tried: 0 };
    let witnesses = explorer.find_witnesses(if edits.is_empty() { 0 } else { tries });
    let mut shrunk = in_parallel(witnesses.len(), |index| shrink::shrink(&prober, witnesses[index].clone()));
    shrunk.sort_by_cached_key(|witness| shrink::rank(witness, &inputs));
    let found = shrunk.iter().find_map(|Witness { candidate, .. }| {
        Found::confirm(rules, &candidate.to_toml(&inputs), candidate.rounds, names, options)
    });
    options.report_progress(1.0);
    Search { seed: options.seed, tried: explorer.tried, found }
}

/// Generates and probes candidates.
struct Explorer<'a> {
    prober: &'a Prober<'a>,
    guide: &'a Guide,
    corpus: &'a [CorpusEntry],
    tried: usize,
}

impl Explorer<'_> {
    /// Probes batches of candidates until it has a good enough witness, or runs out of tries or work.
    /// Returns the best witnesses, the best first.
    fn find_witnesses(&mut self, max_tries: usize) -> Vec<Witness> {
        let Prober { inputs, options, .. } = *self.prober;
        let good_enough =
            if self.guide.only_checks_changed { Difference::Warning } else { Difference::Slight };
        let mut budget =
            Budget::new(WORK_PER_TRY.saturating_mul(max_tries as u64).saturating_mul(options.effort.into()));
        let mut witnesses = Vec::new();
        let mut successful_batches = 0;
        while self.tried < max_tries && budget.remaining() > 0 && successful_batches <= EXTRA_BATCHES {
            let batch_size = BATCH_SIZE.min(max_tries - self.tried);
            let results =
                in_parallel(batch_size, |index| self.prober.probe(self.candidate(self.tried + index)));
            self.tried += batch_size;
            witnesses.extend(results.into_iter().filter_map(|result| result.charge_to(&mut budget)));

            witnesses.sort_by_cached_key(|witness| shrink::rank(witness, inputs));
            witnesses.dedup_by(|a, b| a.candidate == b.candidate);
            witnesses.truncate(MAX_WITNESSES);
            if witnesses.first().is_some_and(|best| best.difference >= good_enough) {
                successful_batches += 1;
            }

            let tries_used = self.tried as f64 / max_tries as f64;
            let work_used = budget.spent() as f64 / budget.limit() as f64;
            options.report_progress((1.0 - SHRINKING_SHARE) * tries_used.max(work_used));
        }
        witnesses
    }

    /// Returns the candidate for one try. Even-numbered tries take the corpus as it stands, for as long as it lasts.
    fn candidate(&self, try_number: usize) -> Candidate {
        let Prober { inputs, options, .. } = *self.prober;
        let random = Random::new(options.seed, try_number as u64);
        let mut mutator = Mutator { inputs, guide: self.guide, corpus: self.corpus, random };
        match self.corpus.get(try_number / 2) {
            Some(entry) if try_number.is_multiple_of(2) => mutator.complete(entry.candidate.clone()),
            _ => mutator.mutant(),
        }
    }
}
