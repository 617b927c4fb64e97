//! A file as the formatter sees it: statements made of words, some followed by a block of more statements.

use unicode_width::UnicodeWidthStr;

use crate::syntax::keywords::BreakKind;

/// Anything that normally begins a line: an item, a clause, a note, a row of a table, or an entry in an example.
#[derive(Default)]
pub struct Statement {
    /// Never empty. If there is a block, the last word is its opening brace.
    pub words: Vec<Word>,
    pub block: Option<Block>,
    pub sharing: LineSharing,
}

/// Whether a statement may share a line with its neighbours, and whether commas separate them.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum LineSharing {
    /// It shares a line only if its whole block is on one, and never takes a comma.
    #[default]
    Alone,
    /// The same, but it then takes a comma. For a side, a unit, a fighter, or a change to a sequence.
    AloneWithComma,
    /// A key and its value. It may share a line with other entries, with commas between.
    Entry,
    /// A step in a sequence. It may share a line with other steps, and keeps its comma at the end of a line.
    Step,
}

/// What follows an opening brace. A whole file is a block too.
pub struct Block {
    pub statements: Vec<Statement>,
    /// The closing brace, with the comments above it. For a file, its text is empty.
    pub closer: Word,
    /// Whether its author wrote it on one line, so that it may stay there.
    pub is_inline: bool,
}

/// Text that is never broken: a keyword, a name, a symbol, a piece of a string, or a whole row of a table.
#[derive(Default)]
pub struct Word {
    pub text: String,
    pub has_space_before: bool,
    /// Set if a line may begin with it.
    pub break_point: Option<BreakPoint>,
    /// How many line breaks its author put before it, after any comments.
    pub newlines_before: usize,
    /// The comments between it and the word before.
    pub comments: Vec<Comment>,
}

pub struct Comment {
    pub text: String,
    pub newlines_before: usize,
}

/// A place where a line may be broken.
#[derive(Clone, Copy)]
pub struct BreakPoint {
    pub kind: BreakKind,
    /// How many brackets are open there.
    pub depth: usize,
}

impl BreakPoint {
    /// What each open bracket adds to the cost. A break at a comma, `and` or `or` inside one bracket then costs
    /// more than one at a sum outside it, but less than one at a comparison outside it.
    const BRACKET_COST: usize = 11;

    /// A long line is broken where this is lowest.
    pub fn cost(self) -> usize {
        self.depth * Self::BRACKET_COST + self.kind as usize
    }

    /// Whether the word at it is a connective, such as `and` or `when`, and not the start of an operand.
    pub fn is_at_connective(self) -> bool {
        use BreakKind::{Bracket, Comma, Equals, InString, Title};
        !matches!(self.kind, Equals | Comma | Title | Bracket | InString)
    }
}

impl Word {
    /// Returns a word with a space before it.
    pub fn spaced(text: &str) -> Self {
        Self { has_space_before: true, ..Self::attached(text) }
    }

    /// Returns a word with no space before it.
    pub fn attached(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    pub fn breaks_as(&self, kind: BreakKind) -> bool {
        self.break_point.is_some_and(|point| point.kind == kind)
    }

    pub fn break_cost(&self) -> Option<usize> {
        self.break_point.map(BreakPoint::cost)
    }

    pub fn has_comments(&self) -> bool {
        !self.comments.is_empty()
    }

    /// Its display width, with the space before it.
    pub fn width(&self) -> usize {
        usize::from(self.has_space_before) + self.text.width()
    }
}
