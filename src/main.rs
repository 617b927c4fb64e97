//! The `rankfile` command.

// A short command spends a quarter of its time in the system's allocator and its page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    rankfile::cli::main()
}
