//! Draws a grid of fights, with a row for each charger and a numbered column for each target.

use anstyle::Style;
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::result::{Difference, Entrant, Figures};
use crate::report::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, TextCell, cell, figure};

/// The shades of a cell, from the fights that the target nearly always wins to those that the charger does.
pub const SHADES: [&str; 5] = ["·", "░", "▒", "▓", "█"];
/// What stands for a pair that cannot fight.
pub const REFUSED: &str = "x";
/// The width of a shade and a chance.
const ODDS_WIDTH: usize = 4;
/// A longer name is cut short, to leave room for the figures.
const MAX_NAME_WIDTH: usize = 24;

pub type GridCell = (String, Style);

/// The cells by charger and target. A pair that does not meet has none.
pub struct Grid<'a> {
    pub units: &'a [Entrant],
    /// The indices of the units, in the order in which they are shown and numbered.
    pub order: &'a [usize],
    pub cells: FxHashMap<[usize; 2], GridCell>,
}

/// Rounds a chance to whole percent.
pub fn whole_percent(chance: f64) -> i64 {
    (100.0 * chance).round() as i64
}

/// With `shows_both`, the target's chance follows the charger's.
pub fn odds_cell(figures: &Figures, shows_both: bool) -> GridCell {
    let shade = ((figures.charger_share() * SHADES.len() as f64) as usize).min(SHADES.len() - 1);
    let target =
        if shows_both { format!(":{}", whole_percent(figures.prevails.target)) } else { String::new() };
    let text = format!("{}{:>3}{target}", SHADES[shade], whole_percent(figures.prevails.charger));
    (text, [BAD, BAD, PLAIN, GOOD, GOOD][shade])
}

pub fn change_cell(difference: &Difference) -> GridCell {
    match whole_percent(difference.change) {
        0 => ("·".to_owned(), DIM),
        points if difference.within_error => (format!("~{points:+}"), DIM),
        points => (format!("{points:+}"), if points > 0 { GOOD } else { BAD }),
    }
}

impl Grid<'_> {
    /// Writes one grid for one army, and for two armies one for the charges of each.
    pub fn write(&self, page: &mut Page) {
        let numbered: Vec<(usize, usize)> = (1..).zip(self.order.iter().copied()).collect();
        let (first, second): (Vec<_>, Vec<_>) =
            numbered.iter().partition(|(_, unit)| self.units[*unit].army_index == 0);
        if second.is_empty() {
            self.write_block(page, &first, &first);
        } else {
            self.write_block(page, &first, &second);
            self.write_block(page, &second, &first);
        }
    }

    /// Each unit comes after its number. Columns that do not fit the page go in further tables.
    fn write_block(&self, page: &mut Page, chargers: &[(usize, usize)], targets: &[(usize, usize)]) {
        let label =
            |(number, unit): &(usize, usize)| format!("{number:>2} {}", shortened(&self.units[*unit].name));
        let label_width = chargers.iter().map(|charger| label(charger).width()).max().unwrap_or(0);
        let cell_width = self.cells.values().map(|(text, _)| text.width()).max().unwrap_or(0).max(2);
        let per_table = (page.width.saturating_sub(label_width + 2) / (cell_width + 2)).max(1);
        let balanced = targets.len().div_ceil(targets.len().div_ceil(per_table));
        let shows_both = self.cells.values().any(|(text, _)| text.contains(':'));
        let first_width = if shows_both { ODDS_WIDTH } else { cell_width };
        let aligned = |text: &str, style| aligned(text, first_width, cell_width, style);
        for targets in targets.chunks(balanced) {
            let numbers = targets.iter().map(|(number, _)| aligned(&number.to_string(), BOLD));
            let mut rows: Vec<Vec<TextCell>> =
                vec![std::iter::once(TextCell::default()).chain(numbers).collect()];
            for charger in chargers {
                let cells = targets.iter().map(|(_, target)| self.cells.get(&[charger.1, *target]));
                let cells = cells
                    .map(|found| found.map_or(aligned("", PLAIN), |(text, style)| aligned(text, *style)));
                rows.push(std::iter::once(cell(label(charger), PLAIN)).chain(cells).collect());
            }
            page.table(2, &rows);
            page.blank_line();
        }
    }
}

/// Lines up a cell's first figure with the others in its column, and pads the cell to `width`.
fn aligned(text: &str, first_width: usize, width: usize, style: Style) -> TextCell {
    let first = text.split(':').next().unwrap_or_default();
    let padding = " ".repeat(first_width.saturating_sub(first.width()));
    figure(format!("{:width$}", padding + text), style)
}

fn shortened(name: &str) -> String {
    if name.width() <= MAX_NAME_WIDTH {
        return name.to_owned();
    }
    // The end is kept, because that is where the names of like units differ.
    let letters: Vec<char> = name.chars().collect();
    let (head, tail) = ((MAX_NAME_WIDTH - 8).min(letters.len()), letters.len().saturating_sub(7));
    letters[..head].iter().chain(&['…']).chain(&letters[tail.max(head)..]).collect()
}
