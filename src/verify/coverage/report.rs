//! The result of measuring coverage, as JSON and as text.

use serde::Serialize;

use crate::diagnostic::words::counted;
use crate::layer::Group;
use crate::report::page::{ACCENT, BOLD, DIM, GOOD, NOTE, PLAIN, Page, Printable, cell};

#[derive(Serialize)]
pub struct Coverage {
    /// How many clauses need covering. An amendment of a table or of a heading counts as one.
    pub clauses: usize,
    pub covered: usize,
    pub uncovered: Vec<Uncovered>,
    pub groups_without_example: Vec<GroupWithoutExample>,
}

/// A clause without which every example still passes.
#[derive(Serialize)]
pub struct Uncovered {
    /// The definition that holds it, as in `value unit.rank_bonus`.
    pub definition: String,
    pub label: Option<String>,
    pub text: String,
    pub group: Option<String>,
    pub place: String,
}

#[derive(Serialize)]
pub struct GroupWithoutExample {
    pub kind: String,
    pub name: String,
    pub title: String,
    pub place: String,
}

impl GroupWithoutExample {
    pub(super) fn new(group: &Group) -> Self {
        Self {
            kind: group.syntax.kind.clone(),
            name: group.syntax.name.text.clone(),
            title: group.title(),
            place: group.syntax.name.span.file_and_line(),
        }
    }
}

impl Printable for Coverage {
    fn write(&self, page: &mut Page) {
        page.blank_line();
        if !self.uncovered.is_empty() {
            page.paragraph(0, "Every example still passes without any one of these", BOLD);
        }
        for clause in &self.uncovered {
            let label = clause.label.as_ref().map(|label| format!("{label}: ")).unwrap_or_default();
            write_located(page, &clause.definition, &clause.place);
            page.paragraph(4, label + &clause.text, ACCENT);
        }
        page.blank_line();
        if !self.groups_without_example.is_empty() {
            page.paragraph(0, "These have no example", BOLD);
        }
        for group in &self.groups_without_example {
            write_located(page, &format!("{} {}", group.kind, group.name), &group.place);
        }
        page.blank_line();
        let is_complete = self.uncovered.is_empty() && self.groups_without_example.is_empty();
        let summary = format!("The examples cover {} of {}.", self.covered, counted(self.clauses, "clause"));
        page.paragraph(0, summary, if is_complete { GOOD } else { NOTE });
    }
}

/// Writes a name, followed by its file and line.
fn write_located(page: &mut Page, name: &str, place: &str) {
    page.line(2, &[cell(name, PLAIN), cell(format!("  {place}"), DIM)]);
}
