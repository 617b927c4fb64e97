//! The odds of one combat for each value of some keys, with a row for each.

use std::iter;

use super::number::{average, percent, undecided_percent};
use super::odds::bar;
use super::page::{ACCENT, BAD, BOLD, DIM, NOTE, PLAIN, Page, Printable, TextCell, cell, figure};
use crate::diagnostic::Diagnostics;
use crate::limits::NEGLIGIBLE;
use crate::results::{Method, Odds};

/// The length of the bar for a chance of 100%.
const BAR_WIDTH: usize = 20;

pub struct VariedRow {
    /// Each key that is varied, with its value in this row.
    pub settings: Vec<(String, String)>,
    pub odds: Result<Odds, Diagnostics>,
}

/// The rows under each ruleset.
pub struct Variation<'a>(pub Vec<&'a [VariedRow]>);

/// Some columns of figures under one title.
struct Section {
    title: String,
    headings: Vec<String>,
    figures: Vec<String>,
    /// The chance to draw as a bar.
    bar: Option<f64>,
}

impl Printable for Variation<'_> {
    fn write(&self, page: &mut Page) {
        let all = || self.0.iter().flat_map(|rows| rows.iter()).flat_map(|row| &row.odds);
        let Some(first) = all().next() else { return };
        let mut heading = first.heading.clone();
        all().for_each(|odds| heading.add_caveats(&odds.heading));
        heading.set.retain(|key, _| self.0[0][0].settings.iter().all(|(varied, _)| varied != key));
        heading.write_title(page);
        if self.0.len() == 1 {
            page.paragraph(0, format!("Rules: {}", heading.rules.full_label()), DIM);
        }
        heading.write_situation(page);

        let shown = Shown {
            parted: all().any(|odds| odds.parted > 0.0),
            undecided: all().any(|odds| odds.undecided >= NEGLIGIBLE),
        };
        for rows in &self.0 {
            if let Some(odds) = rows.iter().flat_map(|row| &row.odds).next().filter(|_| self.0.len() > 1) {
                page.paragraph(0, format!("Rules: {}", odds.heading.rules.full_label()), ACCENT);
                page.blank_line();
            }
            write_rows(page, rows, shown);
        }
        let sampled = all().filter(|odds| odds.method != Method::Exact).count();
        let error = 100.0 * all().map(|odds| odds.method.error()).fold(0.0, f64::max);
        if sampled == 0 {
            page.paragraph(0, "These odds are exact.", DIM);
        } else {
            let text = format!(
                "Rows marked ~ are sampled: each chance is within {error:.1} points of the truth, 95 times in 100."
            );
            page.paragraph(0, text, NOTE);
        }
    }
}

/// Which of the columns that are often empty have something in any row.
#[derive(Clone, Copy)]
struct Shown {
    parted: bool,
    undecided: bool,
}

/// Writes a table for each section.
fn write_rows(page: &mut Page, rows: &[VariedRow], shown: Shown) {
    let sections: Vec<Option<Vec<Section>>> =
        rows.iter().map(|row| row.odds.as_ref().ok().map(|odds| sections(odds, shown))).collect();
    for (index, model) in sections.iter().flatten().take(1).flatten().enumerate() {
        let keys = rows[0].settings.iter().map(|(key, _)| cell(key, DIM));
        let mut table = vec![keys.chain(model.headings.iter().map(|it| figure(it, DIM))).collect::<Vec<_>>()];
        for (row, sections) in rows.iter().zip(&sections) {
            let mut cells: Vec<TextCell> = row.settings.iter().map(|(_, value)| cell(value, PLAIN)).collect();
            let section = sections.iter().flatten().find(|section| section.title == model.title);
            match (&row.odds, section) {
                (Ok(odds), Some(section)) => {
                    cells.extend(section.figures.iter().map(|text| figure(text, PLAIN)));
                    let mark = if odds.method == Method::Exact { ' ' } else { '~' };
                    cells.extend(
                        section.bar.map(|chance| cell(format!("{mark}{}", bar(chance, BAR_WIDTH)), ACCENT)),
                    );
                }
                (Err(errors), _) if index == 0 => cells.push(cell(errors.first_error(), BAD)),
                _ => continue,
            }
            table.push(cells);
        }
        page.paragraph(0, &model.title, BOLD);
        page.table(2, &table);
        page.blank_line();
    }
}

fn sections(odds: &Odds, shown: Shown) -> Vec<Section> {
    let section = |title: String, columns: Vec<(String, String)>, bar| {
        let (headings, figures) = columns.into_iter().unzip();
        Section { title, headings, figures, bar }
    };
    let chance = |(name, chance): (&String, &f64)| (name.clone(), percent(*chance));

    let mut ending: Vec<_> = odds.prevails.iter().map(chance).collect();
    ending.extend(shown.parted.then(|| ("Neither".to_owned(), percent(odds.parted))));
    ending.extend(shown.undecided.then(|| ("Still going".to_owned(), undecided_percent(odds.undecided))));
    ending.extend(
        (odds.rounds != Some(1)).then(|| ("Rounds".to_owned(), format!("{:.1}", odds.average_rounds))),
    );
    let title = format!("Who holds the field, {}", odds.rounds_covered().to_lowercase());
    let mut sections = vec![section(title, ending, odds.prevails.values().next().copied())];

    if odds.scored {
        let mut wins: Vec<_> = odds.wins.iter().map(chance).collect();
        wins.insert(1, ("Draw".to_owned(), percent(odds.draw)));
        let first_round =
            section("Who wins the first round".to_owned(), wins, odds.wins.values().next().copied());
        sections.insert(if odds.rounds == Some(1) { 0 } else { 1 }, first_round);
    }
    let two_places = |name: &String, mean: f64| (name.clone(), format!("{mean:.2}"));
    if let Some(left) = &odds.left {
        let sides = left.sides.iter().map(|(side, left)| two_places(side, left.total.average));
        sections.push(section(format!("{}, on average", left.title), sides.collect(), None));
    }
    if !odds.points_lost.is_empty() {
        let sides = odds.points_lost.iter().map(|(side, lost)| (side.clone(), format!("{lost:.1}")));
        sections.push(section("Points lost, on average".to_owned(), sides.collect(), None));
    }
    for answer in &odds.answers {
        let likeliest = answer.bars().into_iter().max_by(|a, b| a.chance.total_cmp(&b.chance));
        let yes = answer.values.iter().filter(|it| it.value == true).fold(0.0, |sum, it| sum + it.chance);
        let column = match answer.average {
            Some(mean) => ("On average", average(mean)),
            None if answer.values.iter().all(|it| it.value.is_boolean()) => ("Yes", percent(yes)),
            None => (
                "Likeliest",
                likeliest.map(|it| format!("{} ({})", it.label, percent(it.chance))).unwrap_or_default(),
            ),
        };
        sections.push(section(
            answer.ask.clone(),
            iter::once((column.0.to_owned(), column.1)).collect(),
            None,
        ));
    }
    sections
}
