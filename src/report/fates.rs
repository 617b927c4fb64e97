//! The table of what may become of each unit.

use indexmap::IndexSet;

use super::number::{average, percent};
use super::page::{BOLD, PLAIN, Page, cell, figure};
use crate::results::{Fates, Method};

/// The name of an outcome's owner, the outcome's title, and its chance or average as text.
pub type FateRow<'a> = (&'a str, String, String);

impl Fates {
    /// Returns a row for each chance, grouped by owner.
    pub(crate) fn chance_rows(&self) -> Vec<FateRow<'_>> {
        self.owners().into_iter().flat_map(|owner| self.chances_of(owner)).collect()
    }

    /// Returns a row for each average and each chance, grouped by owner.
    pub(super) fn all_rows(&self) -> Vec<FateRow<'_>> {
        let rows_of = |owner| self.averages_of(owner).chain(self.chances_of(owner));
        self.owners().into_iter().flat_map(rows_of).collect()
    }

    fn owners(&self) -> IndexSet<&str> {
        self.averages.keys().chain(self.chances.keys()).map(String::as_str).collect()
    }

    fn averages_of<'a>(&'a self, owner: &'a str) -> impl Iterator<Item = FateRow<'a>> {
        let averages = self.averages.get(owner).into_iter().flatten();
        averages.map(move |(outcome, mean)| {
            (owner, format!("{}, on average", self.titles[outcome]), average(*mean))
        })
    }

    fn chances_of<'a>(&'a self, owner: &'a str) -> impl Iterator<Item = FateRow<'a>> {
        let chances = self.chances.get(owner).into_iter().flatten();
        chances.map(move |(outcome, chance)| (owner, self.titles[outcome].clone(), percent(*chance)))
    }
}

/// Writes the rows under a title, naming each owner once. Writes nothing if there are none.
pub fn write_fates(page: &mut Page, title: &str, rows: &[FateRow<'_>]) {
    if rows.is_empty() {
        return;
    }
    let mut table = Vec::new();
    let mut previous_owner = None;
    for (owner, outcome, value) in rows {
        let name = if previous_owner == Some(owner) { "" } else { owner };
        table.push(vec![cell(name, PLAIN), cell(outcome, PLAIN), figure(value, PLAIN)]);
        previous_owner = Some(owner);
    }
    page.paragraph(0, title, BOLD);
    page.table(2, &table);
    page.blank_line();
}

impl Method {
    /// If the chances were sampled, says so and gives their margin of error.
    pub(crate) fn caveat(self) -> Option<String> {
        let Self::Sampled { trials, error } = self else { return None };
        let points = error * 100.0;
        Some(format!(
            "Too large for exact odds, so sampled from {trials} trials: each chance is within {points:.1} points of the truth, 95 times in 100."
        ))
    }
}
