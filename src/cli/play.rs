//! The commands that run a combat.

use std::hash::{BuildHasher, RandomState};

use serde::Serialize;

use super::args::{self, Format, RulesArgs};
use super::disk::{self, Disk};
use super::terminal::Terminal;
use crate::diagnostic::Diagnostics;
use crate::example;
use crate::report::comparison::Comparison;
use crate::report::page::Printable;
use crate::results::Heading;
use crate::run::{Combat, Options, Rules, Selection};

/// Seeds that are made up stay short enough to type.
const SEEDS: u64 = 1_000_000;

/// Where a combat comes from.
#[derive(Clone, Copy)]
enum Wanted<'a> {
    File(&'a str),
    Example(&'a str),
}

impl<'a> From<&'a args::OneCombat> for Wanted<'a> {
    fn from(one: &'a args::OneCombat) -> Self {
        one.combat
            .as_deref()
            .map_or_else(|| Self::Example(one.example.as_deref().unwrap_or_default()), Self::File)
    }
}

/// Runs combats, loading each ruleset once.
struct CombatRunner<'a> {
    under: &'a RulesArgs,
    compare: &'a [String],
    examples: bool,
    loaded: Vec<(Selection, Result<Rules, Diagnostics>)>,
}

impl<'a> CombatRunner<'a> {
    fn new(under: &'a RulesArgs, compare: &'a [String], examples: bool) -> Self {
        Self { under, compare, examples, loaded: Vec::new() }
    }

    fn load(&mut self, selection: Selection) -> Result<Rules, Diagnostics> {
        if let Some((_, rules)) = self.loaded.iter().find(|(known, _)| *known == selection) {
            return rules.clone();
        }
        let rules = Rules::load_some(&selection, self.examples, &Disk);
        // The process ends soon, and frees the rules far more quickly than dropping them would.
        std::mem::forget(rules.clone());
        self.loaded.push((selection, rules.clone()));
        rules
    }

    /// The rules for each column. One ruleset to compare stands beside those that would be used anyway.
    fn columns(
        &mut self,
        own: impl FnOnce() -> Result<Vec<String>, Diagnostics>,
    ) -> Result<Vec<Rules>, Diagnostics> {
        let mut columns: Vec<Vec<String>> =
            self.compare.iter().map(|name| vec![name.trim().to_owned()]).collect();
        if !self.under.rules.is_empty() {
            columns.insert(0, self.under.rules.clone());
        } else if columns.len() < 2 {
            columns.insert(0, own()?);
        }
        let mut selections: Vec<Selection> =
            columns.iter().map(|names| self.under.switches.select(names)).collect();
        if selections.len() > 1 && !selections[0].switches.is_empty() {
            // A switch applies to the rulesets that have its group, and is a mistake only if none has.
            let plain = columns
                .iter()
                .map(|names| self.load(Selection::new(names)))
                .collect::<Result<Vec<_>, _>>()?;
            let has = |rules: &Rules, name: &str| {
                rules.program().rulebook.groups.iter().any(|group| group.syntax.name.text == name)
            };
            for (selection, rules) in selections.iter_mut().zip(&plain) {
                selection.switches.retain(|switch| {
                    has(rules, &switch.name) || !plain.iter().any(|other| has(other, &switch.name))
                });
            }
        }
        selections.into_iter().map(|selection| self.load(selection)).collect()
    }

    fn play<T: Printable + Serialize>(
        &mut self,
        wanted: Wanted<'_>,
        terminal: &mut Terminal,
        run: impl Fn(&Combat, &Terminal) -> Result<T, Diagnostics>,
        heading: fn(&T) -> &Heading,
    ) -> Result<Vec<T>, Diagnostics> {
        let (file, columns) = match wanted {
            Wanted::File(path) => {
                let file = disk::combat(path)?;
                let columns = self.columns(|| disk::named_by(&file))?;
                (file, columns)
            }
            Wanted::Example(title) => {
                let mut columns = self.columns(|| Ok(Vec::new()))?;
                let (file, rules) = example::titled(&columns[0], title)?;
                columns[0] = rules;
                (file, columns)
            }
        };
        let mut results = Vec::new();
        for rules in columns {
            terminal.report(rules.warnings());
            let result = run(&rules.combat(&file)?, terminal)?;
            terminal.report(&heading(&result).warnings);
            results.push(result);
        }
        Ok(results)
    }
}

fn print<T: Printable + Serialize>(results: &[T], terminal: &mut Terminal)
where
    for<'a> Comparison<'a, T>: Printable,
{
    match results {
        [_, _, ..] if terminal.format == Format::Text => terminal.text(&Comparison(results)),
        _ => results.iter().for_each(|result| terminal.print(result)),
    }
}

pub fn resolve(args: &args::ResolveArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let mut table = CombatRunner::new(&args.under, &args.compare.compare, !args.example.is_empty());
    let run = |combat: &Combat, terminal: &Terminal| {
        combat.resolve(&Options {
            explain: args.explain,
            progress: terminal.progress("Sampling"),
            ..args.under.effort.options()
        })
    };
    let files = args.combats.iter().map(|path| Wanted::File(path));
    for wanted in files.chain(args.example.iter().map(|title| Wanted::Example(title))) {
        let results = table.play(wanted, terminal, run, |result| &result.heading);
        terminal.attempt(results).into_iter().for_each(|results| print(&results, terminal));
    }
    Ok(())
}

pub fn fight(args: &args::FightArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % SEEDS);
    let options =
        Options { seed, rounds: args.length.rounds(), explain: args.explain, ..args.under.effort.options() };
    let fights = CombatRunner::new(&args.under, &[], args.one.example.is_some()).play(
        (&args.one).into(),
        terminal,
        |combat, _| combat.fight(&options),
        |fight| &fight.heading,
    )?;
    fights.iter().for_each(|fight| terminal.print(fight));
    Ok(())
}

pub fn odds(args: &args::OddsArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let run = |combat: &Combat, terminal: &Terminal| {
        let (rounds, ask, progress) = (args.length.rounds(), args.ask.clone(), terminal.progress("Sampling"));
        combat.odds(&Options { rounds, ask, progress, ..args.under.effort.options() })
    };
    let results = CombatRunner::new(&args.under, &args.compare.compare, args.one.example.is_some()).play(
        (&args.one).into(),
        terminal,
        run,
        |odds| &odds.heading,
    )?;
    print(&results, terminal);
    Ok(())
}
