//! The `fetch` command: loads a pack through a loader that gets and pins each repository as it is named.

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use super::args;
use super::disk::{self, Disk};
use super::git::Repository;
use super::store::{self, Store};
use super::terminal::Terminal;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::load::{self, Loader, remote};
use crate::report::page::{BOLD, DIM, GOOD, PLAIN, Page, Printable, cell};
use crate::results::FORMAT;
use crate::share::lock::{self, Files, Lock, Pin};

/// How much of a commit's name is printed.
const SHORT: usize = 8;

#[derive(Serialize)]
struct Fetched {
    format: u32,
    pack: String,
    locks: Vec<Locked>,
}

#[derive(Serialize)]
struct Locked {
    lock: String,
    written: bool,
    sources: Vec<Pinned>,
}

#[derive(Serialize)]
struct Pinned {
    #[serde(flatten)]
    pin: Pin,
    /// `pinned`, `updated`, `restored` or `unchanged`.
    status: &'static str,
    #[serde(skip)]
    files: Files,
}

/// What one of the user's rulesets has led to.
struct FetchedSources {
    store: Store,
    old: Lock,
    sources: Vec<Pinned>,
    /// The pins that fetched packs were published with.
    published: Vec<Pin>,
}

struct Fetcher {
    update: bool,
    hauls: RefCell<IndexMap<String, FetchedSources>>,
    warnings: RefCell<Diagnostics>,
    progress: Option<Arc<dyn Fn(f64) + Send + Sync>>,
}

impl Loader for Fetcher {
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String> {
        Disk.load(path, from)
    }

    fn shipped(&self, path: &str) -> Option<Source> {
        Disk.shipped(path)
    }

    fn fetched(&self, address: &str, at: &str, from: &Source, own: &Source) -> Result<Vec<Source>, String> {
        let mut hauls = self.hauls.borrow_mut();
        if !hauls.contains_key(own.name()) {
            let store = Store::of(own);
            let old =
                store.lock().or_else(|why| if self.update { Ok(Lock::new(Vec::new())) } else { Err(why) })?;
            hauls.insert(
                own.name().to_owned(),
                FetchedSources { store, old, sources: Vec::new(), published: Vec::new() },
            );
        }
        let haul = &mut hauls[own.name()];
        let is_it = |pin: &Pin| pin.repository == address && pin.at == at;
        let stated = haul.lock_of(from)?.map_or_else(Vec::new, |lock| lock.pins);
        haul.published.extend(stated.iter().cloned());
        let index = match haul.sources.iter().position(|source| is_it(&source.pin)) {
            Some(index) => index,
            None => {
                let published = haul.published.iter().find(|pin| from != own && is_it(pin));
                haul.sources.push(self.get(address, at, haul, published)?);
                haul.sources.len() - 1
            }
        };
        let Pinned { pin, files, .. } = &haul.sources[index];
        if stated.iter().any(|theirs| is_it(theirs) && theirs.content != pin.content) {
            let (pack, lock) = (from.name(), haul.store.lock_file.display());
            let message = format!("{pack} was published with another `{at}` of {address} than {lock} pins");
            let warning = Diagnostic::warning("moved_tag", message);
            self.warnings
                .borrow_mut()
                .push(warning.help("the tag has been moved; name a commit to settle it"));
        }
        Ok(store::sources(files))
    }
}

impl Fetcher {
    fn get(
        &self,
        repository: &str,
        revision: &str,
        haul: &FetchedSources,
        published: Option<&Pin>,
    ) -> Result<Pinned, String> {
        let old = haul.old.find(repository, revision);
        let own = old.filter(|_| !self.update);
        if let Some(pin) = own
            && let Ok(files) = haul.store.copy(pin)
        {
            return Ok(Pinned { pin: pin.clone(), status: "unchanged", files });
        }
        let tell = |done| self.progress.iter().for_each(|progress| progress(done));
        tell(0.0);
        let git = Repository::open(repository)?;
        tell(0.3);
        let wanted = own.or(published);
        let broken = |what: &str| match own {
            Some(_) => format!("{what} {} pins\n{}", haul.store.lock_file.display(), haul.store.afresh()),
            None => format!("{what} the pack which names it pins\nask that pack's author for a new release"),
        };
        let commit = git.commit(wanted.map_or(revision, |pin| &pin.commit))?.ok_or_else(|| match wanted {
            Some(_) => broken("the repository lacks the commit that"),
            None => format!("the repository has no tag or commit `{revision}`\n{}", git.near(revision)),
        })?;
        tell(0.8);
        let files = git.files(&commit)?;
        let pin = Pin {
            repository: repository.to_owned(),
            at: revision.to_owned(),
            commit,
            content: lock::content(&files),
        };
        if wanted.is_some_and(|wanted| wanted.content != pin.content) {
            return Err(broken("the commit does not hold what"));
        }
        let status = match old {
            None => "pinned",
            Some(_) if !self.update => "restored",
            Some(old) if *old == pin => "unchanged",
            Some(_) => "updated",
        };
        Ok(Pinned { pin, status, files })
    }
}

impl FetchedSources {
    /// The lock file that was published beside a fetched ruleset.
    fn lock_of(&self, ruleset: &Source) -> Result<Option<Lock>, String> {
        let text = self.sources.iter().find_map(|Pinned { pin, files, .. }| {
            let path = ruleset.name().strip_prefix(&(remote::folder(&pin.repository, &pin.at) + "/"))?;
            files
                .get(&lock::beside(path))
                .filter(|_| files.get(path).is_some_and(|text| text == ruleset.text()))
        });
        let lock = text.map(|text| Lock::read(text)).transpose();
        lock.map_err(|why| {
            format!("{} {why}\nask its author for a new release", lock::beside(ruleset.name()))
        })
    }

    /// The lock file is written last, so that it never names what is not there.
    fn keep(self) -> Result<Locked, Diagnostic> {
        let Self { store, old, sources, .. } = self;
        for Pinned { pin, files, .. } in sources.iter().filter(|source| store.copy(&source.pin).is_err()) {
            store.keep(pin, files)?;
        }
        let new = Lock::new(sources.iter().map(|source| source.pin.clone()).collect());
        let written = new != old;
        if written {
            disk::write(&store.lock_file, &new.text())?;
        }
        Ok(Locked { lock: store.lock_file.display().to_string(), written, sources })
    }
}

pub fn fetch(args: &args::FetchArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let (hauls, warnings) = Default::default();
    let fetcher = Fetcher { update: args.update, hauls, warnings, progress: terminal.progress("Fetching") };
    let mut found = Diagnostics::default();
    load::load(std::slice::from_ref(&args.pack), &fetcher, &mut found);
    drop(fetcher.progress);
    found.append(fetcher.warnings.into_inner());
    terminal.report(&found.checked()?);
    let locks =
        fetcher.hauls.into_inner().into_values().map(FetchedSources::keep).collect::<Result<_, _>>()?;
    terminal.print(&Fetched { format: FORMAT, pack: args.pack.clone(), locks });
    Ok(())
}

impl Printable for Fetched {
    fn write(&self, page: &mut Page) {
        if self.locks.is_empty() {
            page.say(
                0,
                format!("{} names no git repository, so there is nothing to fetch.", self.pack),
                PLAIN,
            );
        }
        for Locked { lock, written, sources } in &self.locks {
            for Pinned { pin, status, .. } in sources {
                let source = cell(format!("{} at {}", pin.repository, pin.at), PLAIN);
                page.line(
                    0,
                    &[
                        cell(format!("{status:11}"), BOLD),
                        source,
                        cell(format!("  {}", &pin.commit[..SHORT]), DIM),
                    ],
                );
            }
            page.say(
                0,
                if *written { format!("Wrote {lock}.") } else { format!("{lock} is as it was.") },
                GOOD,
            );
        }
    }
}
