//! The command that compares two rulesets.

use std::path::{Path, PathBuf};

use clap::ValueHint;

use super::args::{Effort, Format, Length, Switches};
use super::disk::{self, Disk};
use super::terminal::Terminal;
use crate::diagnostic::Diagnostics;
use crate::diff::contrast::{Contrast, Ran};
use crate::diff::search::{Names, TRIES};
use crate::diff::{Diff, Matchup, markdown};
use crate::run::{Options, Rules, Selection};

/// What the commands call a combat that is printed and not saved.
const UNSAVED: &str = "found.toml";

#[derive(clap::Args)]
pub struct DiffArgs {
    /// The shipped ruleset or .rules file to start from
    #[arg(value_hint = ValueHint::FilePath)]
    old: String,
    /// The one to compare with it. `--with` and `--without` apply to this one only
    #[arg(value_hint = ValueHint::FilePath)]
    new: String,
    /// Combat files whose odds are wanted, before and after
    #[arg(value_name = "COMBAT", value_hint = ValueHint::FilePath)]
    combats: Vec<String>,
    /// Save the combat that the search finds. It never overwrites a file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    save: Option<PathBuf>,
    /// The most combats that the search tries. With 0 there is no search
    #[arg(long, value_name = "N", default_value_t = TRIES)]
    tries: usize,
    /// Another seed tries other combats
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    switches: Switches,
    #[command(flatten)]
    length: Length,
    #[command(flatten)]
    effort: Effort,
}

pub fn diff(args: &DiffArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let selections = [Selection::new([&args.old]), args.switches.select([&args.new])];
    let [Some(old), Some(new)] = selections.map(|it| terminal.attempt(Rules::load(&it, &Disk))) else {
        return Ok(());
    };
    terminal.report(old.warnings());
    terminal.report(new.warnings());
    let path = args.save.as_deref().unwrap_or(Path::new(UNSAVED));
    if args.save.is_some() && path.symlink_metadata().is_ok() {
        return Err(disk::exists(path).into());
    }
    let key = |rules| {
        let can_be_named = |key: &String| !key.contains('.') || key.to_lowercase().ends_with(".rules");
        disk::seen_from(path, rules).map(|key| Some(key).filter(can_be_named))
    };
    let names = Names {
        rules: [args.old.clone(), args.new.clone()],
        rules_keys: [key(&args.old)?, key(&args.new)?],
        file: path.to_string_lossy().into_owned(),
    };
    let combats =
        args.combats.iter().filter_map(|path| matchup(args, [&old, &new], path, terminal)).collect();
    let options =
        Options { seed: args.seed, progress: terminal.progress("Searching"), ..args.effort.options() };
    let mut diff = Diff { combats, ..Diff::new([&old, &new], args.tries, &names, options) };
    if let Some(found) = diff.search.found.as_mut().filter(|_| args.save.is_some()) {
        found.saved = terminal.attempt(disk::create(path, &found.toml).map_err(Into::into)).is_some();
    }
    match terminal.format {
        Format::Markdown => terminal.write(&markdown::markdown(&diff)),
        _ => terminal.print(&diff),
    }
    Ok(())
}

/// That one ruleset refuses a combat is a finding. That both do is a mistake in the file.
fn matchup(args: &DiffArgs, rules: [&Rules; 2], path: &str, terminal: &mut Terminal) -> Option<Matchup> {
    let file = terminal.attempt(disk::combat(path))?;
    let (rounds, progress) = (args.length.rounds(), terminal.progress("Sampling"));
    let contrast = Contrast::of_file(rules, &file.0, &Options { rounds, progress, ..args.effort.options() });
    if let (Ran::Refused(_), Ran::Refused(errors)) = (&contrast.old.ran, &contrast.new.ran) {
        terminal.report(errors);
        return None;
    }
    Some(Matchup { file: path.to_owned(), title: file.0.title, contrast })
}
