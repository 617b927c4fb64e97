//! The sections of `odds` about the end of a combat: who holds the field, in which round, and with what left.

use super::number::{average, percent, undecided_percent};
use super::page::{BOLD, DIM, PLAIN, Page, Printable, TextCell, cell, figure};
use crate::diagnostic::words::counted;
use crate::limits::NEGLIGIBLE;
use crate::results::{Ending, Left, Method, Odds, Remainder};

/// A round shares its row with all later ones if their total chance of ending the combat is below this.
const TAIL_CHANCE: f64 = 0.01;
/// The most rows in the table of rounds.
const MAX_ROWS: usize = 10;

impl Ending {
    /// The chance that the combat ends in this round, in any way.
    fn chance(&self) -> f64 {
        self.prevails.values().sum::<f64>() + self.parted
    }
}

/// Names the rounds that some odds cover, as in "Within 3 rounds". `None` is a fight to the finish.
pub(crate) fn rounds_covered(rounds: Option<u32>) -> String {
    match rounds {
        Some(1) => "After one round".to_owned(),
        Some(rounds) => format!("Within {}", counted(rounds as usize, "round")),
        None => "Fought to the finish".to_owned(),
    }
}

impl Odds {
    pub(crate) fn rounds_covered(&self) -> String {
        rounds_covered(self.rounds)
    }

    /// Answers "who wins the fight?" in one sentence, with the likelier side first.
    pub(crate) fn verdict(&self) -> String {
        let mut sides: Vec<(&String, &f64)> = self.prevails.iter().collect();
        sides.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let mut parts = Vec::new();
        for ((side, chance), verb) in sides.into_iter().zip([" hold the field", ""]) {
            parts.push(format!("{side}{verb} {}", percent(*chance)));
        }
        if self.parted > 0.0 {
            parts.push(format!("neither {}", percent(self.parted)));
        }
        if self.undecided >= NEGLIGIBLE {
            parts.push(format!("still going {}", percent(self.undecided)));
        }
        let mut sentence = parts.join(", ");
        if self.rounds.is_some() {
            sentence = format!("{}, {sentence}", self.rounds_covered());
        }
        if self.rounds != Some(1) {
            sentence += &format!("; {:.1} rounds on average", self.average_rounds);
        }
        match self.method {
            Method::Exact => sentence + ".",
            Method::Sampled { .. } => sentence + " (sampled).",
        }
    }

    /// Says that the odds are exact, and what that means if the fight could outlast the rounds that were counted.
    pub(super) fn exactness_note(&self) -> String {
        let played = self.endings.len();
        if self.undecided == 0.0 || self.rounds == Some(played as u32) {
            return "These odds are exact.".to_owned();
        }
        let remainder = if self.undecided < NEGLIGIBLE {
            "under one fight in a trillion lasts longer"
        } else {
            "a longer fight counts as still going"
        };
        format!(
            "These odds are exact: every roll is counted for {}, and {remainder}.",
            counted(played, "round")
        )
    }

    /// Writes the table of who holds the field, round by round.
    pub(super) fn write_endings(&self, page: &mut Page) {
        let mut header = vec![cell("Round", DIM)];
        header.extend(self.prevails.keys().map(|side| figure(side, DIM)));
        if self.parted > 0.0 {
            header.push(figure("Neither", DIM));
        }
        header.push(figure("Still going", DIM));
        let (early, tail) = self.endings.split_at(self.rounds_before_tail());
        let mut rows = vec![header];
        rows.extend(early.chunks(1).chain([tail]).filter_map(|endings| self.endings_row(endings)));
        page.paragraph(0, "Who holds the field, by the round in which it ends", BOLD);
        page.table(2, &rows);
        page.blank_line();
    }

    /// How many rounds get a row of their own.
    fn rounds_before_tail(&self) -> usize {
        let mut ends_later: f64 = self.endings.iter().map(Ending::chance).sum();
        let mut count = 0;
        for ending in self.endings.iter().take(MAX_ROWS - 1) {
            ends_later -= ending.chance();
            if ends_later < TAIL_CHANCE {
                break;
            }
            count += 1;
        }
        count
    }

    /// Returns one row that sums some consecutive rounds, or `None` if there are none.
    fn endings_row(&self, endings: &[Ending]) -> Option<Vec<TextCell>> {
        let (first, last) = (endings.first()?, endings.last()?);
        let or_later = if endings.len() > 1 { " or later" } else { "" };
        let mut row = vec![cell(format!("{}{or_later}", first.round), PLAIN)];
        for side in self.prevails.keys() {
            row.push(figure(percent(endings.iter().map(|ending| ending.prevails[side]).sum()), PLAIN));
        }
        if self.parted > 0.0 {
            row.push(figure(percent(endings.iter().map(|ending| ending.parted).sum()), PLAIN));
        }
        row.push(figure(undecided_percent(last.undecided), PLAIN));
        Some(row)
    }
}

impl Remainder {
    fn row(self, name: &str) -> Vec<TextCell> {
        let mut row = vec![cell(name, PLAIN), figure(average(self.average), PLAIN)];
        if let Some(start) = self.start {
            row.push(cell(format!("of {start}"), DIM));
        }
        row
    }
}

impl Printable for Left {
    fn write(&self, page: &mut Page) {
        let mut rows = Vec::new();
        for (side, left) in &self.sides {
            rows.push(left.total.row(side));
            if left.units.len() > 1 {
                rows.extend(left.units.iter().map(|(unit, remainder)| remainder.row(&format!("  {unit}"))));
            }
        }
        page.paragraph(0, format!("{}, on average", self.title), BOLD);
        page.table(2, &rows);
        page.blank_line();
    }
}
