//! The report of `odds`, as tables and bar charts.

use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::fates::write_fates;
use super::number::{average, percent};
use super::page::{ACCENT, BOLD, DIM, NOTE, PLAIN, Page, Printable, cell, figure};
use crate::results::{Answer, Chance, Odds};

/// The length of a chart's longest bar, on the narrowest page and on a wide one.
const MIN_BAR_WIDTH: usize = 8;
const MAX_BAR_WIDTH: usize = 40;
/// The columns of a chart that are neither label nor bar: the indent, the percentage, and the gaps.
const CHART_OVERHEAD: usize = 13;
/// The end of a bar, by its length in eighths of a column.
const PARTIAL_BLOCKS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
/// A margin shares its bar with all wider ones if their total chance is below this.
const TAIL_CHANCE: f64 = 0.005;

/// One row of a bar chart.
pub struct Bar {
    pub label: String,
    pub chance: f64,
}

/// Draws a bar that fills some share of `room` columns.
pub(crate) fn bar(share: f64, room: usize) -> String {
    let eighths = (share * 8.0 * room as f64).round() as usize;
    "█".repeat(eighths / 8) + PARTIAL_BLOCKS[eighths % 8]
}

/// Writes a chart, scaled so that the likeliest bar fills the room.
fn write_chart(page: &mut Page, bars: &[Bar]) {
    let label_width = bars.iter().map(|bar| bar.label.width()).max().unwrap_or(0);
    let room = page.width.saturating_sub(label_width + CHART_OVERHEAD).clamp(MIN_BAR_WIDTH, MAX_BAR_WIDTH);
    let likeliest = bars.iter().map(|bar| bar.chance).fold(f64::MIN_POSITIVE, f64::max);
    let row = |Bar { label, chance }: &Bar| {
        vec![cell(label, PLAIN), figure(percent(*chance), PLAIN), cell(bar(chance / likeliest, room), ACCENT)]
    };
    page.table(2, &bars.iter().map(row).collect::<Vec<_>>());
}

/// Returns the bars for one side's winning margins, from the narrowest.
fn margin_bars(side: &str, margins: &[Chance<i64>]) -> Vec<Bar> {
    let mut this_or_wider: f64 = margins.iter().map(|margin| margin.chance).sum();
    let mut bars = Vec::new();
    for (index, Chance { value, chance }) in margins.iter().enumerate() {
        if this_or_wider - chance < TAIL_CHANCE && index + 1 < margins.len() {
            bars.push(Bar { label: format!("{side} by {value} or more"), chance: this_or_wider });
            break;
        }
        bars.push(Bar { label: format!("{side} by {value}"), chance: *chance });
        this_or_wider -= chance;
    }
    bars
}

impl Answer {
    /// Returns a bar for each value that the expression can have.
    pub(super) fn bars(&self) -> Vec<Bar> {
        let label = |value: &Value| match value {
            Value::Bool(true) => "yes".to_owned(),
            Value::Bool(false) => "no".to_owned(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        self.values
            .iter()
            .map(|Chance { value, chance }| Bar { label: label(value), chance: *chance })
            .collect()
    }
}

impl Odds {
    fn write_points_lost(&self, page: &mut Page) {
        let row = |((side, lost), cost): ((&String, &f64), &f64)| {
            vec![
                cell(side, PLAIN),
                figure(format!("{lost:.1}"), PLAIN),
                cell(format!("of {}", average(*cost)), DIM),
            ]
        };
        if !self.points_lost.is_empty() {
            page.paragraph(0, "Points lost, on average", BOLD);
            page.table(2, &self.points_lost.iter().zip(self.costs.values()).map(row).collect::<Vec<_>>());
            page.blank_line();
        }
    }

    fn write_first_round_winner(&self, page: &mut Page) {
        let side_row = |(side, chance): (&String, &f64)| {
            let score = format!("scoring {} on average", average(self.scores[side]));
            vec![cell(side, PLAIN), figure(percent(*chance), PLAIN), cell(score, DIM)]
        };
        let mut rows: Vec<_> = self.wins.iter().map(side_row).collect();
        rows.insert(1, vec![cell("Draw", PLAIN), figure(percent(self.draw), PLAIN)]);
        page.paragraph(0, "Who wins the first round", BOLD);
        page.table(2, &rows);
        page.blank_line();
    }

    /// Charts the first round's margins, from one side's widest, through a draw, to the other's.
    fn write_margins(&self, page: &mut Page) {
        let mut sides = self.margins.iter().map(|(side, margins)| margin_bars(side, margins));
        let mut bars = sides.next().unwrap_or_default();
        bars.reverse();
        bars.push(Bar { label: "Draw".to_owned(), chance: self.draw });
        bars.extend(sides.next().unwrap_or_default());
        page.paragraph(0, "By how much", BOLD);
        write_chart(page, &bars);
        page.blank_line();
    }
}

impl Printable for Odds {
    fn write(&self, page: &mut Page) {
        self.heading.write(page);
        // For a single round, players want to know first who wins it, so the verdict moves to the end.
        let leads_with_verdict = self.rounds != Some(1) || !self.scored;
        if leads_with_verdict {
            page.paragraph(0, self.verdict(), BOLD);
            page.blank_line();
        }
        if let Some(left) = &self.left {
            self.write_endings(page);
            left.write(page);
        }
        self.write_points_lost(page);
        if self.scored {
            self.write_first_round_winner(page);
            self.write_margins(page);
        }
        write_fates(page, &self.rounds_covered(), &self.fates.all_rows());
        for answer in &self.answers {
            let mean =
                answer.average.map(|mean| format!(": {} on average", average(mean))).unwrap_or_default();
            page.paragraph(0, format!("{}{mean}", answer.ask), BOLD);
            write_chart(page, &answer.bars());
            page.blank_line();
        }
        if !leads_with_verdict {
            page.paragraph(0, self.verdict(), PLAIN);
        }
        match self.method.caveat() {
            Some(caveat) => page.paragraph(0, caveat, NOTE),
            None => page.paragraph(0, self.exactness_note(), DIM),
        }
    }
}
