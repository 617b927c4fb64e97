//! `matchups`: fights every unit of an army against every other.

use crate::cli::args::{MatchupsArgs, OutputFormat};
use crate::cli::columns::{ColumnLoader, edition_warnings};
use crate::cli::files;
use crate::cli::loader::DiskLoader;
use crate::cli::terminal::Terminal;
use crate::combat::ArmyDraft;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::import::{self, Army, ImportOptions};
use crate::limits;
use crate::matchups::Field;
use crate::run::Options;
use crate::syntax::Examples;

pub fn matchups(args: &MatchupsArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let mut warnings = Diagnostics::default();
    let armies: Vec<ArmyDraft> =
        args.armies.iter().map(|path| read_army(path, args, &mut warnings)).collect::<Result<_, _>>()?;
    let mut field = Field::new(armies, args.rules.rules.is_empty() && args.compare.compare.len() < 2)?;
    let columns = ColumnLoader::new(&args.rules, &args.compare.compare, Examples::Skip)
        .load_columns_on_one_base(&field.file)?;
    columns.iter().for_each(|rules| terminal.report(rules.warnings()));
    warnings.append(edition_warnings(&columns));
    args.set.apply(&mut field.file)?;
    field.muster(&columns[0])?;
    if let Some(points) = args.cost {
        field.resize(points, &columns[0], &mut warnings);
    }
    let options = Options {
        rounds: args.rounds.limit(),
        error: args.sampling.error,
        seed: args.sampling.seed,
        progress: terminal.progress_bar("Fighting"),
        ..args.rules.effort.options()
    };
    let matchups = field.fight(&columns, &options, warnings)?;
    // This clears the progress bar.
    drop(options);
    terminal.report(&matchups.warnings);
    match terminal.format {
        OutputFormat::Csv => terminal.write(&matchups.to_csv()),
        _ => terminal.print(&matchups),
    }
    Ok(())
}

/// Reads an army file, or imports a list.
fn read_army(path: &str, args: &MatchupsArgs, warnings: &mut Diagnostics) -> Result<ArmyDraft, Diagnostics> {
    let (name, bytes) = files::read_input_bytes(path, limits::LIST_BYTES)?;
    if !import::is_list(&bytes) {
        return ArmyDraft::read(&Source::from_bytes(name, &bytes)?);
    }
    let profiles =
        args.profiles.as_ref().map(|path| files::read_input(path, limits::LIST_BYTES)).transpose()?;
    let army = Army::import(
        name,
        &bytes,
        &ImportOptions { rules: args.rules.rules.clone(), profiles },
        &DiskLoader,
    )?;
    warnings.append(army.warnings().clone());
    if army.has_guesses() {
        let warning = Diagnostic::warning(
            "guessed",
            format!("{name} does not say everything, so some keys are guessed, such as widths"),
        );
        warnings.push(
            warning.help("`rankfile import` writes an army file that shows each guess, for you to change"),
        );
    }
    ArmyDraft::read(&Source::new(format!("{name}, as imported"), army.to_toml()))
}
