//! What `fetch` stores beside a ruleset: its lock file, and a copy of each commit that is pinned there.

use std::fs;
use std::path::PathBuf;

use super::files;
use crate::diagnostic::{Diagnostic, Source};
use crate::limits;
use crate::share::lock::{self, CommitFiles, LeftOutFiles, LeftOutReason, Lock, Pin};

/// One ruleset's lock file and copies. Errors are a loader's: a few words, with advice on a second line.
///
/// Each commit is one JSON file, so a path in a repository never becomes a path on this disk.
pub struct FetchStore {
    /// The path of the ruleset's main file.
    ruleset: String,
    pub lock_path: PathBuf,
}

pub fn to_sources(files: &CommitFiles) -> Vec<Source> {
    files.iter().map(|(path, text)| Source::new(path, text)).collect()
}

impl FetchStore {
    pub fn beside(ruleset: &Source) -> Self {
        Self { ruleset: ruleset.name().to_owned(), lock_path: lock::path_for(ruleset.name()).into() }
    }

    /// Reads the lock file. If there is none, nothing is pinned.
    pub fn read_lock(&self) -> Result<Lock, String> {
        if !self.lock_path.exists() {
            return Ok(Lock::empty());
        }
        let lock = match files::read_text(&self.lock_path, limits::RULE_BYTES) {
            Ok(source) => Lock::parse(source.text()),
            Err(reason) => Err(format!("cannot be read ({reason})")),
        };
        lock.map_err(|problem| format!("{} {problem}\n{}", self.lock_path.display(), self.repin_advice()))
    }

    /// Returns the advice for a lock file or a pin that cannot be honoured.
    pub fn repin_advice(&self) -> String {
        format!("restore the lock file, or pin afresh with `rankfile fetch {} --update`", self.ruleset)
    }

    /// Reads the files of a git source, as the lock file pins it.
    pub fn read_pinned(&self, repository: &str, revision: &str) -> Result<Vec<Source>, String> {
        let copy = match self.read_lock()?.find(repository, revision) {
            Some(pin) => self.read_copy(pin),
            None => Err("it has not been fetched".to_owned()),
        };
        let files = copy.map_err(|reason| format!("{reason}\nrun `rankfile fetch {}`", self.ruleset))?;
        Ok(to_sources(&files))
    }

    /// Reads the copy of a commit, and checks it against the pin's hash.
    pub fn read_copy(&self, pin: &Pin) -> Result<CommitFiles, String> {
        let path = self.copy_path(pin);
        if !path.exists() {
            return Err("it is pinned, but has not been fetched to this folder".to_owned());
        }
        // The limit is doubled to allow for JSON's escapes.
        if let Ok(json) = files::read_text(&path, limits::FETCHED_BYTES * 2)
            && let Ok(files) = serde_json::from_str(json.text())
            && lock::content_hash(&files) == pin.content_hash
        {
            return Ok(files);
        }
        Err(format!("the fetched copy does not match the pin in {}", self.lock_path.display()))
    }

    /// Returns why a file of a pinned git source is missing from its copy, if it was left out.
    pub fn left_out(&self, repository: &str, revision: &str, path: &str) -> Option<LeftOutReason> {
        self.read_left_out(self.read_lock().ok()?.find(repository, revision)?).get(path).copied()
    }

    /// The list only improves a message, so one that is missing or damaged counts as empty.
    pub fn read_left_out(&self, pin: &Pin) -> LeftOutFiles {
        let json = files::read_text(&self.left_out_path(pin), limits::RULE_BYTES).ok();
        json.and_then(|json| serde_json::from_str(json.text()).ok()).unwrap_or_default()
    }

    pub fn write_copy(
        &self,
        pin: &Pin,
        contents: &CommitFiles,
        left_out: &LeftOutFiles,
    ) -> Result<(), Diagnostic> {
        let folder = lock::copies_folder_for(&self.ruleset);
        fs::create_dir_all(&folder).map_err(|error| files::unwritable(&folder, &error))?;
        files::write_atomically(&folder.join(".gitignore"), "*\n")?;
        if !left_out.is_empty() {
            let json = serde_json::to_string_pretty(left_out).unwrap_or_default();
            files::write_atomically(&self.left_out_path(pin), &json)?;
        }
        let json = serde_json::to_string_pretty(contents).unwrap_or_default();
        files::write_atomically(&self.copy_path(pin), &json)
    }

    fn copy_path(&self, pin: &Pin) -> PathBuf {
        lock::copies_folder_for(&self.ruleset).join(format!("{}.json", pin.commit))
    }

    fn left_out_path(&self, pin: &Pin) -> PathBuf {
        self.copy_path(pin).with_extension("left-out.json")
    }
}
