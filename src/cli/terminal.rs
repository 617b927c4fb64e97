//! Results go to standard output, and diagnostics and progress to standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::args::Format;
use crate::diagnostic::words::visible;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::report::page::{Page, Printable, WIDTH};

pub struct Terminal {
    pub format: Format,
    has_printed: bool,
    has_failed: bool,
    /// What has been reported, so that several combats under one ruleset do not repeat its warnings.
    reported: Diagnostics,
}

fn width(size: Option<(terminal_size::Width, terminal_size::Height)>) -> usize {
    size.map_or(WIDTH, |(width, _)| usize::from(width.0).clamp(40, 120))
}

impl Terminal {
    pub fn new(format: Format) -> Self {
        Self { format, has_printed: false, has_failed: false, reported: Diagnostics::default() }
    }

    /// Prints a result in the format that was asked for.
    pub fn print(&mut self, result: &(impl Printable + Serialize)) {
        match self.format {
            Format::Json => self.json(result),
            Format::Text | Format::Markdown => self.text(result),
        }
    }

    pub fn json(&mut self, result: &impl Serialize) {
        // Results hold nothing that JSON cannot.
        self.write(&(serde_json::to_string(result).unwrap_or_default() + "\n"));
    }

    pub fn text(&mut self, result: &dyn Printable) {
        let gap = if self.has_printed { "\n" } else { "" };
        self.write(
            &(gap.to_owned() + &Page::of(result, width(terminal_size::terminal_size_of(io::stdout())), true)),
        );
    }

    /// Colours are taken out unless a terminal will show them.
    pub fn write(&mut self, text: &str) {
        self.send(anstream::stdout().lock(), text);
    }

    /// Prints a user's own file, byte for byte unless a terminal will show it.
    pub fn verbatim(&mut self, text: &str) {
        match io::stdout().is_terminal() {
            true => self.write(&text.lines().map(|line| visible(line) + "\n").collect::<String>()),
            false => self.send(io::stdout().lock(), text),
        }
    }

    fn send(&mut self, mut out: impl Write, text: &str) {
        self.has_printed = true;
        // A reader that has seen enough, such as `head`, is no failure.
        if let Err(error) = out.write_all(text.as_bytes()).and_then(|()| out.flush())
            && error.kind() != ErrorKind::BrokenPipe
        {
            self.report(&Diagnostic::error("unwritable", format!("cannot print the result: {error}")).into());
        }
    }

    /// Any error makes the command fail.
    pub fn report(&mut self, diagnostics: &Diagnostics) {
        self.has_failed |= diagnostics.has_errors();
        let mut fresh = diagnostics.clone();
        fresh.retain(|diagnostic| self.reported.iter().all(|old| old != diagnostic));
        if !fresh.is_empty() {
            // There is nowhere left to report a failure to report.
            let _ = anstream::stderr().write_all(
                fresh.render(width(terminal_size::terminal_size_of(io::stderr())), true).as_bytes(),
            );
            self.reported.append(fresh);
        }
    }

    /// Reports a failure, and lets the command go on to its next file.
    pub fn attempt<T>(&mut self, result: Result<T, Diagnostics>) -> Option<T> {
        result.map_err(|errors| self.report(&errors)).ok()
    }

    /// A bar that appears once it is told something, and goes when it is dropped.
    pub fn progress(&self, doing: &'static str) -> Option<Arc<dyn Fn(f64) + Send + Sync>> {
        const STEPS: f64 = 1000.0;
        let style = ProgressStyle::with_template("{msg} {bar:40.cyan} {percent}%")
            .ok()
            .filter(|_| io::stderr().is_terminal())?;
        let bar = std::sync::OnceLock::new();
        let make = move || {
            ProgressBar::new(STEPS as u64)
                .with_style(style.clone())
                .with_message(doing)
                .with_finish(ProgressFinish::AndClear)
        };
        Some(Arc::new(move |done| bar.get_or_init(&make).set_position((done * STEPS) as u64)))
    }

    pub fn finish(mut self, done: Result<(), Diagnostics>) -> ExitCode {
        self.attempt(done);
        if self.has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}
