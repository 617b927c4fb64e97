//! What one ruleset changes from another: its rules, its examples, and the combats that show it.

mod cells;
pub mod changes;
mod clauses;
mod common;
pub mod contrast;
mod definition;
pub mod examples;
pub mod figures;
mod ledger;
pub mod markdown;
mod report;
mod sequence;

use serde::Serialize;

use crate::results::Identity;

#[derive(Serialize)]
pub struct Diff {
    pub format: u32,
    pub old: Identity,
    pub new: Identity,
    pub changes: Vec<changes::Patch>,
    pub examples: examples::Examples,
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

/// The names and numbers in the text of a rule.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
