//! The commands that work on rule files.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args;
use super::disk::{self, Disk, WithDraft};
use super::terminal::Terminal;
use crate::combat::fold_key;
use crate::diagnostic::words::counted;
use crate::diagnostic::{Diagnostic, Diagnostics, Severity, Source};
use crate::report::page::{BAD, DIM, GOOD, Page, Text};
use crate::results::FORMAT;
use crate::run::{Options, Rules, Selection};
use crate::tools;

#[derive(Serialize)]
struct Checked<'a> {
    format: u32,
    checked: &'a str,
    errors: usize,
    warnings: usize,
    diagnostics: Diagnostics,
}

impl Text for Checked<'_> {
    fn write(&self, page: &mut Page) {
        let found = match (self.errors, self.warnings) {
            (0, 0) => "no mistakes".to_owned(),
            (errors, warnings) => {
                format!("{} and {}", counted(errors, "error"), counted(warnings, "warning"))
            }
        };
        page.say(0, format!("{}: {found}.", self.checked), if self.errors == 0 { GOOD } else { BAD });
    }
}

pub fn check(args: &args::Check, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    for name in &args.rules {
        let diagnostics = Rules::load(&args.switches.select([name]), &Disk)
            .map_or_else(|errors| errors, |rules| tools::check::check(&rules));
        terminal.report(&diagnostics);
        let count = |severity| diagnostics.iter().filter(|it| it.severity() == severity).count();
        terminal.print(&Checked {
            format: FORMAT,
            checked: name,
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            diagnostics,
        });
    }
    Ok(())
}

pub fn test(args: &args::Test, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    for name in &args.of.rules {
        let Some(rules) = terminal.attempt(Rules::load(&args.of.switches.select([name]), &Disk)) else {
            continue;
        };
        terminal.report(rules.warnings());
        let mut tested = tools::test::test(&rules, &args.effort.options());
        if args.coverage {
            tested
                .cover(&rules, &Options { progress: terminal.progress("Covering"), ..args.effort.options() });
        }
        tested.examples.iter().for_each(|verdict| terminal.report(&verdict.errors));
        terminal.print(&tested);
    }
    Ok(())
}

pub fn show(args: &args::Show, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let rules = Rules::load(&args.switches.select([&args.rules]), &Disk)?;
    terminal.report(rules.warnings());
    terminal.print(&tools::show::show(&rules, &args.words)?);
    Ok(())
}

pub fn list(terminal: &mut Terminal) -> Result<(), Diagnostics> {
    terminal.print(&tools::catalogue::catalogue(&Disk)?);
    Ok(())
}

#[derive(Serialize)]
struct Written {
    format: u32,
    written: String,
}

impl Text for Written {
    fn write(&self, page: &mut Page) {
        page.say(0, format!("Wrote {}.", self.written), GOOD);
        page.say(0, format!("Open it in any text editor, then run `rankfile test {}`.", self.written), DIM);
    }
}

pub fn new(args: &args::New, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let path = PathBuf::from(format!("{}.rules", args.name.strip_suffix(".rules").unwrap_or(&args.name)));
    let written = path.to_string_lossy().into_owned();
    let name = fold_key(&path.file_stem().unwrap_or_default().to_string_lossy());
    if !name.starts_with(char::is_alphabetic) || name.contains(|c: char| !c.is_alphanumeric() && c != '_') {
        let error = Diagnostic::error("bad_name", format!("`{}` cannot be the name of a ruleset", args.name));
        return Err(error
            .help("begin with a letter, and use letters, digits and hyphens, as in `club-2025`")
            .into());
    }
    let unwritable = |error: std::io::Error| match error.kind() {
        ErrorKind::AlreadyExists => {
            Diagnostic::error("exists", format!("{written} is already there")).help("choose another name")
        }
        _ => disk::unwritable(&path, &error),
    };
    Rules::load(&Selection::new(&args.extends), &Disk)?;
    let folder = fs::canonicalize(Path::new(".").join(path.parent().unwrap_or(&path))).map_err(unwritable)?;
    let from_folder = |base: &String| {
        let path = fs::canonicalize(base)
            .ok()
            .filter(|_| base.contains('.'))
            .and_then(|real| pathdiff::diff_paths(real, &folder));
        path.map_or_else(|| base.clone(), |path| path.to_string_lossy().replace('\\', "/"))
    };
    let text = tools::starter::starter(&name, &args.extends.iter().map(from_folder).collect::<Vec<_>>());
    Rules::load(&Selection::new([&written]), &WithDraft(Source::new(&written, &text)))?;
    File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())).map_err(unwritable)?;
    terminal.print(&Written { format: FORMAT, written });
    Ok(())
}
