//! Renders diagnostics as text, with miette.

use std::fmt;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::excerpt::Excerpt;
use super::words::show_controls;
use super::{Diagnostic, Diagnostics, Severity, Source, Span};
use crate::limits;

impl Diagnostics {
    /// The full report, wrapped to `width` columns, with or without terminal colours.
    pub fn render(&self, width: usize, colour: bool) -> String {
        let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_width(width)
            .with_links(false)
            .with_break_words(false)
            .with_context_lines(1);
        let mut out = String::new();
        for diagnostic in self.iter() {
            // Writing to a string cannot fail.
            let _ = handler.render_report(&mut out, &MietteReport::new(diagnostic));
            out.push('\n');
        }
        if self.is_truncated() {
            out += &format!("Only the first {} mistakes are shown.\n", limits::DIAGNOSTICS);
        }
        out.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(100, false))
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A diagnostic in the form that miette renders.
///
/// miette shows one file for each diagnostic, so the labels in each further file become a related diagnostic.
#[derive(Debug)]
struct MietteReport {
    code: Option<&'static str>,
    severity: miette::Severity,
    message: String,
    help: Option<String>,
    excerpt: Option<Excerpt>,
    labels: Vec<LabeledSpan>,
    related: Vec<MietteReport>,
}

impl MietteReport {
    fn new(diagnostic: &Diagnostic) -> Self {
        let mut by_file: Vec<(&Source, Vec<&(Span, String)>)> = Vec::new();
        for label @ (span, _) in diagnostic.labels() {
            match by_file.iter_mut().find(|(source, _)| **source == span.source) {
                Some((_, labels)) => labels.push(label),
                None => by_file.push((&span.source, vec![label])),
            }
        }
        let mut reports = by_file.iter().map(|(source, labels)| Self::for_file(source, labels));
        let primary = reports.next().unwrap_or_else(|| Self::note(String::new()));
        Self {
            code: Some(diagnostic.code()),
            severity: match diagnostic.severity() {
                Severity::Error => miette::Severity::Error,
                Severity::Warning => miette::Severity::Warning,
            },
            message: show_controls(diagnostic.message()),
            help: diagnostic
                .advice()
                .map(|help| help.lines().map(show_controls).collect::<Vec<_>>().join("\n")),
            related: reports.collect(),
            ..primary
        }
    }

    /// A message that points at nothing.
    fn note(message: String) -> Self {
        Self {
            code: None,
            severity: miette::Severity::Advice,
            message,
            help: None,
            excerpt: None,
            labels: Vec::new(),
            related: Vec::new(),
        }
    }

    /// The labels in one file, worded as a related diagnostic.
    fn for_file(source: &Source, labels: &[&(Span, String)]) -> Self {
        let spans: Vec<&Span> = labels.iter().map(|(span, _)| span).collect();
        let (excerpt, underlines) = Excerpt::new(source, &spans);
        let mut report = Self::note(format!("the other place is in {}", show_controls(source.name())));
        for ((_, caption), underline) in labels.iter().zip(underlines) {
            let caption = (!caption.is_empty()).then(|| show_controls(caption));
            report.labels.push(if report.labels.is_empty() {
                LabeledSpan::new_primary_with_span(caption, underline)
            } else {
                LabeledSpan::new_with_span(caption, underline)
            });
        }
        report.excerpt = Some(excerpt);
        report
    }
}

impl fmt::Display for MietteReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for MietteReport {}

impl miette::Diagnostic for MietteReport {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(format!("rankfile::{}", self.code?)))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(self.severity)
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.related.iter().map(|report| report as &dyn miette::Diagnostic)))
    }
}
