//! Lays text out in paragraphs and columns.
//!
//! All text goes through a [`TextCell`], which makes control characters visible, so none ever reaches a terminal.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::words::show_controls;

/// The width of a page when the output is not a terminal.
pub const WIDTH: usize = 100;
/// The last column of a table is never wrapped to less than this.
const MIN_WRAP_WIDTH: usize = 24;
const COLUMN_GAP: usize = 2;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const NOTE: Style = AnsiColor::Yellow.on_default();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();

/// Something that can be written on a page.
pub trait Printable {
    fn write(&self, page: &mut Page);
}

/// Terminal output that is being built.
pub struct Page {
    output: String,
    /// The column at which text is wrapped.
    pub width: usize,
    colour: bool,
}

/// A piece of text in one style. The default is empty.
#[derive(Clone, Default)]
pub struct TextCell {
    text: String,
    style: Style,
    is_right_aligned: bool,
}

/// Returns a left-aligned cell.
pub fn cell(text: impl ToString, style: Style) -> TextCell {
    TextCell { text: show_controls(&text.to_string()), style, is_right_aligned: false }
}

/// Returns a right-aligned cell, as for a number. It is never wrapped.
pub fn figure(text: impl ToString, style: Style) -> TextCell {
    TextCell { is_right_aligned: true, ..cell(text, style) }
}

impl Page {
    /// Writes `content` on a new page, and returns the text.
    pub fn render(content: &dyn Printable, width: usize, colour: bool) -> String {
        let mut page = Self { output: String::new(), width, colour };
        content.write(&mut page);
        page.output.trim_end().to_owned() + "\n"
    }

    /// Writes a blank line, unless the page is empty or already ends with one.
    pub fn blank_line(&mut self) {
        if !self.output.is_empty() && !self.output.ends_with("\n\n") {
            self.output.push('\n');
        }
    }

    /// Writes a paragraph, indented and wrapped.
    pub fn paragraph(&mut self, indent: usize, text: impl ToString, style: Style) {
        self.table(indent, &[vec![cell(text, style)]]);
    }

    /// Writes cells end to end on one line, without wrapping.
    pub fn line(&mut self, indent: usize, cells: &[TextCell]) {
        self.push_spaces(indent);
        for cell in cells {
            self.push_styled(&cell.text, cell.style);
        }
        self.end_line();
    }

    /// Writes rows in aligned columns. A row's last cell is wrapped if it is left-aligned. An empty row is blank.
    pub fn table(&mut self, indent: usize, rows: &[Vec<TextCell>]) {
        let widths = self.column_widths(rows);
        for row in rows {
            let (aligned, wrapped) = split_row(row);
            let mut position = indent;
            self.push_spaces(indent);
            for (cell, &width) in aligned.iter().zip(&widths) {
                let padding = width.saturating_sub(cell.text.width());
                let (before, after) = if cell.is_right_aligned { (padding, 0) } else { (0, padding) };
                self.push_spaces(before);
                self.push_styled(&cell.text, cell.style);
                self.push_spaces(after + COLUMN_GAP);
                position += width + COLUMN_GAP;
            }
            if let Some(cell) = wrapped {
                self.push_wrapped(position, cell);
            }
            self.end_line();
        }
    }

    fn column_widths(&self, rows: &[Vec<TextCell>]) -> Vec<usize> {
        let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in rows {
            let (aligned, _) = split_row(row);
            for (cell, width) in aligned.iter().zip(&mut widths) {
                // One huge name must not push every other row off the screen.
                *width = cell.text.width().min(self.width).max(*width);
            }
        }
        widths
    }

    /// Writes a cell that begins at column `indent`, and indents its further lines to match.
    fn push_wrapped(&mut self, indent: usize, cell: &TextCell) {
        let options = textwrap::Options::new(self.width.saturating_sub(indent).max(MIN_WRAP_WIDTH))
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        for (index, line) in textwrap::wrap(&cell.text, options).iter().enumerate() {
            if index > 0 {
                self.end_line();
                self.push_spaces(indent);
            }
            self.push_styled(line, cell.style);
        }
    }

    fn push_styled(&mut self, text: &str, style: Style) {
        // Spaces at the end stay outside the style, so that `end_line` can trim them.
        let words = text.trim_end_matches(' ');
        if self.colour && !words.is_empty() {
            self.output += &format!("{style}{words}{style:#}{}", &text[words.len()..]);
        } else {
            self.output += text;
        }
    }

    fn push_spaces(&mut self, count: usize) {
        self.output.extend(std::iter::repeat_n(' ', count));
    }

    fn end_line(&mut self) {
        self.output.truncate(self.output.trim_end_matches(' ').len());
        self.output.push('\n');
    }
}

/// Splits a row into the cells that are padded to their columns, and the last cell if that is wrapped instead.
fn split_row(row: &[TextCell]) -> (&[TextCell], Option<&TextCell>) {
    match row.split_last() {
        Some((last, rest)) if !last.is_right_aligned => (rest, Some(last)),
        _ => (row, None),
    }
}
