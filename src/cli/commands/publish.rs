//! `book` and `bundle`: the commands that write a pack out for other people.

use std::path::Path;

use serde::Serialize;

use crate::api::BookOptions;
use crate::cli::args::{BookArgs, BundleArgs, OutputFormat};
use crate::cli::loader::RecordingLoader;
use crate::cli::output;
use crate::cli::terminal::Terminal;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::report::page::{DIM, GOOD, Page, Printable};
use crate::results::{FORMAT, Identity};
use crate::run::{Rules, Selection};
use crate::share::seal::seal;

#[derive(Serialize)]
struct PublishReport<'a> {
    format: u32,
    /// The path of the book or the bundle.
    written: &'a str,
    rules: Identity,
    /// The files in a bundle.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<&'a str>,
}

pub fn bundle(args: &BundleArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let loader = RecordingLoader::default();
    let rules = Rules::load(&Selection::new([&args.pack]), &loader)?;
    terminal.report(rules.warnings());
    let bundle = rules.bundle_as(&args.output)?;
    write_unless_input("bundle", &args.output, bundle.text(), &loader)?;
    let files = bundle.file_names().collect();
    terminal.print(&PublishReport { format: FORMAT, written: &args.output, rules: rules.identity(), files });
    Ok(())
}

pub fn book(args: &BookArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let loader = RecordingLoader::default();
    let rules = Rules::load(&args.switches.select([&args.rules]), &loader)?;
    terminal.report(rules.warnings());
    let book = rules.book(&BookOptions {
        effort: args.effort.times,
        progress: terminal.progress_bar("Working the examples"),
        changes: args.changes,
    })?;
    terminal.report(book.warnings());
    let is_markdown = terminal.format == OutputFormat::Markdown
        || args.output.as_ref().is_some_and(|output| output.to_lowercase().ends_with(".md"));
    let text = if is_markdown { book.to_markdown() } else { book.text().to_owned() };
    let Some(output) = &args.output else {
        terminal.write(&text);
        return Ok(());
    };
    // Markdown is sealed only in a file, since some forums would show the comment.
    let text = if is_markdown { format!("{text}<!-- {} -->\n", seal("book", &text)) } else { text };
    write_unless_input("book", output, &text, &loader)?;
    if !is_markdown && let Some(warning) = misnamed_warning(output) {
        terminal.report(&warning.into());
    }
    terminal.print(&PublishReport {
        format: FORMAT,
        written: output,
        rules: rules.identity(),
        files: Vec::new(),
    });
    Ok(())
}

/// Warns if a book in HTML has been given the name of some other kind of file.
fn misnamed_warning(output: &str) -> Option<Diagnostic> {
    let ending = Path::new(output).extension()?.to_string_lossy().to_lowercase();
    let message = format!("{output} holds a web page, so it will not open as a .{ending} file");
    let help =
        "end the name in .html, or in .md for a forum; to get a PDF, open the page in a browser and print it";
    (!["html", "htm"].contains(&ending.as_str())).then(|| Diagnostic::warning("misnamed", message).help(help))
}

/// Writes a file, unless it is one that the rules were loaded from, or a person has written in it.
fn write_unless_input(
    command: &str,
    output: &str,
    text: &str,
    loader: &RecordingLoader,
) -> Result<(), Diagnostic> {
    let path = Path::new(output);
    if loader.has_read(path) {
        let message = format!("{output} is one of the files that these rules are read from");
        return Err(
            Diagnostic::error("exists", message).help("give `-o` another name, so that nothing is lost")
        );
    }
    output::write_unless_edited(command, "-o", path, text)
}

impl Printable for PublishReport<'_> {
    fn write(&self, page: &mut Page) {
        page.paragraph(0, format!("Wrote {}: {}", self.written, self.rules.full_label()), GOOD);
        for file in &self.files {
            page.paragraph(2, file, DIM);
        }
    }
}
