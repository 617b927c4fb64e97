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

/// The tokens other than comments.
pub fn code(text: &str, range: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    tokens(text, range).filter(|token| token.kind != TokenKind::Comment)
}

/// The words and signs in a text, or one for every 16 bytes if that is more. Each byte of a string with holes counts.
pub fn size(text: &str) -> usize {
    let size = |token: Token<'_>| match token.kind {
        TokenKind::String if token.text.contains('{') => token.text.len(),
        _ => 1,
    };
    tokens(text, 0..text.len()).map(size).sum::<usize>().max(text.len() / 16)
}

pub fn tokens(text: &str, range: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let mut at = range.start;
    // How far a straight and a curly quotation mark have been found to have no partner, so as not to look again.
    let mut barren = [0; 2];
    std::iter::from_fn(move || {
        let before = &text[at..range.end];
        let blanks = run_length(before, is_blank);
        let (start, rest) = (at + blanks, &before[blanks..]);
        let starts_line =
            at == range.start || before.bytes().take(blanks).any(|byte| matches!(byte, b'\n' | b'\r'));
        let line_end = || rest.find(['\n', '\r']).unwrap_or(rest.len());
        let (kind, length) = match rest.chars().next()? {
            '#' => (TokenKind::Comment, line_end()),
            c if is_quote(c) && start < barren[usize::from(c != '"')] => (TokenKind::Unclosed, line_end()),
            c if is_quote(c) => match string_length(rest, c) {
                Ok(length) => (TokenKind::String, length),
                Err(searched) => {
                    barren[usize::from(c != '"')] = start + searched;
                    (TokenKind::Unclosed, line_end())
                }
            },
            c if is_letter(c) => (TokenKind::Word, run_length(rest, is_letter)),
            c => (TokenKind::Sign, c.len_utf8()),
        };
        at = start + length;
        Some(Token { kind, text: &rest[..length], start, starts_line })
    })
}

/// How many bytes at the start of a text are of one sort. ASCII, the usual case, needs no decoding.
fn run_length(text: &str, is_sort: impl Fn(char) -> bool) -> usize {
    let ascii = text.bytes().take_while(|byte| byte.is_ascii() && is_sort(char::from(*byte))).count();
    match text.as_bytes().get(ascii) {
        Some(0x80..) => text.len() - text[ascii..].trim_start_matches(is_sort).len(),
        _ => ascii,
    }
}

/// The error is how far the search went.
fn string_length(text: &str, open: char) -> Result<usize, usize> {
    let mut chars = text.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if c == '"' || (open != '"' && is_quote(c)) {
            let end = at + c.len_utf8();
            // On a later line, a quotation mark just before a word opens another string.
            let before_hole = text[..at].ends_with(' ') && text[end..].starts_with('{');
            let opens = text[..at].contains('\n') && (text[end..].starts_with(is_letter) || before_hole);
            return if opens { Err(at) } else { Ok(end) };
        }
    }
    Err(text.len())
}
