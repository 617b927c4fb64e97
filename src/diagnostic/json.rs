//! Diagnostics as JSON.

use serde::{Serialize, Serializer};

use super::{Diagnostic, Diagnostics, Severity, Span};

/// An error or a warning.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "Diagnostic"))]
pub struct JsonDiagnostic<'a> {
    /// `error` or `warning`.
    severity: &'static str,
    /// A stable name for this kind of mistake, such as `unknown_name`.
    code: &'static str,
    /// What is wrong.
    message: &'a str,
    /// How to mend it.
    help: Option<&'a str>,
    /// The main place comes first.
    places: Vec<JsonLocation<'a>>,
}

/// A place in a file. Lines and columns count from 1.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", schemars(rename = "Place"))]
struct JsonLocation<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    label: &'a str,
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn location((span, label): &(Span, String)) -> JsonLocation<'_> {
            JsonLocation { file: span.source.name(), line: span.line(), column: span.column(), label }
        }
        let severity = match self.severity() {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        let places = self.labels().iter().map(location).collect();
        JsonDiagnostic { severity, code: self.code(), message: self.message(), help: self.advice(), places }
            .serialize(serializer)
    }
}

impl Serialize for Diagnostics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
