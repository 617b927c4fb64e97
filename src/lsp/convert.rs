//! Converts paths to and from URIs, and byte offsets to and from the protocol's UTF-16 positions.

use std::path::{Path, PathBuf};

use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::diagnostic::{Source, Span};

/// The bytes that are percent-encoded in a URI.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

pub fn uri_to_path(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?;
    // A URI has a slash before the drive letter, as in `file:///C:/rules`.
    let path = if cfg!(windows) { path.strip_prefix('/').unwrap_or(&path) } else { &path };
    Some(PathBuf::from(path))
}

pub fn path_to_uri(path: &Path) -> Option<Uri> {
    let path = path.to_str()?.trim_start_matches(r"\\?\").replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)).parse().ok()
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
