//! The `rankfile` command.

fn main() -> std::process::ExitCode {
    rankfile::cli::main()
}
