//! `book`: the rules in force, written out for players.

use std::fmt;

use super::ProgressCallback;
use crate::book::{BookText, Extent};
use crate::diagnostic::Diagnostics;
use crate::run::{Options, Rules};

/// Options for [`Rules::book`]. Start from the default, and set what you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct BookOptions {
    /// Multiplies the limits on work. The default is 1.
    pub effort: u32,
    /// Is told how much is done, from 0 to 1, while the examples are worked out.
    pub progress: Option<ProgressCallback>,
    /// Gives only what differs from the edition, as `--changes` does. The default is the whole book.
    pub changes: bool,
}

impl Default for BookOptions {
    fn default() -> Self {
        Self { effort: 1, progress: None, changes: false }
    }
}

impl fmt::Debug for BookOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BookOptions")
            .field("effort", &self.effort)
            .field("changes", &self.changes)
            .finish_non_exhaustive()
    }
}

/// A rulebook for players, from [`Rules::book`]. It displays as its [`text`](Self::text).
#[derive(Clone, Debug)]
pub struct Book {
    text: String,
    markdown: String,
    warnings: Diagnostics,
}

impl Rules {
    /// Writes the rules in force as one self-contained HTML page, as `rankfile book` does.
    ///
    /// It needs the `book` feature, which is on by default.
    ///
    /// # Errors
    /// If the charts and examples pass the limit on work.
    pub fn book(&self, options: &BookOptions) -> Result<Book, Diagnostics> {
        let extent = if options.changes { Extent::OnlyChanges } else { Extent::Whole };
        let options = Options {
            effort: options.effort.max(1),
            progress: options.progress.clone(),
            ..Options::default()
        };
        let book = BookText::new(self, extent, &options)?;
        Ok(Book { text: book.to_html(), markdown: book.to_markdown(), warnings: book.warnings })
    }
}

impl Book {
    /// Returns the whole document, to save as a file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the same book as Markdown, as `--format markdown` prints it.
    pub fn to_markdown(&self) -> String {
        self.markdown.clone()
    }

    /// Returns a warning for each example that had to be left out.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }
}

impl fmt::Display for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
