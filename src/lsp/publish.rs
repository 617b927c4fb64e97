//! Checks the open files, and works out which diagnostics the editor has not been sent yet.

use std::path::PathBuf;

use indexmap::{IndexMap, IndexSet};
use lsp_types::{
    self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams,
    Range, Url,
};

use super::convert::{bytes_to_range, span_to_range, uri_to_path};
use super::workspace::Workspace;
use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::editor::Document;

type DiagnosticsByFile = IndexMap<Url, Vec<lsp::Diagnostic>>;

/// Identifies a file as the editor does, however its URI is spelt: `%C3%A8` or `%c3%a8`, `C:` or `c%3A`.
#[derive(PartialEq, Eq, Hash)]
enum FileKey {
    Path(PathBuf),
    Other(Url),
}

impl FileKey {
    fn new(uri: &Url) -> Self {
        uri_to_path(uri).map_or_else(|| Self::Other(uri.clone()), Self::Path)
    }
}

#[derive(Default)]
pub struct Publisher {
    /// The last notification that was sent for each file.
    sent: IndexMap<FileKey, PublishDiagnosticsParams>,
}

impl Publisher {
    /// Returns a notification for each file whose version or diagnostics have changed, and records it as sent.
    pub fn updates(&mut self, workspace: &Workspace<'_>) -> Vec<PublishDiagnosticsParams> {
        let by_file = check_open_files(workspace);
        let checked: IndexSet<FileKey> = by_file.keys().map(FileKey::new).collect();
        // A file that no longer has diagnostics needs an empty list to clear them. Those go first, in case the editor
        // takes two paths for one file, as it may if they differ only in capitals.
        let unchecked = self.sent.iter().filter(|(key, _)| !checked.contains(*key));
        let cleared: Vec<_> = unchecked.map(|(_, sent)| (sent.uri.clone(), Vec::new())).collect();
        let mut updates = Vec::new();
        for (uri, diagnostics) in cleared.into_iter().chain(by_file) {
            let key = FileKey::new(&uri);
            let version = workspace.buffer(&uri).map(|buffer| buffer.version);
            let params = PublishDiagnosticsParams { uri, diagnostics, version };
            if self.sent.get(&key) != Some(&params) {
                self.sent.insert(key, params.clone());
                updates.push(params);
            }
        }
        updates
    }
}

/// Checks the ruleset of each open file, once for all the files that share it.
fn check_open_files(workspace: &Workspace<'_>) -> DiagnosticsByFile {
    let mut by_file = DiagnosticsByFile::new();
    let mut checked_roots = IndexSet::new();
    for buffer in workspace.editable_buffers() {
        by_file.entry(buffer.uri.clone()).or_default();
        if let Some(document) = workspace.document(&buffer.uri)
            && checked_roots.insert(document.root().to_owned())
        {
            check_document(workspace, &document, &buffer.uri, &mut by_file);
        }
    }
    by_file
}

/// Adds the diagnostics of a document's whole ruleset, each under the file in which it is best shown.
fn check_document(
    workspace: &Workspace<'_>,
    document: &Document<'_>,
    document_uri: &Url,
    by_file: &mut DiagnosticsByFile,
) {
    let mut add = |uri: Url, diagnostic| {
        let known = by_file.entry(uri).or_default();
        if !known.contains(&diagnostic) {
            known.push(diagnostic);
        }
    };
    let mut has_pointed_elsewhere = false;
    for diagnostic in document.diagnostics().iter() {
        // It goes at its first label in a file that the user can change, or else at the top of this one.
        let mut spans = diagnostic.labels().iter().map(|(span, _)| span);
        let (uri, range) = spans
            .find_map(|span| Some((workspace.user_file_uri(&span.source)?, span_to_range(span))))
            .unwrap_or_else(|| (document_uri.clone(), first_line(document.source())));
        let converted = to_lsp(diagnostic, range, workspace);
        // An error in a file that is not open is easily missed, so the first is mentioned in this file too.
        if diagnostic.is_error() && workspace.buffer(&uri).is_none() && !has_pointed_elsewhere {
            has_pointed_elsewhere = true;
            let place = diagnostic.labels().first().map(|(span, _)| span.file_and_line()).unwrap_or_default();
            let mut pointer = to_lsp(diagnostic, first_line(document.source()), workspace);
            pointer.message = format!("{place} has a mistake: {}", diagnostic.message());
            add(document_uri.clone(), pointer);
        }
        add(uri, converted);
    }
}

fn first_line(source: &Source) -> Range {
    bytes_to_range(source, 0..source.text().lines().next().map_or(0, str::len))
}

/// Converts a diagnostic to be shown at `range`. Its labels elsewhere become related information.
fn to_lsp(diagnostic: &Diagnostic, range: Range, workspace: &Workspace<'_>) -> lsp::Diagnostic {
    let labels = diagnostic.labels();
    let locations = workspace.locations(labels.iter().map(|(span, _)| span));
    let mut related = Vec::new();
    for (location, (_, caption)) in locations.into_iter().zip(labels) {
        if let Some(location) = location
            && location.range != range
        {
            let message = if caption.is_empty() { "here" } else { caption };
            related.push(DiagnosticRelatedInformation { location, message: message.to_owned() });
        }
    }
    let help = diagnostic.advice().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    lsp::Diagnostic {
        range,
        severity: Some(match diagnostic.severity() {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(diagnostic.code().to_owned())),
        source: Some(env!("CARGO_PKG_NAME").to_owned()),
        message: format!("{}{help}", diagnostic.message()),
        related_information: (!related.is_empty()).then_some(related),
        ..lsp::Diagnostic::default()
    }
}
