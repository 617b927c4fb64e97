//! `fetch`: gets the git repositories that a pack extends, and pins them in its lock file.

use serde::Serialize;

use crate::cli::args::FetchArgs;
use crate::cli::fetcher::{FetchedSource, Fetcher, PendingLock, PinPolicy, SavedLock};
use crate::cli::terminal::Terminal;
use crate::diagnostic::Diagnostics;
use crate::load;
use crate::report::page::{BOLD, DIM, GOOD, PLAIN, Page, Printable, cell};
use crate::results::FORMAT;
use crate::syntax::Examples;

/// How many digits of a commit's hash are printed.
const SHORT_HASH: usize = 8;

#[derive(Serialize)]
struct FetchReport {
    format: u32,
    pack: String,
    locks: Vec<SavedLock>,
}

pub fn fetch(args: &FetchArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let policy = if args.update { PinPolicy::Update } else { PinPolicy::Keep };
    let fetcher = Fetcher::new(policy, terminal.progress_bar("Fetching"));
    let mut diagnostics = Diagnostics::default();
    load::load(std::slice::from_ref(&args.pack), Examples::Parse, &fetcher, &mut diagnostics);
    let pending = fetcher.finish(&mut diagnostics);
    terminal.report(&diagnostics.into_result()?);
    let locks = pending.into_iter().map(PendingLock::save).collect::<Result<_, _>>()?;
    terminal.print(&FetchReport { format: FORMAT, pack: args.pack.clone(), locks });
    Ok(())
}

impl Printable for FetchReport {
    fn write(&self, page: &mut Page) {
        if self.locks.is_empty() {
            let text = format!("{} names no git repository, so there is nothing to fetch.", self.pack);
            page.paragraph(0, text, PLAIN);
        }
        for SavedLock { lock, written, sources } in &self.locks {
            for FetchedSource { pin, status, .. } in sources {
                let cells = [
                    cell(format!("{status:11}"), BOLD),
                    cell(format!("{} at {}", pin.repository, pin.revision), PLAIN),
                    cell(format!("  {}", &pin.commit[..SHORT_HASH]), DIM),
                ];
                page.line(0, &cells);
            }
            let text = if *written { format!("Wrote {lock}.") } else { format!("{lock} is as it was.") };
            page.paragraph(0, text, GOOD);
        }
    }
}
