//! Breaks the words of one statement into lines.

use unicode_width::UnicodeWidthStr;

use super::document::Word;
use crate::limits;
use crate::syntax::keywords::BreakKind;

pub const WIDTH: usize = 110;
pub const INDENT: usize = 2;

/// The lines of one statement, while they are being written.
#[derive(Default)]
pub struct LineWriter {
    pub text: String,
    /// The column at which the last line ends.
    pub column: usize,
    /// Whether any line has gone past [`WIDTH`].
    has_overflowed: bool,
    /// The least indentation of a continuation line.
    margin: usize,
    /// The costs of the breaks that the current line is nested under, cheapest first. Each adds one indent.
    enclosing_breaks: Vec<usize>,
}

/// Lays out a statement that begins at column `indent`. Its other lines begin at `margin` or further in.
///
/// A statement that fits goes on one line, unless it has a comment or its author broke it before an `else`.
/// Otherwise the author's breaks are kept, if every line then fits. Failing that, it is broken afresh.
pub fn lay_out(words: &[Word], indent: usize, margin: usize) -> LineWriter {
    let new_writer = || LineWriter { column: indent, margin, ..LineWriter::default() };
    let has_authors_break = |word: &Word| word.break_point.is_some() && word.newlines_before > 0;
    let forces_break =
        |word: &Word| word.has_comments() || (word.breaks_as(BreakKind::Else) && has_authors_break(word));
    if words[1..].iter().any(forces_break) || !new_writer().fits(words) {
        let mut as_written = new_writer();
        let is_break = |word: &Word| word.has_comments() || has_authors_break(word);
        as_written.write_split(words, is_break, LineWriter::write_unbroken);
        if !as_written.has_overflowed {
            return as_written;
        }
    }
    let mut filled = new_writer();
    filled.write_split(words, Word::has_comments, LineWriter::fill);
    filled
}

/// Returns the words on one line, however long.
pub fn join(words: &[Word]) -> String {
    let mut writer = LineWriter::default();
    writer.write_unbroken(words);
    writer.text
}

fn total_width(words: &[Word]) -> usize {
    words.iter().map(Word::width).sum()
}

impl LineWriter {
    /// Whether the rest of the line has room for some words, with no space before the first.
    fn fits(&self, words: &[Word]) -> bool {
        self.column + total_width(words) <= WIDTH + usize::from(words[0].has_space_before)
    }

    /// Begins a line at each word that `is_break` picks, and writes each run of words with `write`.
    fn write_split(
        &mut self,
        words: &[Word],
        is_break: impl Fn(&Word) -> bool,
        write: fn(&mut Self, &[Word]),
    ) {
        for (index, run) in words.chunk_by(|_, word| !is_break(word)).enumerate() {
            if index > 0 {
                self.break_before(&run[0]);
            }
            write(self, run);
        }
    }

    /// Splits words that do not fit at their cheapest break points, and packs as many of the runs on each line as it
    /// can. A run that is too long for a line of its own is split in the same way.
    fn fill(&mut self, words: &[Word]) {
        let cheapest = words[1..].iter().filter_map(Word::break_cost).min();
        if cheapest.is_none() || self.fits(words) {
            return self.write_unbroken(words);
        }
        let mut was_last_run_split = false;
        for (index, run) in words.chunk_by(|_, word| word.break_cost() != cheapest).enumerate() {
            if index > 0 {
                let has_room = self.column + total_width(run) <= WIDTH;
                if !has_room || was_last_run_split || run[0].breaks_as(BreakKind::Else) {
                    self.break_before(&run[0]);
                } else if run[0].has_space_before {
                    self.write(" ");
                }
            }
            was_last_run_split = !self.fits(run);
            limits::ensure_stack(|| self.fill(run));
        }
    }

    fn write_unbroken(&mut self, words: &[Word]) {
        for (index, word) in words.iter().enumerate() {
            if index > 0 && word.has_space_before {
                self.write(" ");
            }
            self.write(&word.text);
        }
    }

    fn write(&mut self, text: &str) {
        self.text += text;
        self.column += text.width();
        self.has_overflowed |= self.column > WIDTH;
    }

    /// Begins a line for a word, indented further than the lines that began at cheaper break points.
    fn break_before(&mut self, word: &Word) {
        let cost = word.break_cost().unwrap_or(usize::MAX);
        self.enclosing_breaks.retain(|enclosing| *enclosing < cost);
        self.column = self.margin + INDENT * self.enclosing_breaks.len();
        // When an amount begins a line after `=`, its parts stay level with it. So that break is recorded with the
        // cost of `Title`, just above `Sum`, and only costlier breaks, such as those in brackets, are indented.
        let is_after_equals = word.breaks_as(BreakKind::Equals);
        self.enclosing_breaks.push(if is_after_equals { BreakKind::Title as usize } else { cost });
        begin_line(&mut self.text, word, self.column, self.column, KeepBlankLines::None);
    }
}

/// Which of the author's blank lines are kept, among the gaps around the comments above a word.
#[derive(Clone, Copy, PartialEq)]
pub enum KeepBlankLines {
    None,
    All,
    /// For the first statement in a block.
    ExceptFirst,
    /// For a closing brace.
    ExceptLast,
}

/// Ends the current line, writes the comments above a word, and indents the line that the word will begin.
pub fn begin_line(
    text: &mut String,
    word: &Word,
    comment_indent: usize,
    indent: usize,
    keep: KeepBlankLines,
) {
    let mut may_keep_blank = matches!(keep, KeepBlankLines::All | KeepBlankLines::ExceptLast);
    for (index, comment) in word.comments.iter().enumerate() {
        let is_trailing = index == 0 && comment.newlines_before == 0 && !text.is_empty();
        if is_trailing {
            *text += "  ";
        } else {
            let newlines = if may_keep_blank && comment.newlines_before > 1 { 2 } else { 1 };
            new_line(text, newlines, comment_indent);
            may_keep_blank = keep != KeepBlankLines::None;
        }
        *text += &comment.text;
    }
    may_keep_blank &= keep != KeepBlankLines::ExceptLast;
    let newlines = if may_keep_blank && word.newlines_before > 1 { 2 } else { 1 };
    new_line(text, newlines, indent);
}

/// Writes some line breaks, unless this is the start of the file, and then an indent.
fn new_line(text: &mut String, newlines: usize, indent: usize) {
    if !text.is_empty() {
        text.extend(std::iter::repeat_n('\n', newlines));
    }
    text.extend(std::iter::repeat_n(' ', indent));
}
