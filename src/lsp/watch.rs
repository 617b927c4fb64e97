//! Notices when another program, such as `fetch` or git, changes a file that a check has read.
//!
//! It polls, because many editors cannot watch files for a server, or do not by default.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use indexmap::IndexMap;

/// The time of a file's last change, and its length. `None` if there is no such file.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[derive(Default)]
pub struct WatchedFiles {
    stamps: RefCell<IndexMap<PathBuf, Stamp>>,
}

impl WatchedFiles {
    /// Watches a file or folder, which need not exist. Call it before reading, so that no change is missed.
    pub fn add(&self, path: PathBuf) {
        self.stamps.borrow_mut().entry(path).or_insert_with_key(|path| stamp(path));
    }

    pub fn clear(&self) {
        self.stamps.borrow_mut().clear();
    }

    pub fn have_changed(&self) -> bool {
        self.stamps.borrow().iter().any(|(path, old)| stamp(path) != *old)
    }
}
