//! Words what became of the examples of the combined packs.

use super::{CombinedExample, Status};
use crate::diagnostic::words::{counted, joined, quoted};
use crate::diagnostic::{Diagnostic, Severity};
use crate::report::page::{BAD, BOLD, DIM, GOOD, NOTE, PLAIN, Page, cell};

impl CombinedExample {
    /// Whether `--strict` fails because of it.
    pub fn needs_attention(&self) -> bool {
        !matches!(self.status, Status::Holds | Status::Accepted)
    }

    /// Says what became of it and what to do, pointing at what it expected.
    pub fn diagnostic(&self, severity: Severity) -> Option<Diagnostic> {
        let cause = self.errors.iter().find(|error| error.is_error()).filter(|_| self.needs_attention())?;
        let fate = match self.status {
            Status::NotRun => "was not run".to_owned(),
            Status::Fails => "fails under that pack alone".to_owned(),
            _ if self.changed_by.is_empty() => "no longer holds".to_owned(),
            _ => format!("no longer holds, because of {}", quoted(&self.changed_by, "and")),
        };
        let detail =
            if cause.code() == "failed_example" { String::new() } else { format!(": {}", cause.message()) };
        let message = format!("the example \"{}\" of `{}` {fate}{detail}", self.title, self.ruleset);
        let mut diagnostic = match severity {
            Severity::Error => Diagnostic::error("changed_example", message),
            _ => Diagnostic::warning("changed_example", message),
        };
        for (span, label) in cause.labels() {
            diagnostic = diagnostic.at(span, label.clone());
        }
        let title = self.title.replace('"', "\\\"");
        Some(diagnostic.help(match self.status {
            Status::NotRun => "give `test` a higher `--effort`".to_owned(),
            _ => format!(
                "if that is what you mean, add this line to your own file: accept \"{title}\" because \"...\""
            ),
        }))
    }
}

/// Writes the part of a test's report that is about the combined packs, if there are any.
pub fn write(examples: &[CombinedExample], page: &mut Page) {
    if !examples.is_empty() {
        page.blank_line();
        page.paragraph(0, "The packs that it combines", BOLD);
        write_examples(examples, page);
        write_totals(examples, page);
    }
}

/// Writes a line for each pack, and under it one for each example that does not hold.
fn write_examples(examples: &[CombinedExample], page: &mut Page) {
    for of_pack in examples.chunk_by(|a, b| a.ruleset == b.ruleset) {
        let holding = of_pack.iter().filter(|example| example.status == Status::Holds).count();
        if holding > 0 {
            let line = format!("{} of {}", counted(holding, "example"), of_pack[0].ruleset);
            page.line(2, &[cell("ok       ", GOOD), cell(line, PLAIN)]);
        }
        for example in of_pack {
            let status = match example.status {
                Status::Holds => continue,
                Status::Changed => cell("CHANGED  ", NOTE),
                Status::Accepted => cell("accepted ", GOOD),
                Status::Fails => cell("FAILED   ", BAD),
                Status::NotRun => cell("NOT RUN  ", NOTE),
            };
            let mut remark = format!("  ({}", example.ruleset);
            if !example.changed_by.is_empty() {
                remark += &format!(", changed by {}", joined(&example.changed_by, "and"));
            }
            page.line(2, &[status, cell(&example.title, PLAIN), cell(remark + ")", DIM)]);
        }
    }
}

fn write_totals(examples: &[CombinedExample], page: &mut Page) {
    let kinds = [
        (Status::Holds, "still hold", "still holds"),
        (Status::Accepted, "changes are accepted", "change is accepted"),
        (Status::Changed, "have changed", "has changed"),
        (Status::Fails, "fail in their own pack", "fails in its own pack"),
        (Status::NotRun, "were not run", "was not run"),
    ];
    let totals = kinds.into_iter().filter_map(|(status, plural, singular)| {
        let count = examples.iter().filter(|example| example.status == status).count();
        (count > 0).then(|| format!("{count} {}", if count == 1 { singular } else { plural }))
    });
    let style = if examples.iter().any(CombinedExample::needs_attention) { NOTE } else { GOOD };
    page.paragraph(0, format!("Of the examples of its packs, {}.", joined(totals, "and")), style);
}
