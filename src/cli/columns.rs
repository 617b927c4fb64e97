//! Loads the rules under which combats are run: one selection, or one for each column of a comparison.

use super::args::RulesArgs;
use super::loader::{self, DiskLoader};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::run::{CombatFile, LoadOptions, Rules, Selection};
use crate::syntax::Examples;

/// Loads each selection of rules once.
pub struct ColumnLoader<'a> {
    args: &'a RulesArgs,
    /// The rulesets of `--compare`.
    compared: &'a [String],
    /// Whether to parse the shipped rules' examples, which takes time.
    shipped_examples: Examples,
    cache: Vec<(Selection, Result<Rules, Diagnostics>)>,
}

impl<'a> ColumnLoader<'a> {
    pub fn new(args: &'a RulesArgs, compared: &'a [String], shipped_examples: Examples) -> Self {
        Self { args, compared, shipped_examples, cache: Vec::new() }
    }

    /// Loads the rules for each column of the output: those of `--rules` first, and then each of `--compare`.
    ///
    /// Without `--rules`, the rulesets that the combat names come first, unless `--compare` has two or more.
    pub fn load_columns(&mut self, file: Option<&CombatFile>) -> Result<Vec<Rules>, Diagnostics> {
        let columns = self.column_names(file)?;
        self.load_named(&columns, file)
    }

    /// Like [`load_columns`](Self::load_columns), but a compared pack that fits any edition is laid over the first
    /// column's rules. If it is the first column itself, it is laid over the file's.
    pub fn load_columns_on_one_base(&mut self, file: &CombatFile) -> Result<Vec<Rules>, Diagnostics> {
        let mut columns = self.column_names(Some(file))?;
        let first_compared = columns.len() - self.compared.len();
        let fits_any: Vec<usize> =
            (first_compared..columns.len()).filter(|it| self.fits_any(&columns[*it])).collect();
        let base = if fits_any.contains(&0) { loader::rulesets_named_by(file)? } else { columns[0].clone() };
        for column in fits_any {
            let bases: Vec<String> =
                base.iter().filter(|name| !columns[column].contains(name)).cloned().collect();
            columns[column].splice(..0, bases);
        }
        self.load_named(&columns, Some(file))
    }

    fn fits_any(&mut self, names: &[String]) -> bool {
        let Ok(rules) = self.load(Selection::new(names)) else { return false };
        let stack = &rules.program().rulebook.stack;
        stack.roots.iter().all(|root| stack.layers[*root].any_game.is_some())
    }

    fn column_names(&self, file: Option<&CombatFile>) -> Result<Vec<Vec<String>>, Diagnostics> {
        let mut columns: Vec<Vec<String>> =
            self.compared.iter().map(|name| vec![name.trim().to_owned()]).collect();
        if !self.args.rules.is_empty() {
            columns.insert(0, self.args.rules.clone());
        } else if columns.len() < 2 {
            columns.insert(0, file.map_or(Ok(Vec::new()), loader::rulesets_named_by)?);
        }
        Ok(columns)
    }

    fn load_named(
        &mut self,
        columns: &[Vec<String>],
        file: Option<&CombatFile>,
    ) -> Result<Vec<Rules>, Diagnostics> {
        let mut selections: Vec<_> = columns.iter().map(|names| self.args.switches.select(names)).collect();
        if selections.len() > 1 && !selections[0].switches.is_empty() {
            self.drop_foreign_switches(&mut selections)?;
        }
        // The file's own rules must have the groups that it names. Other rules may lack them, with a warning.
        let own_column = (self.args.rules.is_empty() && self.compared.len() < 2).then_some(0);
        let mut loaded = Vec::new();
        for (column, mut selection) in selections.into_iter().enumerate() {
            if let Some(file) = file.filter(|file| !file.0.switches.is_empty()) {
                let flags = selection.clone();
                selection = selection.for_combat(file);
                // Rules that fail to load unswitched keep every switch, since one may be what mends them.
                if own_column != Some(column)
                    && let Ok(unswitched) = self.load(Selection::new(&selection.names))
                {
                    let is_kept = |name: &str| flags.has_switch(name) || has_group(&unswitched, name);
                    selection.switches.retain(|switch| is_kept(&switch.name));
                }
            }
            loaded.push(self.load(selection)?);
        }
        Ok(loaded)
    }

    /// Leaves each switch only on the columns whose rules have its group. One that no column has stays on them
    /// all, to be reported as a mistake.
    fn drop_foreign_switches(&mut self, selections: &mut [Selection]) -> Result<(), Diagnostics> {
        let unswitched: Vec<Rules> = selections
            .iter()
            .map(|selection| self.load(Selection::new(&selection.names)))
            .collect::<Result<_, _>>()?;
        for (selection, rules) in selections.iter_mut().zip(&unswitched) {
            selection.switches.retain(|switch| {
                has_group(rules, &switch.name)
                    || !unswitched.iter().any(|other| has_group(other, &switch.name))
            });
        }
        Ok(())
    }

    fn load(&mut self, selection: Selection) -> Result<Rules, Diagnostics> {
        if let Some((_, rules)) = self.cache.iter().find(|(cached, _)| *cached == selection) {
            return rules.clone();
        }
        let options = LoadOptions { shipped_examples: self.shipped_examples, ..LoadOptions::default() };
        let rules = Rules::load_with(&selection, &DiskLoader, options);
        // Leaked on purpose: the process ends soon, which frees the rules far more quickly than dropping them.
        std::mem::forget(rules.clone());
        self.cache.push((selection, rules.clone()));
        rules
    }
}

/// Warns of each pack that is compared with another edition than its own, since it would get the credit for every
/// difference between the two.
pub fn edition_warnings(columns: &[Rules]) -> Diagnostics {
    let mut warnings = Diagnostics::default();
    let Some(first) = columns.first().and_then(|rules| rules.program().rulebook.stack.edition()) else {
        return warnings;
    };
    for rules in &columns[1..] {
        let stack = &rules.program().rulebook.stack;
        let is_pack = stack.roots.iter().all(|root| stack.layers[*root].is_pack());
        if let Some(own) = stack.edition().filter(|own| is_pack && *own != first) {
            let name = rules.identity().name;
            let message = format!(
                "`{name}` is played under `{own}`, and is compared with `{first}`, so not every difference is its own"
            );
            let help = format!(
                "to see only what it changes, compare it with `{own}`, or lay it over `{first}` in a pack"
            );
            warnings.push(Diagnostic::warning("other_edition", message).help(help));
        }
    }
    warnings
}

fn has_group(rules: &Rules, name: &str) -> bool {
    rules.program().rulebook.has_group(name)
}
