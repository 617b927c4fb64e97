//! `odds --vary`: the odds of a combat for each value of a key.

use crate::cli::args::OutputFormat;
use crate::cli::loader::DiskLoader;
use crate::cli::terminal::Terminal;
use crate::combat::Setting;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::parallel::with_progress;
use crate::report::variation::{Variation, VariedRow};
use crate::run::{CombatFile, Options, Rules};
use crate::wrong_game;

const ORIGIN: &str = "--vary";

/// Runs every combination of the values under each of `columns`. One that fails is reported, and the rest go on.
pub fn vary(
    file: &CombatFile,
    columns: &[Rules],
    varied: &[String],
    options: &Options,
    terminal: &mut Terminal,
) -> Result<(), Diagnostics> {
    let mut variants = vec![(Vec::new(), file.clone())];
    for text in varied {
        let settings = settings(text)?;
        if variants[0].0.iter().any(|earlier: &Setting| earlier.has_path_of(&settings[0])) {
            let error = Diagnostic::error("bad_setting", format!("`{}` is varied twice", settings[0].path()));
            return Err(error
                .help("give all its values after one `--vary`, with commas between them")
                .into());
        }
        if variants.len() * settings.len() > limits::VARIANTS {
            return Err(too_many_error().into());
        }
        let mut extended = Vec::new();
        for ((earlier, file), setting) in
            variants.iter().flat_map(|it| settings.iter().map(move |setting| (it, setting)))
        {
            let mut file: CombatFile = file.clone();
            file.0.set(setting.clone())?;
            extended.push(([earlier, std::slice::from_ref(setting)].concat(), file));
        }
        variants = extended;
    }
    columns.iter().for_each(|rules| terminal.report(rules.warnings()));

    let run = |index: usize| {
        let (rules, (settings, file)) = (&columns[index / variants.len()], &variants[index % variants.len()]);
        let odds = wrong_game::bind(rules, file, &DiskLoader).and_then(|combat| combat.odds(options));
        VariedRow { settings: settings.iter().map(|it| (it.path(), it.value().to_owned())).collect(), odds }
    };
    let rows =
        with_progress(columns.len() * variants.len(), terminal.progress_bar("Fighting").as_deref(), run);
    for row in &rows {
        terminal.report(row.odds.as_ref().map_or_else(|errors| errors, |odds| &odds.heading.warnings));
    }
    if terminal.format == OutputFormat::Json {
        rows.iter().flat_map(|row| &row.odds).for_each(|odds| terminal.print_json(odds));
    } else if rows.iter().any(|row| row.odds.is_ok()) {
        terminal.print_text(&Variation(rows.chunks(variants.len()).collect()));
    }
    Ok(())
}

/// Reads `NAME.KEY=VALUES` as a setting for each value, of which there is at least one. The values have commas between them, and `4..6` stands for
/// 4, 5 and 6.
fn settings(text: &str) -> Result<Vec<Setting>, Diagnostics> {
    let Some((path, values)) = text.split_once('=') else { return Ok(vec![Setting::parse(ORIGIN, text)?]) };
    let mut expanded = Vec::new();
    for value in split_values(values) {
        let Some((low, high)) = value.split_once("..").or_else(|| value.split_once('…')) else {
            expanded.push(value.to_owned());
            continue;
        };
        let number = |text: &str| text.trim_matches([' ', '.', '=']).parse::<i64>().ok();
        let Some((low, high)) = number(low).zip(number(high)).filter(|(low, high)| low <= high) else {
            let error =
                Diagnostic::error("bad_setting", format!("`{value}` is not a range of whole numbers"));
            return Err(error.help("give the lowest and then the highest, as in `4..12`").into());
        };
        if high.abs_diff(low) >= limits::VARIANTS as u64 || expanded.len() > limits::VARIANTS {
            return Err(too_many_error().into());
        }
        expanded.extend((low..=high).map(|number| number.to_string()));
    }
    if expanded.is_empty() {
        // This is refused, as a setting with no value.
        expanded.push(String::new());
    }
    expanded.iter().map(|value| Setting::parse(ORIGIN, &format!("{path}={value}"))).collect()
}

/// Splits at each comma that is not inside brackets.
fn split_values(values: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |c: char| {
        depth += i32::from(matches!(c, '(' | '[' | '{')) - i32::from(matches!(c, ')' | ']' | '}'));
        c == ',' && depth == 0
    };
    values.split(is_separator).map(str::trim).filter(|value| !value.is_empty())
}

fn too_many_error() -> Diagnostic {
    Diagnostic::too_many("`--vary`", limits::VARIANTS, "values")
}
