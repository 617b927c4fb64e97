//! Chooses the sections of a diff's report, so that a brief one fits its limit.

use super::changes::Patch;
use super::report::{FigureFilter, ReportBlock};
use super::{Diff, summary};
use crate::diagnostic::words::joined;
use crate::report::page::{Page, WIDTH};

/// How much of a diff to print.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// As much as fits in [`MAX_BRIEF_LINES`], apart from the user's own combats.
    Brief,
    Full,
}

/// The most lines that a brief report takes at the usual width.
const MAX_BRIEF_LINES: usize = 120;
/// Release notes with more rules than this are abridged like any other summary.
const MAX_NOTED_RULES: usize = 20;

impl Diff {
    /// The old version, if the rulesets are two versions of one pack.
    fn earlier_version(&self) -> Option<&String> {
        let is_later = |old: &&String| self.new.version.as_ref().is_some_and(|new| new != *old);
        self.old.version.as_ref().filter(is_later).filter(|_| self.old.name == self.new.name)
    }

    /// The title and the summary.
    fn opening(&self) -> Vec<ReportBlock> {
        let (old, new) = (&self.old, &self.new);
        let title = match self.earlier_version() {
            Some(from) => {
                format!("What is new in {}, since {from} ({})", new.full_label(), old.short_fingerprint())
            }
            None => format!("From {} to {}", old.full_label(), new.full_label()),
        };
        let summary = summary::blocks(
            &self.summary,
            self.detail,
            self.earlier_version().is_some() && self.summary.len() <= MAX_NOTED_RULES,
        );
        [ReportBlock::Title(title)].into_iter().chain(summary).collect()
    }

    /// The report without the user's own combats, with or without each of its long sections.
    fn own_blocks(&self, has_clauses: bool, has_examples: bool) -> Vec<ReportBlock> {
        let mut blocks = self.opening();
        if has_clauses {
            blocks.push(ReportBlock::Section("Clauses that change".to_owned()));
            if self.summary.is_empty() {
                blocks.push(ReportBlock::Words("No clause differs.".to_owned()));
            }
            blocks.extend(self.changes.iter().flat_map(Patch::blocks));
        }
        blocks.extend(self.examples.blocks(has_examples));
        blocks.extend(self.search.blocks());
        let left_out = [(has_clauses, "each clause"), (has_examples, "each example's figures")];
        let left_out: Vec<&str> =
            left_out.iter().filter(|(is_shown, _)| !is_shown).map(|(_, what)| *what).collect();
        if !left_out.is_empty() {
            blocks.push(ReportBlock::Aside(format!("Add --full to see {}.", joined(left_out, "and"))));
        }
        blocks
    }

    pub(super) fn blocks(&self) -> Vec<ReportBlock> {
        let fits = |blocks: &Vec<ReportBlock>| {
            self.detail == Detail::Full
                || Page::render(blocks, WIDTH, false).lines().count() <= MAX_BRIEF_LINES
        };
        let longest_first = [(true, true), (true, false)].into_iter();
        let mut reports =
            longest_first.map(|(has_clauses, has_examples)| self.own_blocks(has_clauses, has_examples));
        // Release notes are for players, who have no use for clauses. A combat that was saved must still be told of.
        let are_release_notes = self.earlier_version().is_some()
            && self.detail == Detail::Brief
            && (1..=MAX_NOTED_RULES).contains(&self.summary.len())
            && !self.search.found.as_ref().is_some_and(|found| found.saved);
        let mut blocks = if are_release_notes {
            self.opening()
        } else {
            reports.find(fits).unwrap_or_else(|| self.own_blocks(false, false))
        };
        if !self.combats.is_empty() {
            blocks.push(ReportBlock::Section("Your combats".to_owned()));
        }
        for combat in &self.combats {
            let title = combat.title.clone().unwrap_or_else(|| "Untitled".to_owned());
            blocks.push(ReportBlock::Entry(title, combat.file.clone()));
            blocks.extend(combat.contrast.blocks(FigureFilter::All));
        }
        blocks
    }
}
