//! What one ruleset changes from another: its rules, its examples, and the combats that show it.

pub mod changes;
pub mod contrast;
mod effect;
pub mod examples;
pub mod figures;
pub mod markdown;
pub mod outline;
pub mod report;
mod restrict;
mod result;
pub mod search;
mod summary;
mod terminal;
pub mod wording;

use std::sync::Arc;

use serde::Serialize;

use crate::results::{FORMAT, Identity};
use crate::run::{Options, Rules};
use crate::syntax::ast::Annotation;
use effect::Trial;
use examples::ActiveExample;
use outline::Detail;

/// The share of the progress bar that running the examples takes. The search takes the rest.
const EXAMPLES_SHARE: f64 = 0.2;

/// Everything that `diff` reports, in the shape of its JSON.
#[derive(Serialize)]
pub struct Diff {
    pub format: u32,
    pub old: Identity,
    pub new: Identity,
    pub summary: Vec<summary::ChangedRule>,
    pub changes: Vec<changes::Patch>,
    pub examples: examples::ExampleChanges,
    pub search: search::Search,
    pub combats: Vec<ComparedCombat>,
    #[serde(skip)]
    detail: Detail,
}

/// One of the user's own combats, under both rulesets.
#[derive(Serialize)]
pub struct ComparedCombat {
    pub file: String,
    pub title: Option<String>,
    #[serde(flatten)]
    pub contrast: contrast::Contrast,
}

/// How to search, and how much to print.
pub struct DiffPlan<'a> {
    pub detail: Detail,
    /// The most combats that the search tries. With 0 there is no search.
    pub tries: usize,
    /// What the combat that is found calls itself and the rulesets.
    pub names: &'a search::DisplayNames,
}

impl Diff {
    /// Compares the clauses, runs the examples, searches and sums up. The caller adds the user's own combats.
    pub fn new([old, new]: [&Rules; 2], plan: &DiffPlan<'_>, options: &Options) -> Self {
        let changes = changes::changes(old, new);
        let active = examples::active_examples(old, new);
        let examples = examples::compare(&active, old, new, &scale_progress(options, 0.0, EXAMPLES_SHARE));
        let search = if plan.tries == 0 {
            options.report_progress(1.0);
            search::Search { seed: options.seed, tried: 0, found: None }
        } else {
            let options = scale_progress(options, EXAMPLES_SHARE, 1.0);
            search::search([old, new], &changes, plan.tries, plan.names, &options)
        };
        let is_changed = |it: &&ActiveExample<'_>| {
            let place = it.example.title.span.file_and_line();
            examples.changed.iter().any(|changed| changed.place == place)
        };
        let found = search.found.iter().map(|found| Trial {
            title: "The smallest combat found",
            draft: &found.draft,
            command: found.contrast.command,
        });
        // The examples that are written for players are the most like real combats, so they are tried first.
        let mut others: Vec<&ActiveExample<'_>> = active.iter().filter(is_changed).collect();
        others.sort_by_key(|it| Annotation::find(&it.example.notes, "text").is_none());
        let others: Vec<Trial<'_>> = others.into_iter().map(ActiveExample::trial).chain(found).collect();
        let summary = summary::summarise([old, new], &changes, &active, &others, options);
        let (old, new) = (old.identity(), new.identity());
        Self {
            format: FORMAT,
            old,
            new,
            summary,
            changes,
            examples,
            search,
            combats: Vec::new(),
            detail: plan.detail,
        }
    }
}

/// Returns options for one phase of a job, whose progress fills the part of the whole from `start` to `end`.
fn scale_progress(options: &Options, start: f64, end: f64) -> Options {
    let mut scaled = options.clone();
    if let Some(progress) = options.progress.clone() {
        scaled.progress = Some(Arc::new(move |done| progress(start + done * (end - start))));
    }
    scaled
}
