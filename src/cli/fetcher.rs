//! A loader that fetches and pins each git repository as a ruleset names it.
//!
//! Loading a pack through it finds every git source, those of fetched packs included. Nothing is written until
//! the whole pack has loaded. A source's commit is the first of these that exists:
//!
//! 1. the pin in the user's lock file, unless `--update` was given;
//! 2. the pin in the lock file that a fetched pack was published with;
//! 3. wherever the tag points now.

use std::cell::RefCell;

use indexmap::IndexMap;
use serde::Serialize;

use super::files;
use super::git::Repository;
use super::loader::DiskLoader;
use super::store::{self, FetchStore};
use crate::api::ProgressCallback;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::load::{Loader, remote};
use crate::share::lock::{self, CommitFiles, LeftOutFiles, Lock, Pin};

/// What to do about a source that the user's lock file already pins.
#[derive(Clone, Copy, PartialEq)]
pub enum PinPolicy {
    Keep,
    /// Pin it again, where its tag points now.
    Update,
}

/// A git source whose files are in hand.
#[derive(Serialize)]
pub struct FetchedSource {
    #[serde(flatten)]
    pub pin: Pin,
    /// `pinned`, `updated`, `restored` or `unchanged`.
    pub status: &'static str,
    #[serde(skip)]
    files: CommitFiles,
    #[serde(skip)]
    left_out: LeftOutFiles,
}

/// A lock file, once it is up to date.
#[derive(Serialize)]
pub struct SavedLock {
    /// Its path.
    pub lock: String,
    /// Whether it had to change.
    pub written: bool,
    pub sources: Vec<FetchedSource>,
}

/// The git sources that one of the user's rulesets has led to, which will make up its lock file.
pub struct PendingLock {
    store: FetchStore,
    old_lock: Lock,
    sources: Vec<FetchedSource>,
    /// The pins that fetched packs were published with.
    published_pins: Vec<Pin>,
}

pub struct Fetcher {
    policy: PinPolicy,
    /// By the name of the ruleset's main file.
    locks: RefCell<IndexMap<String, PendingLock>>,
    warnings: RefCell<Diagnostics>,
    progress: Option<ProgressCallback>,
}

impl Loader for Fetcher {
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String> {
        DiskLoader.load(path, from)
    }

    fn shipped(&self, path: &str) -> Option<Source> {
        DiskLoader.shipped(path)
    }

    fn fetched(&self, address: &str, at: &str, from: &Source, root: &Source) -> Result<Vec<Source>, String> {
        let mut locks = self.locks.borrow_mut();
        if !locks.contains_key(root.name()) {
            locks.insert(root.name().to_owned(), PendingLock::open(root, self.policy)?);
        }
        let pending = &mut locks[root.name()];
        let stated_pins = pending.published_lock(from)?.map_or_else(Vec::new, |lock| lock.pins);
        pending.published_pins.extend(stated_pins.iter().cloned());

        let index = match pending.sources.iter().position(|source| source.pin.is_for(address, at)) {
            Some(index) => index,
            None => {
                // A publisher's pin applies only where a fetched pack names the source, not where the user does.
                let published =
                    pending.published_pins.iter().find(|pin| from != root && pin.is_for(address, at));
                pending.sources.push(self.fetch(address, at, pending, published)?);
                pending.sources.len() - 1
            }
        };
        let source = &pending.sources[index];
        let disagrees = |pin: &Pin| pin.is_for(address, at) && pin.content_hash != source.pin.content_hash;
        if stated_pins.iter().any(disagrees) {
            let (pack, lock) = (from.name(), pending.store.lock_path.display());
            let message = format!("{pack} was published with another `{at}` of {address} than {lock} pins");
            let help = "the tag has been moved; name a commit to settle it";
            self.warnings.borrow_mut().push(Diagnostic::warning("moved_tag", message).help(help));
        }
        Ok(store::to_sources(&source.files))
    }

    fn why_left_out(&self, address: &str, at: &str, path: &str, root: &Source) -> Option<String> {
        let locks = self.locks.borrow();
        let source = locks.get(root.name())?.sources.iter().find(|source| source.pin.is_for(address, at))?;
        Some(source.left_out.get(path)?.describe())
    }
}

impl Fetcher {
    pub fn new(policy: PinPolicy, progress: Option<ProgressCallback>) -> Self {
        Self { policy, locks: RefCell::default(), warnings: RefCell::default(), progress }
    }

    /// Returns the locks to save, and adds the warnings to `diagnostics`.
    pub fn finish(self, diagnostics: &mut Diagnostics) -> Vec<PendingLock> {
        diagnostics.append(self.warnings.into_inner());
        self.locks.into_inner().into_values().collect()
    }

    /// Gets a source's files from the stored copy if that is sound, and otherwise from git.
    fn fetch(
        &self,
        repository: &str,
        revision: &str,
        pending: &PendingLock,
        published_pin: Option<&Pin>,
    ) -> Result<FetchedSource, String> {
        let store = &pending.store;
        let old_pin = pending.old_lock.find(repository, revision);
        let kept_pin = if self.policy == PinPolicy::Keep { old_pin } else { None };
        if let Some(pin) = kept_pin
            && let Ok(files) = store.read_copy(pin)
        {
            return Ok(FetchedSource {
                pin: pin.clone(),
                status: "unchanged",
                files,
                left_out: store.read_left_out(pin),
            });
        }
        let required_pin = kept_pin.or(published_pin);
        let broken_pin = |problem: &str| match kept_pin {
            Some(_) => format!("{problem} {} pins\n{}", store.lock_path.display(), store.repin_advice()),
            None => {
                format!("{problem} the pack which names it pins\nask that pack's author for a new release")
            }
        };

        self.report_progress(0.0);
        let git = Repository::open(repository)?;
        self.report_progress(0.3);
        // A full hash cannot move, so no stranger's pin may say where it leads.
        let followed_pin = if lock::is_commit_hash(revision) { kept_pin } else { required_pin };
        let Some(commit) = git.fetch_revision(followed_pin.map_or(revision, |pin| &pin.commit))? else {
            return Err(match required_pin {
                Some(_) => broken_pin("the repository lacks the commit that"),
                None => {
                    format!("the repository has no tag or commit `{revision}`\n{}", git.suggest_tag(revision))
                }
            });
        };
        self.report_progress(0.8);
        let (files, left_out) = git.read_files(&commit)?;
        let pin = Pin {
            repository: repository.to_owned(),
            revision: revision.to_owned(),
            annotated_tag: lock::is_other_hash(revision, &commit),
            commit,
            content_hash: lock::content_hash(&files),
        };
        if required_pin.is_some_and(|required| required.content_hash != pin.content_hash) {
            return Err(broken_pin("the commit does not hold what"));
        }
        let status = match old_pin {
            None => "pinned",
            Some(_) if self.policy == PinPolicy::Keep => "restored",
            Some(old) if *old == pin => "unchanged",
            Some(_) => "updated",
        };
        Ok(FetchedSource { pin, status, files, left_out })
    }

    fn report_progress(&self, done: f64) {
        if let Some(progress) = &self.progress {
            progress(done);
        }
    }
}

impl PendingLock {
    /// Reads a ruleset's lock file. An update starts again from nothing if the file is damaged.
    fn open(ruleset: &Source, policy: PinPolicy) -> Result<Self, String> {
        let store = FetchStore::beside(ruleset);
        let old_lock = match store.read_lock() {
            Err(_) if policy == PinPolicy::Update => Lock::empty(),
            result => result?,
        };
        Ok(Self { store, old_lock, sources: Vec::new(), published_pins: Vec::new() })
    }

    /// Returns the lock file that was published beside a ruleset, if that ruleset was fetched.
    fn published_lock(&self, ruleset: &Source) -> Result<Option<Lock>, String> {
        for FetchedSource { pin, files, .. } in &self.sources {
            let folder = remote::folder(&pin.repository, &pin.revision) + "/";
            // Two repositories may get the same folder name, so the ruleset's text must match too.
            if let Some(path) = ruleset.name().strip_prefix(&folder)
                && files.get(path).is_some_and(|text| text == ruleset.text())
                && let Some(text) = files.get(&lock::path_for(path))
            {
                return Lock::parse(text).map(Some).map_err(|problem| {
                    format!("{} {problem}\nask its author for a new release", lock::path_for(ruleset.name()))
                });
            }
        }
        Ok(None)
    }

    /// Writes any missing copies, and then the lock file, which therefore never pins a commit that has no copy.
    pub fn save(self) -> Result<SavedLock, Diagnostic> {
        let Self { store, old_lock, sources, .. } = self;
        for source in &sources {
            if store.read_copy(&source.pin).is_err() {
                store.write_copy(&source.pin, &source.files, &source.left_out)?;
            }
        }
        let new_lock = Lock::new(sources.iter().map(|source| source.pin.clone()).collect());
        let written = new_lock != old_lock;
        if written {
            files::write_atomically(&store.lock_path, &new_lock.to_toml())?;
        }
        Ok(SavedLock { lock: store.lock_path.display().to_string(), written, sources })
    }
}
