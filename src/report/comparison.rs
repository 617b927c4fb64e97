//! The results of one combat under several rulesets, side by side.

use std::iter;

use indexmap::IndexMap;

use super::fates::FateRow;
use super::number::{average, percent, signed, undecided_percent};
use super::odds::Bar;
use super::page::{BOLD, DIM, NOTE, PLAIN, Page, Printable, TextCell, cell, figure};
use crate::results::{Heading, Odds, Resolution};

/// Results for one combat, one to a column.
pub struct Comparison<'a, T>(pub &'a [T]);

/// The key of a row that heads its section. A section that has none is headed by its own key.
const HEADER_ROW: &str = "";

/// A table that is filled one column at a time.
///
/// Sections and rows are matched across columns by key, and keep the order in which they first appear.
#[derive(Default)]
struct ComparisonTable {
    sections: IndexMap<String, IndexMap<String, ComparisonRow>>,
}

struct ComparisonRow {
    title: String,
    /// By column. A ruleset under which the row does not come up has no entry.
    values: IndexMap<usize, String>,
}

/// What is shown above and below one ruleset's values.
struct ComparisonColumn<'a> {
    heading: &'a Heading,
    note: Option<String>,
}

impl ComparisonTable {
    /// Sets one value. A row keeps the first title that it is given.
    fn set(&mut self, section: &str, key: &str, title: &str, column: usize, value: String) {
        let rows = self.sections.entry(section.to_owned()).or_default();
        let new_row = || ComparisonRow { title: title.to_owned(), values: IndexMap::new() };
        rows.entry(key.to_owned()).or_insert_with(new_row).values.insert(column, value);
    }

    /// Adds a section for each owner, headed by its name and then `caption`.
    fn set_fates(&mut self, caption: &str, column: usize, rows: Vec<FateRow<'_>>) {
        for (owner, title, value) in rows {
            self.set(&format!("{owner}, {caption}"), &title, &title, column, value);
        }
    }

    fn write(&self, page: &mut Page, columns: &[ComparisonColumn<'_>]) {
        let Some(first) = columns.first() else { return };
        first.heading.write_title(page);
        let mut heading = first.heading.clone();
        columns.iter().for_each(|column| heading.add_caveats(column.heading));
        heading.write_situation(page);
        let (mut names, mut fingerprints) = (vec![TextCell::default()], vec![TextCell::default()]);
        for column in columns {
            names.push(figure(column.heading.rules.label(), BOLD));
            fingerprints.push(figure(column.heading.rules.short_fingerprint(), DIM));
        }
        let mut table = vec![names, fingerprints];
        for (section, rows) in &self.sections {
            if !rows.contains_key(HEADER_ROW) {
                table.push(vec![cell(section, BOLD)]);
            }
            table.extend(rows.iter().map(|(key, row)| row.cells(key, columns.len())));
            table.push(Vec::new());
        }
        page.table(0, &table);
        if self.sections.values().flat_map(IndexMap::values).any(|row| row.values.len() < columns.len()) {
            page.paragraph(0, "A dash marks what does not come up under those rules.", DIM);
        }
        for column in columns {
            if let Some(note) = &column.note {
                page.paragraph(0, format!("{}: {note}", column.heading.rules.label()), NOTE);
            }
        }
    }
}

impl ComparisonRow {
    fn cells(&self, key: &str, column_count: usize) -> Vec<TextCell> {
        let (indent, style) = if key == HEADER_ROW { ("", BOLD) } else { ("  ", PLAIN) };
        let values = (0..column_count).map(|column| match self.values.get(&column) {
            Some(value) => figure(value, style),
            None => figure("-", DIM),
        });
        iter::once(cell(format!("{indent}{}", self.title), style)).chain(values).collect()
    }
}

impl Comparison<'_, Resolution> {
    /// Adds each side's bonuses, and then the winner.
    fn add_sheets(&self, table: &mut ComparisonTable) {
        for (column, Resolution { sheet, .. }) in self.0.iter().enumerate() {
            if !sheet.scored {
                continue;
            }
            for (index, side) in sheet.sides.iter().enumerate() {
                let section = index.to_string();
                table.set(&section, HEADER_ROW, &side.name, column, side.score.to_string());
                for line in side.lines.iter().filter(|line| self.is_ever_scored(index, &line.bonus)) {
                    table.set(&section, &line.bonus, &line.title, column, signed(line.points));
                }
            }
            let winner = sheet.winner.as_deref().unwrap_or("draw");
            table.set("", HEADER_ROW, "Winner", column, winner.to_owned());
            table.set("", "margin", "Margin", column, sheet.margin.to_string());
        }
    }

    /// Whether a side gets points from a bonus under any of the rulesets.
    fn is_ever_scored(&self, side: usize, bonus: &str) -> bool {
        let mut lines = self.0.iter().flat_map(|result| &result.sheet.sides[side].lines);
        lines.any(|line| line.bonus == bonus && line.points != 0)
    }
}

impl Printable for Comparison<'_, Resolution> {
    fn write(&self, page: &mut Page) {
        let mut table = ComparisonTable::default();
        self.add_sheets(&mut table);
        let mut columns = Vec::new();
        for (column, result) in self.0.iter().enumerate() {
            table.set_fates("chances", column, result.fates.chance_rows());
            let note = result.missing_facts_note().or(result.method.caveat());
            columns.push(ComparisonColumn { heading: &result.heading, note });
        }
        table.write(page, &columns);
    }
}

impl Comparison<'_, Odds> {
    /// Adds who holds the field, and what is left.
    fn add_endings(&self, table: &mut ComparisonTable) {
        let has_parted = self.0.iter().any(|odds| odds.parted > 0.0);
        for (column, odds) in self.0.iter().enumerate() {
            let section = format!("Who holds the field, {}", odds.rounds_covered().to_lowercase());
            for (index, (side, chance)) in odds.prevails.iter().enumerate() {
                table.set(&section, &index.to_string(), side, column, percent(*chance));
            }
            if has_parted {
                table.set(&section, "parted", "Neither", column, percent(odds.parted));
            }
            table.set(&section, "undecided", "Still going", column, undecided_percent(odds.undecided));
            if let Some(left) = &odds.left {
                table.set(&section, "rounds", "Rounds, on average", column, average(odds.average_rounds));
                let section = format!("{}, on average", left.title);
                for (side, left) in &left.sides {
                    table.set(&section, side, side, column, average(left.total.average));
                }
            }
            for (side, lost) in &odds.points_lost {
                table.set("Points lost, on average", side, side, column, format!("{lost:.1}"));
            }
        }
    }

    fn add_first_round(&self, table: &mut ComparisonTable) {
        let section = "Who wins the first round";
        for (column, odds) in self.0.iter().enumerate().filter(|(_, odds)| odds.scored) {
            for (index, (side, chance)) in odds.wins.iter().enumerate() {
                table.set(section, &index.to_string(), side, column, percent(*chance));
                // Set inside the loop, so that its row comes between those of the two sides.
                table.set(section, "draw", "Draw", column, percent(odds.draw));
            }
        }
    }

    fn add_answers(&self, table: &mut ComparisonTable) {
        for (column, odds) in self.0.iter().enumerate() {
            for answer in &odds.answers {
                if let Some(mean) = answer.average {
                    table.set(&answer.ask, "average", "On average", column, average(mean));
                }
                for Bar { label, chance } in answer.bars() {
                    table.set(&answer.ask, &label, &label, column, percent(chance));
                }
            }
        }
    }
}

impl Printable for Comparison<'_, Odds> {
    fn write(&self, page: &mut Page) {
        let mut table = ComparisonTable::default();
        if self.0.iter().all(|odds| odds.rounds == Some(1)) {
            self.add_first_round(&mut table);
            self.add_endings(&mut table);
        } else {
            self.add_endings(&mut table);
            self.add_first_round(&mut table);
        }
        let mut columns = Vec::new();
        for (column, odds) in self.0.iter().enumerate() {
            table.set_fates(&odds.rounds_covered().to_lowercase(), column, odds.fates.all_rows());
            columns.push(ComparisonColumn { heading: &odds.heading, note: odds.method.caveat() });
        }
        self.add_answers(&mut table);
        table.write(page, &columns);
    }
}
