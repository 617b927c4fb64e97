//! What the desk shows of a pack: its mistakes, and how it differs from what it extends.

use std::ops::Range;

use serde::Serialize;

use super::choice::Choice;
use super::file::NAME;
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::diff::changes::{self, Patch};
use crate::diff::examples::{self, Changed};
use crate::diff::report::ReportBlock;
use crate::diff::search::{Names, TRIES, search};
use crate::run::Options;
use crate::verify::mistakes::check;

#[derive(Serialize)]
pub struct Mistake {
    problem: Diagnostic,
    /// The bytes of the pack that it points at.
    range: Option<Range<usize>>,
}

pub fn mistakes(choice: &Choice) -> Vec<Mistake> {
    let is_in_pack = |span: &&Span| choice.pack.as_ref().is_some_and(|pack| pack.name == span.source.name());
    let mistake = |problem: &Diagnostic| {
        let span = problem.labels().iter().map(|(span, _)| span).find(is_in_pack);
        Mistake { problem: problem.clone(), range: span.map(|span| span.start..span.end) }
    };
    choice.unswitched().map_or_else(|errors| errors, |rules| check(&rules)).iter().map(mistake).collect()
}

/// The clauses that differ.
pub fn changes(choice: &Choice) -> Result<Vec<ReportBlock>, Diagnostics> {
    Ok(changes::changes(&choice.base()?, &choice.load()?).iter().flat_map(Patch::blocks).collect())
}

#[derive(Serialize)]
pub struct Upsets {
    compared: usize,
    changed: Vec<Vec<ReportBlock>>,
}

/// The examples that come out differently.
pub fn upsets(choice: &Choice) -> Result<Upsets, Diagnostics> {
    let examples = examples::examples(&choice.base()?, &choice.load()?, &Options::default());
    Ok(Upsets {
        compared: examples.compared,
        changed: examples.changed.iter().map(Changed::blocks).collect(),
    })
}

#[derive(Serialize)]
pub struct FoundCombat {
    /// A whole combat file.
    toml: String,
    contrast: Vec<ReportBlock>,
}

/// The smallest combat found that the pack decides differently.
pub fn witness(choice: &Choice) -> Result<Option<FoundCombat>, Diagnostics> {
    let (old, new) = (choice.base()?, choice.load()?);
    let names = Names {
        rules: [&old, &new].map(|it| it.identity().name),
        rules_keys: Default::default(),
        file: NAME.to_owned(),
    };
    let found = search([&old, &new], &changes::changes(&old, &new), TRIES, &names, &Options::default()).found;
    Ok(found.map(|found| FoundCombat { contrast: found.contrast.blocks(false), toml: found.toml }))
}
