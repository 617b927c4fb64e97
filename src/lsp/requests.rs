//! Answers each request by running the matching query of `editor`, and converting its result.

use lsp_server::ErrorCode;
use lsp_types::request::{
    Completion, DocumentSymbolRequest, Formatting, GotoDefinition, HoverRequest, References, Request,
};
use lsp_types::{self as lsp, CompletionItemKind, SymbolKind, TextDocumentPositionParams, TextEdit};
use serde_json::{Value, json};

use super::convert::{bytes_to_range, position_to_offset};
use super::workspace::Workspace;
use crate::diagnostic::{Source, Span};
use crate::editor::{self, CompletionKind, Document, OutlineEntry};
use crate::syntax::{self, ast::Kind};

/// Why a message could not be handled.
pub struct ProtocolError {
    pub code: ErrorCode,
    pub message: String,
}

impl ProtocolError {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl From<serde_json::Error> for ProtocolError {
    fn from(error: serde_json::Error) -> Self {
        Self::new(ErrorCode::InvalidParams, error.to_string())
    }
}

/// The response to `initialize`, which lists what the server can do.
pub fn initialize_result() -> Value {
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

pub fn handle(workspace: &Workspace<'_>, method: &str, params: Value) -> Result<Value, ProtocolError> {
    match method {
        Completion::METHOD => run::<Completion>(workspace, params, completion),
        HoverRequest::METHOD => run::<HoverRequest>(workspace, params, hover),
        GotoDefinition::METHOD => run::<GotoDefinition>(workspace, params, definition),
        References::METHOD => run::<References>(workspace, params, references),
        DocumentSymbolRequest::METHOD => run::<DocumentSymbolRequest>(workspace, params, document_symbols),
        Formatting::METHOD => run::<Formatting>(workspace, params, formatting),
        _ => Err(ProtocolError::new(ErrorCode::MethodNotFound, format!("rankfile does not answer {method}"))),
    }
}

/// Deserialises the parameters of the request `R`, and serialises its handler's result.
fn run<R: Request>(
    workspace: &Workspace<'_>,
    params: Value,
    handler: fn(&Workspace<'_>, R::Params) -> R::Result,
) -> Result<Value, ProtocolError> {
    Ok(json!(handler(workspace, serde_json::from_value(params)?)))
}

/// Returns the document that the cursor is in, and its byte offset there.
fn locate_cursor<'a>(
    workspace: &'a Workspace<'_>,
    cursor: &TextDocumentPositionParams,
) -> Option<(Document<'a>, usize)> {
    let document = workspace.document(&cursor.text_document.uri)?;
    let offset = position_to_offset(document.source().text(), cursor.position);
    Some((document, offset))
}

/// Converts spans, leaving out any that the editor cannot open.
fn to_locations(workspace: &Workspace<'_>, spans: &[Span]) -> Vec<lsp::Location> {
    workspace.locations(spans).into_iter().flatten().collect()
}

fn completion(workspace: &Workspace<'_>, params: lsp::CompletionParams) -> Option<lsp::CompletionResponse> {
    let (document, offset) = locate_cursor(workspace, &params.text_document_position)?;
    let editor::Completions { range, items } = document.completions(offset);
    let range = bytes_to_range(document.source(), range);
    let items = items.into_iter().enumerate().map(|(rank, item)| lsp::CompletionItem {
        kind: Some(match item.sort {
            CompletionKind::Keyword => CompletionItemKind::KEYWORD,
            CompletionKind::Ruleset | CompletionKind::Group => CompletionItemKind::MODULE,
            CompletionKind::Example => CompletionItemKind::REFERENCE,
            CompletionKind::Fact => CompletionItemKind::FIELD,
            CompletionKind::Rule => CompletionItemKind::VALUE,
            CompletionKind::Function => CompletionItemKind::FUNCTION,
            CompletionKind::Local => CompletionItemKind::VARIABLE,
            CompletionKind::Label => CompletionItemKind::PROPERTY,
            CompletionKind::Option => CompletionItemKind::ENUM_MEMBER,
        }),
        detail: (!item.detail.is_empty()).then_some(item.detail),
        // Editors sort by this text, so it keeps the items in their order.
        sort_text: Some(format!("{rank:05}")),
        text_edit: Some(TextEdit::new(range, item.text.clone()).into()),
        label: item.text,
        ..lsp::CompletionItem::default()
    });
    Some(lsp::CompletionResponse::Array(items.collect()))
}

fn hover(workspace: &Workspace<'_>, params: lsp::HoverParams) -> Option<lsp::Hover> {
    let (document, offset) = locate_cursor(workspace, &params.text_document_position_params)?;
    let editor::Hover { range, code, notes } = document.hover(offset)?;
    let mut paragraphs = vec![code_block(&code)];
    paragraphs.extend(notes.iter().map(|note| escape_markdown(note)));
    let markdown = lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value: paragraphs.join("\n\n") };
    let range = bytes_to_range(document.source(), range);
    Some(lsp::Hover { contents: lsp::HoverContents::Markup(markdown), range: Some(range) })
}

/// The fence is longer than any run of backticks in the code, so that the code cannot close it.
fn code_block(code: &str) -> String {
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}rules\n{code}\n{fence}")
}

/// A note from a stranger's pack must not become a link, an image or HTML.
fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if r"\*[]<".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

fn definition(
    workspace: &Workspace<'_>,
    params: lsp::GotoDefinitionParams,
) -> Option<lsp::GotoDefinitionResponse> {
    let (document, offset) = locate_cursor(workspace, &params.text_document_position_params)?;
    Some(to_locations(workspace, &document.definition(offset)).into())
}

fn references(workspace: &Workspace<'_>, params: lsp::ReferenceParams) -> Option<Vec<lsp::Location>> {
    let (document, offset) = locate_cursor(workspace, &params.text_document_position)?;
    let mut spans = document.references(offset);
    if !params.context.include_declaration {
        let declarations = document.definition(offset);
        spans.retain(|span| !declarations.contains(span));
    }
    Some(to_locations(workspace, &spans))
}

fn document_symbols(
    workspace: &Workspace<'_>,
    params: lsp::DocumentSymbolParams,
) -> Option<lsp::DocumentSymbolResponse> {
    let document = workspace.document(&params.text_document.uri)?;
    Some(to_symbols(editor::outline(document.source()), document.source()).into())
}

/// Returns the icon for an item that begins with `keyword`.
fn symbol_kind(keyword: &str) -> SymbolKind {
    match Kind::from_word(keyword) {
        Some(Kind::Fact | Kind::Outcome | Kind::Next) => SymbolKind::FIELD,
        Some(Kind::Value | Kind::Table) => SymbolKind::FUNCTION,
        Some(Kind::Bonus | Kind::Tiebreak) => SymbolKind::CONSTANT,
        Some(Kind::Step | Kind::Sequence | Kind::Forbid | Kind::Warn) => SymbolKind::EVENT,
        Some(Kind::Choice) => SymbolKind::ENUM,
        None if keyword == "example" => SymbolKind::OBJECT,
        None => SymbolKind::MODULE,
    }
}

fn to_symbols(entries: Vec<OutlineEntry>, source: &Source) -> Vec<lsp::DocumentSymbol> {
    #[allow(deprecated, reason = "the protocol's type has a field that is no longer used")]
    let to_symbol = |entry: OutlineEntry| lsp::DocumentSymbol {
        kind: symbol_kind(&entry.kind),
        name: entry.name,
        detail: Some(entry.detail),
        range: bytes_to_range(source, entry.range),
        selection_range: bytes_to_range(source, entry.name_range),
        children: Some(to_symbols(entry.members, source)),
        tags: None,
        deprecated: None,
    };
    entries.into_iter().map(to_symbol).collect()
}

fn formatting(workspace: &Workspace<'_>, params: lsp::DocumentFormattingParams) -> Option<Vec<TextEdit>> {
    let document = workspace.document(&params.text_document.uri)?;
    let source = document.source();
    // A file with a syntax error is left alone, and its diagnostics say why.
    let formatted = syntax::format(source).ok()?;
    if formatted == source.text() {
        return Some(Vec::new());
    }
    Some(vec![TextEdit::new(bytes_to_range(source, 0..source.text().len()), formatted)])
}
