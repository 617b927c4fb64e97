//! Words the parts of a diff as lists of blocks, which the terminal, Markdown and the web page each render.

use serde::Serialize;

use super::changes::{Action, EditTarget, Patch, RuleEdit};
use super::contrast::{Contrast, RulesetRun};
use super::examples::{ChangedExample, ExampleChanges};
use super::figures::{Figure, FigureValue};
use super::result::RunResult;
use super::search::Search;
use crate::diagnostic::words::{counted, joined, title_from};
use crate::report::{average, percent};

/// How many changed examples a brief report names, if it has no room for their figures.
const MAX_NAMED_EXAMPLES: usize = 8;

/// A piece of a report. Its text is not escaped: each renderer does that in its own way.
#[derive(Serialize)]
#[serde(tag = "kind", content = "content", rename_all = "lowercase")]
pub enum ReportBlock {
    Title(String),
    /// The heading of a section.
    Section(String),
    /// The heading of an item within a section, and a remark such as its file and line.
    Entry(String, String),
    /// A title with a few words after it, and remarks on lines of their own.
    Item {
        title: String,
        text: String,
        remarks: Vec<String>,
    },
    /// A paragraph.
    Words(String),
    /// A paragraph of less importance.
    Aside(String),
    /// Lines of rules, each marked with `+`, `-` or a space.
    Edits(Vec<(char, String)>),
    /// Code for the reader to copy.
    Listing {
        caption: String,
        language: &'static str,
        text: String,
    },
    /// A row of headings, and then rows that each have a title, the old figure, the new one and the change.
    Table(Vec<[String; 4]>),
}

/// Which figures of a [`Contrast`] a report shows.
#[derive(Clone, Copy, PartialEq)]
pub enum FigureFilter {
    All,
    OnlyChanged,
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
        for edits in self.edits.chunk_by(|a, b| a.key == b.key && a.name == b.name) {
            // Name the definition, unless its first edit already does.
            let first = &edits[0];
            if !matches!(first.part, EditTarget::Definition | EditTarget::Heading) {
                lines.push((' ', format!("{} {}", first.kind, first.name)));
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
    /// A `-` line for the old text and a `+` line for the new.
    fn lines(&self) -> Vec<(char, String)> {
        let mut lines = Vec::new();
        if let Some(old) = &self.old {
            lines.push(('-', self.line(old)));
        }
        if let Some(new) = &self.new {
            let because = self.because.as_ref().map(|words| format!(" because \"{words}\""));
            lines.push(('+', self.line(new) + &because.unwrap_or_default()));
        }
        lines
    }

    /// Indents and labels the old or new text, much as a rule file would.
    fn line(&self, text: &str) -> String {
        let includes_label =
            ["let ", "default ", "replace ", "drop "].iter().any(|verb| text.starts_with(verb));
        match (self.part, self.label.as_deref()) {
            (EditTarget::Definition | EditTarget::Heading, _) => text.to_owned(),
            (EditTarget::Order, _) => format!("  in the order {text}"),
            (EditTarget::Step, Some(step)) => format!("  {step} {text}"),
            (target, Some(label)) if target != EditTarget::Option && !includes_label => {
                format!("  {label}: {text}")
            }
            _ => format!("  {text}"),
        }
    }
}

impl ExampleChanges {
    pub(super) fn blocks(&self, has_figures: bool) -> Vec<ReportBlock> {
        let summary = match (self.changed.len(), self.compared) {
            (_, 0) => "Neither ruleset has an example.".to_owned(),
            (0, compared) => format!("None of {}.", counted(compared, "example")),
            (changed, compared) => format!("{changed} of {}.", counted(compared, "example")),
        };
        let mut blocks =
            vec![ReportBlock::Section("Examples that change".to_owned()), ReportBlock::Words(summary)];
        if has_figures {
            blocks.extend(self.changed.iter().flat_map(ChangedExample::blocks));
        } else if !self.changed.is_empty() {
            let titles: Vec<&str> =
                self.changed.iter().take(MAX_NAMED_EXAMPLES).map(|it| it.title.as_str()).collect();
            let more = if self.changed.len() > MAX_NAMED_EXAMPLES { "; and others" } else { "" };
            blocks.push(ReportBlock::Aside(format!("{}{more}.", titles.join("; "))));
        }
        blocks
    }
}

impl ChangedExample {
    pub fn blocks(&self) -> Vec<ReportBlock> {
        let mut blocks = vec![ReportBlock::Entry(self.title.clone(), self.place.clone())];
        blocks.extend(self.contrast.blocks(FigureFilter::OnlyChanged));
        let passing = match (self.passes_old, self.passes_new) {
            (Some(true), Some(false)) => "old",
            (Some(false), Some(true)) => "new",
            _ => return blocks,
        };
        blocks.push(ReportBlock::Aside(format!("What it expects holds only under the {passing} rules.")));
        blocks
    }
}

impl Search {
    pub(super) fn blocks(&self) -> Vec<ReportBlock> {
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
        blocks.extend(found.contrast.blocks(FigureFilter::OnlyChanged));
        let caption = if found.saved {
            format!("It is saved as {}. To see the difference, run:", found.file)
        } else {
            format!("To see the difference, save it as {}, and run:", found.file)
        };
        blocks.push(ReportBlock::Listing { caption, language: "sh", text: found.commands.join("\n") });
        blocks
    }
}

impl Contrast {
    /// A table of the figures, followed by the remarks on each ruleset's result.
    pub fn blocks(&self, filter: FigureFilter) -> Vec<ReportBlock> {
        let shows_all = filter == FigureFilter::All;
        let is_scored = self.old.result.is_scored() || self.new.result.is_scored();
        let (messages, rows): (Vec<&Figure>, Vec<&Figure>) = self
            .figures
            .iter()
            .filter(|figure| (shows_all || figure.changed) && (is_scored || !figure.is_about_score()))
            .partition(|figure| figure.is_message());
        let mut blocks = Vec::new();
        if let RunResult::Odds(odds) = &self.new.result
            && (shows_all || odds.rounds != Some(1))
        {
            blocks.push(ReportBlock::Aside(format!("{}.", odds.rounds_covered())));
        }
        if !rows.is_empty() {
            let headings = ["", "Old", "New", "Change"].map(str::to_owned);
            blocks.push(ReportBlock::Table(
                [headings].into_iter().chain(rows.into_iter().map(Figure::row)).collect(),
            ));
        }
        blocks.extend(
            messages.iter().filter_map(|figure| message_block(&figure.title, figure.old.as_ref(), "old")),
        );
        blocks.extend(self.old.caveats("old"));
        blocks.extend(
            messages.iter().filter_map(|figure| message_block(&figure.title, figure.new.as_ref(), "new")),
        );
        blocks.extend(self.new.caveats("new"));
        blocks
    }
}

/// A paragraph for a figure that is a message. `ruleset` is "old" or "new".
fn message_block(title: &str, value: Option<&FigureValue>, ruleset: &str) -> Option<ReportBlock> {
    let FigureValue::Words(message) = value? else { return None };
    Some(ReportBlock::Words(format!("{title} under the {ruleset} rules: {message}")))
}

impl RulesetRun {
    /// What the reader should know before trusting this result. `ruleset` is "old" or "new".
    fn caveats(&self, ruleset: &str) -> Vec<ReportBlock> {
        let mut caveats = Vec::new();
        if !self.left_out.is_empty() {
            let keys = joined(&self.left_out, "or");
            caveats.push(format!("The {ruleset} rules have no {keys}, so that is left out for them."));
        }
        // They are nearly always the same under both rulesets, so they are said once.
        if let Some(heading) = self.result.heading().filter(|_| ruleset == "new") {
            caveats.extend(heading.left_out.iter().map(ToString::to_string));
            caveats.extend(heading.assumed.iter().map(ToString::to_string));
        }
        // The messages of `warn` rules are not repeated here, since they are among the figures.
        let warnings = self.result.heading().into_iter().flat_map(|heading| heading.warnings.iter());
        for warning in warnings.filter(|warning| matches!(warning.code(), "decided_by_name" | "cut_short")) {
            let advice = warning.advice().unwrap_or_default();
            caveats.push(format!("Under the {ruleset} rules, {}: {advice}.", warning.message()));
        }
        if let Some(caveat) = self.result.method().and_then(|method| method.caveat()) {
            caveats.push(format!("Under the {ruleset} rules: {caveat}"));
        }
        caveats.into_iter().map(ReportBlock::Aside).collect()
    }
}

impl Figure {
    /// Whether it means nothing in a game that has no score.
    fn is_about_score(&self) -> bool {
        matches!(self.name.as_str(), "winner" | "margin" | "score" | "draw" | "wins")
    }

    /// Whether it is a sentence, which is too long for the table.
    fn is_message(&self) -> bool {
        matches!(self.name.as_str(), "refusal" | "warning" | "needs")
    }

    pub(super) fn row(&self) -> [String; 4] {
        use FigureValue::{Average, Chance, Points, Words};
        let title = match &self.owner {
            Some(owner) => format!("{owner}: {}", self.title),
            None => self.title.clone(),
        };
        let [old, new] = [&self.old, &self.new].map(|value| match value {
            Some(Points(points)) => points.to_string(),
            Some(Chance(chance)) => percent(*chance),
            Some(Average(figure)) => average(*figure),
            Some(Words(words)) => words.clone(),
            None => "-".to_owned(),
        });
        let change = match (&self.old, &self.new) {
            _ if !self.changed => String::new(),
            (Some(Points(old)), Some(Points(new))) => format!("{:+}", new - old),
            (Some(Chance(old)), Some(Chance(new))) => format_change((new - old) * 100.0, 1),
            (Some(Average(old)), Some(Average(new))) => format_change(new - old, 2),
            _ => String::new(),
        };
        [title, old, new, change]
    }
}

/// Writes a change with its sign. A small one gets as many decimal places as its first digit needs.
fn format_change(change: f64, min_places: usize) -> String {
    let places = min_places.max(-change.abs().log10().floor() as usize);
    format!("{change:+.places$}")
}
