//! Odds as tables and bar charts.

use super::page::{ACCENT, BOLD, DIM, NOTE, PLAIN, Page, Printable, cell, figure};
use super::{average, percent};
use crate::diagnostic::words::counted;
use crate::results::{Answer, Chance, Odds};

/// The length of a chart's longest bar.
const BAR: usize = 40;
/// Margins are gathered into one row from where their chances together fall below this.
const TAIL: f64 = 0.005;

fn chart(page: &mut Page, rows: &[(String, f64)]) {
    let labels = rows
        .iter()
        .map(|(label, _)| unicode_width::UnicodeWidthStr::width(label.as_str()))
        .max()
        .unwrap_or(0);
    let room = page.width.saturating_sub(labels + 13).clamp(8, BAR);
    let longest = rows.iter().map(|(_, chance)| *chance).fold(f64::MIN_POSITIVE, f64::max);
    let row = |(label, chance): &(String, f64)| {
        let eighths = (chance / longest * 8.0 * room as f64).round() as usize;
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        vec![cell(label, PLAIN), figure(percent(*chance), PLAIN), cell(bar, ACCENT)]
    };
    page.table(2, &rows.iter().map(row).collect::<Vec<_>>());
}

/// One side's margins, from the narrowest.
fn margins(side: &str, margins: &[Chance<i64>]) -> Vec<(String, f64)> {
    let mut rest: f64 = margins.iter().map(|margin| margin.chance).sum();
    let mut rows = Vec::new();
    for (index, Chance { value, chance }) in margins.iter().enumerate() {
        if rest - chance < TAIL && index + 1 < margins.len() {
            rows.push((format!("{side} by {value} or more"), rest));
            break;
        }
        rows.push((format!("{side} by {value}"), *chance));
        rest -= chance;
    }
    rows
}

impl Answer {
    pub(super) fn rows(&self) -> Vec<(String, f64)> {
        let label = |value: &serde_json::Value| match value.as_bool() {
            Some(flag) => if flag { "yes" } else { "no" }.to_owned(),
            None => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
        };
        self.values.iter().map(|it| (label(&it.value), it.chance)).collect()
    }
}

impl Odds {
    /// The stretch of play that the fates cover.
    pub(crate) fn span(&self) -> String {
        match self.rounds {
            Some(1) => "After one round".to_owned(),
            Some(rounds) => format!("Within {}", counted(rounds as usize, "round")),
            None => "Fought to the finish".to_owned(),
        }
    }

    fn write_first_round(&self, page: &mut Page) {
        page.say(0, "Who wins the first round", BOLD);
        let side = |(name, chance): (&String, &f64)| {
            let score = format!("scoring {} on average", average(self.scores[name]));
            vec![cell(name, PLAIN), figure(percent(*chance), PLAIN), cell(score, DIM)]
        };
        let mut rows: Vec<_> = self.wins.iter().map(side).collect();
        rows.insert(1, vec![cell("Draw", PLAIN), figure(percent(self.draw), PLAIN)]);
        page.table(2, &rows);
        page.gap();

        page.say(0, "By how much", BOLD);
        let mut sides = self.margins.iter().map(|(side, own)| margins(side, own));
        let (first, second) = (sides.next().unwrap_or_default(), sides.next().unwrap_or_default());
        chart(
            page,
            &first
                .into_iter()
                .rev()
                .chain([("Draw".to_owned(), self.draw)])
                .chain(second)
                .collect::<Vec<_>>(),
        );
        page.gap();
    }
}

impl Printable for Odds {
    fn write(&self, page: &mut Page) {
        self.heading.write(page);
        // Of a single round, players ask first who wins it.
        let leads_with_verdict = self.rounds != Some(1) || !self.scored;
        if leads_with_verdict {
            page.say(0, self.verdict(), BOLD);
            page.gap();
        }
        if let Some(left) = &self.left {
            self.write_endings(page);
            left.write(page);
        }
        if self.scored {
            self.write_first_round(page);
        }
        self.fates.write(page, &self.span(), true);
        for answer in &self.answers {
            let mean =
                answer.average.map(|mean| format!(": {} on average", average(mean))).unwrap_or_default();
            page.say(0, format!("{}{mean}", answer.ask), BOLD);
            chart(page, &answer.rows());
            page.gap();
        }
        if !leads_with_verdict {
            page.say(0, self.verdict(), PLAIN);
        }
        match self.method.caveat() {
            Some(caveat) => page.say(0, caveat, NOTE),
            None => page.say(0, self.exactness(), DIM),
        }
    }
}
