//! Errors and warnings as data, and the sources that they point into.

mod excerpt;
pub(crate) mod json;
mod render;
mod source;
pub(crate) mod words;

pub use source::Source;
pub(crate) use source::Span;

use rustc_hash::FxHashSet;

use crate::limits;

/// Letters in a message or its advice. Either may quote something of any length.
const LONGEST: usize = 1_000;
/// Places that one diagnostic points at.
const PLACES: usize = 12;

/// Whether a diagnostic stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The input cannot be used.
    Error,
    /// The input was used, but may not mean what its author thinks.
    Warning,
}

/// One mistake: what it is, where it is, and how to mend it.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    severity: Severity,
    code: &'static str,
    message: String,
    labels: Vec<(Span, String)>,
    help: Option<String>,
}

impl Diagnostic {
    pub(crate) fn error(code: &'static str, message: impl Into<String>) -> Self {
        let message = words::clipped(&message.into(), LONGEST);
        Self(Box::new(Details { severity: Severity::Error, code, message, labels: Vec::new(), help: None }))
    }

    pub(crate) fn warning(code: &'static str, message: impl Into<String>) -> Self {
        let mut warning = Self::error(code, message);
        warning.0.severity = Severity::Warning;
        warning
    }

    /// The refusal of `what` for having more than `most` of some `things`.
    pub(crate) fn too_many(what: impl std::fmt::Display, most: usize, things: &str) -> Self {
        Self::error("limit", format!("{what} has more than the limit of {most} {things}"))
    }

    /// Points at a place. The first place is the main one.
    pub(crate) fn at(mut self, span: &Span, label: impl Into<String>) -> Self {
        if self.0.labels.len() < PLACES {
            self.0.labels.push((span.clone(), words::clipped(&label.into(), LONGEST)));
        }
        self
    }

    pub(crate) fn maybe_at(self, span: Option<&Span>, label: impl Into<String>) -> Self {
        match span {
            Some(span) => self.at(span, label),
            None => self,
        }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub(crate) fn maybe_help(mut self, help: Option<String>) -> Self {
        self.0.help = help.map(|help| words::clipped(&help, LONGEST)).or(self.0.help.take());
        self
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// A stable name for this kind of mistake, such as `unknown_name`.
    pub fn code(&self) -> &'static str {
        self.0.code
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to mend it.
    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub(crate) fn labels(&self) -> &[(Span, String)] {
        &self.0.labels
    }
}

/// Every mistake that one run found. Displaying it gives the full report, with excerpts.
#[derive(Clone, Default, PartialEq)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    cut: bool,
    /// Names that something already reported as broken may have declared. Who uses one has made no mistake.
    excused: FxHashSet<String>,
    /// Whether what is broken might have declared any name at all, as an `extends` line might.
    all_excused: bool,
    echoes: usize,
}

impl Diagnostics {
    /// An empty list that excuses the same names.
    pub(crate) fn fresh(&self) -> Self {
        Self { excused: self.excused.clone(), all_excused: self.all_excused, ..Self::default() }
    }

    pub(crate) fn excuse(&mut self, name: &str) {
        self.excused.insert(name.to_lowercase());
    }

    pub(crate) fn excuse_all(&mut self) {
        self.all_excused = true;
    }

    /// Whether it would be reported that a name means nothing.
    pub(crate) fn minds(&self, name: &str) -> bool {
        !self.is_full() && !self.all_excused && !self.excused.contains(name)
    }

    fn is_echo(&self, diagnostic: &Diagnostic) -> bool {
        const MISSING: &[&str] = &[
            "inactive",
            "unknown_example",
            "unknown_group",
            "unknown_key",
            "unknown_label",
            "unknown_name",
            "unplaced_step",
        ];
        let is_excused = |(span, _): &(Span, String)| {
            let text = span.text().to_lowercase();
            self.excused.contains(&text)
                || text.rsplit_once('.').is_some_and(|(_, name)| self.excused.contains(name))
        };
        MISSING.contains(&diagnostic.code())
            && (self.all_excused || diagnostic.labels().first().is_some_and(is_excused))
    }

    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        if self.is_echo(&diagnostic) {
            self.echoes += 1;
            return;
        }
        if self.list.contains(&diagnostic) {
            return;
        }
        if self.list.len() == limits::DIAGNOSTICS {
            self.cut = true;
            // A flood of warnings must not hide an error.
            let spare = self.list.iter().rposition(|old| old.severity() == Severity::Warning);
            let Some(spare) = spare.filter(|_| diagnostic.severity() == Severity::Error) else { return };
            self.list.remove(spare);
        }
        self.list.push(diagnostic);
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.cut |= other.cut;
        other.list.into_iter().for_each(|diagnostic| self.push(diagnostic));
        self.all_excused |= other.all_excused;
        self.excused.extend(other.excused);
    }

    #[cfg(feature = "cli")]
    pub(crate) fn retain(&mut self, keep: impl Fn(&Diagnostic) -> bool) {
        self.list.retain(keep);
    }

    /// Whether further errors would go unreported, or are mostly echoes, so that looking for them is wasted.
    pub(crate) fn is_full(&self) -> bool {
        self.echoes > 3 * limits::DIAGNOSTICS
            || (self.cut && self.list.iter().all(|diagnostic| diagnostic.severity() == Severity::Error))
    }

    /// Goes up with each diagnostic.
    pub(crate) fn tally(&self) -> usize {
        self.list.len()
    }

    /// Puts each file's diagnostics in the order of its lines.
    pub(crate) fn sort(&mut self) {
        self.list.sort_by_cached_key(|diagnostic| {
            diagnostic.labels().first().map(|(span, _)| (span.source.name().to_owned(), span.start))
        });
    }

    /// Fails if there is an error, and otherwise gives back the warnings.
    pub(crate) fn checked(self) -> Result<Self, Self> {
        if self.has_errors() { Err(self) } else { Ok(self) }
    }

    /// Whether any is an error.
    pub fn has_errors(&self) -> bool {
        self.list.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The diagnostics, in the order of the report.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.list.iter()
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { list: vec![diagnostic], ..Self::default() }
    }
}

impl std::error::Error for Diagnostics {}
