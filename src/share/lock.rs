//! The lock file, which pins each git source to a commit and to a hash of that commit's rule files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::layer::digest;
use crate::limits;
use crate::load::normalize_whitespace;

/// The version of the lock file's format.
const FORMAT: u32 = 1;
const PREAMBLE: &str =
    "# Written by `rankfile fetch`. Keep it beside its ruleset, and publish the two together.\n";

/// The text of each rule file and lock file in one commit, by its path.
pub type CommitFiles = BTreeMap<String, String>;

/// The rule files and lock files of one commit that are not fetched, by their paths.
pub type LeftOutFiles = BTreeMap<String, LeftOutReason>;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LeftOutReason {
    Link,
    TooLarge,
    NotText,
}

impl LeftOutReason {
    /// Words it as a loader's error.
    pub fn describe(self) -> String {
        match self {
            Self::Link => {
                "it is a symbolic link, and those are not fetched\nname the file that it leads to".to_owned()
            }
            Self::TooLarge => format!(
                "it is larger than the limit of {} MiB\nask its author to split it",
                limits::RULE_BYTES >> 20
            ),
            Self::NotText => "it is not plain UTF-8 text\nask its author to save it as UTF-8".to_owned(),
        }
    }
}

/// The contents of a lock file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Lock {
    format: u32,
    #[serde(default, rename = "source")]
    pub pins: Vec<Pin>,
}

/// What one revision of one repository resolved to.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pin {
    pub repository: String,
    /// The tag or commit, as the ruleset names it.
    #[serde(rename = "at")]
    pub revision: String,
    /// The full hash of the commit.
    pub commit: String,
    /// Whether `revision` is the full hash of an annotated tag, which is not that of its commit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub annotated_tag: bool,
    /// The [`content_hash`] of its files.
    #[serde(rename = "content")]
    pub content_hash: String,
}

impl Pin {
    pub fn is_for(&self, repository: &str, revision: &str) -> bool {
        self.repository == repository && self.revision == revision
    }
}

/// Returns the path of the lock file that belongs to a ruleset's main file.
pub fn path_for(ruleset: &str) -> String {
    format!("{}.lock", ruleset.strip_suffix(".rules").unwrap_or(ruleset))
}

/// Returns the folder beside a ruleset that holds the copies of its pinned commits.
pub fn copies_folder_for(ruleset: &str) -> PathBuf {
    Path::new(ruleset).with_file_name(".rankfile")
}

/// Hashes some files, ignoring line endings, byte-order marks, tabs and trailing spaces.
pub fn content_hash(files: &CommitFiles) -> String {
    let hashes = files
        .iter()
        .flat_map(|(path, text)| [path.clone(), normalize_whitespace(text)].map(|part| digest([part])));
    format!("sha256:{}", digest(hashes))
}

/// Returns whether this is the full SHA-1 or SHA-256 hash of a commit.
pub fn is_commit_hash(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Returns whether a revision is a full hash, and not that of this commit.
pub fn is_other_hash(revision: &str, commit: &str) -> bool {
    is_commit_hash(revision) && !revision.eq_ignore_ascii_case(commit)
}

impl Lock {
    pub fn new(mut pins: Vec<Pin>) -> Self {
        pins.sort();
        Self { format: FORMAT, pins }
    }

    pub fn empty() -> Self {
        Self::new(Vec::new())
    }

    /// The error is worded to follow the file's name, as in "is damaged".
    pub fn parse(text: &str) -> Result<Self, String> {
        let damaged = |error: toml::de::Error| format!("is damaged ({})", error.message());
        let table: toml::Table = toml::from_str(text).map_err(damaged)?;
        if let Some(format) = table.get("format").and_then(toml::Value::as_integer)
            && format != i64::from(FORMAT)
        {
            return Err(format!("has format {format}, and this release of rankfile reads format {FORMAT}"));
        }
        let lock: Self = table.try_into().map_err(damaged)?;
        if let Some(pin) = lock.pins.iter().find(|pin| !lock.is_valid(pin)) {
            return Err(format!("is damaged (the pin of `{}` does not name its one commit)", pin.revision));
        }
        Ok(lock)
    }

    /// A pin must name a commit, agree with a revision that is itself a commit, and not contradict another pin.
    fn is_valid(&self, pin: &Pin) -> bool {
        is_commit_hash(&pin.commit)
            && pin.annotated_tag == is_other_hash(&pin.revision, &pin.commit)
            && self.find(&pin.repository, &pin.revision) == Some(pin)
    }

    pub fn find(&self, repository: &str, revision: &str) -> Option<&Pin> {
        self.pins.iter().find(|pin| pin.is_for(repository, revision))
    }

    pub fn to_toml(&self) -> String {
        // Serialising cannot fail: a lock holds only strings and a number.
        PREAMBLE.to_owned() + &toml::to_string(self).unwrap_or_default()
    }
}
