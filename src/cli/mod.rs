//! The `rankfile` command. Only this module, `lsp` and `disk` touch files, terminals and processes.

#![allow(clippy::disallowed_methods, reason = "this is where I/O belongs")]

// Each module imports only those above it.
mod args;

mod terminal;

mod files;

mod output;

mod store;

mod git;

mod loader;

mod columns;

mod fetcher;

mod commands;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use args::{Cli, Command, OutputFormat};
use terminal::Terminal;

/// Runs the command on this process's arguments.
pub fn main() -> ExitCode {
    // The shells of Windows leave it to each program to expand `*.toml`.
    let Cli { command, format } = Cli::parse_from(wild::args_os());
    if format == OutputFormat::Markdown && !matches!(command, Command::Diff(_) | Command::Book(_)) {
        Cli::command()
            .error(ErrorKind::InvalidValue, "only `diff` and `book` take `--format markdown`")
            .exit();
    }
    if format == OutputFormat::Csv && !matches!(command, Command::Matchups(_)) {
        Cli::command().error(ErrorKind::InvalidValue, "only `matchups` takes `--format csv`").exit();
    }
    let mut terminal = Terminal::new(format);
    if let Err(errors) = commands::run(command, &mut terminal) {
        terminal.report(&errors);
    }
    terminal.exit_code()
}
