//! The combats that the search starts from: those of the examples, weighted by how relevant their keys are.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::candidate::Candidate;
use super::guide::Guide;
use super::inputs::Inputs;
use super::value::InputValue;
use crate::diff::examples::active_examples;
use crate::run::{CombatFile, Rules};

/// The weight that all the entries share equally, so that each has some chance of being chosen.
const SHARED_WEIGHT: f64 = 0.3;

pub struct CorpusEntry {
    pub candidate: Candidate,
    /// Its relative chance of being chosen for mutation.
    pub weight: f64,
}

/// A key that a combat gives. Each option of a choice counts as a different feature.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Feature {
    input: usize,
    option: Option<String>,
}

/// Returns the examples' distinct combats and a blank one. It also records the examples' values in `inputs`.
pub fn collect([old, new]: [&Rules; 2], inputs: &mut Inputs) -> Vec<Candidate> {
    let mut candidates = IndexSet::new();
    for active in active_examples(old, new) {
        let rounds = if active.example.odds { 1 } else { 0 };
        let file = CombatFile(active.draft);
        if let Ok(combat) = new.combat(&file).or_else(|_| old.combat(&file)) {
            candidates.insert(Candidate::from_combat(&combat, rounds, inputs));
        }
    }
    for (path, value) in candidates.iter().flat_map(|candidate| &candidate.facts) {
        inputs.record_example_value(path.input, value);
    }
    candidates.insert(Candidate::blank(inputs));
    candidates.into_iter().collect()
}

/// Weighs each combat by the relevant features that it has and few others do, and sorts the heaviest first.
pub fn weigh(candidates: Vec<Candidate>, guide: &Guide) -> Vec<CorpusEntry> {
    let mut counts = BTreeMap::new();
    for feature in candidates.iter().flat_map(features) {
        *counts.entry(feature).or_insert(0.0) += 1.0;
    }
    let feature_weight = |feature: Feature| {
        let option_factor = feature.option.as_ref().map_or(1.0, |option| 0.2 + guide.word_relevance(option));
        (guide.relevance[feature.input] * option_factor).powi(2) / counts[&feature]
    };
    let base_weight = SHARED_WEIGHT / candidates.len() as f64;
    let entry = |candidate: Candidate| {
        let weight = base_weight + features(&candidate).into_iter().map(feature_weight).sum::<f64>();
        CorpusEntry { candidate, weight }
    };
    let mut corpus: Vec<CorpusEntry> = candidates.into_iter().map(entry).collect();
    corpus.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    corpus
}

fn features(candidate: &Candidate) -> BTreeSet<Feature> {
    let features = candidate.facts.iter().map(|(path, value)| Feature {
        input: path.input,
        option: if let InputValue::Option(option) = value { Some(option.clone()) } else { None },
    });
    features.collect()
}
