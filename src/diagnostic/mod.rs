//! Errors and warnings as data, and the sources that they point into.
//!
//! No message is worded here: each phase builds a [`Diagnostic`] for the mistakes that it finds, and pushes it to
//! a [`Diagnostics`] so that it can go on and find more.

mod excerpt;
pub(crate) mod json;
mod list;
mod render;
mod source;
pub(crate) mod words;

pub use list::Diagnostics;
pub use source::Source;
pub(crate) use source::Span;

/// Messages, labels and help are cut to this many characters, because they may quote input of any length.
const MAX_TEXT_CHARS: usize = 1_000;
/// Labels beyond this many on one diagnostic are dropped.
const MAX_LABELS: usize = 12;

/// Whether a diagnostic stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The input cannot be used.
    Error,
    /// The input was used, but may not mean what its author thinks.
    Warning,
}

/// One mistake: what it is, where it is, and how to fix it.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Box<Details>);

/// Boxed, to keep `Result<T, Diagnostic>` small.
#[derive(Clone, Debug, PartialEq)]
struct Details {
    severity: Severity,
    code: &'static str,
    message: String,
    /// The spans to underline, each with its caption. The first is the primary one.
    labels: Vec<(Span, String)>,
    help: Option<String>,
}

impl Diagnostic {
    pub(crate) fn error(code: &'static str, message: impl Into<String>) -> Self {
        let message = words::truncated(&message.into(), MAX_TEXT_CHARS);
        Self(Box::new(Details { severity: Severity::Error, code, message, labels: Vec::new(), help: None }))
    }

    pub(crate) fn warning(code: &'static str, message: impl Into<String>) -> Self {
        let mut warning = Self::error(code, message);
        warning.0.severity = Severity::Warning;
        warning
    }

    /// The error for a `subject` that has more than `limit` of some `things`.
    pub(crate) fn too_many(subject: impl std::fmt::Display, limit: usize, things: &str) -> Self {
        Self::error("limit", format!("{subject} has more than the limit of {limit} {things}"))
    }

    /// Underlines a span, with a caption that may be empty. The first call sets the primary label.
    pub(crate) fn at(mut self, span: &Span, label: impl Into<String>) -> Self {
        if self.0.labels.len() < MAX_LABELS {
            self.0.labels.push((span.clone(), words::truncated(&label.into(), MAX_TEXT_CHARS)));
        }
        self
    }

    /// Underlines a span, and makes it the primary label.
    pub(crate) fn caused_at(mut self, span: &Span, label: impl Into<String>) -> Self {
        self.0.labels.truncate(MAX_LABELS - 1);
        self = self.at(span, label);
        self.0.labels.rotate_right(1);
        self
    }

    pub(crate) fn maybe_at(self, span: Option<&Span>, label: impl Into<String>) -> Self {
        match span {
            Some(span) => self.at(span, label),
            None => self,
        }
    }

    /// Sets the advice on how to fix the mistake, replacing any earlier advice.
    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    /// Like [`help`](Self::help), but `None` keeps the earlier advice.
    pub(crate) fn maybe_help(mut self, help: Option<String>) -> Self {
        if let Some(help) = help {
            self.0.help = Some(words::truncated(&help, MAX_TEXT_CHARS));
        }
        self
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// A stable name for this kind of mistake, such as `unknown_name`.
    pub fn code(&self) -> &'static str {
        self.0.code
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to fix it.
    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub(crate) fn labels(&self) -> &[(Span, String)] {
        &self.0.labels
    }
}
