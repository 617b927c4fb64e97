//! Turns a list builder's export into an army file.
//!
//! This is the one module that knows Warhammer, because the builders' formats are made for it. It knows the shape of
//! their files, and the keys of `warhammer` for a profile and a troop type. What any rule or item *means* is left to
//! the `printed` names of the rules.
//!
//! 1. `format` recognises the file. `roster` (New Recruit, BattleScribe) or `builder` (Old World Builder) reads it as
//!    a `list::List`, in which each profile has been given its part in the unit.
//! 2. `names` decides who has each printed name, and which the rules do not know.
//! 3. `shape` lays the unit out as a combat file would, and `trial` fights it once to prove that it can.
//! 4. `write` prints the TOML.

mod builder;
mod format;
mod list;
mod names;
mod profile;
mod roster;
mod shape;
mod trial;
mod write;

use serde::Serialize;

use crate::combat::unique_name;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::limits;
use crate::load::Loader;
use crate::run::{LoadOptions, Rules, Selection};
use crate::syntax::Examples;
use list::List;
use shape::Table;

#[cfg(feature = "web")]
pub use builder::is_index as is_profile_index;
pub use format::is_list;

/// Options for [`Army::import`]. Start from the default, and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The rulesets that give the list's names their meanings. With none, the list's own game decides.
    pub rules: Vec<String>,
    /// Old World Builder's `rules-index-export.json`, which has the profiles that its lists lack.
    pub profiles: Option<Source>,
}

/// An army that has been read from a list builder's export.
///
/// It serialises to the JSON of `rankfile import`, which is an army file too.
#[derive(Clone, Debug, Serialize)]
pub struct Army {
    title: String,
    #[serde(serialize_with = "write::one_or_many")]
    pub(crate) rules: Vec<String>,
    #[serde(rename = "unit")]
    units: Vec<Table>,
    #[serde(skip)]
    warnings: Diagnostics,
}

impl Army {
    /// Reads a New Recruit, BattleScribe or Old World Builder list, as `rankfile import` does. `name` is what
    /// messages call the file.
    ///
    /// # Errors
    /// If it is not such a list, is for a game that has no importer, or needs profiles that `options` lacks.
    pub fn import(
        name: &str,
        bytes: &[u8],
        options: &ImportOptions,
        loader: &dyn Loader,
    ) -> Result<Self, Diagnostics> {
        let List { title, edition, entries, mut warnings } =
            format::read(name, bytes, options.profiles.as_ref())?;
        if entries.is_empty() {
            let help = "add some units in the list builder, and export the list again";
            return Err(Diagnostic::error("no_units", format!("{name} lists no units")).help(help).into());
        }
        if entries.len() > limits::ARMY_UNITS {
            return Err(Diagnostic::too_many(name, limits::ARMY_UNITS, "units").into());
        }
        let rulesets =
            if options.rules.is_empty() { vec![edition.ruleset().to_owned()] } else { options.rules.clone() };
        let load_options = LoadOptions { shipped_examples: Examples::Skip, ..LoadOptions::default() };
        let rules = Rules::load_with(&Selection::new(&rulesets), loader, load_options)?;
        warnings.append(rules.warnings().clone());
        let glossary = names::Glossary::new(&rules)?;
        let mut units: Vec<Table> = Vec::new();
        for mut entry in entries {
            entry.name = unique_name(&entry.name, units.iter().map(Table::name));
            glossary.sort_names(&mut entry);
            units.push(shape::unit(entry, edition, &glossary));
        }
        trial::prove(&mut units, &rules, &mut warnings)?;
        let title = list::tidy_name(&title, "My army");
        Ok(Self { title, rules: rulesets, units, warnings })
    }

    /// The army file, with a comment wherever something had to be guessed.
    pub fn to_toml(&self) -> String {
        write::toml(self)
    }

    /// What is wrong with the list as a whole, such as a unit that has no profile.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The points of all its units.
    pub fn cost(&self) -> f64 {
        self.units.iter().map(Table::cost).sum()
    }

    /// Whether the list lacked any key, so that it had to be guessed.
    pub(crate) fn has_guesses(&self) -> bool {
        let mut tables = self.units.iter().flat_map(|unit| std::iter::once(unit).chain(&unit.fighters));
        tables.any(|table| !table.guesses.is_empty())
    }

    /// The name of each unit, with the printed names that it leaves out.
    pub fn left_out(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.units.iter().map(|unit| (unit.name(), unit.left_out.as_slice()))
    }
}
