//! Answers each request with the editor query of the same name.

use lsp_server::ErrorCode;
use lsp_types::request::{self as asked, Request};
use lsp_types::{self as lsp, CompletionItemKind, SymbolKind, TextDocumentPositionParams, TextEdit};
use serde_json::{Value, json};

use super::place;
use super::workspace::Workspace;
use crate::diagnostic::{Source, Span};
use crate::editor::{self, Document, OutlineEntry, Sort};
use crate::syntax;

pub type Refusal = (ErrorCode, String);

pub fn malformed(error: serde_json::Error) -> Refusal {
    (ErrorCode::InvalidParams, error.to_string())
}

pub fn capabilities() -> Value {
    json!({
        "serverInfo": { "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": lsp::PositionEncodingKind::UTF16,
            "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::FULL, "save": true },
            "completionProvider": { "triggerCharacters": ["."] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
        },
    })
}

pub fn to(method: &str, params: Value, workspace: &Workspace<'_>) -> Result<Value, Refusal> {
    fn with<R: Request>(
        params: Value,
        answer: impl FnOnce(R::Params) -> R::Result,
    ) -> Result<Value, Refusal> {
        Ok(json!(answer(serde_json::from_value(params).map_err(malformed)?)))
    }
    let at = |place: TextDocumentPositionParams| {
        let document = workspace.document(&place.text_document.uri)?;
        let offset = place::offset(document.source().text(), place.position);
        Some((document, offset))
    };
    let located = |spans: Vec<Span>| workspace.locations(&spans).into_iter().flatten().collect::<Vec<_>>();
    match method {
        asked::Completion::METHOD => with::<asked::Completion>(params, |params| {
            at(params.text_document_position).map(|(document, offset)| completions(&document, offset).into())
        }),
        asked::HoverRequest::METHOD => with::<asked::HoverRequest>(params, |params| {
            at(params.text_document_position_params).and_then(|(document, offset)| hover(&document, offset))
        }),
        asked::GotoDefinition::METHOD => with::<asked::GotoDefinition>(params, |params| {
            let (document, offset) = at(params.text_document_position_params)?;
            Some(located(document.definition(offset)).into())
        }),
        asked::References::METHOD => with::<asked::References>(params, |params| {
            let (document, offset) = at(params.text_document_position)?;
            let mut spans = document.references(offset);
            if !params.context.include_declaration {
                let declared = document.definition(offset);
                spans.retain(|span| !declared.contains(span));
            }
            Some(located(spans))
        }),
        asked::DocumentSymbolRequest::METHOD => with::<asked::DocumentSymbolRequest>(params, |params| {
            let document = workspace.document(&params.text_document.uri)?;
            Some(symbols(editor::outline(document.source()), document.source()).into())
        }),
        asked::Formatting::METHOD => with::<asked::Formatting>(params, |params| {
            let document = workspace.document(&params.text_document.uri)?;
            let source = document.source();
            // A file with a syntax error is left alone, and its diagnostics say why.
            let text = syntax::format(source).ok()?;
            let edit = TextEdit::new(place::range(source, 0..source.text().len()), text);
            Some(Vec::from_iter((edit.new_text != source.text()).then_some(edit)))
        }),
        _ => Err((ErrorCode::MethodNotFound, format!("rankfile does not answer {method}"))),
    }
}

fn completions(document: &Document<'_>, offset: usize) -> Vec<lsp::CompletionItem> {
    let editor::Completions { range, items } = document.completions(offset);
    let range = place::range(document.source(), range);
    let items = items.into_iter().enumerate().map(|(rank, item)| lsp::CompletionItem {
        kind: Some(match item.sort {
            Sort::Keyword => CompletionItemKind::KEYWORD,
            Sort::Ruleset | Sort::Group => CompletionItemKind::MODULE,
            Sort::Example => CompletionItemKind::REFERENCE,
            Sort::Fact => CompletionItemKind::FIELD,
            Sort::Rule => CompletionItemKind::VALUE,
            Sort::Function => CompletionItemKind::FUNCTION,
            Sort::Local => CompletionItemKind::VARIABLE,
            Sort::Label => CompletionItemKind::PROPERTY,
            Sort::Option => CompletionItemKind::ENUM_MEMBER,
        }),
        detail: Some(item.detail).filter(|detail| !detail.is_empty()),
        sort_text: Some(format!("{rank:05}")),
        text_edit: Some(TextEdit::new(range, item.text.clone()).into()),
        label: item.text,
        ..lsp::CompletionItem::default()
    });
    items.collect()
}

fn hover(document: &Document<'_>, offset: usize) -> Option<lsp::Hover> {
    let editor::Hover { range, code, notes } = document.hover(offset)?;
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let parts =
        [format!("{fence}rules\n{code}\n{fence}")].into_iter().chain(notes.iter().map(|it| escaped(it)));
    let value = parts.collect::<Vec<_>>().join("\n\n");
    let contents = lsp::HoverContents::Markup(lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value });
    Some(lsp::Hover { contents, range: Some(place::range(document.source(), range)) })
}

/// A note from a stranger's pack must not become a link, an image or HTML.
fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| r"\*[]<".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

fn symbols(headings: Vec<OutlineEntry>, source: &Source) -> Vec<lsp::DocumentSymbol> {
    #[allow(deprecated, reason = "the protocol's type has a field that is no longer used")]
    let symbol = |heading: OutlineEntry| lsp::DocumentSymbol {
        kind: match heading.kind.as_str() {
            "fact" | "outcome" | "next" => SymbolKind::FIELD,
            "value" | "table" => SymbolKind::FUNCTION,
            "bonus" | "tiebreak" => SymbolKind::CONSTANT,
            "step" | "sequence" | "forbid" | "warn" => SymbolKind::EVENT,
            "choice" => SymbolKind::ENUM,
            "example" => SymbolKind::OBJECT,
            _ => SymbolKind::MODULE,
        },
        name: heading.name,
        detail: Some(heading.detail),
        range: place::range(source, heading.range),
        selection_range: place::range(source, heading.name_range),
        children: Some(symbols(heading.members, source)),
        tags: None,
        deprecated: None,
    };
    headings.into_iter().map(symbol).collect()
}
