//! One candidate edit to a broken line.

use std::ops::Range;

use crate::syntax::token::Token;

pub struct Fix {
    /// The bytes to replace.
    pub range: Range<usize>,
    replacement: String,
    /// What was wrong, if that says more than what the parser expected.
    pub reason: Option<String>,
}

/// A text with a [`Fix`] applied.
pub struct FixedText {
    pub text: String,
    /// Where the first token after the replacement now begins.
    pub tail_start: usize,
}

impl Fix {
    /// Returns `None` if there are no tokens to replace.
    pub fn replacing(tokens: &[Token<'_>], replacement: String) -> Option<Self> {
        let range = tokens.first()?.start..tokens.last()?.range().end;
        Some(Self { range, replacement, reason: None })
    }

    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }

    /// Whether it replaces symbols that the language has no use for, such as `&&`, and so is right even if the
    /// rest of the line stays broken.
    pub fn is_certain(&self, text: &str) -> bool {
        self.range.len() > 1 && !text[self.range.clone()].contains(char::is_alphanumeric)
    }

    /// Makes the replacement, with the spaces that a person would put around it.
    pub fn apply(&self, text: &str) -> FixedText {
        let (head, tail) = (&text[..self.range.start], text[self.range.end..].trim_start());
        let replacement = self.replacement.as_str();
        let begins_line = head.rsplit('\n').next().is_none_or(|line| line.trim().is_empty());
        let joins_head =
            replacement.is_empty() || replacement.starts_with([':', '.']) || head.ends_with(['(', '[']);
        let joins_tail = replacement == "." || tail.starts_with(['.', ',']) || tail.is_empty();

        let mut fixed = if begins_line { head } else { head.trim_end() }.to_owned();
        if !begins_line && !joins_head {
            fixed.push(' ');
        }
        fixed += replacement;
        if !joins_tail {
            fixed.push(' ');
        }
        FixedText { tail_start: fixed.len(), text: fixed + tail }
    }
}
