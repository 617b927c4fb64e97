//! Checks the open files, and works out which diagnostics the editor has yet to hear.

use indexmap::{IndexMap, IndexSet};
use lsp_types::{self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, Range, Uri};

use super::place;
use super::workspace::Workspace;
use crate::diagnostic::{Diagnostic, Severity, Source};

type ByFile = IndexMap<Uri, Vec<lsp::Diagnostic>>;

#[derive(Default)]
pub struct Reporter {
    /// Each file's version and diagnostics, as last sent.
    sent: IndexMap<Uri, (Option<i32>, Vec<lsp::Diagnostic>)>,
}

impl Reporter {
    pub fn news(&mut self, workspace: &Workspace<'_>) -> Vec<lsp::PublishDiagnosticsParams> {
        let mut found = check(workspace);
        for uri in self.sent.keys() {
            found.entry(uri.clone()).or_default();
        }
        let mut news = Vec::new();
        for (uri, diagnostics) in found {
            let version =
                workspace.buffers.iter().find(|buffer| buffer.uri == uri).map(|buffer| buffer.version);
            let now = (version, diagnostics.clone());
            if self.sent.insert(uri.clone(), now.clone()) != Some(now) {
                news.push(lsp::PublishDiagnosticsParams { uri, diagnostics, version });
            }
        }
        news
    }
}

fn check(workspace: &Workspace<'_>) -> ByFile {
    let mut found = ByFile::new();
    let mut roots = IndexSet::new();
    for buffer in workspace.buffers.iter().filter(|buffer| buffer.original.is_none()) {
        found.entry(buffer.uri.clone()).or_default();
        let Some(document) = workspace.document(&buffer.uri) else { continue };
        if !roots.insert(document.root().to_owned()) {
            continue;
        }
        let mut add = |uri: Uri, diagnostic| {
            let known = found.entry(uri).or_default();
            if !known.contains(&diagnostic) {
                known.push(diagnostic);
            }
        };
        let mut is_warned = false;
        for diagnostic in document.diagnostics().iter() {
            // A mistake that lies between two files is shown in the one that the user can change.
            let mut places = diagnostic.labels().iter().map(|(span, _)| span);
            let own = places.find_map(|span| Some((workspace.own(&span.source)?, span)));
            let own = own.map(|(uri, span)| (uri, place::range(&span.source, span.start..span.end)));
            let (uri, range) = own.unwrap_or_else(|| (buffer.uri.clone(), first_line(document.source())));
            let told = translated(diagnostic, range, workspace);
            let is_hidden = workspace.buffers.iter().all(|buffer| buffer.uri != uri);
            if is_hidden
                && diagnostic.severity() == Severity::Error
                && !std::mem::replace(&mut is_warned, true)
            {
                let file = diagnostic.labels().first().map(|(span, _)| span.place()).unwrap_or_default();
                let message = format!("{file} has a mistake: {}", diagnostic.message());
                add(
                    buffer.uri.clone(),
                    lsp::Diagnostic {
                        message,
                        ..translated(diagnostic, first_line(document.source()), workspace)
                    },
                );
            }
            add(uri, told);
        }
    }
    found
}

fn first_line(source: &Source) -> Range {
    place::range(source, 0..source.text().lines().next().map_or(0, str::len))
}

fn translated(diagnostic: &Diagnostic, range: Range, workspace: &Workspace<'_>) -> lsp::Diagnostic {
    let labels = diagnostic.labels();
    let related = workspace.locations(labels.iter().map(|(span, _)| span)).into_iter().zip(labels);
    let related = related.filter_map(|(location, (_, label))| {
        let message = if label.is_empty() { "here" } else { label }.to_owned();
        Some(DiagnosticRelatedInformation { location: location.filter(|it| it.range != range)?, message })
    });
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
        related_information: Some(related.collect()).filter(|all: &Vec<_>| !all.is_empty()),
        ..lsp::Diagnostic::default()
    }
}
