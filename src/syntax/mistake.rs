//! Turns pest's list of expected rules into an editor's words.

use std::ops::Range;

use pest::error::{Error, ErrorVariant, InputLocation};

use super::Rule;
use super::outline::DECLARATIONS;
use super::token::{Token, TokenKind, tokens};
use crate::diagnostic::words::{joined, suggestion};
use crate::diagnostic::{Diagnostic, Source};

const CLAUSES: &[&str] = &[
    "gives", "only if", "unless", "times", "plus", "minus", "at most", "at least", "let", "set", "add",
    "say", "replace", "drop", "when", "because", "source", "text", "reason", "question", "answer", "expect",
];

/// Habits from other languages, each with what to write. Longer signs come first.
const HABITS: &[(&str, &str)] = &[
    ("==", "is"),
    ("!=", "is not"),
    ("<>", "is not"),
    ("≠", "is not"),
    ("=>", ">="),
    ("=<", "<="),
    ("≥", ">="),
    ("≤", "<="),
    ("&&", "and"),
    ("||", "or"),
    ("//", "#"),
    ("/*", "#"),
    ("&", "and"),
    ("!", "not "),
    ("×", "*"),
    ("÷", "/"),
    ("–", "-"),
    ("—", "-"),
    ("−", "-"),
    (";", ""),
];

/// Explains a failure to parse `range`, and says at which byte it is.
pub fn explain(source: &Source, range: Range<usize>, error: &Error<Rule>) -> (usize, Diagnostic) {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let at = range.start + at;
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let code = |token: &Token<'_>| token.kind != TokenKind::Comment;
    let before = tokens(source.text(), range.start..at).filter(code).last();
    let found = tokens(source.text(), at..range.end).find(code);
    let diagnostic =
        habit(source, at, expected).unwrap_or_else(|| unexpected(source, at, before, found, expected));
    (at, diagnostic)
}

fn habit(source: &Source, at: usize, expected: &[Rule]) -> Option<Diagnostic> {
    let text = source.text();
    // The parser takes the `<` of `<>` for itself.
    let at = if text[..at].ends_with('<') && text[at..].starts_with('>') { at - 1 } else { at };
    let rest = &text[at..];
    let wants = |rule| expected.contains(&rule);
    let (wrong, right) = match HABITS.iter().find(|(wrong, _)| rest.starts_with(wrong)) {
        Some(("==", _)) if wants(Rule::equals) => ("==", "="),
        Some(&habit) => habit,
        None if rest.starts_with('=') && wants(Rule::operator) => ("=", "is"),
        None if rest.starts_with('=') && wants(Rule::colon) => ("=", ":"),
        None if rest.starts_with(':') && wants(Rule::equals) => (":", " ="),
        None if rest.starts_with('+') && wants(Rule::number) => ("+", ""),
        None => return None,
    };
    let head = &text[source.line_at(at).1..at];
    let tail = rest[wrong.len()..].lines().next().unwrap_or_default();
    let line = if right.starts_with(char::is_alphabetic) && !right.ends_with(' ') {
        format!("{} {right} {}", head.trim_end(), tail.trim_start())
    } else {
        format!("{}{right}{tail}", if right == ":" { head.trim_end() } else { head })
    };
    let message = match right {
        "" => format!("no `{wrong}` is needed here"),
        _ => format!("rules write `{}` here, not `{wrong}`", right.trim()),
    };
    let help = (line.len() < 200).then(|| format!("write: {}", line.trim()));
    Some(Diagnostic::error("syntax", message).at(&source.span(at..at + wrong.len()), "").maybe_help(help))
}

fn unexpected(
    source: &Source,
    at: usize,
    before: Option<Token<'_>>,
    found: Option<Token<'_>>,
    expected: &[Rule],
) -> Diagnostic {
    let phrases = phrases(expected);
    let wanted = if phrases.is_empty() { "something else".to_owned() } else { joined(&phrases, "or") };
    let Some(found) = found else {
        let span = source.span(before.map_or(at..at, |before| before.range()));
        let error = Diagnostic::error("syntax", format!("this stops where it needs {wanted}"));
        return error.at(&span, "something must follow this").maybe_help(advice(expected));
    };
    let shown = match found.kind {
        TokenKind::String => "text in quotes".to_owned(),
        _ => format!("`{}`", found.text.chars().take(40).collect::<String>()),
    };
    let mut error = Diagnostic::error("syntax", format!("expected {wanted}, but found {shown}"))
        .at(&source.span(found.range()), "not expected here");
    let on_new_line = |before: &Token<'_>| source.text()[before.range().end..found.start].contains('\n');
    if let Some(before) =
        before.filter(|before| on_new_line(before) && expected.iter().all(|rule| !starts_item(*rule)))
    {
        error = error.at(&source.span(before.range()), "something may be missing after this");
    }
    let rest = &source.text()[found.range().end..];
    error.maybe_help(advice(expected)).maybe_help(advice_on(&found, rest, expected))
}

fn starts_item(rule: Rule) -> bool {
    matches!(rule, Rule::EOI | Rule::close_brace)
}

/// What may stand here. Where something must be finished, what could merely continue it goes unsaid.
fn phrases(expected: &[Rule]) -> Vec<&'static str> {
    let mut phrases: Vec<(u8, &str)> = expected.iter().filter_map(|&rule| phrase(rule)).collect();
    let first = phrases.iter().map(|(rank, _)| *rank).min();
    phrases.retain(|(rank, _)| Some(*rank) == first);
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
fn advice_on(found: &Token<'_>, rest: &str, expected: &[Rule]) -> Option<String> {
    let wants = |rules: &[Rule]| rules.iter().any(|rule| expected.contains(rule));
    let word = found.text.to_lowercase();
    let is = |words: &[&str]| words.iter().any(|known| known.split(' ').next() == Some(&word));
    Some(match word.as_str() {
        "'" | "‘" | "’" => "text goes in double quotes, \"like this\"".to_owned(),
        "}" if wants(&[Rule::EOI]) => "this `}` closes nothing: take it out".to_owned(),
        "if" if wants(&[Rule::condition]) => "a clause's condition begins with `when`, not `if`".to_owned(),
        _ if word.starts_with(|c: char| c.is_ascii_digit()) && rest.starts_with('.') => {
            "rules use whole numbers only: for half of something, write `something / 2`".to_owned()
        }
        _ if found.kind != TokenKind::Word => return None,
        _ if wants(&[Rule::name, Rule::parameter, Rule::actor, Rule::options])
            && (is(CLAUSES) || is(DECLARATIONS)) =>
        {
            format!("`{word}` is a keyword, so it cannot be a name: choose another")
        }
        _ if wants(&[Rule::declaration]) && is(CLAUSES) => {
            "a clause goes inside the braces of what it belongs to, as in `amend value NAME { ... }`"
                .to_owned()
        }
        _ if wants(&[Rule::kw_value]) && !wants(&[Rule::declaration]) && rest.starts_with('.') => {
            format!("say what kind of thing it is first, as in `value {word}. ...` or `fact {word}. ...`")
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
