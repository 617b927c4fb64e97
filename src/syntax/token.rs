//! A tokenizer that accepts any text, for the code that must read files that do not parse.
//!
//! pest reads characters, and does not use these tokens.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A run of letters, digits and underscores: a keyword, a name, a number or dice.
    Word,
    String,
    /// A string with no closing quotation mark. The token runs to the end of its first line.
    Unclosed,
    Comment,
    /// Any other single character. `<=` is two tokens.
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// Its byte offset in the whole text.
    pub start: usize,
    /// Whether it is the first token on its line, or in the range that was tokenized.
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether it is one of `words`, in any letter case. `words` must be in lower case.
    #[inline]
    pub fn is_any(&self, words: &[&str]) -> bool {
        let first = self.text.bytes().next().map(|byte| byte.to_ascii_lowercase());
        words.iter().any(|word| word.bytes().next() == first && self.text.eq_ignore_ascii_case(word))
    }
}

/// Whether the token `distance` places before `tokens[index]` is one of `words`.
#[inline]
pub fn is_preceded_by(tokens: &[Token<'_>], index: usize, distance: usize, words: &[&str]) -> bool {
    index.checked_sub(distance).is_some_and(|earlier| tokens[earlier].is_any(words))
}

/// Whether there are as many opening braces as closing ones.
pub fn has_balanced_braces(tokens: &[Token<'_>]) -> bool {
    let count = |brace| tokens.iter().filter(|token| token.text == brace).count();
    count("{") == count("}")
}

/// Whether a character is white space, or one of the invisible characters that pasted text often has.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„')
}

/// Returns how much a text counts towards the limit on the tokens in a ruleset.
///
/// That is its number of tokens, or one for every 16 bytes if that is more. A string with holes counts each of
/// its bytes, because the holes are parsed too.
pub fn size(text: &str) -> usize {
    let weight = |token: Token<'_>| match token.kind {
        TokenKind::String if token.text.contains('{') => token.text.len(),
        _ => 1,
    };
    tokens(text, 0..text.len()).map(weight).sum::<usize>().max(text.len() / 16)
}

/// Returns the tokens in a range of a text, without the comments.
pub fn code_tokens(text: &str, range: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    tokens(text, range).filter(|token| token.kind != TokenKind::Comment)
}

/// Returns the tokens in a range of a text.
pub fn tokens(text: &str, range: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let mut position = range.start;
    // A quotation mark before these offsets is known to have no partner. Without the offsets, a text full of unclosed
    // strings would take quadratic time.
    let (mut straight_unclosed_until, mut curly_unclosed_until) = (0, 0);
    std::iter::from_fn(move || {
        let unread = &text[position..range.end];
        let blanks = prefix_length(unread, is_blank);
        let (start, rest) = (position + blanks, &unread[blanks..]);
        let starts_line =
            position == range.start || unread.bytes().take(blanks).any(|byte| matches!(byte, b'\n' | b'\r'));
        let line_length = || rest.find(['\n', '\r']).unwrap_or(rest.len());
        let (kind, length) = match rest.chars().next()? {
            '#' => (TokenKind::Comment, line_length()),
            quote if is_quote(quote) => {
                let unclosed_until =
                    if quote == '"' { &mut straight_unclosed_until } else { &mut curly_unclosed_until };
                if start < *unclosed_until {
                    (TokenKind::Unclosed, line_length())
                } else {
                    match scan_string(rest, quote) {
                        StringEnd::Closed { length } => (TokenKind::String, length),
                        StringEnd::Unclosed { searched } => {
                            *unclosed_until = start + searched;
                            (TokenKind::Unclosed, line_length())
                        }
                    }
                }
            }
            c if is_word_char(c) => (TokenKind::Word, prefix_length(rest, is_word_char)),
            c => (TokenKind::Symbol, c.len_utf8()),
        };
        position = start + length;
        Some(Token { kind, text: &rest[..length], start, starts_line })
    })
}

/// Returns the length in bytes of the longest prefix whose characters all pass a test.
fn prefix_length(text: &str, test: impl Fn(char) -> bool) -> usize {
    // ASCII, the usual case, needs no decoding.
    let ascii = text.bytes().take_while(|byte| byte.is_ascii() && test(char::from(*byte))).count();
    match text.as_bytes().get(ascii) {
        Some(0x80..) => text.len() - text[ascii..].trim_start_matches(test).len(),
        _ => ascii,
    }
}

/// The result of looking for the end of a string, in bytes from its start.
enum StringEnd {
    Closed { length: usize },
    Unclosed { searched: usize },
}

/// Finds the end of the string that begins `text`. Any quotation mark closes a curly one, but only a straight
/// mark closes a straight one.
fn scan_string(text: &str, opening: char) -> StringEnd {
    let mut chars = text.char_indices().skip(1);
    while let Some((offset, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if c == '"' || (opening != '"' && is_quote(c)) {
            let length = offset + c.len_utf8();
            let (before, after) = (&text[..offset], &text[length..]);
            // On a later line, a quotation mark just before a word or a hole is taken to open another string.
            let is_before_hole = before.ends_with(' ') && after.starts_with('{');
            if before.contains('\n') && (after.starts_with(is_word_char) || is_before_hole) {
                return StringEnd::Unclosed { searched: offset };
            }
            return StringEnd::Closed { length };
        }
    }
    StringEnd::Unclosed { searched: text.len() }
}
