//! What the page's rule editor, the desk, shows of a pack: its mistakes, and how it differs from its base.
//!
//! The page asks for the three parts of a diff separately, so that the quick ones do not wait for the search.

use std::ops::Range;

use serde::Serialize;

use super::combat_toml::FILE_NAME;
use super::selection::RuleSelection;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::diff::changes::{Patch, changes};
use crate::diff::examples::{self, ChangedExample};
use crate::diff::report::{FigureFilter, ReportBlock};
use crate::diff::search::{self, DEFAULT_TRIES, DisplayNames};
use crate::run::Options;

#[derive(Serialize)]
pub struct PackProblem {
    problem: Diagnostic,
    /// The bytes of the pack that it points at.
    range: Option<Range<usize>>,
}

/// Returns every error and warning in the selected rules, with no group switched.
pub fn mistakes(selection: &RuleSelection) -> Vec<PackProblem> {
    let diagnostics = match selection.load_unswitched() {
        Ok(rules) => rules.check().diagnostics().clone(),
        Err(errors) => errors,
    };
    let mistake = |problem: &Diagnostic| PackProblem {
        problem: problem.clone(),
        range: range_in_pack(problem, selection),
    };
    diagnostics.iter().map(mistake).collect()
}

fn range_in_pack(problem: &Diagnostic, selection: &RuleSelection) -> Option<Range<usize>> {
    let pack = selection.pack.as_ref()?;
    let (span, _) = problem.labels().iter().find(|(span, _)| span.source.name() == pack.name)?;
    Some(span.start..span.end)
}

/// Returns the clauses that differ.
pub fn changed_clauses(selection: &RuleSelection) -> Result<Vec<ReportBlock>, Diagnostics> {
    Ok(changes(&selection.load_base()?, &selection.load()?).iter().flat_map(Patch::blocks).collect())
}

#[derive(Serialize)]
pub struct ExamplesReply {
    /// How many examples ran under both rulesets.
    compared: usize,
    changed: Vec<Vec<ReportBlock>>,
}

/// Returns the examples that come out differently.
pub fn changed_examples(selection: &RuleSelection) -> Result<ExamplesReply, Diagnostics> {
    let (old, new) = (selection.load_base()?, selection.load()?);
    let examples = examples::compare(&examples::active_examples(&old, &new), &old, &new, &Options::default());
    Ok(ExamplesReply {
        compared: examples.compared,
        changed: examples.changed.iter().map(ChangedExample::blocks).collect(),
    })
}

#[derive(Serialize)]
pub struct SearchReply {
    /// A whole combat file.
    toml: String,
    contrast: Vec<ReportBlock>,
}

/// Searches for the smallest combat that the pack decides differently.
pub fn search(selection: &RuleSelection) -> Result<Option<SearchReply>, Diagnostics> {
    let (old, new) = (selection.load_base()?, selection.load()?);
    let names = DisplayNames {
        rules: [old.identity().name, new.identity().name],
        // The page runs the combat under whichever rules are selected, so the combat names none.
        rules_keys: [None, None],
        file: FILE_NAME.to_owned(),
    };
    let found =
        search::search([&old, &new], &changes(&old, &new), DEFAULT_TRIES, &names, &Options::default()).found;
    Ok(found.map(|found| SearchReply {
        contrast: found.contrast.blocks(FigureFilter::OnlyChanged),
        toml: found.toml,
    }))
}
