//! Who holds the field, how a combat ends round by round, and what is left.

use super::page::{BOLD, DIM, PLAIN, Page, Printable, TextCell, cell, figure};
use super::{average, percent};
use crate::diagnostic::words::counted;
use crate::limits::NEGLIGIBLE;
use crate::results::{Ending, Left, Method, Odds, Remainder};

/// Rounds are gathered into one row from where the chance of their ending the combat falls below this.
const TAIL: f64 = 0.01;
/// The most rows in the table of rounds.
const ROWS: usize = 10;

/// A chance of going on, of which too little to count reads as none.
pub fn still_going(chance: f64) -> String {
    percent(if chance < NEGLIGIBLE { 0.0 } else { chance })
}

impl Ending {
    fn chance(&self) -> f64 {
        self.prevails.values().sum::<f64>() + self.parted
    }
}

impl Remainder {
    fn cells(self, name: String) -> Vec<TextCell> {
        let start = self.start.map(|start| cell(format!("of {start}"), DIM));
        [cell(name, PLAIN), figure(average(self.average), PLAIN)].into_iter().chain(start).collect()
    }
}

impl Odds {
    /// The answer to "who wins the fight?", in one sentence, with the likelier side first.
    pub(crate) fn verdict(&self) -> String {
        let mut sides: Vec<(&String, f64)> =
            self.prevails.iter().map(|(side, chance)| (side, *chance)).collect();
        sides.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut parts: Vec<String> = (sides.iter().zip([" hold the field", ""]))
            .map(|((side, chance), verb)| format!("{side}{verb} {}", percent(*chance)))
            .collect();
        parts.extend((self.parted > 0.0).then(|| format!("neither {}", percent(self.parted))));
        parts.extend(
            (self.undecided >= NEGLIGIBLE).then(|| format!("still going {}", percent(self.undecided))),
        );
        let mut sentence = parts.join(", ");
        if self.rounds.is_some() {
            sentence = format!("{}, {sentence}", self.span());
        }
        if self.rounds != Some(1) {
            sentence += &format!("; {:.1} rounds on average", self.average_rounds);
        }
        match self.method {
            Method::Exact => sentence + ".",
            Method::Sampled { .. } => sentence + " (sampled).",
        }
    }

    /// What "exact" means for these odds, where more rounds could have followed those that were counted.
    pub(crate) fn exactness(&self) -> String {
        let played = self.endings.len();
        let rounds = counted(played, "round");
        if self.undecided == 0.0 || self.rounds == Some(played as u32) {
            "These odds are exact.".to_owned()
        } else if self.undecided < NEGLIGIBLE {
            format!(
                "These odds are exact: every roll is counted for {rounds}, and under one fight in a trillion lasts longer."
            )
        } else {
            format!(
                "These odds are exact: every roll is counted for {rounds}, and a longer fight counts as still going."
            )
        }
    }

    pub(super) fn write_endings(&self, page: &mut Page) {
        let mut rest: f64 = self.endings.iter().map(Ending::chance).sum();
        let is_shown = |ending: &&Ending| {
            rest -= ending.chance();
            rest >= TAIL
        };
        let shown = self.endings.iter().take(ROWS - 1).take_while(is_shown).count();
        let (single, gathered) = self.endings.split_at(shown);
        let has_parted = self.parted > 0.0;
        let row = |endings: &[Ending]| {
            let (first, last) = (endings.first()?, endings.last()?);
            let later = if endings.len() > 1 { " or later" } else { "" };
            let total =
                |chance: &dyn Fn(&Ending) -> f64| figure(percent(endings.iter().map(chance).sum()), PLAIN);
            let mut row = vec![cell(format!("{}{later}", first.round), PLAIN)];
            row.extend(self.prevails.keys().map(|side| total(&|ending| ending.prevails[side])));
            row.extend(has_parted.then(|| total(&|ending| ending.parted)));
            row.push(figure(still_going(last.undecided), PLAIN));
            Some(row)
        };
        let columns = self.prevails.keys().map(String::as_str).chain(has_parted.then_some("Neither"));
        let top =
            [cell("Round", DIM)].into_iter().chain(columns.chain(["Still going"]).map(|it| figure(it, DIM)));
        let rows = [top.collect()].into_iter().chain(single.chunks(1).chain([gathered]).filter_map(row));
        page.say(0, "Who holds the field, by the round in which it ends", BOLD);
        page.table(2, &rows.collect::<Vec<_>>());
        page.gap();
    }
}

impl Printable for Left {
    fn write(&self, page: &mut Page) {
        let mut rows = Vec::new();
        for (side, left) in &self.sides {
            rows.push(left.total.cells(side.clone()));
            if left.units.len() > 1 {
                rows.extend(left.units.iter().map(|(unit, left)| left.cells(format!("  {unit}"))));
            }
        }
        page.say(0, format!("{}, on average", self.title), BOLD);
        page.table(2, &rows);
        page.gap();
    }
}
