//! The shipped rules as earlier releases had them, for packs that pin a version or need something that has gone.
//!
//! A release's files are shipped under a folder named after its version, as in `1.0.0/whfb6.rules`. It has no
//! `core`, because that ruleset belongs to the interpreter.

use super::{CORE, Loader};
use crate::diagnostic::words::joined;
use crate::diagnostic::{Diagnostic, Span};

/// The version of the rules under `rules/`.
pub const CURRENT_VERSION: &str = "1.1.0";

/// The frozen rules of one release.
#[derive(Debug, PartialEq)]
pub struct Release {
    pub version: &'static str,
    /// Every file, each below a `bundled file` line.
    bundle: &'static str,
    /// A TOML table of what to write in place of each name that has gone since.
    advice: &'static str,
}

/// Newest first.
pub const RELEASES: &[Release] = &[Release {
    version: "1.0.0",
    bundle: include_str!("../../rules/releases/1.0.0.bundle"),
    advice: include_str!("../../rules/releases/1.0.0.toml"),
}];

impl Release {
    /// Returns the release with this version, or `None` if that is the current one.
    pub fn with_version(version: &str, span: Option<&Span>) -> Result<Option<&'static Self>, Diagnostic> {
        let version = version.trim();
        let release = RELEASES.iter().find(|release| release.version == version);
        if release.is_some() || version == CURRENT_VERSION {
            return Ok(release);
        }
        let versions = RELEASES.iter().rev().map(|release| release.version).chain([CURRENT_VERSION]);
        Err(Diagnostic::error("unknown_version", format!("the shipped rules have no version {version}"))
            .maybe_at(span, "")
            .help(format!("this rankfile has {}", joined(versions, "and"))))
    }

    /// Splits a path such as `1.0.0/whfb6.rules` into a release and the path within it.
    pub(super) fn of_path(path: &str) -> Option<(&'static Self, &str)> {
        let (folder, rest) = path.split_once('/')?;
        RELEASES.iter().find(|release| release.version == folder).map(|release| (release, rest))
    }

    /// Returns the newest release that has a ruleset, if the current rules do not.
    pub(super) fn last_with(name: &str, loader: &dyn Loader) -> Option<&'static Self> {
        let path = format!("{name}.rules");
        let has_gone = name != CORE && loader.shipped(&path).is_none();
        RELEASES.iter().find(|release| has_gone && !name.contains('/') && release.text(&path).is_some())
    }

    /// Returns the text of one of its files.
    pub(super) fn text(&self, path: &str) -> Option<&'static str> {
        let (_, rest) = self.bundle.split_once(&format!("\nbundled file \"{path}\"\n"))?;
        rest.split("\nbundled file ").next()
    }

    /// Returns what a pack should write in place of a name or label that has gone since this release.
    pub fn advice(&self, name: &str) -> Option<String> {
        let table: toml::Table = self.advice.parse().ok()?;
        Some(table.get(name.to_lowercase().rsplit('.').next()?)?.as_str()?.to_owned())
    }
}
