//! `new`: starts a house-rule file, or a game with its first combat.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cli::args::NewArgs;
use crate::cli::files;
use crate::cli::loader::{DiskLoader, UnsavedLoader};
use crate::cli::terminal::Terminal;
use crate::combat::fold_key;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::disk::InterruptGuard;
use crate::report::page::{DIM, GOOD, PLAIN, Page, Printable, cell};
use crate::results::FORMAT;
use crate::run::{Rules, Selection};
use crate::starter;

#[derive(Serialize)]
struct NewReport {
    format: u32,
    /// The path of the new file.
    written: String,
    /// For a new game, the path of the combat file that was written too.
    #[serde(skip_serializing_if = "Option::is_none")]
    combat: Option<String>,
}

pub fn new(args: &NewArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let file_name = format!("{}.rules", args.name.strip_suffix(".rules").unwrap_or(&args.name));
    let path = PathBuf::from(&file_name);
    let name = fold_key(&path.file_stem().unwrap_or_default().to_string_lossy());
    if !is_identifier(&name) {
        let message = format!("`{}` cannot be the name of a ruleset", args.name);
        let help = "begin with a letter, and use letters, digits and hyphens, as in `club-2025`";
        return Err(Diagnostic::error("bad_name", message).help(help).into());
    }
    // Nothing is written unless the bases load, and then the new file too.
    Rules::load(&Selection::new(&args.extends), &DiskLoader)?;
    let bases: Vec<String> =
        args.extends.iter().map(|base| files::ruleset_relative_to(&path, base)).collect::<Result<_, _>>()?;
    let text = starter::starter(&name, &bases);
    Rules::load(&Selection::new([&file_name]), &UnsavedLoader { unsaved: Source::new(&file_name, &text) })?;
    let combat = write_files(&path, &text, starter::is_new_game(&bases))?;
    terminal.print(&NewReport { format: FORMAT, written: file_name, combat });
    Ok(())
}

/// Writes the rules and, for a new game, a combat, whose path it returns. It leaves both files or neither.
fn write_files(rules: &Path, text: &str, is_new_game: bool) -> Result<Option<String>, Diagnostic> {
    let _guard = InterruptGuard::new();
    files::create_new(rules, text)?;
    if !is_new_game {
        return Ok(None);
    }
    let combat = write_first_combat(rules);
    if combat.is_err() {
        // The rules would be in the way of a second try. The error to report is the combat's.
        let _ = fs::remove_file(rules);
    }
    combat.map(Some)
}

/// Writes a combat beside a new game's rules, under the first name that is free, and returns its path.
fn write_first_combat(rules: &Path) -> Result<String, Diagnostic> {
    let stem = rules.file_stem().unwrap_or_default().to_string_lossy();
    let mut path = rules.with_file_name(format!("{stem}-combat.toml"));
    let mut number = 1;
    while path.symlink_metadata().is_ok() {
        number += 1;
        path.set_file_name(format!("{stem}-combat-{number}.toml"));
    }
    files::create_new(&path, &starter::first_combat(&format!("{stem}.rules")))?;
    Ok(path.to_string_lossy().into_owned())
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Quotes a path for a shell, if it has a space.
fn as_argument(path: &str) -> String {
    if path.contains(' ') { format!("\"{path}\"") } else { path.to_owned() }
}

impl Printable for NewReport {
    fn write(&self, page: &mut Page) {
        let (path, rules) = (&self.written, as_argument(&self.written));
        let Some(combat) = &self.combat else {
            page.paragraph(0, format!("Wrote {path}."), GOOD);
            page.paragraph(0, format!("Open it in any text editor, then run `rankfile test {rules}`."), DIM);
            return;
        };
        page.paragraph(0, format!("Wrote a small game in {path}, and a combat for it in {combat}."), GOOD);
        page.paragraph(0, "Change them in any text editor. They run as they are:", DIM);
        let combat = as_argument(combat);
        let commands = [
            (format!("fight {combat}"), "plays a round"),
            (format!("odds {combat} --finish"), "says who wins"),
            (format!("resolve {combat}"), "scores a round from the table"),
            (format!("test {rules}"), "runs its examples"),
            (format!("book {rules} -o book.html"), "writes its rulebook"),
        ];
        page.table(
            2,
            &commands.map(|(command, job)| vec![cell(format!("rankfile {command}"), PLAIN), cell(job, DIM)]),
        );
    }
}
