//! `diff`: compares two rulesets.

use std::path::Path;
use std::sync::Arc;

use crate::api::{DiffOptions, DiffReport};
use crate::cli::args::{DiffArgs, OutputFormat};
use crate::cli::files;
use crate::cli::loader::DiskLoader;
use crate::cli::terminal::Terminal;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::diff::search::DisplayNames;
use crate::load::shipped;
use crate::run::{Options, Rules, Selection};

pub fn diff(args: &DiffArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let old = terminal.ok_or_report(Rules::load(&Selection::new([&args.old]), &DiskLoader));
    let new = terminal.ok_or_report(Rules::load(&args.switches.select([&args.new]), &DiskLoader));
    let (Some(old), Some(new)) = (old, new) else { return Ok(()) };
    terminal.report(old.warnings());
    terminal.report(new.warnings());
    // Mistakes in the paths are reported now, and not after a long search.
    if let Some(path) = &args.save
        && path.symlink_metadata().is_ok()
    {
        return Err(files::already_exists(path).into());
    }
    let read = |path| Some((path, terminal.ok_or_report(files::read_combat(path))?));
    let combats: Vec<_> = args.combats.iter().map(String::as_str).filter_map(read).collect();

    let mut report = compare(&old, &new, args, terminal)?;
    for (path, file) in combats {
        let progress = terminal.progress_bar("Sampling");
        let options = Options { rounds: args.rounds.limit(), progress, ..args.effort.options() };
        terminal.ok_or_report(report.add_combat(path, &file, &options));
    }
    if let Some(path) = &args.save
        && let Some(found) = &mut report.diff.search.found
    {
        let result = files::create_new(path, &found.toml).map_err(Diagnostics::from);
        found.saved = terminal.ok_or_report(result).is_some();
    }
    match terminal.format {
        OutputFormat::Markdown => terminal.write(&report.to_markdown()),
        OutputFormat::Text | OutputFormat::Json | OutputFormat::Csv => terminal.print(&report),
    }
    Ok(())
}

fn compare(old: &Rules, new: &Rules, args: &DiffArgs, terminal: &Terminal) -> Result<DiffReport, Diagnostic> {
    let found_path = args.save.as_deref().unwrap_or(Path::new(DiffOptions::FOUND_FILE));
    let names = DisplayNames {
        rules: [args.old.clone(), args.new.clone()],
        rules_keys: [rules_key(found_path, &args.old)?, rules_key(found_path, &args.new)?],
        file: found_path.to_string_lossy().into_owned(),
    };
    let options = DiffOptions {
        tries: args.tries,
        seed: args.seed,
        effort: args.effort.times,
        progress: terminal.progress_bar("Searching"),
        names: Some(Arc::new(names)),
        full: args.full,
    };
    Ok(old.diff(new, &options))
}

/// Returns the `rules` key with which a combat file at this path would name a ruleset, if it can name it.
fn rules_key(combat: &Path, ruleset: &str) -> Result<Option<String>, Diagnostic> {
    let key = files::ruleset_relative_to(combat, ruleset)?;
    let is_shipped = shipped::is_name(&key);
    Ok((is_shipped || key.to_lowercase().ends_with(".rules")).then_some(key))
}
