//! What one ruleset changes from another: its rules, its examples, and the combats that show it.

pub mod cells;
pub mod changes;
mod clauses;
mod common;
pub mod contrast;
mod definition;
pub mod examples;
pub mod figures;
pub mod ledger;
pub mod markdown;
pub mod report;
pub mod search;
mod sequence;

use std::sync::Arc;

use serde::Serialize;

use crate::results::{FORMAT, Identity};
use crate::run::{Options, Rules};

/// The share of the progress bar that running the examples takes.
const EXAMPLES: f64 = 0.2;

#[derive(Serialize)]
pub struct Diff {
    pub format: u32,
    pub old: Identity,
    pub new: Identity,
    pub changes: Vec<changes::Patch>,
    pub examples: examples::Examples,
    pub search: search::Search,
    pub combats: Vec<Matchup>,
}

/// A combat file that the user named.
#[derive(Serialize)]
pub struct Matchup {
    pub file: String,
    pub title: Option<String>,
    #[serde(flatten)]
    pub contrast: contrast::Contrast,
}

impl Diff {
    /// Everything but the user's own combats.
    pub fn new([old, new]: [&Rules; 2], tries: usize, names: &search::Names, options: Options) -> Self {
        let stretch = |from: f64, to: f64| {
            let part = |whole: Arc<dyn Fn(f64) + Send + Sync>| {
                Arc::new(move |done| whole(from + done * (to - from))) as _
            };
            Options { progress: options.progress.clone().map(part), ..options.clone() }
        };
        let changes = changes::changes(old, new);
        Self {
            format: FORMAT,
            old: old.identity(),
            new: new.identity(),
            examples: examples::examples(old, new, &stretch(0.0, EXAMPLES)),
            search: search::search([old, new], &changes, tries, names, &stretch(EXAMPLES, 1.0)),
            changes,
            combats: Vec::new(),
        }
    }
}

/// The names and numbers in the text of a rule.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
