//! `show`: looks up the rules in force.

use serde::Serialize;

use crate::diagnostic::Diagnostics;
use crate::report::page::{Page, Printable};
use crate::run::Rules;
use crate::show::{self, Shown};

/// The definitions and groups that match a query, from [`Rules::show`]. Each clause comes with its origin.
///
/// It displays as the text of `rankfile show`, and serialises to that command's JSON.
#[derive(Serialize)]
#[serde(transparent)]
pub struct ShowReport {
    shown: Shown,
}

impl Rules {
    /// Looks up the rules in force, as `rankfile show` does.
    ///
    /// The query is a name such as `rank_bonus`, a kind such as `ruling`, a printed name, or else a player's words. The
    /// best match comes first, and the report ends with an amendment of it. Letter case does not matter, and an empty
    /// query matches everything.
    ///
    /// # Errors
    /// If nothing matches. The diagnostic suggests a similar name, if there is one.
    pub fn show(&self, query: &str) -> Result<ShowReport, Diagnostics> {
        Ok(ShowReport { shown: show::look_up(self, query)? })
    }
}

impl Printable for ShowReport {
    fn write(&self, page: &mut Page) {
        self.shown.write(page);
    }
}
