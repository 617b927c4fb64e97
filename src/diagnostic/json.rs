//! Diagnostics as JSON.

use serde::{Serialize, Serializer};

use super::{Diagnostic, Diagnostics, Severity, Span};

#[derive(Serialize)]
struct Entry<'a> {
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    help: Option<&'a str>,
    places: Vec<Place<'a>>,
}

#[derive(Serialize)]
struct Place<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    label: &'a str,
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn place((span, label): &(Span, String)) -> Place<'_> {
            Place { file: span.source.name(), line: span.line(), column: span.column(), label }
        }
        let severity = if self.severity() == Severity::Error { "error" } else { "warning" };
        let places = self.labels().iter().map(place).collect();
        Entry { severity, code: self.code(), message: self.message(), help: self.advice(), places }
            .serialize(serializer)
    }
}

impl Serialize for Diagnostics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
