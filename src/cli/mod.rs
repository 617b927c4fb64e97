//! The command. Only this module touches files, terminals and processes.

#![allow(clippy::disallowed_methods, reason = "this is where I/O belongs")]

mod args;
mod diff;
mod disk;
mod edit;
mod fetch;
mod format;
mod git;
mod play;
mod publish;
mod schema;
mod store;
mod terminal;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::diagnostic::Diagnostics;
use args::{Cli, Command, Format};
use terminal::Terminal;

/// Runs the command on this process's arguments.
pub fn main() -> ExitCode {
    let Cli { command, format } = Cli::parse();
    if format == Format::Markdown && !matches!(command, Command::Diff(_)) {
        Cli::command().error(ErrorKind::InvalidValue, "only `diff` takes `--format markdown`").exit();
    }
    let mut terminal = Terminal::new(format);
    let done = run(command, &mut terminal);
    terminal.finish(done)
}

fn run(command: Command, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    match command {
        Command::Resolve(args) => play::resolve(&args, terminal),
        Command::Fight(args) => play::fight(&args, terminal),
        Command::Odds(args) => play::odds(&args, terminal),
        Command::Check(args) => edit::check(&args, terminal),
        Command::Test(args) => edit::test(&args, terminal),
        Command::Show(args) => edit::show(&args, terminal),
        Command::Diff(args) => diff::diff(&args, terminal),
        Command::Schema(of) => schema::schema(&of, terminal),
        Command::List => edit::list(terminal),
        Command::New(args) => edit::new(&args, terminal),
        Command::Fetch(args) => fetch::fetch(&args, terminal),
        Command::Book(args) => publish::book(&args, terminal),
        Command::Bundle(args) => publish::bundle(&args, terminal),
        Command::Fmt(args) => format::format(&args, terminal),
        Command::Lsp { .. } => crate::lsp::serve(&disk::Disk),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
            terminal.write(&String::from_utf8_lossy(&script));
            Ok(())
        }
    }
}
