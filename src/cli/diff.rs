//! The command that compares two rulesets.

use clap::ValueHint;

use super::args::{Effort, Format, Length, Switches};
use super::disk::{self, Disk};
use super::terminal::Terminal;
use crate::diagnostic::Diagnostics;
use crate::results::FORMAT;
use crate::run::{Options, Rules, Selection};
use crate::tools::diff::contrast::{Contrast, Ran};
use crate::tools::diff::{Diff, Matchup, changes, examples, markdown};

#[derive(clap::Args)]
pub struct Args {
    /// The shipped ruleset or .rules file to start from
    #[arg(value_hint = ValueHint::FilePath)]
    old: String,
    /// The one to compare with it. `--with` and `--without` apply to this one only
    #[arg(value_hint = ValueHint::FilePath)]
    new: String,
    /// Combat files whose odds are wanted, before and after
    #[arg(value_name = "COMBAT", value_hint = ValueHint::FilePath)]
    combats: Vec<String>,
    #[command(flatten)]
    switches: Switches,
    #[command(flatten)]
    length: Length,
    #[command(flatten)]
    effort: Effort,
}

pub fn diff(args: &Args, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let selections = [Selection::new([&args.old]), args.switches.select([&args.new])];
    let [Some(old), Some(new)] = selections.map(|it| terminal.attempt(Rules::load(&it, &Disk))) else {
        return Ok(());
    };
    terminal.report(old.warnings());
    terminal.report(new.warnings());
    let combats =
        args.combats.iter().filter_map(|path| matchup(args, [&old, &new], path, terminal)).collect();
    let options = Options { progress: terminal.progress("Running the examples"), ..args.effort.options() };
    let examples = examples::examples(&old, &new, &options);
    drop(options);
    let changes = changes::changes(&old, &new);
    let diff = Diff { format: FORMAT, old: old.identity(), new: new.identity(), changes, examples, combats };
    match terminal.format {
        Format::Markdown => terminal.write(&markdown::markdown(&diff)),
        _ => terminal.print(&diff),
    }
    Ok(())
}

/// That one ruleset refuses a combat is a finding. That both do is a mistake in the file.
fn matchup(args: &Args, rules: [&Rules; 2], path: &str, terminal: &mut Terminal) -> Option<Matchup> {
    let file = terminal.attempt(disk::combat(path))?;
    let (rounds, progress) = (args.length.rounds(), terminal.progress("Sampling"));
    let contrast = Contrast::of_file(rules, &file.0, &Options { rounds, progress, ..args.effort.options() });
    if let (Ran::Refused(_), Ran::Refused(errors)) = (&contrast.old.ran, &contrast.new.ran) {
        terminal.report(errors);
        return None;
    }
    Some(Matchup { file: path.to_owned(), title: file.0.title, contrast })
}
