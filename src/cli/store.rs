//! What `fetch` keeps beside a ruleset: its lock file, and a copy of each commit that is pinned there.

use std::fs;
use std::path::{Path, PathBuf};

use super::disk;
use crate::diagnostic::{Diagnostic, Source};
use crate::limits;
use crate::share::lock::{self, Files, Lock, Pin};

/// The folder of the copies. Each is one JSON file, so no path in a repository is ever a path on this disk.
const COPIES: &str = ".rankfile";

pub struct Store {
    ruleset: String,
    pub lock_file: PathBuf,
}

pub fn sources(files: &Files) -> Vec<Source> {
    files.iter().map(|(path, text)| Source::new(path, text)).collect()
}

impl Store {
    pub fn of(ruleset: &Source) -> Self {
        Self { ruleset: ruleset.name().to_owned(), lock_file: lock::beside(ruleset.name()).into() }
    }

    /// With no lock file, nothing is pinned.
    pub fn lock(&self) -> Result<Lock, String> {
        if !self.lock_file.exists() {
            return Ok(Lock::new(Vec::new()));
        }
        let text =
            disk::text(&self.lock_file, limits::RULE_BYTES).map_err(|why| format!("cannot be read ({why})"));
        text.and_then(|text| Lock::read(text.text()))
            .map_err(|why| format!("{} {why}\n{}", self.lock_file.display(), self.afresh()))
    }

    /// Advice for a pin that cannot be honoured.
    pub fn afresh(&self) -> String {
        format!("restore the lock file, or pin afresh with `rankfile fetch {} --update`", self.ruleset)
    }

    /// The files of a source, once they have been checked against its pin.
    pub fn pinned(&self, repository: &str, revision: &str) -> Result<Vec<Source>, String> {
        let files = match self.lock()?.find(repository, revision) {
            Some(pin) => self.copy(pin),
            None => Err("it has not been fetched".to_owned()),
        };
        files
            .map(|files| sources(&files))
            .map_err(|why| format!("{why}\nrun `rankfile fetch {}`", self.ruleset))
    }

    pub fn copy(&self, pin: &Pin) -> Result<Files, String> {
        let path = self.copy_file(pin);
        if !path.exists() {
            return Err("it is pinned, but has not been fetched to this folder".to_owned());
        }
        // JSON may spend several bytes on one.
        let text = disk::text(&path, limits::FETCHED_BYTES * 2).ok();
        let files = text.and_then(|text| serde_json::from_str(text.text()).ok());
        files
            .filter(|files| lock::content(files) == pin.content)
            .ok_or_else(|| format!("the fetched copy does not match the pin in {}", self.lock_file.display()))
    }

    pub fn keep(&self, pin: &Pin, files: &Files) -> Result<(), Diagnostic> {
        let folder = self.lock_file.with_file_name(COPIES);
        fs::create_dir_all(&folder).map_err(|error| disk::unwritable(&folder, &error))?;
        disk::write(&folder.join(".gitignore"), "*\n")?;
        disk::write(&self.copy_file(pin), &serde_json::to_string_pretty(files).unwrap_or_default())
    }

    fn copy_file(&self, pin: &Pin) -> PathBuf {
        self.lock_file.with_file_name(COPIES).join(Path::new(&pin.commit).with_extension("json"))
    }
}
