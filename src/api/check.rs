//! `check`: every error and warning in some rules.

use serde::Serialize;

use super::display_name;
use crate::diagnostic::words::counted;
use crate::diagnostic::{Diagnostics, Severity};
use crate::load::{Loader, shipped};
use crate::report::page::{BAD, GOOD, Page, Printable};
use crate::results::FORMAT;
use crate::run::{Rules, Selection};
use crate::verify::mistakes;

/// The mistakes in some rules, from [`Selection::check`] or [`Rules::check`].
///
/// It displays as the one-line summary that `rankfile check` prints, and serialises to that command's JSON.
#[derive(Serialize)]
pub struct CheckReport {
    format: u32,
    checked: String,
    errors: usize,
    warnings: usize,
    diagnostics: Diagnostics,
}

impl Selection {
    /// Finds every error and warning in these rulesets, as `rankfile check` does.
    ///
    /// [`Rules::load`] checks only the rules in force. This also checks the examples, and each optional
    /// group as if it were on. It runs no example, and it works on rules that are too broken to load.
    pub fn check(&self, loader: &dyn Loader) -> CheckReport {
        let name = if self.names.is_empty() { shipped::DEFAULT.to_owned() } else { self.names.join(" + ") };
        CheckReport::new(name, mistakes::load_and_check(self, loader))
    }
}

impl Rules {
    /// Does what [`Selection::check`] does, for rules that are already loaded.
    pub fn check(&self) -> CheckReport {
        CheckReport::new(display_name(self), mistakes::check(self))
    }
}

impl CheckReport {
    fn new(checked: String, diagnostics: Diagnostics) -> Self {
        let count = |severity| diagnostics.iter().filter(|found| found.severity() == severity).count();
        let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
        Self { format: FORMAT, checked, errors, warnings, diagnostics }
    }

    /// Returns whether there is no error. There may still be warnings.
    pub fn passed(&self) -> bool {
        self.errors == 0
    }

    /// Returns the errors and warnings, which the command prints to standard error.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }
}

impl Printable for CheckReport {
    fn write(&self, page: &mut Page) {
        let summary = if self.diagnostics.is_empty() {
            "no mistakes".to_owned()
        } else {
            format!("{} and {}", counted(self.errors, "error"), counted(self.warnings, "warning"))
        };
        page.paragraph(0, format!("{}: {summary}.", self.checked), if self.passed() { GOOD } else { BAD });
    }
}
