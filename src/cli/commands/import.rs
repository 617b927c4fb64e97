//! `import`: turns a list builder's export into an army file.

use std::path::Path;

use serde::Serialize;

use crate::cli::args::{ImportArgs, OutputFormat};
use crate::cli::files;
use crate::cli::loader::DiskLoader;
use crate::cli::output::write_unless_edited;
use crate::cli::terminal::Terminal;
use crate::diagnostic::Diagnostics;
use crate::diagnostic::words::counted;
use crate::import::{Army, ImportOptions};
use crate::limits;
use crate::report::page::{BAD, DIM, GOOD, PLAIN, Page, Printable, cell};
use crate::results::{FORMAT, LeftOut};

#[derive(Serialize)]
struct ImportReport<'a> {
    format: u32,
    /// The path of the army file.
    written: &'a str,
    units: usize,
    cost: f64,
    left_out: Vec<LeftOut>,
}

pub fn import(args: &ImportArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let (name, bytes) = files::read_input_bytes(&args.list, limits::LIST_BYTES)?;
    let profiles =
        args.profiles.as_ref().map(|path| files::read_input(path, limits::LIST_BYTES)).transpose()?;
    let mut army =
        Army::import(name, &bytes, &ImportOptions { rules: args.rules.clone(), profiles }, &DiskLoader)?;
    terminal.report(army.warnings());
    let Some(output) = args.output.as_deref().filter(|output| *output != "-") else {
        match terminal.format {
            OutputFormat::Json => terminal.print_json(&army),
            _ => terminal.write_verbatim(&army.to_toml()),
        }
        return Ok(());
    };
    let path = Path::new(output);
    army.rules =
        army.rules.iter().map(|name| files::ruleset_relative_to(path, name)).collect::<Result<_, _>>()?;
    let is_json = terminal.format == OutputFormat::Json || output.to_lowercase().ends_with(".json");
    let text =
        if is_json { serde_json::to_string_pretty(&army).unwrap_or_default() + "\n" } else { army.to_toml() };
    write_unless_edited("import", "-o", path, &text)?;
    let left_out = army.left_out().filter(|(_, rules)| !rules.is_empty());
    terminal.print(&ImportReport {
        format: FORMAT,
        written: output,
        units: army.left_out().count(),
        cost: (army.cost() * 100.0).round() / 100.0,
        left_out: left_out
            .map(|(unit, rules)| LeftOut { unit: unit.to_owned(), fighter: None, rules: rules.to_vec() })
            .collect(),
    });
    Ok(())
}

impl Printable for ImportReport<'_> {
    fn write(&self, page: &mut Page) {
        page.paragraph(
            0,
            format!("Wrote {}: {}, {} points.", self.written, counted(self.units, "unit"), self.cost),
            GOOD,
        );
        if self.left_out.is_empty() {
            page.paragraph(0, "Nothing is left out.", PLAIN);
        } else {
            page.paragraph(0, "These are not modelled, and every result will say so:", BAD);
            let row = |it: &LeftOut| vec![cell(&it.unit, PLAIN), cell(it.rules.join("; "), PLAIN)];
            page.table(2, &self.left_out.iter().map(row).collect::<Vec<_>>());
        }
        page.paragraph(0, "Its comments say what had to be guessed, such as the widths.", DIM);
    }
}
