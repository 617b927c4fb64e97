//! Lays text out in paragraphs and columns. All text passes through here, so control characters never reach a terminal.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::words::visible;

/// The width where there is no terminal to ask.
pub const WIDTH: usize = 100;
/// The last column of a table is never wrapped to less than this.
const NARROWEST: usize = 24;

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

pub struct Page {
    out: String,
    pub width: usize,
    colour: bool,
}

#[derive(Clone, Default)]
pub struct TextCell {
    text: String,
    style: Style,
    right: bool,
}

pub fn cell(text: impl ToString, style: Style) -> TextCell {
    TextCell { text: visible(&text.to_string()), style, right: false }
}

/// A cell that is set to the right, as numbers are.
pub fn figure(text: impl ToString, style: Style) -> TextCell {
    TextCell { right: true, ..cell(text, style) }
}

impl Page {
    pub fn of(text: &dyn Printable, width: usize, colour: bool) -> String {
        let mut page = Self { out: String::new(), width, colour };
        text.write(&mut page);
        page.out.trim_end().to_owned() + "\n"
    }

    /// Leaves one blank line, however often it is called.
    pub fn gap(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    /// A paragraph, indented and wrapped.
    pub fn say(&mut self, indent: usize, text: impl ToString, style: Style) {
        self.table(indent, &[vec![cell(text, style)]]);
    }

    /// One line, however long, with a remark after it.
    pub fn line(&mut self, indent: usize, cells: &[TextCell]) {
        self.out += &" ".repeat(indent);
        for cell in cells {
            self.paint(&cell.text, cell.style);
        }
        self.end_line();
    }

    /// Rows in columns. A row's last cell is wrapped unless it is a figure. An empty row is a blank line.
    pub fn table(&mut self, indent: usize, rows: &[Vec<TextCell>]) {
        let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in rows {
            for (column, cell) in
                row.iter().enumerate().filter(|(column, cell)| cell.right || column + 1 < row.len())
            {
                // One huge name must not push every other row off the screen.
                widths[column] = widths[column].max(cell.text.width().min(self.width));
            }
        }
        for row in rows {
            let mut at = indent;
            self.out += &" ".repeat(indent);
            for (column, cell) in row.iter().enumerate() {
                if column + 1 == row.len() && !cell.right {
                    self.wrap(at, cell);
                    break;
                }
                let padding = " ".repeat(widths[column].saturating_sub(cell.text.width()));
                self.out += if cell.right { &padding } else { "" };
                self.paint(&cell.text, cell.style);
                self.out += if cell.right { "" } else { &padding };
                self.out += "  ";
                at += widths[column] + 2;
            }
            self.end_line();
        }
    }

    fn wrap(&mut self, at: usize, cell: &TextCell) {
        let room = self.width.saturating_sub(at).max(NARROWEST);
        let options = textwrap::Options::new(room)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let options = options
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        for (index, line) in textwrap::wrap(&cell.text, options).iter().enumerate() {
            if index > 0 {
                self.end_line();
                self.out += &" ".repeat(at);
            }
            self.paint(line, cell.style);
        }
    }

    fn paint(&mut self, text: &str, style: Style) {
        match self.colour && !text.is_empty() {
            true => self.out += &format!("{style}{text}{style:#}"),
            false => self.out += text,
        }
    }

    fn end_line(&mut self) {
        self.out.truncate(self.out.trim_end_matches(' ').len());
        self.out.push('\n');
    }
}
