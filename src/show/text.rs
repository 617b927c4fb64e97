//! The text that `show` prints.

use super::describe::{NotesByKind, ShownDefinition, ShownGroup};
use super::query::{Listed, Mention, Shown};
use crate::report::page::{ACCENT, BOLD, DIM, PLAIN, Page, Printable, cell};
use crate::syntax::commas;

/// How many of the rules that are only named get a line each, with their titles.
const MAX_TITLED: usize = 12;

impl Printable for Shown {
    fn write(&self, page: &mut Page) {
        page.paragraph(0, format!("Rules: {}", self.rules.full_label()), DIM);
        let (best, others) = self.in_full.split_at(usize::from(self.best.is_some()).min(self.in_full.len()));
        self.write_matches(page, best);
        if let Some(printed) = &self.printed {
            write_header(page, &printed.heading, &printed.origin, &printed.place, &printed.notes);
            page.paragraph(2, &printed.meaning, ACCENT);
        }
        self.write_matches(page, others);
        if !self.sequence.is_empty() {
            page.blank_line();
            page.paragraph(0, "sequence", BOLD);
            page.paragraph(2, commas(&self.sequence), ACCENT);
        }
        write_see_also(page, &self.see_also);
        if let Some(amendment) = &self.amendment {
            self.write_amendment(page, amendment);
        }
    }
}

impl Shown {
    fn write_matches(&self, page: &mut Page, matches: &[Listed]) {
        for listed in matches {
            match *listed {
                Listed::Definition(index) => write_definition(page, &self.definitions[index]),
                Listed::Group(index) => write_group(page, &self.groups[index]),
            }
        }
    }

    /// Its lines are never wrapped, and its introduction is a comment, so that all of it can be pasted.
    fn write_amendment(&self, page: &mut Page, amendment: &str) {
        let subject = self.best.as_ref().map_or("this name".to_owned(), |best| format!("`{}`", best.name));
        page.blank_line();
        page.line(0, &[cell(format!("# To change {subject}, paste this into your pack:"), DIM)]);
        for line in amendment.lines() {
            page.line(0, &[cell(line, PLAIN)]);
        }
    }
}

fn write_see_also(page: &mut Page, mentions: &[Mention]) {
    if mentions.is_empty() {
        return;
    }
    page.blank_line();
    page.paragraph(0, "See also", BOLD);
    let (titled, rest) = mentions.split_at(mentions.len().min(MAX_TITLED));
    let row = |it: &Mention| vec![cell(format!("{} {}", it.kind, it.name), ACCENT), cell(&it.title, PLAIN)];
    page.table(2, &titled.iter().map(row).collect::<Vec<_>>());
    if !rest.is_empty() {
        page.paragraph(2, format!("and {}", commas(rest.iter().map(|mention| &mention.name))), DIM);
    }
}

fn write_definition(page: &mut Page, definition: &ShownDefinition) {
    write_header(page, &definition.heading, &definition.origin, &definition.place, &definition.notes);
    write_other_names(page, &definition.also_called);
    for (index, clause) in definition.clauses.iter().enumerate() {
        page.line(2, &[cell(&clause.text, ACCENT)]);
        // The rows of one table share a place, which is printed once, after the last.
        let next_shares_place =
            definition.clauses.get(index + 1).is_some_and(|next| next.place == clause.place);
        if clause.origin != definition.origin && !next_shares_place {
            let replaces =
                clause.replaces.as_ref().map(|old| format!(", in place of {old}")).unwrap_or_default();
            page.paragraph(6, format!("from {}, {}{replaces}", clause.origin, clause.place), DIM);
        }
    }
}

fn write_group(page: &mut Page, group: &ShownGroup) {
    let state = if group.on { String::new() } else { format!(" (off: use `--with {}`)", group.name) };
    let heading = format!("{} {} \"{}\"{state}", group.kind, group.name, group.title);
    write_header(page, &heading, &group.origin, &group.place, &group.notes);
    write_other_names(page, &group.also_called);
    for (relation, others) in [("needs", &group.needs), ("instead of", &group.instead_of)] {
        if !others.is_empty() {
            page.paragraph(2, format!("{relation} {}", commas(others)), ACCENT);
        }
    }
    for change in &group.changes {
        page.paragraph(2, change, ACCENT);
    }
    for title in &group.examples {
        page.paragraph(2, format!("example \"{title}\""), ACCENT);
    }
}

fn write_other_names(page: &mut Page, names: &[String]) {
    for name in names {
        page.paragraph(2, format!("also called \"{name}\""), ACCENT);
    }
}

fn write_header(page: &mut Page, heading: &str, origin: &str, place: &str, notes: &NotesByKind) {
    page.blank_line();
    page.paragraph(0, heading, BOLD);
    page.paragraph(2, format!("from {origin}, {place}"), DIM);
    let rows: Vec<_> = notes.iter().map(|(kind, text)| vec![cell(kind, DIM), cell(text, PLAIN)]).collect();
    page.table(2, &rows);
}
