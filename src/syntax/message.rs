//! Words a parse failure for a rule's author, who has never seen the grammar.

use std::ops::Range;

use super::failure::ParseFailure;
use super::grammar::Rule;
use super::keywords::{
    self, BODY_KEYWORDS, BODY_STARTS, ITEM_STARTS, KeywordList, MEASURES, NOTES, Role, VERBS,
};
use super::repair::{LACKS_AMEND, LACKS_KIND, repair_line};
use super::token::{Token, TokenKind, code_tokens};
use crate::diagnostic::words::{joined, quoted, suggestion, truncated};
use crate::diagnostic::{Diagnostic, Source, Span};

/// What a misspelt word may be corrected to where a declaration is expected.
const ITEM_SUGGESTIONS: &[&str] =
    KeywordList::of(ITEM_STARTS).and(NOTES).except(&["text", "since"]).as_slice();

/// Returns the diagnostic for a failure. `offset` is where the failure's text begins in the source.
pub fn syntax_error(failure: &ParseFailure<'_>, source: &Source, offset: usize) -> Diagnostic {
    let ParseFailure { text, position, expected, .. } = *failure;
    // After a shipped ruleset's name, `at` is optional. It is required only after a repository.
    let is_optional = |rule: &Rule| *rule == Rule::kw_at && expected.contains(&Rule::kw_or_any);
    let expected: &[Rule] = &expected.iter().copied().filter(|rule| !is_optional(rule)).collect::<Vec<_>>();
    let span = |range: Range<usize>| source.span(offset + range.start..offset + range.end);
    let before: Vec<Token<'_>> = code_tokens(text, 0..position).collect();
    if let Some(conjunction) = conjunction_after_measure(&before) {
        return joined_measure_error(&span(conjunction.range()));
    }
    if let Some((word, help)) = stray_word(failure, &before) {
        let error = Diagnostic::error("syntax", format!("`{}` stands alone here", word.text));
        return error.at(&span(word.range()), "").help(help);
    }

    let wanted = describe_expected(expected);
    let Some(found) = code_tokens(text, position..text.len()).next() else {
        let error = Diagnostic::error("syntax", format!("this stops where it needs {wanted}"));
        let last = span(before.last().map_or(position..position, Token::range));
        return error.at(&last, "something must follow this").maybe_help(help_for_expected(expected));
    };
    let shown = match found.kind {
        TokenKind::String => "text in quotes".to_owned(),
        _ => format!("`{}`", truncated(found.text, 40)),
    };
    let message = format!("expected {wanted}, but found {shown}");

    if let Some(repair) = repair_line(failure) {
        let error = Diagnostic::error("syntax", repair.reason.unwrap_or(message)).at(&span(repair.range), "");
        if [LACKS_AMEND, LACKS_KIND].contains(&error.message()) {
            let help = "write it as in `amend bonus NAME` or `amend value unit.NAME`; `rankfile show RULES NAME` says which";
            return error.help(help);
        }
        let verb = if failure.start_rule == Rule::hole { "write, between the braces" } else { "write" };
        return error.help(format!("{verb}: {}", repair.line));
    }

    let mut error = Diagnostic::error("syntax", message).at(&span(found.range()), "not expected here");
    // If the line above is unfinished, the mistake is more likely there.
    if let Some(previous) = before.last()
        && text[previous.range().end..found.start].contains('\n')
        && !failure.expects(&[Rule::EOI, Rule::close_brace])
    {
        error = error.at(&span(previous.range()), "something may be missing after this");
    }
    error.maybe_help(help_for_expected(expected)).maybe_help(help_for_found(failure, &before, &found))
}

/// Returns the error for a `chance` or `average` that is only a part of an expectation.
pub fn joined_measure_error(span: &Span) -> Diagnostic {
    Diagnostic::error("syntax", "a `chance` or an `average` needs an `expect` of its own")
        .at(span, "")
        .help("write each on its own line, as in `expect chance(Red.wins) is 5 in 6`")
}

/// Returns the last token if it is an `and` or `or` that follows a whole `expect chance(...) is ...`.
fn conjunction_after_measure<'a>(before: &[Token<'a>]) -> Option<Token<'a>> {
    let start = before.iter().rposition(|token| token.is_any(&["expect", "{", "}"]))?;
    let [expect, measure, bracket, .., last] = &before[start..] else { return None };
    let is_measure = expect.is_any(&["expect"]) && measure.is_any(MEASURES) && bracket.text == "(";
    let count = |text| before[start..].iter().filter(|token| token.text == text).count();
    (is_measure && count("(") == count(")") && last.is_any(&["and", "or"])).then_some(*last)
}

/// Finds a stray word in an example, and returns it with some help. The parser takes any such word for a key, and
/// so fails only after it, for want of a colon.
fn stray_word<'a>(failure: &ParseFailure<'_>, before: &[Token<'a>]) -> Option<(Token<'a>, String)> {
    let [.., before_previous, previous, word] = before else { return None };
    if failure.expected != [Rule::colon]
        || word.kind != TokenKind::Word
        || failure.text[failure.position..].starts_with('=')
    {
        return None;
    }
    let statement_start =
        before.iter().rev().find(|token| token.starts_line || token.is_any(&["expect", "{", "}"]))?;
    let follows_word_value = before_previous.text == ":"
        && previous.text.starts_with(char::is_alphabetic)
        && !previous.is_any(&["yes", "no"]);
    let help = if statement_start.is_any(&["expect"]) {
        "an expectation reads like `expect Red.wins` or `expect Red.score is 3`".to_owned()
    } else if follows_word_value {
        format!(
            "write `{0}: yes` for a flag, or \"{1} {0}\" in quotes if the two words go together",
            word.text, previous.text
        )
    } else {
        format!("a colon and a value follow each key, as in `{}: yes`", word.text)
    };
    Some((*word, help))
}

/// How likely an expected rule is to be what the author left out, the likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    /// It finishes something that has been begun.
    Required,
    /// It is the next part of a declaration or a body.
    Structure,
    /// It is a name, a type or a string.
    Detail,
    /// It would only continue an expression that is already complete.
    Continuation,
}

/// Describes the most urgent of the expected rules, as in "a clause or `}`".
fn describe_expected(expected: &[Rule]) -> String {
    let mut described: Vec<(Urgency, String)> = expected.iter().filter_map(|&rule| describe(rule)).collect();
    let most_urgent = described.iter().map(|(urgency, _)| *urgency).min();
    described.retain(|(urgency, _)| Some(*urgency) == most_urgent);
    let mut phrases: Vec<&str> = described.iter().map(|(_, phrase)| phrase.as_str()).collect();
    // A body is optional to the grammar, but likelier than the end of the declaration.
    if expected.contains(&Rule::open_brace) {
        phrases.retain(|phrase| !["a declaration", "`}`"].contains(phrase));
    }
    phrases.sort_by_key(|phrase| (phrase.starts_with('`'), *phrase));
    phrases.dedup();
    if phrases.is_empty() { "something else".to_owned() } else { joined(&phrases, "or") }
}

/// Returns what a rule is called in a message, or `None` if it is not worth mentioning.
fn describe(rule: Rule) -> Option<(Urgency, String)> {
    use Rule::*;
    use Urgency::*;
    let its_keywords = || quoted(keywords::of_rule(rule).map(|keyword| keyword.phrase), "or");
    let (urgency, phrase) = match rule {
        _ if keywords::of_rule(rule).any(|keyword| keyword.has(Role::Required)) => {
            return Some((Required, its_keywords()));
        }
        kw_results | kw_from => return Some((Required, its_keywords())),
        kw_group => return Some((Structure, its_keywords())),
        kw_in => return Some((Detail, its_keywords())),
        expression | number | dice | call | bracketed | list | conditional | constant | prefix => {
            (Required, "a number, a name or a condition")
        }
        close_round => (Required, "`)`"),
        close_square => (Structure, "`]`"),
        quantity | decimal => (Structure, "a chance such as `5 in 6`"),
        close_brace => (Structure, "`}`"),
        open_brace => (Structure, "`{`"),
        equals => (Structure, "`=`"),
        colon => (Structure, "`:`"),
        reach => (Structure, "`for best unit`, `for each unit`"),
        clause | kw_verb => (Structure, "a clause"),
        entry => (Structure, "a key"),
        party | kw_party => (Structure, "a side, unit or fighter"),
        expectation => (Structure, "`expect`"),
        row => (Structure, "a row"),
        plain | entries | data => (Structure, "a value for this key"),
        declaration | group | items | kw_value => (Structure, "a declaration"),
        word | name | shipped | subject | parameter | actor | options | listed => (Detail, "a name"),
        storage | type_name => (Detail, "a type, such as `number` or `flag`"),
        string => (Detail, "text in double quotes"),
        operator => (Continuation, "an operator such as `+`, `is` or `and`"),
        _ => return None,
    };
    Some((urgency, phrase.to_owned()))
}

/// Returns help that depends only on what was expected.
fn help_for_expected(expected: &[Rule]) -> Option<String> {
    expected.iter().find_map(|rule| {
        let help = match rule {
            Rule::kw_else | Rule::kw_then => "a choice between two things is written `if A then B else C`",
            Rule::kw_at => "name a tag or a commit after the repository, as in `at \"v1.0\"`",
            Rule::kw_results => "write `reroll failures`, `reroll successes`, `reroll 1s` or `reroll if ...`",
            Rule::kw_to => "write `set OUTCOME to AMOUNT` or `add AMOUNT to OUTCOME`",
            Rule::close_round | Rule::close_square => "every bracket that opens must close",
            Rule::clause | Rule::kw_verb => {
                return Some(format!("a clause begins with {}", quoted(VERBS, "or")));
            }
            _ => return None,
        };
        Some(help.to_owned())
    })
}

/// Returns help that depends on the token that was found. The first case that fits is used.
fn help_for_found(failure: &ParseFailure<'_>, before: &[Token<'_>], found: &Token<'_>) -> Option<String> {
    let word = found.text.to_lowercase();
    let rest = &failure.text[found.range().end..];
    let expects_clause = failure.expects(&[Rule::clause, Rule::kw_verb]);
    let expects_new_name = failure.expects(&[Rule::name, Rule::parameter, Rule::actor, Rule::options])
        && !failure.expects(&[Rule::number]);
    let (begins_clause, begins_item) = (BODY_STARTS.contains(&&*word), ITEM_STARTS.contains(&&*word));
    let is_number = word.starts_with(|c: char| c.is_ascii_digit());
    let after: Vec<Token<'_>> = code_tokens(rest, 0..rest.len()).take(2).collect();
    let is_label = matches!(&after[..], [colon, verb] if colon.text == ":" && verb.is_any(BODY_STARTS));
    // As in `cap = 4` or `cap: 4`.
    let lacks_verb = rest.trim_start().starts_with('=')
        || (is_number && before.last().is_some_and(|last| last.text == ":"));

    let help = match word.as_str() {
        "'" | "‘" | "’" => "text goes in double quotes, \"like this\"",
        "}" if failure.expects(&[Rule::EOI]) => "this `}` closes nothing: take it out",
        "if" if failure.expects(&[Rule::clause]) => {
            "a condition comes after its clause, as in `gives 1 when ...`"
        }
        _ if failure.expects(&[Rule::shipped]) => {
            "name a shipped ruleset, which `rankfile list` gives, or a file in double quotes"
        }
        _ if expects_clause && lacks_verb => {
            "a clause says what it does with its number, as in `gives 2`, `plus 1` or `replace LABEL: at most 4`"
        }
        _ if failure.expects(&[Rule::open_brace]) && begins_clause && !failure.expects(&[Rule::name]) => {
            "clauses go inside braces: add `{` before this one"
        }
        _ if is_number && rest.starts_with('.') => {
            "rules use whole numbers only: for half of something, write `something / 2`"
        }
        _ if found.kind != TokenKind::Word => return None,
        _ if expects_new_name && (begins_clause || begins_item) => {
            return Some(format!("`{word}` is a keyword, so it cannot be a name: choose another"));
        }
        _ if failure.expects(&[Rule::declaration]) && !begins_item && is_label => {
            return Some(format!(
                "a clause goes inside the braces of what it belongs to, as in `amend value NAME {{ replace {word}: ... }}`; `rankfile show RULES WORDS` finds the name"
            ));
        }
        _ if failure.expects(&[Rule::declaration]) && begins_clause => {
            "a clause goes inside the braces of what it belongs to, as in `amend value NAME { ... }`"
        }
        _ if failure.expects(&[Rule::declaration, Rule::items, Rule::kw_value]) && !begins_item => {
            return suggestion(&word, ITEM_SUGGESTIONS);
        }
        _ if expects_clause && !begins_clause => return suggestion(&word, BODY_KEYWORDS),
        _ if failure.expects(&[Rule::string]) && !begins_clause && !begins_item => {
            "a name is one word, such as `deep_blocks`; a title or any other text goes in double quotes"
        }
        _ => return None,
    };
    Some(help.to_owned())
}
