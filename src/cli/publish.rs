//! The commands that write a pack out for other people.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args;
use super::disk::{self, Disk, WithDraft};
use super::store::Store;
use super::terminal::Terminal;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::load::Loader;
use crate::report::page::{DIM, GOOD, Page, Printable};
use crate::results::{FORMAT, Identity};
use crate::run::{Options, Rules, Selection};

/// The disk, with a note of each file that was read from it.
#[derive(Default)]
struct RecordingLoader(RefCell<Vec<PathBuf>>);

impl Loader for RecordingLoader {
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String> {
        Disk.load(path, from).inspect(|source| self.0.borrow_mut().push(source.name().into()))
    }

    fn shipped(&self, path: &str) -> Option<Source> {
        self.0.borrow_mut().extend(disk::stand_in(path));
        Disk.shipped(path)
    }

    fn fetched(&self, address: &str, at: &str, from: &Source, own: &Source) -> Result<Vec<Source>, String> {
        self.0.borrow_mut().push(Store::of(own).lock_file);
        Disk.fetched(address, at, from, own)
    }
}

impl RecordingLoader {
    fn write(&self, output: &str, text: &str) -> Result<(), Diagnostic> {
        let real = fs::canonicalize(output).ok();
        if real.is_some() && self.0.borrow().iter().any(|input| fs::canonicalize(input).ok() == real) {
            let error = Diagnostic::error(
                "exists",
                format!("{output} is one of the files that these rules are read from"),
            );
            return Err(error.help("give `-o` another name, so that nothing is lost"));
        }
        disk::write(Path::new(output), text)
    }
}

#[derive(Serialize)]
struct Published {
    format: u32,
    written: String,
    rules: Identity,
    /// The files in a bundle.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<String>,
}

impl Printable for Published {
    fn write(&self, page: &mut Page) {
        page.say(0, format!("Wrote {}: {}", self.written, self.rules.described()), GOOD);
        self.files.iter().for_each(|file| page.say(2, file, DIM));
    }
}

pub fn bundle(args: &args::BundleArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let inputs = RecordingLoader::default();
    let rules = Rules::load(&Selection::new([&args.pack]), &inputs)?;
    terminal.report(rules.warnings());
    let bundle = crate::share::bundle::bundle(&rules)?;
    let draft = WithDraft(Source::new(&args.output, &bundle.text));
    if !crate::share::bundle::agree(&rules, &Rules::load(&Selection::new(["bundle.rules"]), &draft)?) {
        let error = Diagnostic::error("bad_bundle", "one file cannot hold these rules as they are");
        return Err(error.help("give each ruleset and each file a name of its own, and try again").into());
    }
    inputs.write(&args.output, &bundle.text)?;
    let written = args.output.clone();
    terminal.print(&Published { format: FORMAT, written, rules: rules.identity(), files: bundle.files });
    Ok(())
}

pub fn book(args: &args::BookArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let inputs = RecordingLoader::default();
    let rules = Rules::load(&args.switches.select([&args.rules]), &inputs)?;
    terminal.report(rules.warnings());
    let options = Options { progress: terminal.progress("Working the examples"), ..args.effort.options() };
    let (page, warnings) = crate::book::book(&rules, options)?;
    terminal.report(&warnings);
    match &args.output {
        Some(written) => {
            inputs.write(written, &page)?;
            let (written, files) = (written.clone(), Vec::new());
            terminal.print(&Published { format: FORMAT, written, rules: rules.identity(), files });
        }
        None => terminal.write(&page),
    }
    Ok(())
}
