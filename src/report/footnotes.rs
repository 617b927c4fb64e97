//! The numbered sources at the foot of a score sheet.

use indexmap::IndexSet;

use super::page::{DIM, Page, Printable, TextCell, cell};

/// The distinct sources cited so far, in order of first use.
#[derive(Default)]
pub struct Footnotes(IndexSet<Footnote>);

#[derive(PartialEq, Eq, Hash)]
struct Footnote {
    text: String,
    /// The file and line of the rule.
    place: String,
}

impl Footnotes {
    /// Adds a footnote for a rule, and returns its marker. A rule with no `source` is cited by its title.
    pub fn cite(&mut self, source: Option<&str>, title: &str, place: &str) -> TextCell {
        let footnote = Footnote { text: source.unwrap_or(title).to_owned(), place: place.to_owned() };
        let (index, _) = self.0.insert_full(footnote);
        marker(index)
    }
}

fn marker(index: usize) -> TextCell {
    cell(format!("[{}]", index + 1), DIM)
}

impl Printable for Footnotes {
    fn write(&self, page: &mut Page) {
        let mut rows = Vec::new();
        for (index, Footnote { text, place }) in self.0.iter().enumerate() {
            rows.push(vec![marker(index), cell(place, DIM), cell(text, DIM)]);
        }
        page.blank_line();
        page.table(0, &rows);
    }
}
