//! Runs the examples of both rulesets under both, and finds those that come out differently.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::changes::Patch;
use super::contrast::Contrast;
use super::effect::Trial;
use super::restrict::restrict;
use super::result::RunKind;
use crate::combat::Draft;
use crate::example::{self, expectation};
use crate::layer::Rulebook;
use crate::parallel::with_progress;
use crate::run::{Options, Rounds, Rules};
use crate::syntax::ast::Example;

/// The result of comparing the examples.
#[derive(Serialize)]
pub struct ExampleChanges {
    /// How many were run under both rulesets.
    pub compared: usize,
    pub changed: Vec<ChangedExample>,
}

/// An example in which a figure changes, or which passes under only one of the rulesets.
#[derive(Serialize)]
pub struct ChangedExample {
    pub title: String,
    pub ruleset: String,
    pub group: Option<String>,
    pub place: String,
    /// Whether its expectations hold under the old rules. `None` if it uses something that they do not have.
    pub passes_old: Option<bool>,
    /// The same, under the new rules.
    pub passes_new: Option<bool>,
    #[serde(flatten)]
    pub contrast: Contrast,
}

/// An example that is not in a group that is off, with its combat.
pub struct ActiveExample<'a> {
    pub example: &'a Example,
    pub draft: Draft,
    ruleset: &'a str,
    group: Option<&'a str>,
}

/// Runs some examples under both rulesets, in parallel.
pub fn compare(
    examples: &[ActiveExample<'_>],
    old: &Rules,
    new: &Rules,
    options: &Options,
) -> ExampleChanges {
    let run_options = Options { progress: None, rounds: Rounds::AtMost(1), ..options.clone() };
    let compare = |index: usize| examples[index].compare(old, new, &run_options);
    let changed = with_progress(examples.len(), options.progress.as_deref(), compare);
    ExampleChanges { compared: examples.len(), changed: changed.into_iter().flatten().collect() }
}

/// Returns the active examples of both rulesets and their ancestors. Of one that both have, it takes the new version.
pub fn active_examples<'a>(old: &'a Rules, new: &'a Rules) -> Vec<ActiveExample<'a>> {
    let mut examples: Vec<_> = active_in(&new.program().rulebook).collect();
    let in_new: FxHashSet<_> = examples.iter().map(ActiveExample::qualified_title).collect();
    examples
        .extend(active_in(&old.program().rulebook).filter(|old| !in_new.contains(&old.qualified_title())));
    examples
}

/// The active examples of one rulebook, leaving out any whose combat cannot be read.
fn active_in(rulebook: &Rulebook) -> impl Iterator<Item = ActiveExample<'_>> {
    rulebook.examples.iter().filter_map(|(origin, example)| {
        let group = origin.group.map(|group| &rulebook.groups[group]);
        if group.is_some_and(|group| !group.on) {
            return None;
        }
        Some(ActiveExample {
            example,
            draft: example::draft(rulebook, *origin, example).ok()?,
            ruleset: &rulebook.stack.layers[origin.layer].name.text,
            group: group.map(|group| group.syntax.name.text.as_str()),
        })
    })
}

impl<'a> ActiveExample<'a> {
    /// Identifies the example across rulesets.
    fn qualified_title(&self) -> (&'a str, Option<&'a str>, &'a str) {
        (self.ruleset, self.group, &self.example.title.text)
    }

    /// Whether a patch declares it.
    pub(super) fn is_in(&self, patch: &Patch) -> bool {
        self.ruleset == patch.ruleset && self.group == patch.origin.group.map(|_| patch.name.as_str())
    }

    pub(super) fn trial(&self) -> Trial<'_> {
        let command = if self.example.odds { RunKind::Odds } else { RunKind::Resolve };
        Trial { title: &self.example.title.text, draft: &self.draft, command }
    }

    fn compare(&self, old: &Rules, new: &Rules, options: &Options) -> Option<ChangedExample> {
        let contrast = Contrast::new([old, new], &self.draft, self.trial().command, options);
        let passes_old = self.passes(old, new, options);
        let passes_new = self.passes(new, old, options);
        let verdict_changes = passes_old.zip(passes_new).is_some_and(|(old, new)| old != new);
        (verdict_changes || contrast.differs()).then(|| ChangedExample {
            title: self.example.title.text.clone(),
            ruleset: self.ruleset.to_owned(),
            group: self.group.map(str::to_owned),
            place: self.example.title.span.file_and_line(),
            passes_old,
            passes_new,
            contrast,
        })
    }

    /// Whether the example passes under `rules`, or `None` if its combat or expectations do not check under them.
    fn passes(&self, rules: &Rules, other: &Rules, options: &Options) -> Option<bool> {
        let combat = rules.combat(&restrict(&self.draft, rules, other).file).ok()?;
        expectation::queries(&combat, self.example).ok()?;
        Some(expectation::verify(&combat, self.example, options).is_ok())
    }
}
