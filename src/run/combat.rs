//! [`CombatFile`], and the [`Combat`] that it becomes when it is checked against some rules.

use super::{Options, Rules};
use crate::budget::SharedBudget;
use crate::combat::{self, Draft, Roster, Setting};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::load::Loader;
use crate::round::RunContext;

/// A combat as written, before any ruleset gives meaning to its keys.
#[derive(Clone, Debug)]
pub struct CombatFile(pub(crate) Draft);

impl CombatFile {
    /// Reads TOML or JSON.
    ///
    /// # Errors
    /// If it is neither, does not list named units with their sides, or takes a unit `from` an army file.
    pub fn read(source: &Source) -> Result<Self, Diagnostics> {
        Draft::read(source).map(Self)
    }

    /// Like [`read`](Self::read), and asks `loader` for the army files that its units come `from`.
    ///
    /// # Errors
    /// The mistakes in any of the files.
    pub fn read_with(source: &Source, loader: &dyn Loader) -> Result<Self, Diagnostics> {
        Draft::read_with(source, Some(loader)).map(Self)
    }

    /// Overrides one key, as `--set` does. `setting` is such as `"Spearmen.width=7"`.
    ///
    /// # Errors
    /// If it is not of that form, or names nobody in the combat. The key and its value are checked by [`Rules::combat`].
    pub fn set(&mut self, setting: &str) -> Result<(), Diagnostics> {
        Ok(self.0.set(Setting::parse("--set", setting)?)?)
    }

    /// The rulesets that its `rules` key names, or else those of its army files. A path is relative to the folder of
    /// the file that names it.
    pub fn rules(&self) -> impl Iterator<Item = &str> {
        self.0.rules.iter().map(|name| name.text.as_str())
    }
}

/// A combat whose keys have been checked against some rules.
#[derive(Clone, Debug)]
pub struct Combat {
    pub(crate) rules: Rules,
    pub(crate) roster: Roster,
    /// The warnings that were found while the keys were checked.
    pub(super) warnings: Diagnostics,
    /// Counts the work of every run. A tool that runs many combats gives them all the same one.
    pub(crate) budget: SharedBudget,
}

/// Where a run gets its outcomes, such as the wounds that each unit took.
#[derive(Clone, Copy, PartialEq)]
pub enum OutcomeSource {
    /// The combat file says what happened, so steps marked `at the table` are skipped.
    File,
    /// Every step is played, and the file's outcomes are ignored.
    Dice,
}

impl Rules {
    /// Checks a combat file against these rules. The file's own `rules` key is ignored. So are its `with` and
    /// `without`, with a warning, unless the rules were selected by [`Selection::for_combat`](super::Selection::for_combat).
    ///
    /// # Errors
    /// Every key, value and engagement that these rules cannot accept.
    pub fn combat(&self, file: &CombatFile) -> Result<Combat, Diagnostics> {
        let with_settings = file.0.with_unowned_settings(self.program());
        let draft = with_settings.as_ref().unwrap_or(&file.0);
        let rules = self.for_draft(draft)?;
        let (roster, mut warnings) = combat::bind(draft, rules.program())?;
        let groups = &rules.program().rulebook.groups;
        for (name, on) in draft.switches.iter().filter(|(name, _)| !self.selection().has_switch(&name.text)) {
            let problem = match groups.iter().rfind(|group| group.is_called(&name.text)) {
                Some(group) if group.on == *on => continue,
                Some(group) => format!("these rules have it {}", if group.on { "on" } else { "off" }),
                None => format!("`{}` has no such rule", self.identity().name),
            };
            let message = format!(
                "`{}` is not switched {} as the combat asks: {problem}",
                name.text,
                if *on { "on" } else { "off" }
            );
            warnings.push(Diagnostic::warning("ignored_switch", message).at(&name.span, ""));
        }
        Ok(Combat { rules, roster, warnings, budget: SharedBudget::default() })
    }
}

impl Combat {
    /// Returns what `round` needs in order to play this combat.
    pub(crate) fn run_context(&self, outcomes: OutcomeSource, options: &Options) -> RunContext<'_> {
        RunContext {
            program: self.rules.program(),
            roster: &self.roster,
            takes_outcomes: outcomes == OutcomeSource::File,
            effort: options.effort.max(1).into(),
            budget: &self.budget,
            tie_override: None,
            clause_log: None,
        }
    }
}
