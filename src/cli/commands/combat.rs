//! `resolve`, `fight` and `odds`: the commands that run a combat.

use std::hash::{BuildHasher, RandomState};

use serde::Serialize;

use super::{next, vary};
use crate::cli::args::{CombatArgs, FightArgs, OddsArgs, OutputFormat, ResolveArgs, RulesArgs, SetArgs};
use crate::cli::columns::{ColumnLoader, edition_warnings};
use crate::cli::files;
use crate::cli::loader::DiskLoader;
use crate::cli::terminal::Terminal;
use crate::diagnostic::Diagnostics;
use crate::report::comparison::Comparison;
use crate::report::page::Printable;
use crate::results::Heading;
use crate::run::{Combat, CombatFile, Options, Rules};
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
    let mut runner = CombatRunner::new(&args.rules, &args.compare.compare, &args.set, &sources);
    if let Some(output) = &args.next {
        let [source] = sources[..] else { return Err(next::several_combats_error().into()) };
        let with_combat =
            |combat: &Combat, terminal: &Terminal| Ok((resolve(combat, terminal)?, combat.clone()));
        for (resolution, combat) in runner.run(source, terminal, with_combat, |(it, _)| &it.heading)? {
            terminal.print(&resolution);
            next::write(&combat, output, args, terminal)?;
        }
        return Ok(());
    }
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
    let mut runner = CombatRunner::new(&args.rules, &[], &args.set, &[source]);
    for fight in runner.run(source, terminal, |combat, _| combat.fight(&options), |fight| &fight.heading)? {
        terminal.print(&fight);
    }
    Ok(())
}

pub fn odds(args: &OddsArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let options = Options {
        rounds: args.rounds.limit(),
        ask: args.ask.clone(),
        error: args.sampling.error,
        seed: args.sampling.seed,
        ..args.rules.effort.options()
    };
    let source = CombatSource::from(&args.combat);
    let mut runner = CombatRunner::new(&args.rules, &args.compare.compare, &args.set, &[source]);
    if !args.vary.is_empty() {
        let (file, columns) = runner.open(source, terminal)?;
        return vary::vary(&file, &columns, &args.vary, &options, terminal);
    }
    let odds = |combat: &Combat, terminal: &Terminal| {
        combat.odds(&Options { progress: terminal.progress_bar("Sampling"), ..options.clone() })
    };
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

/// Runs combats under one ruleset or a comparison of several.
struct CombatRunner<'a> {
    loader: ColumnLoader<'a>,
    settings: &'a SetArgs,
}

impl<'a> CombatRunner<'a> {
    /// `sources` are all the combats that will be run.
    fn new(
        args: &'a RulesArgs,
        compared: &'a [String],
        settings: &'a SetArgs,
        sources: &[CombatSource<'_>],
    ) -> Self {
        let needs_examples = sources.iter().any(|source| matches!(source, CombatSource::Example(_)));
        let examples = if needs_examples { Examples::Parse } else { Examples::Skip };
        Self { loader: ColumnLoader::new(args, compared, examples), settings }
    }

    /// Returns a combat with its settings, and the rules of each column.
    fn open(
        &mut self,
        source: CombatSource<'_>,
        terminal: &mut Terminal,
    ) -> Result<(CombatFile, Vec<Rules>), Diagnostics> {
        let (mut file, columns) = match source {
            CombatSource::File(path) => {
                let file = files::read_combat(path)?;
                let columns = self.loader.load_columns(Some(&file))?;
                (file, columns)
            }
            CombatSource::Example(title) => {
                let mut columns = self.loader.load_columns(None)?;
                // The example may need its own group switched on.
                let (file, rules) = example::combat_by_title(&columns[0], title)?;
                columns[0] = rules;
                (file, columns)
            }
        };
        terminal.report(&edition_warnings(&columns));
        self.settings.apply(&mut file)?;
        Ok((file, columns))
    }

    /// Calls `command` on a combat under each ruleset, reports the warnings, and returns the results.
    fn run<T>(
        &mut self,
        source: CombatSource<'_>,
        terminal: &mut Terminal,
        command: impl Fn(&Combat, &Terminal) -> Result<T, Diagnostics>,
        heading: fn(&T) -> &Heading,
    ) -> Result<Vec<T>, Diagnostics> {
        let (file, columns) = self.open(source, terminal)?;
        let mut results = Vec::new();
        for rules in columns {
            terminal.report(rules.warnings());
            let result = command(&wrong_game::bind(&rules, &file, &DiskLoader)?, terminal)?;
            terminal.report(&heading(&result).warnings);
            results.push(result);
        }
        Ok(results)
    }
}
