//! Breaks the words of one statement into lines.

use unicode_width::UnicodeWidthStr;

use super::statement::{At, Joint, Word};

pub const WIDTH: usize = 110;
pub const INDENT: usize = 2;

/// Text being written. Its last line is still open.
#[derive(Default)]
pub struct Lines {
    pub text: String,
    pub column: usize,
    /// Whether any line has gone past the width.
    overflows: bool,
    /// Where a line that carries on from the first begins.
    margin: usize,
    /// The costs of the breaks that this line hangs from.
    hung: Vec<usize>,
}

/// A statement's words, from `indent`. Lines after the first begin at `margin` or further in.
pub fn lay(words: &[Word], indent: usize, margin: usize) -> Lines {
    let start = || Lines { column: indent, margin, ..Lines::default() };
    let is_commented = |word: &Word| !word.comments.is_empty();
    let is_set_out = |word: &Word| is_commented(word) || (word.is_at(At::Else) && word.breaks > 0);
    if words[1..].iter().any(is_set_out) || !start().fits(words) {
        let mut kept = start();
        kept.parts(words, |word| is_commented(word) || (word.joint.is_some() && word.breaks > 0), Lines::put);
        if !kept.overflows {
            return kept;
        }
    }
    let mut fresh = start();
    fresh.parts(words, is_commented, Lines::fill);
    fresh
}

/// The words on one line.
pub fn joined(words: &[Word]) -> String {
    let mut line = Lines::default();
    line.put(words);
    line.text
}

impl Lines {
    /// Whether there is room for the words, the first of which takes no space before it.
    fn fits(&self, words: &[Word]) -> bool {
        self.column + words.iter().map(Word::width).sum::<usize>() <= WIDTH + usize::from(words[0].spaced)
    }

    /// Starts a line at each word that `breaks` picks.
    fn parts(&mut self, words: &[Word], breaks: impl Fn(&Word) -> bool, write: fn(&mut Self, &[Word])) {
        for (index, part) in words.chunk_by(|_, word| !breaks(word)).enumerate() {
            if index > 0 {
                self.carry_on(&part[0]);
            }
            write(self, part);
        }
    }

    fn fill(&mut self, words: &[Word]) {
        let cheapest = words[1..].iter().filter_map(|word| word.joint).map(Joint::cost).min();
        if cheapest.is_none() || self.fits(words) {
            return self.put(words);
        }
        let mut is_crowded = false;
        for (index, part) in words.chunk_by(|_, word| word.joint.map(Joint::cost) != cheapest).enumerate() {
            let has_room = self.column + part.iter().map(Word::width).sum::<usize>() <= WIDTH;
            if index > 0 && has_room && !is_crowded && !part[0].is_at(At::Else) {
                self.write(if part[0].spaced { " " } else { "" });
            } else if index > 0 {
                self.carry_on(&part[0]);
            }
            is_crowded = !self.fits(part);
            crate::limits::deeper(|| self.fill(part));
        }
    }

    fn put(&mut self, words: &[Word]) {
        for (index, word) in words.iter().enumerate() {
            self.write(if index > 0 && word.spaced { " " } else { "" });
            self.write(&word.text);
        }
    }

    fn write(&mut self, text: &str) {
        self.text += text;
        self.column += text.width();
        self.overflows |= self.column > WIDTH;
    }

    /// Begins a line for a word, further in than the lines that were broken at a cheaper joint.
    fn carry_on(&mut self, word: &Word) {
        let cost = word.joint.map_or(usize::MAX, Joint::cost);
        self.hung.retain(|outer| *outer < cost);
        self.column = self.margin + INDENT * self.hung.len();
        // The parts of an amount that begins a line stay level with it. Only what is in brackets goes further in.
        self.hung.push(if word.is_at(At::Equals) { At::Title as usize } else { cost });
        begin_line(&mut self.text, word, self.column, self.column, Blanks::None);
    }
}

/// Where the author's blank lines are kept, around the comments above a word.
#[derive(Clone, Copy, PartialEq)]
pub enum Blanks {
    None,
    All,
    NotFirst,
    NotLast,
}

/// Ends the line, writes the comments before a word at `margin`, and begins the word's line at `indent`.
pub fn begin_line(text: &mut String, word: &Word, margin: usize, indent: usize, blanks: Blanks) {
    let mut keeps = matches!(blanks, Blanks::All | Blanks::NotLast);
    let mut begin = |text: &mut String, is_blank: bool, indent: usize| {
        if !text.is_empty() {
            *text += if keeps && is_blank { "\n\n" } else { "\n" };
        }
        *text += &" ".repeat(indent);
        keeps = blanks != Blanks::None;
    };
    for (index, comment) in word.comments.iter().enumerate() {
        if index == 0 && comment.breaks == 0 && !text.is_empty() {
            *text += "  ";
        } else {
            begin(text, comment.breaks > 1, margin);
        }
        *text += &comment.text;
    }
    begin(text, word.breaks > 1 && blanks != Blanks::NotLast, indent);
}
