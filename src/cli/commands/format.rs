//! `fmt`: formats rule files.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cli::args::{FmtArgs, OutputFormat};
use crate::cli::files;
use crate::cli::terminal::Terminal;
use crate::diagnostic::words::counted;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::report::page::{GOOD, PLAIN, Page, Printable};
use crate::results::FORMAT;
use crate::{limits, lsp, syntax};

#[derive(Default, Serialize)]
struct FormatReport {
    format: u32,
    /// Whether `--check` was given, so that no file was written.
    check: bool,
    changed: Vec<String>,
    unchanged: Vec<String>,
    /// The formatted text of standard input.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

pub fn format(args: &FmtArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let mut report = FormatReport { format: FORMAT, check: args.check, ..FormatReport::default() };
    for argument in &args.files {
        for path in terminal.ok_or_report(expand_folder(argument)).unwrap_or_default() {
            terminal.ok_or_report(format_file(&path, &mut report));
        }
    }
    match (&report.text, terminal.format) {
        // As a filter, it must print the formatted text and nothing else.
        (Some(text), OutputFormat::Text) => terminal.write_verbatim(text),
        (None, OutputFormat::Text) if report.has_no_text() => {}
        _ => terminal.print(&report),
    }
    Ok(())
}

/// Returns the rule files anywhere under a folder, or any other path as it is.
fn expand_folder(path: &Path) -> Result<Vec<PathBuf>, Diagnostics> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let found: Vec<PathBuf> = lsp::rule_files(path, usize::MAX, usize::MAX)
        .collect::<Result<_, _>>()
        .map_err(|error| files::unreadable(path, &error.to_string()))?;
    if found.is_empty() {
        return Err(files::unreadable(path, "it holds no `.rules` file").into());
    }
    Ok(found)
}

fn format_file(path: &Path, report: &mut FormatReport) -> Result<(), Diagnostics> {
    let is_stdin = path == Path::new("-");
    let source = files::read_input(&path.to_string_lossy(), limits::RULE_BYTES)?;
    let formatted = syntax::format(&source)?;
    let name = source.name().to_owned();
    if is_stdin && !report.check {
        report.text = Some(formatted.clone());
    }
    if formatted == source.text() {
        report.unchanged.push(name);
        return Ok(());
    }
    if report.check {
        let line_pairs = formatted.lines().zip(source.text().split('\n'));
        let first_change = 1 + line_pairs.take_while(|(new, old)| new == old).count();
        let message = format!("{name} is not formatted, from line {first_change} on");
        report.changed.push(name);
        let help = "run the same command without `--check`";
        return Err(Diagnostic::error("unformatted", message).help(help).into());
    }
    if !is_stdin {
        // An atomic write would replace a read-only file, since it needs permission only for the folder.
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(files::unwritable(path, &ErrorKind::PermissionDenied.into()).into());
        }
        files::write_atomically(path, &formatted)?;
    }
    report.changed.push(name);
    Ok(())
}

impl FormatReport {
    /// Returns whether its text would be blank. Under `--check`, changes are reported as errors.
    fn has_no_text(&self) -> bool {
        self.unchanged.is_empty() && (self.check || self.changed.is_empty())
    }
}

impl Printable for FormatReport {
    fn write(&self, page: &mut Page) {
        if !self.check {
            for name in &self.changed {
                page.paragraph(0, format!("Formatted {name}."), PLAIN);
            }
        }
        if !self.unchanged.is_empty() {
            page.paragraph(0, format!("{} needed no change.", counted(self.unchanged.len(), "file")), GOOD);
        }
    }
}
