//! A file as the formatter sees it: statements made of words, some followed by a block of more.

use unicode_width::UnicodeWidthStr;

/// What begins a line of its own when its block is open.
#[derive(Default)]
pub struct Statement {
    pub words: Vec<Word>,
    pub block: Option<Block>,
    pub company: LineSharing,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum LineSharing {
    #[default]
    Alone,
    /// A side, unit or fighter, or a change to a sequence. It takes a comma if its block is on one line.
    Apart,
    /// A key and its value. It may share a line with others, with commas between.
    Entry,
    /// A step in a sequence. It may share a line, and keeps its comma at the end of one.
    Listed,
}

/// What follows an opening brace. A file is a block too, with an empty closer.
pub struct Block {
    pub statements: Vec<Statement>,
    pub closer: Word,
    /// Whether its author wrote it on one line, and it may stay there.
    pub is_short: bool,
}

#[derive(Default)]
pub struct Word {
    pub text: String,
    /// Whether a space goes before it.
    pub spaced: bool,
    /// Present if a line may begin with it.
    pub joint: Option<Joint>,
    /// The line breaks that its author put before it.
    pub breaks: usize,
    pub comments: Vec<Comment>,
}

pub struct Comment {
    pub text: String,
    pub breaks: usize,
}

/// A place where a line may be broken.
#[derive(Clone, Copy)]
pub struct Joint {
    pub at: At,
    /// The brackets around it.
    pub depth: usize,
}

/// What stands at a joint, with its cost. A long line breaks where that is lowest.
#[derive(Clone, Copy, PartialEq)]
pub enum At {
    /// `for each`, `by`, `because`, `like` and `from`.
    Part = 0,
    When = 1,
    Equals = 2,
    /// `for`, `where` and `to`.
    Phrase = 3,
    Comma = 4,
    Else = 5,
    Then = 6,
    Or = 7,
    And = 8,
    Sum = 9,
    Title = 10,
    Comparison = 20,
    Product = 21,
    Bracket = 22,
    InString = 40,
}

impl Joint {
    /// Each bracket costs so much that a comparison breaks only after what is in the brackets beside it.
    pub fn cost(self) -> usize {
        self.depth * 11 + self.at as usize
    }
}

impl Word {
    pub fn plain(text: &str, spaced: bool) -> Self {
        Self { text: text.to_owned(), spaced, ..Self::default() }
    }

    pub fn is_at(&self, at: At) -> bool {
        self.joint.is_some_and(|joint| joint.at == at)
    }

    pub fn width(&self) -> usize {
        usize::from(self.spaced) + self.text.width()
    }
}

impl At {
    /// Whether the word at the joint links two parts, rather than being the start of one.
    pub fn is_link(self) -> bool {
        !matches!(self, Self::Equals | Self::Comma | Self::Title | Self::Bracket | Self::InString)
    }
}
