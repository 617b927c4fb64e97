//! What the page's rule editor, the desk, shows of a pack: its mistakes, its examples, its book, and how it differs from
//! its base.
//!
//! The page asks for the three parts of a diff separately, so that the quick ones do not wait for the search.

use std::ops::Range;

use serde::Serialize;

use super::combat::FILE_NAME;
use super::selection::{RuleSelection, TextFile};
use crate::api::{TestOptions, TestReport};
use crate::book::{BookText, Extent};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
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
pub fn mistakes(selection: &RuleSelection, pack: &str) -> Vec<PackProblem> {
    let diagnostics = match selection.load_unswitched() {
        Ok(rules) => rules.check().diagnostics().clone(),
        Err(errors) => errors,
    };
    diagnostics.iter().map(|problem| locate(problem, selection, pack)).collect()
}

#[derive(Serialize)]
pub struct TestReply {
    report: TestReport,
    /// Why the examples fail.
    failures: Vec<PackProblem>,
}

/// Runs one pack's own examples, under each game that they are for.
pub fn test(selection: &RuleSelection, pack: &str) -> Result<TestReply, Diagnostics> {
    let alone = RuleSelection { names: vec![pack.to_owned()], ..selection.clone() };
    let options = TestOptions::default();
    let mut report = alone.load_unswitched()?.test(&options);
    report.add_other_games(&selection.loader(), &options);
    let errors = report.failures().flat_map(|example| example.errors.iter());
    Ok(TestReply { failures: errors.map(|problem| locate(problem, selection, pack)).collect(), report })
}

fn locate(problem: &Diagnostic, selection: &RuleSelection, pack: &str) -> PackProblem {
    let pack = selection.packs.iter().find(|file| file.name == pack).map(TextFile::to_source);
    let in_pack = |(span, _): &(Span, String)| {
        let (whole, part) = (pack.as_ref()?, &span.source);
        // A bundle holds other files whole.
        let start = if whole.text() == part.text() {
            (whole.name() == part.name()).then_some(0)?
        } else {
            let header = whole.text().find(&format!("bundled file \"{}\"", part.name()))?;
            header + whole.text()[header..].find(part.text())?
        };
        Some(start + span.start..start + span.end)
    };
    PackProblem { range: problem.labels().iter().find_map(in_pack), problem: problem.clone() }
}

#[derive(Serialize)]
pub struct BookReply {
    html: String,
    warnings: Diagnostics,
}

/// Writes the players' book, or only its page of changes.
pub fn book(selection: &RuleSelection, changes: bool) -> Result<BookReply, Diagnostics> {
    let extent = if changes { Extent::OnlyChanges } else { Extent::Whole };
    let book = BookText::new(&selection.load()?, extent, &Options::default())?;
    Ok(BookReply { html: book.to_html(), warnings: book.warnings })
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
