//! `diff`: what one ruleset changes from another.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::{ProgressCallback, display_name, selector};
use crate::diagnostic::{Diagnostics, Source};
use crate::diff::changes::{Action, Patch};
use crate::diff::contrast::{Contrast, RunResult};
use crate::diff::markdown::markdown;
use crate::diff::outline::Detail;
use crate::diff::search::{DEFAULT_TRIES, DisplayNames};
use crate::diff::{ComparedCombat, Diff, DiffPlan};
use crate::report::page::{Page, Printable};
use crate::run::{CombatFile, Options, Rules};

/// Options for [`Rules::diff`]. Start from the default, and set what you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct DiffOptions {
    /// The most combats to try in the search for one that the rulesets decide differently. The default is
    /// that of `--tries`, and 0 turns the search off.
    pub tries: usize,
    /// Another seed tries other combats. The default is 0.
    pub seed: u64,
    /// Multiplies the limits on work. The default is 1.
    pub effort: u32,
    /// Is told how much is done, from 0 to 1.
    pub progress: Option<ProgressCallback>,
    /// Makes the text give every clause and example, as `--full` does. By default a long report is abridged.
    pub full: bool,
    /// What the found combat calls itself and the rulesets, for a front end that knows where files are.
    pub(crate) names: Option<Arc<DisplayNames>>,
}

impl DiffOptions {
    /// What a report calls the combat that the search finds, unless it is saved under another name.
    pub(crate) const FOUND_FILE: &str = "found.toml";
}

impl Default for DiffOptions {
    fn default() -> Self {
        Self { tries: DEFAULT_TRIES, seed: 0, effort: 1, progress: None, full: false, names: None }
    }
}

impl fmt::Debug for DiffOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DiffOptions")
            .field("tries", &self.tries)
            .field("seed", &self.seed)
            .field("effort", &self.effort)
            .field("full", &self.full)
            .finish_non_exhaustive()
    }
}

/// What one ruleset changes from another, from [`Rules::diff`].
///
/// It displays as the text of `rankfile diff`, and serialises to that command's JSON.
#[derive(Serialize)]
#[serde(transparent)]
pub struct DiffReport {
    pub(crate) diff: Diff,
    /// The old rules and the new.
    #[serde(skip)]
    rules: [Rules; 2],
}

impl Rules {
    /// Compares these rules with `new`, as `rankfile diff` does: their clauses, the results of their
    /// examples, and the smallest combat that a search finds them to decide differently.
    ///
    /// The search can take some seconds. It is seeded, so the same options always find the same combat.
    pub fn diff(&self, new: &Rules, options: &DiffOptions) -> DiffReport {
        let rules = [self, new];
        let default_names = || DisplayNames {
            rules: rules.map(display_name),
            rules_keys: rules.map(selector),
            file: DiffOptions::FOUND_FILE.to_owned(),
        };
        let names = options.names.clone().unwrap_or_else(|| default_names().into());
        let detail = if options.full { Detail::Full } else { Detail::Brief };
        let plan = DiffPlan { detail, tries: options.tries, names: &names };
        let run_options = Options {
            seed: options.seed,
            effort: options.effort.max(1),
            progress: options.progress.clone(),
            ..Options::default()
        };
        DiffReport { diff: Diff::new(rules, &plan, &run_options), rules: rules.map(Rules::clone) }
    }
}

impl DiffReport {
    /// Returns the rulings, house rules and rulesets that are responsible for the differences.
    pub fn changes(&self) -> impl Iterator<Item = RuleChange<'_>> {
        self.diff.changes.iter().map(|patch| RuleChange { patch })
    }

    /// Returns the titles of the examples that come out differently under the two rulesets.
    pub fn changed_example_titles(&self) -> impl Iterator<Item = &str> {
        self.diff.examples.changed.iter().map(|example| example.title.as_str())
    }

    /// Returns the combat that the search found, as a file that [`CombatFile::read`] accepts.
    pub fn found_combat(&self) -> Option<Source> {
        let found = self.diff.search.found.as_ref()?;
        Some(Source::new(&found.file, &found.toml))
    }

    /// Runs a combat of your own under both rulesets, and adds its figures to the report under `name`.
    ///
    /// A file that states outcomes, or lacks the profiles that odds need, is resolved. Any other gets its
    /// odds, over `options.rounds`. A key that only one ruleset knows is left out for the other.
    ///
    /// # Errors
    /// If both rulesets refuse the combat. If only one does, that is a difference, which the report shows.
    pub fn add_combat(
        &mut self,
        name: &str,
        file: &CombatFile,
        options: &Options,
    ) -> Result<(), Diagnostics> {
        let contrast = Contrast::of_file(self.rules.each_ref(), &file.0, options);
        if let (RunResult::Refused(_), RunResult::Refused(errors)) =
            (&contrast.old.result, &contrast.new.result)
        {
            return Err(errors.clone());
        }
        let title = file.0.title.clone();
        self.diff.combats.push(ComparedCombat { file: name.to_owned(), title, contrast });
        Ok(())
    }

    /// Returns the report as Markdown, as `--format markdown` prints it.
    pub fn to_markdown(&self) -> String {
        markdown(&self.diff)
    }
}

impl Printable for DiffReport {
    fn write(&self, page: &mut Page) {
        self.diff.write(page);
    }
}

/// A group, or a ruleset's own text, that differs between two rulesets.
///
/// It serialises to one entry of `changes` in the JSON of `rankfile diff`, which lists each edited clause.
#[derive(Clone, Copy, Serialize)]
#[serde(transparent)]
pub struct RuleChange<'a> {
    patch: &'a Patch,
}

/// What became of a group or a ruleset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeAction {
    /// Only the new rules have it in force.
    Added,
    /// Both have it in force, with different clauses.
    Replaced,
    /// Only the old rules have it in force.
    Dropped,
}

impl<'a> RuleChange<'a> {
    /// Returns whether it was added, replaced or dropped.
    pub fn action(&self) -> ChangeAction {
        match self.patch.action {
            Action::Added => ChangeAction::Added,
            Action::Replaced => ChangeAction::Replaced,
            Action::Dropped => ChangeAction::Dropped,
        }
    }

    /// Returns what it is, such as `ruling`, `house rule` or `ruleset`.
    pub fn kind(&self) -> &'a str {
        &self.patch.kind
    }

    /// Returns its name in the rules.
    pub fn name(&self) -> &'a str {
        &self.patch.name
    }

    /// Returns its title, for players.
    pub fn title(&self) -> &'a str {
        &self.patch.title
    }

    /// Returns the file and line that declare it, as in `club.rules:4`.
    pub fn place(&self) -> &'a str {
        &self.patch.place
    }
}

impl fmt::Debug for RuleChange<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RuleChange")
            .field("action", &self.action())
            .field("kind", &self.kind())
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}
