//! `bundle`: a pack and all that it extends, as one file.

use std::fmt;

use crate::diagnostic::{Diagnostics, Source};
use crate::run::Rules;
use crate::share::bundle::{self, PackedFiles};

/// A pack and its files as one `.rules` file, from [`Rules::bundle`]. It displays as its [`text`](Self::text).
#[derive(Clone, Debug)]
pub struct Bundle {
    text: String,
    file_names: Vec<String>,
}

impl Rules {
    /// Writes a pack, with every file that it extends or includes, as one file, as `rankfile bundle` does.
    ///
    /// Shipped rulesets are named and not copied. The bundle is loaded back before it is returned, to prove
    /// that it holds the same rules.
    ///
    /// # Errors
    /// If the rules are all shipped, or if one file cannot hold them: a bundle is of one pack, with no group
    /// switched.
    pub fn bundle(&self) -> Result<Bundle, Diagnostics> {
        self.bundle_as("bundle.rules")
    }

    /// Like [`bundle`](Self::bundle), but diagnostics call the bundle `name`.
    pub(crate) fn bundle_as(&self, name: &str) -> Result<Bundle, Diagnostics> {
        let PackedFiles { text, file_names } = bundle::pack(self)?;
        bundle::verify(self, Source::new(name, &text))?;
        Ok(Bundle { text, file_names })
    }
}

impl Bundle {
    /// Returns the whole bundle, to save as a `.rules` file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the names of the files in it, the pack first.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.file_names.iter().map(String::as_str)
    }
}

impl fmt::Display for Bundle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
