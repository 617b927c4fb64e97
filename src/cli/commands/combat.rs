//! `resolve`, `fight` and `odds`: the commands that run a combat.

use std::hash::{BuildHasher, RandomState};

use serde::Serialize;

use crate::cli::args::{CombatArgs, FightArgs, OddsArgs, OutputFormat, ResolveArgs, RulesArgs};
use crate::cli::files;
use crate::cli::loader::{self, DiskLoader};
use crate::cli::terminal::Terminal;
use crate::diagnostic::Diagnostics;
use crate::report::comparison::Comparison;
use crate::report::page::Printable;
use crate::results::Heading;
use crate::run::{Combat, CombatFile, LoadOptions, Options, Rules, Selection};
use crate::syntax::Examples;
use crate::{example, wrong_game};

/// A random seed is below this, so that it is short enough to type back in.
const SEED_LIMIT: u64 = 1_000_000;

pub fn resolve(args: &ResolveArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let files = args.combats.iter().map(|path| CombatSource::File(path));
    let examples = args.example.iter().map(|title| CombatSource::Example(title));
    let sources: Vec<_> = files.chain(examples).collect();
    let resolve = |combat: &Combat, terminal: &Terminal| {
        let progress = terminal.progress_bar("Sampling");
        combat.resolve(&Options { explain: args.explain, progress, ..args.rules.effort.options() })
    };
    let mut runner = CombatRunner::new(&args.rules, &args.compare.compare, &sources);
    for source in sources {
        match runner.run(source, terminal, resolve, |resolution| &resolution.heading) {
            Ok(results) => print_results(&results, terminal),
            Err(errors) => terminal.report(&errors),
        }
    }
    Ok(())
}

pub fn fight(args: &FightArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % SEED_LIMIT);
    let options =
        Options { seed, rounds: args.rounds.limit(), explain: args.explain, ..args.rules.effort.options() };
    let source = CombatSource::from(&args.combat);
    let mut runner = CombatRunner::new(&args.rules, &[], &[source]);
    for fight in runner.run(source, terminal, |combat, _| combat.fight(&options), |fight| &fight.heading)? {
        terminal.print(&fight);
    }
    Ok(())
}

pub fn odds(args: &OddsArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let odds = |combat: &Combat, terminal: &Terminal| {
        combat.odds(&Options {
            rounds: args.rounds.limit(),
            ask: args.ask.clone(),
            progress: terminal.progress_bar("Sampling"),
            ..args.rules.effort.options()
        })
    };
    let source = CombatSource::from(&args.combat);
    let mut runner = CombatRunner::new(&args.rules, &args.compare.compare, &[source]);
    let results = runner.run(source, terminal, odds, |odds| &odds.heading)?;
    print_results(&results, terminal);
    Ok(())
}

/// Prints one combat's results under each ruleset: side by side as text, or a line each as JSON.
fn print_results<T: Printable + Serialize>(results: &[T], terminal: &mut Terminal)
where
    for<'a> Comparison<'a, T>: Printable,
{
    if results.len() > 1 && terminal.format == OutputFormat::Text {
        terminal.print_text(&Comparison(results));
    } else {
        for result in results {
            terminal.print(result);
        }
    }
}

/// Where a combat comes from.
#[derive(Clone, Copy)]
enum CombatSource<'a> {
    /// The file at this path.
    File(&'a str),
    /// The rules' example with this title.
    Example(&'a str),
}

impl<'a> From<&'a CombatArgs> for CombatSource<'a> {
    fn from(args: &'a CombatArgs) -> Self {
        match &args.combat {
            Some(path) => Self::File(path),
            None => Self::Example(args.example.as_deref().unwrap_or_default()),
        }
    }
}

/// Runs combats under one ruleset or a comparison of several, and loads each selection of rules once.
struct CombatRunner<'a> {
    args: &'a RulesArgs,
    /// The rulesets of `--compare`.
    compared: &'a [String],
    /// Whether to parse the shipped rules' examples, which takes time.
    needs_examples: bool,
    cache: Vec<(Selection, Result<Rules, Diagnostics>)>,
}

impl<'a> CombatRunner<'a> {
    /// `sources` are all the combats that will be run.
    fn new(args: &'a RulesArgs, compared: &'a [String], sources: &[CombatSource<'_>]) -> Self {
        let needs_examples = sources.iter().any(|source| matches!(source, CombatSource::Example(_)));
        Self { args, compared, needs_examples, cache: Vec::new() }
    }

    /// Calls `command` on a combat under each ruleset, reports the warnings, and returns the results.
    fn run<T>(
        &mut self,
        source: CombatSource<'_>,
        terminal: &mut Terminal,
        command: impl Fn(&Combat, &Terminal) -> Result<T, Diagnostics>,
        heading: fn(&T) -> &Heading,
    ) -> Result<Vec<T>, Diagnostics> {
        let (file, columns) = match source {
            CombatSource::File(path) => {
                let file = files::read_combat(path)?;
                let columns = self.load_columns(Some(&file))?;
                (file, columns)
            }
            CombatSource::Example(title) => {
                let mut columns = self.load_columns(None)?;
                // The example may need its own group switched on.
                let (file, rules) = example::combat_by_title(&columns[0], title)?;
                columns[0] = rules;
                (file, columns)
            }
        };
        let mut results = Vec::new();
        for rules in columns {
            terminal.report(rules.warnings());
            let result = command(&wrong_game::bind(&rules, &file, &DiskLoader)?, terminal)?;
            terminal.report(&heading(&result).warnings);
            results.push(result);
        }
        Ok(results)
    }

    /// Loads the rules for each column of the output: those of `--rules` first, and then each of `--compare`.
    ///
    /// Without `--rules`, the rulesets that the combat names come first, unless `--compare` has two or more.
    fn load_columns(&mut self, file: Option<&CombatFile>) -> Result<Vec<Rules>, Diagnostics> {
        let mut columns: Vec<Vec<String>> =
            self.compared.iter().map(|name| vec![name.trim().to_owned()]).collect();
        if !self.args.rules.is_empty() {
            columns.insert(0, self.args.rules.clone());
        } else if columns.len() < 2 {
            columns.insert(0, file.map_or(Ok(Vec::new()), loader::rulesets_named_by)?);
        }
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
        let shipped_examples = if self.needs_examples { Examples::Parse } else { Examples::Skip };
        let options = LoadOptions { shipped_examples, ..LoadOptions::default() };
        let rules = Rules::load_with(&selection, &DiskLoader, options);
        // Leaked on purpose: the process ends soon, which frees the rules far more quickly than dropping them.
        std::mem::forget(rules.clone());
        self.cache.push((selection, rules.clone()));
        rules
    }
}

fn has_group(rules: &Rules, name: &str) -> bool {
    rules.program().rulebook.has_group(name)
}
