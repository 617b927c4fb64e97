//! Draws diagnostics with miette.

use std::fmt;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::excerpt::Excerpt;
use super::words::visible;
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
            let _ = handler.render_report(&mut out, &Drawing::of(diagnostic));
            out.push('\n');
        }
        if self.cut {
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

/// What miette draws: the places in one file, with those in other files as related drawings.
#[derive(Debug)]
struct Drawing {
    code: Option<&'static str>,
    severity: miette::Severity,
    message: String,
    help: Option<String>,
    excerpt: Option<Excerpt>,
    labels: Vec<LabeledSpan>,
    related: Vec<Drawing>,
}

impl Drawing {
    fn of(diagnostic: &Diagnostic) -> Self {
        let mut files: Vec<(&Source, Vec<&(Span, String)>)> = Vec::new();
        for label in diagnostic.labels() {
            match files.iter_mut().find(|(source, _)| **source == label.0.source) {
                Some((_, labels)) => labels.push(label),
                None => files.push((&label.0.source, vec![label])),
            }
        }
        let mut drawings = files.iter().map(|(source, labels)| Self::places(source, labels));
        let mut main = drawings.next().unwrap_or_else(|| Self::saying(String::new()));
        main.related = drawings.collect();
        main.code = Some(diagnostic.code());
        main.message = visible(diagnostic.message());
        main.help = diagnostic.advice().map(|help| help.lines().map(visible).collect::<Vec<_>>().join("\n"));
        main.severity = match diagnostic.severity() {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        };
        main
    }

    fn saying(message: String) -> Self {
        let severity = miette::Severity::Advice;
        Self {
            code: None,
            severity,
            message,
            help: None,
            excerpt: None,
            labels: Vec::new(),
            related: Vec::new(),
        }
    }

    fn places(source: &Source, labels: &[&(Span, String)]) -> Self {
        let (excerpt, ranges) = Excerpt::of(source, &labels.iter().map(|(span, _)| span).collect::<Vec<_>>());
        let mut drawing = Self::saying(format!("the other place is in {}", visible(source.name())));
        for (index, ((_, label), range)) in labels.iter().zip(ranges).enumerate() {
            let label = (!label.is_empty()).then(|| visible(label));
            let make =
                if index == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            drawing.labels.push(make(label, range));
        }
        drawing.excerpt = Some(excerpt);
        drawing
    }
}

impl fmt::Display for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Drawing {}

impl miette::Diagnostic for Drawing {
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
        Some(Box::new(self.related.iter().map(|drawing| drawing as &dyn miette::Diagnostic)))
    }
}
