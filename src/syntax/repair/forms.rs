//! Fixes for the form of a line: missing quotation marks, a missing or misspelt word, or words out of order.

use super::fix::Fix;
use crate::diagnostic::words::nearest;
use crate::syntax::keywords::{BODY_KEYWORDS, EDITS, ITEM_STARTS, KeywordList, PARTIES, Role, THINGS};
use crate::syntax::token::{Token, TokenKind, is_preceded_by};

const BEFORE_TEXT: &[&str] = KeywordList::with_role(Role::TakesText).last_words().as_slice();
const BEFORE_NAME_AND_TITLE: &[&str] = KeywordList::with_role(Role::TakesTitle).last_words().as_slice();

/// The reasons for the fixes that guess at a kind. Only the rules can say which is right.
pub const LACKS_AMEND: &str = "a change to a rule begins with `amend` and its kind";
pub const LACKS_KIND: &str = "this does not say what kind of thing it changes";

/// Returns the fixes that may apply where the parser failed at `line[found]`, in the order to try them. The tokens
/// of `line` are from `text`.
pub fn fixes(text: &str, line: &[Token<'_>], found: usize) -> impl Iterator<Item = Fix> + use<> {
    let line = BrokenLine { text, tokens: line, found };
    [
        line.quote_text(),
        line.quote_example_title(),
        line.quote_file_name(),
        line.join_listed_name(),
        line.move_title_forward(),
        line.make_name_and_title(),
        line.quote_party_name(),
        line.correct_keyword(),
        line.insert_amend_value(),
        line.insert_kind_value(),
        line.insert_kind_bonus(),
        line.insert_label_colon(),
        line.insert_equals(),
        line.insert_dot(),
    ]
    .into_iter()
    .flatten()
}

struct BrokenLine<'a> {
    text: &'a str,
    tokens: &'a [Token<'a>],
    /// The index of the token at which the parser failed.
    found: usize,
}

/// The fixes. The comment on each shows a line that it is for.
impl BrokenLine<'_> {
    /// `reason Deep blocks should count`
    fn quote_text(&self) -> Option<Fix> {
        self.quote(self.tokens_between(BEFORE_TEXT, &["}"])?, "this text needs double quotes round it")
    }

    /// `example A flank charge {`
    fn quote_example_title(&self) -> Option<Fix> {
        let title = self.tokens_between(&["example", "like"], &["{", "like"])?;
        self.quote(title, "an example's title needs double quotes round it")
    }

    /// `extends club.rules`
    fn quote_file_name(&self) -> Option<Fix> {
        if self.token().text != "." || !self.tokens.iter().any(|token| token.is_any(&["extends"])) {
            return None;
        }
        self.quote(
            self.tokens_between(&["extends", ","], &[","])?,
            "a file's name needs double quotes round it",
        )
    }

    /// `extends my game 2`, or `withdraw deep blocks`
    fn join_listed_name(&self) -> Option<Fix> {
        if !self.tokens[0].is_any(&["extends", "use", "withdraw"]) {
            return None;
        }
        let words =
            self.tokens_between(&["extends", "use", "only", "withdraw", "any", ","], &[",", "or", "at"])?;
        if words.len() < 2 || words.iter().any(|word| word.kind != TokenKind::Word && word.text != "-") {
            return None;
        }
        let mut name = String::new();
        for word in words.iter().filter(|word| word.kind == TokenKind::Word) {
            if !name.is_empty() && word.text.starts_with(char::is_alphabetic) {
                name.push('_');
            }
            name += &word.text.to_lowercase();
        }
        Some(Fix::replacing(words, name)?.because("a name is one word, and commas go between several"))
    }

    /// `bonus banner for each unit "Banner"`
    fn move_title_forward(&self) -> Option<Fix> {
        if self.token().kind != TokenKind::String {
            return None;
        }
        let start = self.tokens[..self.found].iter().position(|token| token.is_any(&["for"]))?;
        let swapped = format!("{} {}", self.token().text, self.written(&self.tokens[start..self.found]));
        let fix = Fix::replacing(&self.tokens[start..=self.found], swapped)?;
        Some(fix.because("the title comes straight after the name"))
    }

    /// `house rule Deep blocks {`
    fn make_name_and_title(&self) -> Option<Fix> {
        let tokens = self.tokens_between(BEFORE_NAME_AND_TITLE, &["{", "for", "=", "extends"])?;
        let (name, title) = match tokens {
            [name @ .., title] if title.kind == TokenKind::String && !name.is_empty() => {
                (name, title.text.to_owned())
            }
            _ => (tokens, self.in_quotes(tokens)),
        };
        let name = self.written(name).to_lowercase();
        let words: Vec<&str> =
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let fix = Fix::replacing(tokens, format!("{} {title}", words.join("_")))?;
        Some(fix.because("a name is one word, and a title in quotes may follow it"))
    }

    /// `unit Black Orcs {`
    fn quote_party_name(&self) -> Option<Fix> {
        if !self.tokens[0].is_any(PARTIES) || !self.tokens[self.found..].iter().any(|token| token.text == "{")
        {
            return None;
        }
        self.quote(
            self.tokens_between(PARTIES, &["{"])?,
            "a name of several words needs double quotes round it",
        )
    }

    /// `givs 1`
    fn correct_keyword(&self) -> Option<Fix> {
        let written = self.token().text;
        if !self.is_at_word() || written.len() <= 2 {
            return None;
        }
        let keyword = nearest(written, BODY_KEYWORDS.iter().chain(ITEM_STARTS)).into_iter().next()?;
        let reason = format!("rules write `{keyword}` here, not `{written}`");
        Some(Fix::replacing(&[*self.token()], keyword)?.because(reason))
    }

    /// `unit.ranks { at most 4 }`
    fn insert_amend_value(&self) -> Option<Fix> {
        if self.found != 0 || !self.is_at_owner() {
            return None;
        }
        Some(self.insert("amend value ")?.because(LACKS_AMEND))
    }

    /// `amend unit.ranks {`
    fn insert_kind_value(&self) -> Option<Fix> {
        if !self.is_at_owner() || !self.follows(EDITS) {
            return None;
        }
        Some(self.insert("value ")?.because(LACKS_KIND))
    }

    /// `amend outnumber {`
    fn insert_kind_bonus(&self) -> Option<Fix> {
        if !self.is_at_word() || !self.follows(EDITS) {
            return None;
        }
        Some(self.insert("bonus ")?.because(LACKS_KIND))
    }

    /// `replace cap at most 4`, or `replace cap with at most 4`
    fn insert_label_colon(&self) -> Option<Fix> {
        if !self.follows(&["replace"]) {
            return None;
        }
        let next = self.tokens.get(self.found + 1)?;
        let last = if next.is_any(&["with"]) { self.found + 1 } else { self.found };
        let fix = Fix::replacing(&self.tokens[self.found..=last], format!("{}:", self.token().text))?;
        Some(fix.because("a colon follows a clause's label"))
    }

    /// `value cap 4`
    fn insert_equals(&self) -> Option<Fix> {
        if !self.tokens[0].is_any(&["amend", "value"]) || self.is_at_word() {
            return None;
        }
        self.insert("= ")
    }

    /// `gives unit ranks`
    fn insert_dot(&self) -> Option<Fix> {
        if !self.is_at_word() || !(self.follows(PARTIES) || self.follows(&["enemy"])) {
            return None;
        }
        Some(self.insert(".")?.because("a dot joins a thing to what belongs to it"))
    }
}

impl<'a> BrokenLine<'a> {
    /// The token at which the parser failed.
    fn token(&self) -> &'a Token<'a> {
        &self.tokens[self.found]
    }

    fn follows(&self, words: &[&str]) -> bool {
        is_preceded_by(self.tokens, self.found, 1, words)
    }

    /// Whether the parser failed at a word, and not at a number, a string or a symbol.
    fn is_at_word(&self) -> bool {
        self.token().kind == TokenKind::Word && self.token().text.starts_with(char::is_alphabetic)
    }

    /// Whether the parser failed at the `unit` of `unit.name`, or the like.
    fn is_at_owner(&self) -> bool {
        self.token().is_any(THINGS) && self.tokens.get(self.found + 1).is_some_and(|next| next.text == ".")
    }

    /// Returns the tokens after the last of `openers` before the failure, up to the next of `closers` or the end of
    /// the line, provided that the failure is among them.
    fn tokens_between(&self, openers: &[&str], closers: &[&str]) -> Option<&'a [Token<'a>]> {
        let start = 1 + self.tokens[..self.found].iter().rposition(|token| token.is_any(openers))?;
        let rest = &self.tokens[start..];
        let length = rest.iter().position(|token| token.is_any(closers)).unwrap_or(rest.len());
        (start + length > self.found).then(|| &rest[..length])
    }

    /// Returns the text that some tokens span.
    fn written(&self, tokens: &[Token<'_>]) -> &'a str {
        match (tokens.first(), tokens.last()) {
            (Some(first), Some(last)) => &self.text[first.start..last.range().end],
            _ => "",
        }
    }

    fn in_quotes(&self, tokens: &[Token<'_>]) -> String {
        format!("\"{}\"", self.written(tokens).trim_matches(['\'', '‘', '’', '"', '“', '”']))
    }

    fn quote(&self, tokens: &[Token<'_>], reason: &str) -> Option<Fix> {
        Some(Fix::replacing(tokens, self.in_quotes(tokens))?.because(reason))
    }

    /// Inserts some text just before the token at which the parser failed.
    fn insert(&self, prefix: &str) -> Option<Fix> {
        Fix::replacing(&[*self.token()], format!("{prefix}{}", self.token().text))
    }
}
