//! `new`: starts a house-rule file.

use std::path::PathBuf;

use serde::Serialize;

use crate::cli::args::NewArgs;
use crate::cli::files;
use crate::cli::loader::{DiskLoader, UnsavedLoader};
use crate::cli::terminal::Terminal;
use crate::combat::fold_key;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::report::page::{DIM, GOOD, Page, Printable};
use crate::results::FORMAT;
use crate::run::{Rules, Selection};
use crate::starter;

#[derive(Serialize)]
struct NewReport {
    format: u32,
    /// The path of the new file.
    written: String,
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
    files::create_new(&path, &text)?;
    terminal.print(&NewReport { format: FORMAT, written: file_name });
    Ok(())
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl Printable for NewReport {
    fn write(&self, page: &mut Page) {
        let path = &self.written;
        page.paragraph(0, format!("Wrote {path}."), GOOD);
        let quote = if path.contains(' ') { "\"" } else { "" };
        page.paragraph(
            0,
            format!("Open it in any text editor, then run `rankfile test {quote}{path}{quote}`."),
            DIM,
        );
    }
}
