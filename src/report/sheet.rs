//! The score sheet, and the parts of it that other reports share.

use indexmap::IndexSet;

use super::page::{ACCENT, BOLD, DIM, NOTE, PLAIN, Page, Printable, TextCell, cell, figure};
use super::{average, percent};
use crate::diagnostic::words::joined;
use crate::layer::SCORE;
use crate::results::{Event, Fates, Heading, Identity, Line, Method, Resolution, Sheet, Step};

/// How much of a fingerprint is printed.
const FINGERPRINT: usize = 8;

/// The sources of the lines printed so far, each with its place. A line points to its own by number.
#[derive(Default)]
pub struct Footnotes(IndexSet<(String, String)>);

impl Footnotes {
    fn mark(&mut self, source: Option<&String>, title: &str, place: &str) -> TextCell {
        let number =
            self.0.insert_full((source.map_or(title, String::as_str).to_owned(), place.to_owned())).0;
        cell(format!("[{}]", number + 1), DIM)
    }
}

impl Printable for Footnotes {
    fn write(&self, page: &mut Page) {
        let row = |(index, (source, place)): (usize, &(String, String))| {
            vec![cell(format!("[{}]", index + 1), DIM), cell(place, DIM), cell(source, DIM)]
        };
        page.gap();
        page.table(0, &self.0.iter().enumerate().map(row).collect::<Vec<_>>());
    }
}

impl Identity {
    /// The name, with its switches.
    pub(crate) fn label(&self) -> String {
        let switches = [("with", &self.with), ("without", &self.without)]
            .into_iter()
            .filter(|(_, names)| !names.is_empty());
        switches.fold(self.name.clone(), |label, (word, names)| {
            format!("{label} {word} {}", joined(names, "and"))
        })
    }

    pub(crate) fn short_fingerprint(&self) -> &str {
        &self.fingerprint[..FINGERPRINT]
    }

    /// As in "whfb6 1.0.0 (3fa9c1d2)".
    pub(crate) fn described(&self) -> String {
        let name = self
            .version
            .as_ref()
            .map_or_else(|| self.name.clone(), |version| format!("{} {version}", self.name));
        let default = if self.default { ", the default" } else { "" };
        format!("{} ({}){default}", Self { name, ..self.clone() }.label(), self.short_fingerprint())
    }
}

impl Heading {
    /// Who fights whom.
    pub(crate) fn situation(&self) -> String {
        let fights = self.engagements.iter().map(|it| match it.arc.as_str() {
            "front" => format!("{} and {} fight front to front.", it.unit, it.attacks),
            arc => format!("{} attack the {} of {}.", it.unit, arc.replace('_', " "), it.attacks),
        });
        let idle = (!self.bystanders.is_empty())
            .then(|| format!("Not fighting: {}.", joined(&self.bystanders, "and")));
        fights.chain(idle).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn write_units(&self, page: &mut Page) {
        page.gap();
        page.say(0, self.situation(), PLAIN);
        page.gap();
    }
}

impl Printable for Heading {
    fn write(&self, page: &mut Page) {
        self.title.iter().for_each(|title| page.say(0, title, BOLD));
        page.say(0, format!("Rules: {}", self.rules.described()), DIM);
        self.write_units(page);
    }
}

pub fn signed(points: i64) -> String {
    if points == 0 { "0".to_owned() } else { format!("{points:+}") }
}

impl Line {
    /// Whether a score sheet has anything to say of it.
    pub(crate) fn is_news(&self) -> bool {
        self.points != 0 || !self.reasons.is_empty() || !self.changed_by.is_empty()
    }

    /// One remark for each unit that earned the line or was denied it, with whether it was denied.
    pub(crate) fn remarks(&self) -> Vec<(String, bool)> {
        let owners: IndexSet<Option<&String>> =
            self.units.iter().map(Some).chain(self.reasons.iter().map(|it| it.unit.as_ref())).collect();
        let remark = |owner: Option<&String>| {
            let reasons = || self.reasons.iter().filter(move |reason| reason.unit.as_ref() == owner);
            let words = reasons().map(|reason| reason.text.as_str()).collect::<Vec<_>>().join("; ");
            let is_denied = reasons().any(|reason| reason.denied)
                && owner.map_or(self.points == 0, |unit| !self.units.contains(unit));
            let remark = match (owner, is_denied) {
                (Some(unit), true) => format!("none for {unit}: {words}"),
                (Some(unit), false) if words.is_empty() => unit.clone(),
                (Some(unit), false) => format!("{unit}: {words}"),
                (None, _) => words,
            };
            (remark, is_denied)
        };
        owners.into_iter().map(remark).collect()
    }
}

fn rows(line: &Line, footnotes: &mut Footnotes) -> Vec<Vec<TextCell>> {
    let mark = footnotes.mark(line.source.as_ref(), &line.title, &line.place);
    let mut rows =
        vec![vec![cell(format!("  {}", line.title), PLAIN), figure(signed(line.points), PLAIN), mark]];
    let mut remarks =
        line.remarks().into_iter().map(|(words, denied)| cell(words, if denied { NOTE } else { PLAIN }));
    rows[0].push(remarks.next().unwrap_or_default());
    let under =
        |mark: TextCell, remark: TextCell| vec![TextCell::default(), TextCell::default(), mark, remark];
    rows.extend(remarks.map(|remark| under(TextCell::default(), remark)));
    for change in &line.changed_by {
        let how = if change.added {
            "added".to_owned()
        } else {
            format!("changed from {}", signed(change.points_without))
        };
        let words = format!("{how} by the {} \"{}\"", change.kind, change.title);
        rows.push(under(
            footnotes.mark(change.source.as_ref(), &change.title, &change.place),
            cell(words, ACCENT),
        ));
    }
    rows
}

impl Sheet {
    pub(crate) fn verdict(&self) -> String {
        match &self.winner {
            Some(winner) if self.margin > 0 => format!("{winner} win by {}.", self.margin),
            Some(winner) => format!("{winner} win."),
            None => "The round is a draw.".to_owned(),
        }
    }

    pub(super) fn write(&self, page: &mut Page, indent: usize, footnotes: &mut Footnotes) {
        let mut table = Vec::new();
        for side in &self.sides {
            table.push(vec![cell(&side.name, BOLD), figure(side.score, BOLD)]);
            table.extend(
                side.lines.iter().filter(|line| line.is_news()).flat_map(|line| rows(line, footnotes)),
            );
            table.push(Vec::new());
        }
        page.table(indent, &table);
        page.say(indent, self.verdict(), BOLD);
        page.gap();
    }

    pub(super) fn write_explanations(&self, page: &mut Page) {
        for (side, line) in self.sides.iter().flat_map(|side| side.lines.iter().map(move |line| (side, line)))
        {
            if !line.explanation.is_empty() {
                page.gap();
                page.say(0, format!("{}, {}: {}", side.name, line.title, signed(line.points)), BOLD);
            }
            for working in &line.explanation {
                let place = working.place.as_ref().map(|place| format!("  ({place})")).unwrap_or_default();
                let cells = [
                    cell(&working.text, PLAIN),
                    cell(format!(" → {}", working.result), ACCENT),
                    cell(place, DIM),
                ];
                page.line(2 + 2 * working.depth.min(40), &cells);
            }
        }
    }
}

impl Printable for Step {
    fn write(&self, page: &mut Page) {
        page.say(0, &self.title, BOLD);
        for Event { text, dice, successes } in &self.events {
            let result = match (successes, dice.len()) {
                (Some(successes), 1) => if *successes == 1 { ", passed" } else { ", failed" }.to_owned(),
                (Some(successes), count) => format!(", {successes} of {count}"),
                (None, _) => String::new(),
            };
            match dice.is_empty() {
                true => page.say(2, text, PLAIN),
                false => page.say(4, format!("{text}: {}{result}", dice.join(" ")), ACCENT),
            }
        }
        page.gap();
    }
}

impl Fates {
    /// Whose figure it is, the outcome's title, and the figure, owner by owner.
    pub(crate) fn figures(&self, with_averages: bool) -> Vec<(&str, String, String)> {
        let owners: IndexSet<&String> = self.averages.keys().chain(self.chances.keys()).collect();
        let mut figures = Vec::new();
        for owner in owners {
            let averages = self.averages.get(owner).filter(|_| with_averages).into_iter().flatten();
            figures.extend(averages.map(|(key, figure)| {
                (owner.as_str(), format!("{}, on average", self.titles[key]), average(*figure))
            }));
            let chances = self.chances.get(owner).into_iter().flatten();
            figures.extend(
                chances.map(|(key, chance)| (owner.as_str(), self.titles[key].clone(), percent(*chance))),
            );
        }
        figures
    }

    pub(super) fn write(&self, page: &mut Page, title: &str, with_averages: bool) {
        let mut last = None;
        let row = |(owner, title, shown)| {
            let owner = if last.replace(owner) == Some(owner) { "" } else { owner };
            vec![cell(owner, PLAIN), cell(title, PLAIN), figure(shown, PLAIN)]
        };
        let rows: Vec<_> = self.figures(with_averages).into_iter().map(row).collect();
        if !rows.is_empty() {
            page.say(0, title, BOLD);
            page.table(2, &rows);
            page.gap();
        }
    }
}

impl Method {
    pub(crate) fn caveat(self) -> Option<String> {
        let Self::Sampled { trials, error } = self else { return None };
        let points = error * 100.0;
        Some(format!(
            "Too large for exact odds, so sampled from {trials} trials: each chance is within {points:.1} points of the truth, 95 times in 100."
        ))
    }
}

impl Resolution {
    /// Says what stopped the steps.
    pub(crate) fn lack(&self) -> Option<String> {
        let need = |need: &crate::results::Need| {
            let owner = need.owner.as_ref().or(need.unit.as_ref()).map_or("the combat", String::as_str);
            format!("`{}` ({}) for {owner}", need.key, need.title)
        };
        let step = self.needs.first()?.step.replace('_', " ");
        Some(format!("To go on from {step}, give {}.", joined(self.needs.iter().map(need), "and")))
    }
}

impl Printable for Resolution {
    fn write(&self, page: &mut Page) {
        let mut footnotes = Footnotes::default();
        self.heading.write(page);
        for step in &self.steps {
            if step.step != SCORE {
                step.write(page);
            } else if self.sheet.scored {
                self.sheet.write(page, 0, &mut footnotes);
            }
        }
        if !self.sheet.scored && self.fates.chances.is_empty() && self.needs.is_empty() {
            page.say(0, "These rules keep no score, and nothing is left to chance.", PLAIN);
        }
        self.fates.write(page, "Chances", false);
        self.method.caveat().into_iter().chain(self.lack()).for_each(|remark| page.say(0, remark, NOTE));
        footnotes.write(page);
        self.sheet.write_explanations(page);
    }
}
