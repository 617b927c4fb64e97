//! The score sheet of one round.

use indexmap::IndexSet;

use super::footnotes::Footnotes;
use super::number::signed;
use super::page::{ACCENT, BOLD, DIM, NOTE, PLAIN, Page, TextCell, cell, figure};
use crate::results::{Line, Reason, Sheet, Working};

/// Deeper lines of an explanation are indented no further.
const MAX_EXPLANATION_DEPTH: usize = 40;

impl Line {
    /// Whether it has points, reasons or changes to show.
    pub(crate) fn is_worth_showing(&self) -> bool {
        self.points != 0 || !self.reasons.is_empty() || !self.changed_by.is_empty()
    }

    /// Returns one remark for each unit that earned the bonus or has reasons, and one for the side's own reasons.
    ///
    /// Each comes with whether it explains a denial.
    pub(crate) fn remarks(&self) -> Vec<(String, bool)> {
        let with_reasons = self.reasons.iter().map(|reason| reason.unit.as_ref());
        let units: IndexSet<Option<&String>> = self.units.iter().map(Some).chain(with_reasons).collect();
        units.into_iter().map(|unit| self.remark(unit)).collect()
    }

    fn remark(&self, unit: Option<&String>) -> (String, bool) {
        let reasons: Vec<&Reason> =
            self.reasons.iter().filter(|reason| reason.unit.as_ref() == unit).collect();
        let words = reasons.iter().map(|reason| reason.text.as_str()).collect::<Vec<_>>().join("; ");
        let earned_nothing = match unit {
            Some(unit) => !self.units.contains(unit),
            None => self.points == 0,
        };
        let is_denied = earned_nothing && reasons.iter().any(|reason| reason.denied);
        let remark = match unit {
            Some(unit) if is_denied => format!("none for {unit}: {words}"),
            Some(unit) if words.is_empty() => unit.clone(),
            Some(unit) => format!("{unit}: {words}"),
            None => words,
        };
        (remark, is_denied)
    }

    /// Returns its rows, in four columns: title, points, footnote and remark. Only the first has a title and points.
    fn rows(&self, footnotes: &mut Footnotes) -> Vec<Vec<TextCell>> {
        let mut remarks = self
            .remarks()
            .into_iter()
            .map(|(words, is_denied)| cell(words, if is_denied { NOTE } else { PLAIN }));
        let mut rows = vec![vec![
            cell(format!("  {}", self.title), PLAIN),
            figure(signed(self.points), PLAIN),
            footnotes.cite(self.source.as_deref(), &self.title, &self.place),
            remarks.next().unwrap_or_default(),
        ]];
        let continuation = |marker, remark| vec![TextCell::default(), TextCell::default(), marker, remark];
        rows.extend(remarks.map(|remark| continuation(TextCell::default(), remark)));
        for change in &self.changed_by {
            let effect = if change.added {
                "added".to_owned()
            } else {
                format!("changed from {}", signed(change.points_without))
            };
            let marker = footnotes.cite(change.source.as_deref(), &change.title, &change.place);
            let words = format!("{effect} by the {} \"{}\"", change.kind, change.title);
            rows.push(continuation(marker, cell(words, ACCENT)));
        }
        rows
    }
}

impl Sheet {
    /// Says who won the round.
    pub(crate) fn verdict(&self) -> String {
        match &self.winner {
            Some(winner) if self.margin > 0 => format!("{winner} win by {}.", self.margin),
            Some(winner) => format!("{winner} win."),
            None => "The round is a draw.".to_owned(),
        }
    }

    pub(super) fn write(&self, page: &mut Page, indent: usize, footnotes: &mut Footnotes) {
        let mut rows = Vec::new();
        for side in &self.sides {
            rows.push(vec![cell(&side.name, BOLD), figure(side.score, BOLD)]);
            for line in side.lines.iter().filter(|line| line.is_worth_showing()) {
                rows.extend(line.rows(footnotes));
            }
            rows.push(Vec::new());
        }
        page.table(indent, &rows);
        page.paragraph(indent, self.verdict(), BOLD);
        page.blank_line();
    }

    /// Writes how each line was worked out, for those that `--explain` asked about.
    pub(super) fn write_explanations(&self, page: &mut Page) {
        for side in &self.sides {
            for line in side.lines.iter().filter(|line| !line.explanation.is_empty()) {
                page.blank_line();
                page.paragraph(0, format!("{}, {}: {}", side.name, line.title, signed(line.points)), BOLD);
                for working in &line.explanation {
                    write_working(page, working);
                }
            }
        }
    }
}

fn write_working(page: &mut Page, working: &Working) {
    let place = working.place.as_ref().map(|place| format!("  ({place})")).unwrap_or_default();
    let cells =
        [cell(&working.text, PLAIN), cell(format!(" → {}", working.result), ACCENT), cell(place, DIM)];
    page.line(2 + 2 * working.depth.min(MAX_EXPLANATION_DEPTH), &cells);
}
