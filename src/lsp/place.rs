//! Places as the protocol gives them: files as URIs, and columns in UTF-16.

use std::path::{Path, PathBuf};

use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::diagnostic::Source;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

pub fn path(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?;
    // On Windows a slash stands before the drive.
    Some(PathBuf::from(path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&path)))
}

pub fn uri(path: &Path) -> Option<Uri> {
    let path = path.to_str()?.trim_start_matches(r"\\?\").replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)).parse().ok()
}

/// A position past the end of its line, or of the text, stands for that end.
pub fn offset(text: &str, position: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
    let line = text[start..].lines().next().unwrap_or_default();
    let mut column = 0;
    let reached = line.char_indices().find(|(_, c)| {
        column += c.len_utf16();
        column > position.character as usize
    });
    start + reached.map_or(line.len(), |(at, _)| at)
}

pub fn range(source: &Source, bytes: std::ops::Range<usize>) -> Range {
    let position = |offset: usize| {
        let (line, start) = source.line_at(offset);
        let column = source.text().get(start..offset).map_or(0, |before| before.encode_utf16().count());
        Position::new(line as u32 - 1, column as u32)
    };
    Range::new(position(bytes.start), position(bytes.end))
}
