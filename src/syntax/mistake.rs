//! Turns pest's list of expected rules into an editor's words.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::Rule;
use super::mend::mend;
use super::outline::DECLARATIONS;
use super::token::{Token, TokenKind, code};
use crate::diagnostic::words::{clipped, joined, suggestion};
use crate::diagnostic::{Diagnostic, Source};

pub const CLAUSES: &[&str] = &[
    "gives", "only if", "unless", "times", "plus", "minus", "at most", "at least", "let", "set", "add",
    "say", "replace", "drop", "when", "because", "source", "text", "reason", "question", "answer", "expect",
];

/// Where some text stops being what `rule` reads.
#[derive(Clone, Copy)]
pub struct Failure<'a> {
    pub rule: Rule,
    pub text: &'a str,
    pub at: usize,
    expected: &'a [Rule],
}

impl<'a> Failure<'a> {
    pub fn new(rule: Rule, text: &'a str, error: &'a Error<Rule>) -> Self {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let expected = match &error.variant {
            ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
            ErrorVariant::CustomError { .. } => &[],
        };
        // After an unfinished clause, the parser takes the next one's label for a name.
        let is_label =
            |word: &Token<'_>| word.starts_line && word.start > 0 && !expected.contains(&Rule::colon);
        match text[at..].starts_with(':').then(|| code(text, 0..at).last()).flatten().filter(is_label) {
            Some(label) => Self { rule, text, at: label.start, expected: &[Rule::expression] },
            None => Self { rule, text, at, expected },
        }
    }

    /// The same failure, in the text from `start` on.
    pub fn from(self, start: usize) -> Self {
        Self { text: &self.text[start..], at: self.at - start, ..self }
    }

    /// `offset` is where the text begins in the source.
    pub fn explain(&self, source: &Source, offset: usize) -> Diagnostic {
        let Self { text, at, expected, .. } = *self;
        let span = |range: std::ops::Range<usize>| source.span(offset + range.start..offset + range.end);
        let before: Vec<Token<'_>> = code(text, 0..at).collect();
        let phrases = phrases(expected);
        let wanted = if phrases.is_empty() { "something else".to_owned() } else { joined(&phrases, "or") };
        if let Some(error) = lone_word(&before, expected, span).filter(|_| !text[at..].starts_with('=')) {
            return error;
        }
        let Some(found) = code(text, at..text.len()).next() else {
            let error = Diagnostic::error("syntax", format!("this stops where it needs {wanted}"));
            let last = span(before.last().map_or(at..at, Token::range));
            return error.at(&last, "something must follow this").maybe_help(advice(expected));
        };
        let shown = match found.kind {
            TokenKind::String => "text in quotes".to_owned(),
            _ => format!("`{}`", clipped(found.text, 40)),
        };
        let message = format!("expected {wanted}, but found {shown}");
        if let Some((slip, line)) = mend(self) {
            let error = Diagnostic::error("syntax", slip.fault.unwrap_or(message)).at(&span(slip.range), "");
            let what = if self.rule == Rule::hole { "write, between the braces" } else { "write" };
            return error.help(format!("{what}: {line}"));
        }
        let mut error = Diagnostic::error("syntax", message).at(&span(found.range()), "not expected here");
        let above = before.last().filter(|last| text[last.range().end..found.start].contains('\n'));
        if let Some(above) = above.filter(|_| expected.iter().all(|rule| !starts_item(*rule))) {
            error = error.at(&span(above.range()), "something may be missing after this");
        }
        let rest = &text[found.range().end..];
        error.maybe_help(advice(expected)).maybe_help(advice_on(&before, &found, rest, expected))
    }
}

/// In an example the parser takes any stray word for a key, and so stops only after it.
fn lone_word(
    before: &[Token<'_>],
    expected: &[Rule],
    span: impl Fn(std::ops::Range<usize>) -> crate::diagnostic::Span,
) -> Option<Diagnostic> {
    let [.., third, second, word] = before else { return None };
    let is_key = expected == [Rule::colon] && word.kind == TokenKind::Word;
    let opener =
        before.iter().rev().find(|token| token.starts_line || token.is_any(&["expect", "{", "}"]))?;
    let help = match () {
        () if !is_key => return None,
        () if opener.is_any(&["expect"]) => {
            "an expectation reads like `expect Orcs.wins` or `expect Orcs.score is 3`".to_owned()
        }
        () if third.text == ":"
            && second.text.starts_with(char::is_alphabetic)
            && !second.is_any(&["yes", "no"]) =>
        {
            format!(
                "write `{0}: yes` for a flag, or \"{1} {0}\" in quotes if the two words go together",
                word.text, second.text
            )
        }
        () => format!("a colon and a value follow each key, as in `{}: yes`", word.text),
    };
    Some(
        Diagnostic::error("syntax", format!("`{}` stands alone here", word.text))
            .at(&span(word.range()), "")
            .help(help),
    )
}

fn starts_item(rule: Rule) -> bool {
    matches!(rule, Rule::EOI | Rule::close_brace)
}

/// What may stand here. Where something must be finished, what could merely continue it goes unsaid.
fn phrases(expected: &[Rule]) -> Vec<&'static str> {
    let mut phrases: Vec<(u8, &str)> = expected.iter().filter_map(|&rule| phrase(rule)).collect();
    let first = phrases.iter().map(|(rank, _)| *rank).min();
    phrases.retain(|(rank, _)| Some(*rank) == first);
    if expected.contains(&Rule::open_brace) {
        phrases.retain(|(_, phrase)| !["a declaration", "`}`"].contains(phrase));
    }
    phrases.sort_by_key(|(_, phrase)| (phrase.starts_with('`'), *phrase));
    phrases.dedup();
    phrases.into_iter().map(|(_, phrase)| phrase).collect()
}

fn phrase(rule: Rule) -> Option<(u8, &'static str)> {
    use Rule::*;
    Some(match rule {
        expression | number | dice | call | bracketed | list | conditional | constant | prefix => {
            (0, "a number, a name or a condition")
        }
        kw_then => (0, "`then`"),
        kw_else => (0, "`else`"),
        kw_to => (0, "`to`"),
        kw_at => (0, "`at`"),
        kw_beside => (0, "`after` or `before`"),
        close_round => (0, "`)`"),
        close_square => (1, "`]`"),
        quantity | decimal => (1, "a chance such as `5 in 6`"),
        close_brace => (1, "`}`"),
        open_brace => (1, "`{`"),
        equals => (1, "`=`"),
        colon => (1, "`:`"),
        reach => (1, "`for best unit`, `for each unit`"),
        clause | kw_verb => (1, "a clause"),
        entry => (1, "a key"),
        party | kw_party => (1, "a side, unit or fighter"),
        expectation => (1, "`expect`"),
        row => (1, "a row"),
        plain | entries | data => (1, "a value for this key"),
        declaration | group | items | kw_value => (1, "a declaration"),
        kw_group => (1, "`ruling`, `erratum`, `house rule` or `special rule`"),
        word | name | shipped | subject | parameter | actor | options | listed => (2, "a name"),
        storage | type_name => (2, "a type, such as `number` or `flag`"),
        string => (2, "text in double quotes"),
        kw_in => (2, "`in`"),
        operator => (3, "an operator such as `+`, `is` or `and`"),
        _ => return None,
    })
}

fn advice(expected: &[Rule]) -> Option<String> {
    let advice = expected.iter().find_map(|rule| match rule {
        Rule::kw_else | Rule::kw_then => Some("a choice between two things is written `if A then B else C`"),
        Rule::kw_at => Some("name a tag or a commit after the repository, as in `at \"v1.0\"`"),
        Rule::kw_to => Some("write `set OUTCOME to AMOUNT` or `add AMOUNT to OUTCOME`"),
        Rule::close_round | Rule::close_square => Some("every bracket that opens must close"),
        Rule::clause | Rule::kw_verb => Some(
            "a clause begins with `gives`, `only if`, `unless`, `plus`, `minus`, `times`, `at most`, `at least`, \
             `let`, `set`, `add` or `say`",
        ),
        _ => None,
    });
    advice.map(str::to_owned)
}

/// Advice that depends on the word that was found.
fn advice_on(before: &[Token<'_>], found: &Token<'_>, rest: &str, expected: &[Rule]) -> Option<String> {
    let wants = |rules: &[Rule]| rules.iter().any(|rule| expected.contains(rule));
    let word = found.text.to_lowercase();
    let is = |words: &[&str]| words.iter().any(|known| known.split(' ').next() == Some(&word));
    Some(match word.as_str() {
        "'" | "‘" | "’" => "text goes in double quotes, \"like this\"".to_owned(),
        "}" if wants(&[Rule::EOI]) => "this `}` closes nothing: take it out".to_owned(),
        "if" if wants(&[Rule::clause]) => "a condition comes after its clause, as in `gives 1 when ...`".to_owned(),
        _ if wants(&[Rule::shipped]) => "name a shipped ruleset, which `rankfile list` gives, or a file in double quotes".to_owned(),
        _ if wants(&[Rule::clause, Rule::kw_verb])
            && (rest.trim_start().starts_with('=') || before.last().is_some_and(|last| last.text == ":"))
            && (word.starts_with(|c: char| c.is_ascii_digit()) || rest.trim_start().starts_with('=')) =>
        {
            "a clause says what it does with its number, as in `gives 2`, `plus 1` or `replace LABEL: at most 4`".to_owned()
        }
        _ if wants(&[Rule::open_brace]) && is(CLAUSES) && !wants(&[Rule::name]) => {
            "clauses go inside braces: add `{` before this one".to_owned()
        }
        _ if word.starts_with(|c: char| c.is_ascii_digit()) && rest.starts_with('.') => {
            "rules use whole numbers only: for half of something, write `something / 2`".to_owned()
        }
        _ if found.kind != TokenKind::Word => return None,
        _ if wants(&[Rule::name, Rule::parameter, Rule::actor, Rule::options])
            && !wants(&[Rule::number]) && (is(CLAUSES) || is(DECLARATIONS)) =>
        {
            format!("`{word}` is a keyword, so it cannot be a name: choose another")
        }
        _ if wants(&[Rule::declaration]) && is(CLAUSES) => {
            "a clause goes inside the braces of what it belongs to, as in `amend value NAME { ... }`"
                .to_owned()
        }
        _ if wants(&[Rule::declaration, Rule::items, Rule::kw_value]) && !is(DECLARATIONS) => {
            suggestion(&word, DECLARATIONS.iter().chain(&["reason", "source", "question", "answer"]))?
        }
        _ if wants(&[Rule::clause, Rule::kw_verb]) && !is(CLAUSES) => suggestion(&word, CLAUSES)?,
        _ if wants(&[Rule::string]) && !is(CLAUSES) && !is(DECLARATIONS) => {
            "a name is one word, such as `deep_blocks`; a title or any other text goes in double quotes"
                .to_owned()
        }
        _ => return None,
    })
}
