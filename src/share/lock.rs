//! The lock file, which pins each git source to a commit and to what that commit holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::layer::digest;
use crate::load::evened;

const FORMAT: u32 = 1;
const HEADING: &str =
    "# Written by `rankfile fetch`. Keep it beside its ruleset, and publish the two together.\n";

/// The rule files and lock files of one commit: each one's text, by its path.
pub type Files = BTreeMap<String, String>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Lock {
    format: u32,
    #[serde(default, rename = "source")]
    pub pins: Vec<Pin>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pin {
    pub repository: String,
    /// The tag or commit, as the ruleset names it.
    pub at: String,
    pub commit: String,
    pub content: String,
}

/// The lock file that goes with a ruleset's main file.
pub fn beside(ruleset: &str) -> String {
    format!("{}.lock", ruleset.strip_suffix(".rules").unwrap_or(ruleset))
}

/// A hash that no line ending, byte-order mark, tab or trailing space changes.
pub fn content(files: &Files) -> String {
    format!(
        "sha256:{}",
        digest(files.iter().flat_map(|(path, text)| [path.clone(), evened(text)].map(|it| digest([it]))))
    )
}

/// Whether it is the whole name of a commit.
pub fn is_commit(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Lock {
    pub fn new(mut pins: Vec<Pin>) -> Self {
        pins.sort();
        Self { format: FORMAT, pins }
    }

    /// The error says what is wrong with it.
    pub fn read(text: &str) -> Result<Self, String> {
        let damaged = |error: toml::de::Error| format!("is damaged ({})", error.message());
        let table: toml::Table = toml::from_str(text).map_err(damaged)?;
        if let Some(format) =
            table.get("format").and_then(toml::Value::as_integer).filter(|it| *it != i64::from(FORMAT))
        {
            return Err(format!("has format {format}, and this release of rankfile reads format {FORMAT}"));
        }
        let lock: Self = table.try_into().map_err(damaged)?;
        let is_sound = |pin: &Pin| {
            is_commit(&pin.commit)
                && (!is_commit(&pin.at) || pin.at.eq_ignore_ascii_case(&pin.commit))
                && lock.find(&pin.repository, &pin.at) == Some(pin)
        };
        match lock.pins.iter().find(|pin| !is_sound(pin)) {
            Some(pin) => Err(format!("is damaged (the pin of `{}` does not name its one commit)", pin.at)),
            None => Ok(lock),
        }
    }

    pub fn find(&self, repository: &str, revision: &str) -> Option<&Pin> {
        self.pins.iter().find(|pin| pin.repository == repository && pin.at == revision)
    }

    pub fn text(&self) -> String {
        // A lock holds nothing that TOML cannot.
        HEADING.to_owned() + &toml::to_string(self).unwrap_or_default()
    }
}
