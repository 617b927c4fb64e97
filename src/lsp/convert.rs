//! Converts paths to and from URIs, and byte offsets to and from the protocol's UTF-16 positions.

use std::path::{Path, PathBuf};

use lsp_types::{Position, Range, Url};

use crate::diagnostic::{Source, Span};

/// Returns `None` for a URI that is not a file's, such as that of a buffer which has never been saved.
pub fn uri_to_path(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() == "file" { uri.to_file_path().ok() } else { None }
}

pub fn path_to_uri(path: &Path) -> Option<Url> {
    Url::from_file_path(path).ok()
}

/// A position past the end of its line, or of the text, is clamped to that end.
pub fn position_to_offset(text: &str, position: Position) -> usize {
    let line_start: usize = text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
    let line = text[line_start..].lines().next().unwrap_or_default();
    let mut column = 0;
    for (offset, c) in line.char_indices() {
        column += c.len_utf16();
        if column > position.character as usize {
            return line_start + offset;
        }
    }
    line_start + line.len()
}

pub fn bytes_to_range(source: &Source, bytes: std::ops::Range<usize>) -> Range {
    let position = |offset: usize| {
        let (line, line_start) = source.line_at(offset);
        let column = source.text().get(line_start..offset).map_or(0, |before| before.encode_utf16().count());
        Position::new(line as u32 - 1, column as u32)
    };
    Range::new(position(bytes.start), position(bytes.end))
}

pub fn span_to_range(span: &Span) -> Range {
    bytes_to_range(&span.source, span.start..span.end)
}
