//! Splits any text, broken or not, into words, strings, comments and signs.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A run of letters and digits.
    Word,
    String,
    /// A string with no end, taken to the end of its first line.
    Unclosed,
    Comment,
    /// Any other single character.
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// `words` are in lower case.
    #[inline]
    pub fn is_any(&self, words: &[&str]) -> bool {
        let first = self.text.bytes().next().map(|byte| byte.to_ascii_lowercase());
        words.iter().any(|word| word.bytes().next() == first && self.text.eq_ignore_ascii_case(word))
    }
}

pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„')
}

pub fn tokens(text: &str, range: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let mut at = range.start;
    std::iter::from_fn(move || {
        let before = &text[at..range.end];
        let rest = before.trim_start_matches(is_blank);
        let start = range.end - rest.len();
        let starts_line = at == range.start || text[at..start].contains(['\n', '\r']);
        let line_end = || rest.find(['\n', '\r']).unwrap_or(rest.len());
        let (kind, length) = match rest.chars().next()? {
            '#' => (TokenKind::Comment, line_end()),
            c if is_quote(c) => match string_length(rest, c) {
                Some(length) => (TokenKind::String, length),
                None => (TokenKind::Unclosed, line_end()),
            },
            c if is_letter(c) => (TokenKind::Word, rest.find(|c| !is_letter(c)).unwrap_or(rest.len())),
            c => (TokenKind::Sign, c.len_utf8()),
        };
        at = start + length;
        Some(Token { kind, text: &rest[..length], start, starts_line })
    })
}

fn string_length(text: &str, open: char) -> Option<usize> {
    let mut chars = text.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if c == '"' || (open != '"' && is_quote(c)) {
            let end = at + c.len_utf8();
            // On a later line, a quotation mark just before a word opens another string.
            let opens = text[..at].contains('\n') && text[end..].starts_with(is_letter);
            return (!opens).then_some(end);
        }
    }
    None
}
