//! Tells a diff in words, once, for the terminal and for Markdown.

use super::Diff;
use super::changes::{Action, EditTarget, Patch, RuleEdit};
use super::contrast::{Contrast, Ran};
use super::examples::Changed;
use super::figures::{Figure, FigureValue};
use super::search::Search;
use crate::diagnostic::words::{counted, joined, title_from};
use crate::report::page::{ACCENT, BAD, BOLD, DIM, GOOD, PLAIN, Page, Printable, cell, figure};
use crate::report::{average, percent};

/// A piece of a report. Its text is plain: each format makes it safe in its own way.
#[derive(serde::Serialize)]
#[serde(tag = "kind", content = "content", rename_all = "lowercase")]
pub enum ReportBlock {
    Title(String),
    Section(String),
    /// With a remark, such as its place.
    Entry(String, String),
    Words(String),
    Aside(String),
    /// Lines of rules, each marked with `+`, `-` or a space.
    Edits(Vec<(char, String)>),
    /// Lines to copy.
    Listing {
        caption: String,
        language: &'static str,
        text: String,
    },
    /// A row of headings, and then rows that each have a name and figures.
    Table(Vec<[String; 4]>),
}

impl Diff {
    pub(super) fn blocks(&self) -> Vec<ReportBlock> {
        let mut blocks = vec![
            ReportBlock::Title(format!("From {} to {}", self.old.described(), self.new.described())),
            ReportBlock::Section("Rules that change".to_owned()),
        ];
        if self.changes.iter().all(|patch| patch.edits.is_empty()) {
            blocks.push(ReportBlock::Words("No clause differs.".to_owned()));
        }
        blocks.extend(self.changes.iter().flat_map(Patch::blocks));
        blocks.push(ReportBlock::Section("Examples that change".to_owned()));
        blocks.push(ReportBlock::Words(match (self.examples.changed.len(), self.examples.compared) {
            (_, 0) => "Neither ruleset has an example.".to_owned(),
            (0, compared) => format!("None of {}.", counted(compared, "example")),
            (changed, compared) => format!("{changed} of {}.", counted(compared, "example")),
        }));
        blocks.extend(self.examples.changed.iter().flat_map(Changed::blocks));
        blocks.extend(self.search.blocks());
        if !self.combats.is_empty() {
            blocks.push(ReportBlock::Section("Your combats".to_owned()));
        }
        for combat in &self.combats {
            blocks.push(ReportBlock::Entry(
                combat.title.clone().unwrap_or_else(|| "Untitled".to_owned()),
                combat.file.clone(),
            ));
            blocks.extend(combat.contrast.blocks(true));
        }
        blocks
    }
}

impl Patch {
    pub fn blocks(&self) -> Vec<ReportBlock> {
        let action = match self.action {
            Action::Added => "Added",
            Action::Replaced => "Edited",
            Action::Dropped => "Dropped",
        };
        let remark = format!("{} {}, {}", self.kind, self.name, self.place);
        let mut blocks = vec![ReportBlock::Entry(format!("{action}: {}", self.title), remark)];
        blocks.extend(self.notes.iter().map(|(kind, text)| match *kind {
            "text" => ReportBlock::Words(text.clone()),
            "source" => ReportBlock::Aside(format!("Source: {text}")),
            _ => ReportBlock::Words(format!("{}: {text}", title_from(kind))),
        }));
        let mut lines = Vec::new();
        for edits in self.edits.chunk_by(|a, b| a.key == b.key) {
            if !matches!(edits[0].part, EditTarget::Definition | EditTarget::Heading) {
                lines.push((' ', format!("{} {}", edits[0].kind, edits[0].name)));
            }
            lines.extend(edits.iter().flat_map(RuleEdit::lines));
        }
        blocks.push(if lines.is_empty() {
            ReportBlock::Aside("It changes no clause.".to_owned())
        } else {
            ReportBlock::Edits(lines)
        });
        blocks
    }
}

impl RuleEdit {
    fn lines(&self) -> Vec<(char, String)> {
        let line = |text: &String| match (self.part, self.label.as_deref()) {
            (EditTarget::Definition | EditTarget::Heading, _) => text.clone(),
            (EditTarget::Order, _) => format!("  in the order {text}"),
            (EditTarget::Step, Some(step)) => format!("  {step} {text}"),
            (EditTarget::Option, _) | (_, None) => format!("  {text}"),
            _ if ["let ", "default ", "replace ", "drop "].iter().any(|it| text.starts_with(it)) => {
                format!("  {text}")
            }
            (_, Some(label)) => format!("  {label}: {text}"),
        };
        let because = self.because.as_ref().map(|words| format!(" because \"{words}\"")).unwrap_or_default();
        let old = self.old.iter().map(|text| ('-', line(text)));
        old.chain(self.new.iter().map(|text| ('+', line(text) + &because))).collect()
    }
}

impl Changed {
    pub fn blocks(&self) -> Vec<ReportBlock> {
        let mut blocks = vec![ReportBlock::Entry(self.title.clone(), self.place.clone())];
        blocks.extend(self.contrast.blocks(false));
        let upset = match (self.passes_old, self.passes_new) {
            (Some(true), Some(false)) => "old",
            (Some(false), Some(true)) => "new",
            _ => return blocks,
        };
        blocks.push(ReportBlock::Aside(format!("What it expects holds only under the {upset} rules.")));
        blocks
    }
}

impl Search {
    fn blocks(&self) -> Vec<ReportBlock> {
        if self.tried == 0 {
            return Vec::new();
        }
        let mut blocks = vec![ReportBlock::Section("A combat that changes".to_owned())];
        let tried = format!("in {} tried, with seed {}", self.tried, self.seed);
        let Some(found) = &self.found else {
            blocks.push(ReportBlock::Words(format!("None found {tried}.")));
            blocks.push(ReportBlock::Aside(
                "There may still be one: raise --tries, or change --seed.".to_owned(),
            ));
            return blocks;
        };
        let caption = format!("The smallest found {tried}:");
        blocks.push(ReportBlock::Listing { caption, language: "toml", text: found.toml.clone() });
        blocks.extend(found.contrast.blocks(false));
        let caption = match found.saved {
            true => format!("It is saved as {}. To see the difference, run:", found.file),
            false => format!("To see the difference, save it as {}, and run:", found.file),
        };
        blocks.push(ReportBlock::Listing { caption, language: "sh", text: found.commands.join("\n") });
        blocks
    }
}

impl Contrast {
    /// `whole` takes in the figures that stay as they were.
    pub fn blocks(&self, whole: bool) -> Vec<ReportBlock> {
        let is_scored = self.outcomes().iter().any(|outcome| outcome.ran.is_scored());
        let is_about_score =
            |it: &Figure| ["winner", "margin", "score", "draw", "wins"].contains(&it.name.as_str());
        let shown =
            self.figures.iter().filter(|it| (it.changed || whole) && (is_scored || !is_about_score(it)));
        let is_sentence = |it: &&Figure| ["refusal", "warning", "needs"].contains(&it.name.as_str());
        let (sentences, rows): (Vec<_>, Vec<_>) = shown.partition(is_sentence);
        let mut blocks = Vec::new();
        if let Ran::Surveyed(odds) = &self.new.ran
            && (whole || odds.rounds != Some(1))
        {
            blocks.push(ReportBlock::Aside(format!("{}.", odds.span())));
        }
        if !rows.is_empty() {
            let top = ["", "Old", "New", "Change"].map(str::to_owned);
            blocks.push(ReportBlock::Table(
                [top].into_iter().chain(rows.into_iter().map(Figure::row)).collect(),
            ));
        }
        for (index, (age, outcome)) in ["old", "new"].into_iter().zip(self.outcomes()).enumerate() {
            for it in &sentences {
                if let Some(FigureValue::Words(words)) = [&it.old, &it.new][index] {
                    blocks.push(ReportBlock::Words(format!("{} under the {age} rules: {words}", it.title)));
                }
            }
            if !outcome.left_out.is_empty() {
                let keys = joined(&outcome.left_out, "or");
                blocks.push(ReportBlock::Aside(format!(
                    "The {age} rules have no {keys}, so that is left out for them."
                )));
            }
            // What a `warn` rule says is among the figures.
            let warnings = outcome.ran.heading().into_iter().flat_map(|heading| heading.warnings.iter());
            for warning in warnings.filter(|it| ["decided_by_name", "cut_short"].contains(&it.code())) {
                let advice = warning.advice().unwrap_or_default();
                blocks.push(ReportBlock::Aside(format!(
                    "Under the {age} rules, {}: {advice}.",
                    warning.message()
                )));
            }
            let caveat = outcome.ran.method().and_then(|method| method.caveat());
            blocks
                .extend(caveat.map(|caveat| ReportBlock::Aside(format!("Under the {age} rules: {caveat}"))));
        }
        blocks
    }
}

impl Figure {
    fn row(&self) -> [String; 4] {
        let title =
            self.owner.as_ref().map_or_else(|| self.title.clone(), |it| format!("{it}: {}", self.title));
        let [old, new] = [&self.old, &self.new].map(|value| match value {
            Some(FigureValue::Points(points)) => points.to_string(),
            Some(FigureValue::Chance(chance)) => percent(*chance),
            Some(FigureValue::Average(figure)) => average(*figure),
            Some(FigureValue::Words(words)) => words.clone(),
            None => "-".to_owned(),
        });
        // A small change gets as many digits as it takes to show.
        let signed =
            |gap: f64, digits: usize| format!("{gap:+.*}", digits.max(-gap.abs().log10().floor() as usize));
        let change = match (&self.old, &self.new) {
            _ if !self.changed => String::new(),
            (Some(FigureValue::Points(old)), Some(FigureValue::Points(new))) => format!("{:+}", new - old),
            (Some(FigureValue::Chance(old)), Some(FigureValue::Chance(new))) => {
                signed((new - old) * 100.0, 1)
            }
            (Some(FigureValue::Average(old)), Some(FigureValue::Average(new))) => signed(new - old, 2),
            _ => String::new(),
        };
        [title, old, new, change]
    }
}

impl Printable for Diff {
    fn write(&self, page: &mut Page) {
        let mut indent = 0;
        for block in self.blocks() {
            match block {
                ReportBlock::Title(text) => page.say(0, text, BOLD),
                ReportBlock::Section(text) => {
                    page.gap();
                    page.say(0, text, BOLD.underline());
                    indent = 2;
                }
                ReportBlock::Entry(text, remark) => {
                    page.gap();
                    page.say(2, text, BOLD);
                    page.say(4, remark, DIM);
                    indent = 4;
                }
                ReportBlock::Words(text) => page.say(indent, text, PLAIN),
                ReportBlock::Aside(text) => page.say(indent, text, DIM),
                ReportBlock::Edits(lines) => lines.into_iter().for_each(|(mark, text)| {
                    let style =
                        [('+', GOOD), ('-', BAD)].iter().find(|it| it.0 == mark).map_or(PLAIN, |it| it.1);
                    let body = text.trim_start();
                    let mark = format!("{mark}{}", " ".repeat(text.len() - body.len()));
                    page.table(indent, &[vec![cell(mark, style), cell(body, style)]]);
                }),
                ReportBlock::Listing { caption, text, .. } => {
                    page.gap();
                    page.say(indent, caption, PLAIN);
                    page.gap();
                    text.lines().for_each(|line| page.line(indent + 2, &[cell(line, ACCENT)]));
                    page.gap();
                }
                ReportBlock::Table(rows) => {
                    let row = |(index, [title, old, new, change]): (usize, [String; 4])| {
                        let [style, mark] = if index == 0 { [DIM; 2] } else { [PLAIN, ACCENT] };
                        vec![cell(title, style), figure(old, style), figure(new, style), figure(change, mark)]
                    };
                    page.table(indent, &rows.into_iter().enumerate().map(row).collect::<Vec<_>>());
                }
            }
        }
    }
}
