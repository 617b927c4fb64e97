//! Collects diagnostics, leaving out duplicates and errors that only follow from an earlier one.
//!
//! When a declaration is broken, every use of its name would be reported as unknown. The phase that finds the
//! broken declaration *suppresses* the name instead, and such follow-on errors are dropped as they are pushed.

use rustc_hash::FxHashSet;

use super::Diagnostic;
use crate::limits;

/// The codes of errors that say that a name is missing. Only these can be suppressed.
const MISSING_NAME_CODES: &[&str] = &[
    "inactive",
    "unknown_example",
    "unknown_group",
    "unknown_key",
    "unknown_label",
    "unknown_name",
    "unplaced_step",
];

/// After this many suppressed errors, the input is too broken to be worth checking further.
const MAX_SUPPRESSED: usize = 3 * limits::DIAGNOSTICS;

/// Every mistake that one run found. Displaying it gives the full report, with excerpts.
#[derive(Clone, Default, PartialEq)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    /// Whether any were dropped because the list had reached its limit.
    is_truncated: bool,
    /// Names, in lower case, that broken code may have declared. They are not reported as missing.
    suppressed_names: FxHashSet<String>,
    /// Whether broken code may have declared any name at all, as a broken `extends` line may.
    suppresses_all: bool,
    /// How many errors have been suppressed.
    suppressed: usize,
}

impl Diagnostics {
    /// Returns an empty list that suppresses the same names.
    pub(crate) fn empty_with_suppressions(&self) -> Self {
        Self {
            suppressed_names: self.suppressed_names.clone(),
            suppresses_all: self.suppresses_all,
            ..Self::default()
        }
    }

    /// Drops later errors that say that `name` is missing.
    pub(crate) fn suppress(&mut self, name: &str) {
        self.suppressed_names.insert(name.to_lowercase());
    }

    /// Drops later errors that say that any name is missing.
    pub(crate) fn suppress_all(&mut self) {
        self.suppresses_all = true;
    }

    /// Whether an error that `name` is missing would be kept, and so is worth building.
    pub(crate) fn should_report(&self, name: &str) -> bool {
        !self.is_full() && !self.suppresses_all && !self.suppressed_names.contains(name)
    }

    /// The missing name is the text under the primary label, with or without its owner, as in `unit.ranks`.
    fn is_suppressed(&self, diagnostic: &Diagnostic) -> bool {
        if !MISSING_NAME_CODES.contains(&diagnostic.code()) {
            return false;
        }
        if self.suppresses_all {
            return true;
        }
        let Some((span, _)) = diagnostic.labels().first() else { return false };
        let text = span.text().to_lowercase();
        self.suppressed_names.contains(&text)
            || text.rsplit_once('.').is_some_and(|(_, name)| self.suppressed_names.contains(name))
    }

    /// Adds a diagnostic, unless it is suppressed, a duplicate, or over the limit.
    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        if self.is_suppressed(&diagnostic) {
            self.suppressed += 1;
            return;
        }
        if self.list.contains(&diagnostic) {
            return;
        }
        if self.list.len() == limits::DIAGNOSTICS {
            self.is_truncated = true;
            if !diagnostic.is_error() {
                return;
            }
            // An error evicts the last warning, so that a flood of warnings cannot hide it.
            let Some(last_warning) = self.list.iter().rposition(|old| !old.is_error()) else { return };
            self.list.remove(last_warning);
        }
        self.list.push(diagnostic);
    }

    /// Pushes the diagnostics of `other`, and then takes over its suppressions.
    pub(crate) fn append(&mut self, other: Self) {
        self.is_truncated |= other.is_truncated;
        for diagnostic in other.list {
            self.push(diagnostic);
        }
        self.suppresses_all |= other.suppresses_all;
        self.suppressed_names.extend(other.suppressed_names);
    }

    #[cfg(feature = "cli")]
    pub(crate) fn retain(&mut self, keep: impl Fn(&Diagnostic) -> bool) {
        self.list.retain(keep);
    }

    /// Replaces each diagnostic with what `amend` makes of it.
    pub(crate) fn amend(&mut self, amend: impl Fn(&Diagnostic) -> Diagnostic) {
        self.list = self.list.iter().map(amend).collect();
    }

    /// Like [`amend`](Self::amend), but leaves out those for which it returns `None`.
    pub(crate) fn filter_map(&mut self, amend: impl Fn(&Diagnostic) -> Option<Diagnostic>) {
        self.list = self.list.iter().filter_map(amend).collect();
    }

    /// Whether to stop looking for errors, because they would be dropped or are mostly being suppressed.
    pub(crate) fn is_full(&self) -> bool {
        self.suppressed > MAX_SUPPRESSED || (self.is_truncated && self.list.iter().all(Diagnostic::is_error))
    }

    pub(super) fn is_truncated(&self) -> bool {
        self.is_truncated
    }

    /// How many have been kept. Callers compare two counts to learn whether some work reported anything.
    pub(crate) fn count(&self) -> usize {
        self.list.len()
    }

    /// Sorts by file name, and then by position.
    pub(crate) fn sort(&mut self) {
        self.list.sort_by_cached_key(|diagnostic| {
            diagnostic.labels().first().map(|(span, _)| (span.source.name().to_owned(), span.start))
        });
    }

    /// Returns `Err` if there is an error, and otherwise `Ok` with the warnings.
    pub(crate) fn into_result(self) -> Result<Self, Self> {
        if self.has_errors() { Err(self) } else { Ok(self) }
    }

    /// Whether any is an error.
    pub fn has_errors(&self) -> bool {
        self.list.iter().any(Diagnostic::is_error)
    }

    /// The message of the first error, for where there is room for only a line.
    pub(crate) fn first_error(&self) -> &str {
        self.iter().find(|diagnostic| diagnostic.is_error()).map_or("", Diagnostic::message)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The diagnostics, in the order of the report.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.list.iter()
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { list: vec![diagnostic], ..Self::default() }
    }
}

impl std::error::Error for Diagnostics {}
