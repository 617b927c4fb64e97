//! The command that lays rule files out.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::{self, Format};
use super::disk;
use super::terminal::Terminal;
use crate::diagnostic::words::counted;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::report::page::{GOOD, PLAIN, Page, Printable};
use crate::results::FORMAT;
use crate::{limits, lsp, syntax};

#[derive(Serialize)]
struct Formatted {
    format: u32,
    /// Whether the changes were only looked for.
    check: bool,
    changed: Vec<String>,
    unchanged: Vec<String>,
    /// What standard input became.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

impl Printable for Formatted {
    fn write(&self, page: &mut Page) {
        if !self.check {
            self.changed.iter().for_each(|name| page.say(0, format!("Formatted {name}."), PLAIN));
        }
        if !self.unchanged.is_empty() {
            page.say(0, format!("{} needed no change.", counted(self.unchanged.len(), "file")), GOOD);
        }
    }
}

pub fn format(args: &args::FmtArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let (changed, unchanged) = Default::default();
    let mut done = Formatted { format: FORMAT, check: args.check, changed, unchanged, text: None };
    for typed in &args.files {
        for path in terminal.attempt(files(typed)).unwrap_or_default() {
            terminal.attempt(one(&path, &mut done));
        }
    }
    match (&done.text, terminal.format) {
        // Nothing else may be printed beside a filter's output.
        (Some(text), Format::Text) => terminal.verbatim(text),
        (None, Format::Text) if done.unchanged.is_empty() && (done.check || done.changed.is_empty()) => {}
        _ => terminal.print(&done),
    }
    Ok(())
}

/// A file, or the rule files anywhere in a folder.
fn files(typed: &Path) -> Result<Vec<PathBuf>, Diagnostics> {
    if !typed.is_dir() {
        return Ok(vec![typed.to_owned()]);
    }
    let found: Result<Vec<PathBuf>, _> = lsp::rule_files(typed, usize::MAX, usize::MAX).collect();
    let found = found.map_err(|error| unreadable(typed, &error.to_string()))?;
    if found.is_empty() {
        return Err(unreadable(typed, "it holds no `.rules` file").into());
    }
    Ok(found)
}

fn unreadable(path: &Path, why: &str) -> Diagnostic {
    Diagnostic::error("unreadable", format!("cannot read {}: {why}", path.display()))
}

fn one(path: &Path, done: &mut Formatted) -> Result<(), Diagnostics> {
    let is_piped = path == Path::new("-");
    let source = disk::source(&path.to_string_lossy(), limits::RULE_BYTES)?;
    let (text, name) = (syntax::format(&source)?, source.name().to_owned());
    if is_piped && !done.check {
        done.text = Some(text.clone());
    }
    if text == source.text() {
        done.unchanged.push(name);
        return Ok(());
    }
    if done.check {
        let same = text.lines().zip(source.text().split('\n')).take_while(|(new, old)| new == old).count();
        let message = format!("{name} is not formatted, from line {} on", same + 1);
        done.changed.push(name);
        let help = "run the same command without `--check`";
        return Err(Diagnostic::error("unformatted", message).help(help).into());
    }
    if !is_piped {
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(disk::unwritable(path, &std::io::ErrorKind::PermissionDenied.into()).into());
        }
        disk::write(path, &text)?;
    }
    done.changed.push(name);
    Ok(())
}
