//! The subcommands. Each reads files, calls the library and prints the result.
//!
//! A command returns an error that stops it. One that takes several inputs reports an error in one of them to
//! the terminal, and goes on to the next.

mod combat;
mod diff;
mod fetch;
mod format;
mod import;
mod inspect;
mod matchups;
mod new;
mod next;
mod publish;
mod schema;
mod vary;

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::{Cli, Command};
use super::loader::DiskLoader;
use super::terminal::Terminal;
use crate::diagnostic::Diagnostics;

pub fn run(command: Command, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    match command {
        Command::Resolve(args) => combat::resolve(&args, terminal),
        Command::Fight(args) => combat::fight(&args, terminal),
        Command::Odds(args) => combat::odds(&args, terminal),
        Command::Matchups(args) => matchups::matchups(&args, terminal),
        Command::Import(args) => import::import(&args, terminal),
        Command::Check(args) => inspect::check(&args, terminal),
        Command::Test(args) => inspect::test(&args, terminal),
        Command::Show(args) => inspect::show(&args, terminal),
        Command::List => inspect::list(terminal),
        Command::New(args) => new::new(&args, terminal),
        Command::Schema(kind) => schema::schema(&kind, terminal),
        Command::Book(args) => publish::book(&args, terminal),
        Command::Fetch(args) => fetch::fetch(&args, terminal),
        Command::Bundle(args) => publish::bundle(&args, terminal),
        Command::Diff(args) => diff::diff(&args, terminal),
        Command::Fmt(args) => format::format(&args, terminal),
        Command::Lsp { .. } => crate::lsp::serve(&DiskLoader),
        Command::Completions { shell } => completions(shell, terminal),
    }
}

fn completions(shell: Shell, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    terminal.write(&String::from_utf8_lossy(&script));
    Ok(())
}
