//! Prints results to standard output, and diagnostics and progress bars to standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use terminal_size::{Height, Width, terminal_size_of};

use super::args::OutputFormat;
use crate::api::ProgressCallback;
use crate::diagnostic::words::show_controls;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::report::page::{Page, Printable, WIDTH};

/// The command's output streams. It remembers whether an error was reported, which decides the exit code.
pub struct Terminal {
    pub format: OutputFormat,
    has_printed: bool,
    has_failed: bool,
    /// What has been reported, so that several combats under one ruleset do not repeat its warnings.
    reported: Diagnostics,
}

/// Returns the column at which to wrap text for a stream, given its size if it is a terminal.
fn wrap_width(size: Option<(Width, Height)>) -> usize {
    size.map_or(WIDTH, |(Width(columns), _)| usize::from(columns).clamp(40, 120))
}

impl Terminal {
    pub fn new(format: OutputFormat) -> Self {
        Self { format, has_printed: false, has_failed: false, reported: Diagnostics::default() }
    }

    /// Prints a result in the format that was asked for.
    pub fn print(&mut self, result: &(impl Printable + Serialize)) {
        match self.format {
            OutputFormat::Json => self.print_json(result),
            OutputFormat::Text | OutputFormat::Markdown | OutputFormat::Csv => self.print_text(result),
        }
    }

    pub fn print_json(&mut self, result: &impl Serialize) {
        // Serialising cannot fail: every map in a result has strings for keys.
        self.write(&(serde_json::to_string(result).unwrap_or_default() + "\n"));
    }

    /// Prints a result as text, with a blank line after any earlier one.
    pub fn print_text(&mut self, result: &dyn Printable) {
        let separator = if self.has_printed { "\n" } else { "" };
        let text = Page::render(result, wrap_width(terminal_size_of(io::stdout())), true);
        self.write(&format!("{separator}{text}"));
    }

    /// Writes to standard output. Colour codes are stripped unless a terminal will show them.
    pub fn write(&mut self, text: &str) {
        self.write_to(anstream::stdout().lock(), text);
    }

    /// Writes a user's file byte for byte, except that a terminal gets its control characters made visible.
    pub fn write_verbatim(&mut self, text: &str) {
        if io::stdout().is_terminal() {
            self.write(&text.lines().map(|line| show_controls(line) + "\n").collect::<String>());
        } else {
            self.write_to(io::stdout().lock(), text);
        }
    }

    fn write_to(&mut self, mut stream: impl Write, text: &str) {
        self.has_printed = true;
        // A broken pipe means that the reader, such as `head`, has seen enough.
        if let Err(error) = stream.write_all(text.as_bytes()).and_then(|()| stream.flush())
            && error.kind() != ErrorKind::BrokenPipe
        {
            self.report(&Diagnostic::error("unwritable", format!("cannot print the result: {error}")).into());
        }
    }

    /// Prints the diagnostics that have not been printed yet. Any error makes the command fail.
    pub fn report(&mut self, diagnostics: &Diagnostics) {
        self.has_failed |= diagnostics.has_errors();
        let mut unreported = diagnostics.clone();
        unreported.retain(|diagnostic| self.reported.iter().all(|old| old != diagnostic));
        if !unreported.is_empty() {
            let text = unreported.render(wrap_width(terminal_size_of(io::stderr())), true);
            // If standard error fails, there is nowhere left to say so.
            let _ = anstream::stderr().write_all(text.as_bytes());
            self.reported.append(unreported);
        }
    }

    /// Returns the value, or reports the errors so that the command can go on to its next input.
    pub fn ok_or_report<T>(&mut self, result: Result<T, Diagnostics>) -> Option<T> {
        result.inspect_err(|errors| self.report(errors)).ok()
    }

    /// Returns a callback that draws a progress bar, if standard error is a terminal. The bar appears at the
    /// first call, and is cleared when the callback is dropped.
    pub fn progress_bar(&self, label: &'static str) -> Option<ProgressCallback> {
        const STEPS: f64 = 1000.0;
        if !io::stderr().is_terminal() {
            return None;
        }
        let style = ProgressStyle::with_template("{msg} {bar:40.cyan} {percent}%").ok()?;
        let new_bar = move || {
            ProgressBar::new(STEPS as u64)
                .with_style(style.clone())
                .with_message(label)
                .with_finish(ProgressFinish::AndClear)
        };
        let bar = OnceLock::new();
        Some(Arc::new(move |done| bar.get_or_init(&new_bar).set_position((done * STEPS) as u64)))
    }

    pub fn exit_code(&self) -> ExitCode {
        if self.has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}
