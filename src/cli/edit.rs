//! The commands that work on rule files.

use std::path::PathBuf;

use serde::Serialize;

use super::args;
use super::disk::{self, Disk, WithDraft};
use super::terminal::Terminal;
use crate::combat::fold_key;
use crate::diagnostic::words::counted;
use crate::diagnostic::{Diagnostic, Diagnostics, Severity, Source};
use crate::report::page::{BAD, DIM, GOOD, Page, Printable};
use crate::results::FORMAT;
use crate::run::{Options, Rules, Selection};

#[derive(Serialize)]
struct Checked<'a> {
    format: u32,
    checked: &'a str,
    errors: usize,
    warnings: usize,
    diagnostics: Diagnostics,
}

impl Printable for Checked<'_> {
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

pub fn check(args: &args::CheckArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    for name in &args.rules {
        let diagnostics = crate::verify::mistakes::loaded(&args.switches.select([name]), &Disk);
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

pub fn test(args: &args::TestArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    for name in &args.of.rules {
        let Some(rules) = terminal.attempt(Rules::load(&args.of.switches.select([name]), &Disk)) else {
            continue;
        };
        terminal.report(rules.warnings());
        let mut tested = crate::verify::test::test(&rules, &args.effort.options());
        if args.coverage {
            let covered = tested
                .cover(&rules, &Options { progress: terminal.progress("Covering"), ..args.effort.options() });
            terminal.attempt(covered);
        }
        let mut errors = Diagnostics::default();
        tested.examples.iter().for_each(|verdict| errors.append(verdict.errors.clone()));
        terminal.report(&errors);
        terminal.print(&tested);
    }
    Ok(())
}

pub fn show(args: &args::ShowArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let rules = Rules::load(&args.switches.select([&args.rules]), &Disk)?;
    terminal.report(rules.warnings());
    terminal.print(&crate::show::show(&rules, &args.words)?);
    Ok(())
}

pub fn list(terminal: &mut Terminal) -> Result<(), Diagnostics> {
    terminal.print(&crate::catalogue::catalogue(&Disk)?);
    Ok(())
}

#[derive(Serialize)]
struct Written {
    format: u32,
    written: String,
}

impl Printable for Written {
    fn write(&self, page: &mut Page) {
        page.say(0, format!("Wrote {}.", self.written), GOOD);
        let quote = if self.written.contains(' ') { "\"" } else { "" };
        page.say(
            0,
            format!("Open it in any text editor, then run `rankfile test {quote}{}{quote}`.", self.written),
            DIM,
        );
    }
}

pub fn new(args: &args::NewArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let path = PathBuf::from(format!("{}.rules", args.name.strip_suffix(".rules").unwrap_or(&args.name)));
    let written = path.to_string_lossy().into_owned();
    let name = fold_key(&path.file_stem().unwrap_or_default().to_string_lossy());
    if !name.starts_with(char::is_alphabetic) || name.contains(|c: char| !c.is_alphanumeric() && c != '_') {
        let error = Diagnostic::error("bad_name", format!("`{}` cannot be the name of a ruleset", args.name));
        return Err(error
            .help("begin with a letter, and use letters, digits and hyphens, as in `club-2025`")
            .into());
    }
    Rules::load(&Selection::new(&args.extends), &Disk)?;
    let bases = args.extends.iter().map(|base| disk::seen_from(&path, base));
    let text = crate::starter::starter(&name, &bases.collect::<Result<Vec<_>, _>>()?);
    Rules::load(&Selection::new([&written]), &WithDraft(Source::new(&written, &text)))?;
    disk::create(&path, &text)?;
    terminal.print(&Written { format: FORMAT, written });
    Ok(())
}
