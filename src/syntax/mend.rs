//! Guesses what a broken line was meant to say. A guess is offered only if the parser accepts it.

use std::ops::Range;

use pest::Parser as _;

use super::mistake::{CLAUSES, Failure};
use super::outline::DECLARATIONS;
use super::token::{Token, TokenKind, code};
use super::{Grammar, Rule};
use crate::diagnostic::words::nearest;

/// Each guess is parsed from the start of its declaration, so a very long one gets none.
const LONGEST: usize = 2_000;
/// Slips that are mended in one line.
const SLIPS: usize = 5;

/// Habits from English and from other languages, each with what to write. The first that fits is taken.
const HABITS: &[(&str, &str)] = &[
    ("is more than", ">"),
    ("is greater than", ">"),
    ("is less than", "<"),
    ("is fewer than", "<"),
    ("is at least", ">="),
    ("is at most", "<="),
    ("more than", ">"),
    ("less than", "<"),
    ("equals", "is"),
    ("==", "is"),
    ("==", "="),
    ("!=", "is not"),
    ("<>", "is not"),
    ("≠", "is not"),
    ("=>", ">="),
    ("=<", "<="),
    ("≥", ">="),
    ("≤", "<="),
    ("=", "is"),
    ("=", ":"),
    ("gives :", "gives"),
    ("when :", "when"),
    ("reason :", "reason"),
    ("source :", "source"),
    ("text :", "text"),
    ("extends :", "extends"),
    (":", "="),
    ("&&", "and"),
    ("||", "or"),
    ("//", "#"),
    ("/*", "#"),
    ("&", "and"),
    ("!", "not"),
    ("×", "*"),
    ("÷", "/"),
    ("–", "-"),
    ("—", "-"),
    ("−", "-"),
    (";", ""),
    (",", ""),
    ("+", ""),
    ("point", ""),
    ("points", ""),
    ("if", "when"),
    ("has", "."),
    ("remove", "drop"),
    ("change", "amend"),
    ("max", "at most"),
    ("maximum", "at most"),
    ("min", "at least"),
    ("minimum", "at least"),
    ("rule", "house rule"),
    ("houserule", "house rule"),
    ("house_rule", "house rule"),
    ("for unit", "for each unit"),
    ("per unit", "for each unit"),
    ("for every", "for each"),
];

/// One change to a line.
pub struct Guess {
    pub range: Range<usize>,
    text: String,
    /// What was wrong, if that says more than what the parser expected.
    pub fault: Option<String>,
}

/// The first slip in the line that fails, and that line with all its slips mended.
pub fn mend(failure: &Failure<'_>) -> Option<(Guess, String)> {
    let Failure { rule, text, at, .. } = *failure;
    let end = text[at..].find('\n').map_or(text.len(), |end| at + end);
    let mut text = text[..end].trim_end().to_owned();
    if text.len() > LONGEST || at >= text.len() {
        return None;
    }
    let (first, mut stop) = better(rule, &mut text, at)?;
    for _ in 1..SLIPS {
        stop = stop.and_then(|at| better(rule, &mut text, at).map_or(Some(at), |(_, next)| next));
    }
    if stop.is_some() && !first.is_sure(failure.text) {
        return None;
    }
    let flag = |word| match word {
        "true" => "yes",
        "false" => "no",
        word => word,
    };
    let line = text.lines().last()?.trim();
    let words = line.split(' ').map(|word| if line.contains('"') { word } else { flag(word) });
    Some((first, words.collect::<Vec<_>>().join(" ")))
}

/// Applies the first guess that takes the parser past the word after it. Also says where the parser then stops.
fn better(rule: Rule, text: &mut String, at: usize) -> Option<(Guess, Option<usize>)> {
    let start = text.rfind('\n').map_or(0, |end| end + 1);
    let line: Vec<Token<'_>> = code(text, start..text.len()).collect();
    let found = line.iter().position(|token| token.range().end > at)?;
    let guesses = habits(text, &line, found).chain(forms(text, &line, found).into_iter().flatten());
    let (guess, mended, stop) = guesses.into_iter().find_map(|guess| {
        let (mended, past) = guess.applied(text);
        let stop = Grammar::parse(rule, &mended).err().map(|error| Failure::new(rule, &mended, &error).at);
        let stop = stop.filter(|stop| code(&mended, *stop..mended.len()).next().is_some());
        stop.is_none_or(|stop| stop > past || (stop == past && guess.is_sure(text)))
            .then_some((guess, mended, stop))
    })?;
    *text = mended;
    Some((guess, stop))
}

impl Guess {
    fn new(tokens: &[Token<'_>], text: String, fault: &str) -> Option<Self> {
        let range = tokens.first()?.start..tokens.last()?.range().end;
        Some(Self { range, text, fault: (!fault.is_empty()).then(|| fault.to_owned()) })
    }

    /// Whether it replaces a pair of signs that the language has no use for, and so is right whatever follows.
    fn is_sure(&self, text: &str) -> bool {
        self.range.len() > 1 && !text[self.range.clone()].contains(char::is_alphanumeric)
    }

    /// The mended text, and where the rest of the old text begins in it.
    fn applied(&self, text: &str) -> (String, usize) {
        let (head, tail) = (&text[..self.range.start], text[self.range.end..].trim_start());
        let begins_line = head.rsplit('\n').next().is_none_or(|line| line.trim().is_empty());
        let is_tight =
            self.text.is_empty() || self.text.starts_with([':', '.']) || head.ends_with(['(', '[']);
        let head = match () {
            () if begins_line => head.to_owned(),
            () => format!("{}{}", head.trim_end(), if is_tight { "" } else { " " }),
        };
        let gap = if self.text == "." || tail.starts_with(['.', ',']) || tail.is_empty() { "" } else { " " };
        let mended = format!("{head}{}{gap}{tail}", self.text);
        let past = mended.len() - tail.len();
        (mended, past)
    }
}

/// The habits that the token at `found` is part of, or comes just after.
fn habits<'a>(text: &'a str, line: &'a [Token<'a>], found: usize) -> impl Iterator<Item = Guess> {
    HABITS.iter().filter_map(move |(wrong, right)| {
        let words: Vec<&str> = code(wrong, 0..wrong.len()).map(|token| token.text).collect();
        let fits = |run: &&[Token<'_>]| run.iter().zip(&words).all(|(token, word)| token.is_any(&[word]));
        let reach = words.len() - usize::from(!wrong.ends_with(" :"));
        let run = (found.saturating_sub(reach)..=found)
            .filter_map(|at| line.get(at..at + words.len()))
            .find(fits)?;
        let written = &text[run[0].start..run[run.len() - 1].range().end];
        if !wrong.contains(' ') && written.len() != wrong.len() {
            return None;
        }
        let fault = match *right {
            "" => format!("no `{written}` is needed here"),
            _ => format!("rules write `{right}` here, not `{written}`"),
        };
        Guess::new(run, (*right).to_owned(), &fault)
    })
}

/// Slips in the form of a line: missing quotation marks, a missing word, or words in the wrong order.
fn forms(text: &str, line: &[Token<'_>], found: usize) -> Vec<Option<Guess>> {
    const NOTES: &[&str] =
        &["source", "text", "reason", "question", "answer", "version", "because", "say", "include"];
    const NAMED: &[&str] = &["ruleset", "rule", "ruling", "erratum", "bonus", "tiebreak", "step"];
    let (token, here) = (&line[found], &line[found..=found]);
    let written =
        |run: &[Token<'_>]| run.first().zip(run.last()).map_or("", |(a, b)| &text[a.start..b.range().end]);
    let quoted =
        |run: &[Token<'_>]| format!("\"{}\"", written(run).trim_matches(['\'', '‘', '’', '"', '“', '”']));
    // What follows the last of some words, up to the first of some others.
    let after = |words: &[&str], ends: &[&str]| {
        let start = 1 + line[..found].iter().rposition(|token| token.is_any(words))?;
        let length = line[start..].iter().position(|token| token.is_any(ends)).unwrap_or(line.len() - start);
        (start + length > found).then(|| &line[start..start + length])
    };
    let in_quotes = |run: Option<&[Token<'_>]>, fault| Guess::new(run?, quoted(run?), fault);
    let named = |run: &[Token<'_>]| {
        let (bare, title) = match run {
            [bare @ .., title] if title.kind == TokenKind::String && !bare.is_empty() => {
                (bare, title.text.to_owned())
            }
            _ => (run, quoted(run)),
        };
        let name = written(bare).to_lowercase();
        let words: Vec<&str> =
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        Guess::new(
            run,
            format!("{} {title}", words.join("_")),
            "a name is one word, and a title in quotes may follow it",
        )
    };
    let before = found.checked_sub(1).map(|at| &line[at]);
    let is_word = token.kind == TokenKind::Word && token.text.starts_with(char::is_alphabetic);
    let keywords = CLAUSES.iter().chain(DECLARATIONS).chain(&["extends"]);
    let keyword =
        nearest(token.text, keywords).into_iter().next().filter(|_| is_word && token.text.len() > 2);
    let reach = line[..found].iter().position(|token| token.is_any(&["for"]));
    let is_subject = line.get(found + 1).is_some_and(|next| next.text == ".");
    let is_thing = token.is_any(&["combat", "side", "unit", "fighter"]) && is_subject;
    vec![
        in_quotes(after(NOTES, &["}"]), "this text needs double quotes round it"),
        in_quotes(
            after(&["example", "like"], &["{", "like"]),
            "an example's title needs double quotes round it",
        ),
        in_quotes(
            after(&["extends"], &[","]).filter(|_| token.text == "."),
            "a file's name needs double quotes round it",
        ),
        reach.filter(|_| token.kind == TokenKind::String).and_then(|at| {
            let swapped = format!("{} {}", token.text, written(&line[at..found]));
            Guess::new(&line[at..=found], swapped, "the title comes straight after the name")
        }),
        after(NAMED, &["{", "for", "=", "extends"]).and_then(named),
        in_quotes(
            after(&["side", "unit", "fighter"], &["{"]),
            "a name of several words needs double quotes round it",
        )
        .filter(|_| {
            line[found..].iter().any(|token| token.text == "{")
                && line[0].is_any(&["side", "unit", "fighter"])
        }),
        keyword.and_then(|keyword| {
            let fault = format!("rules write `{keyword}` here, not `{}`", token.text);
            Guess::new(here, keyword, &fault)
        }),
        Guess::new(
            here,
            format!("amend value {}", token.text),
            "a change to a rule begins with `amend` and its kind",
        )
        .filter(|_| found == 0 && is_thing),
        Guess::new(here, format!("value {}", token.text), "this does not say what kind of thing it changes")
            .filter(|_| is_thing && before.is_some_and(|before| before.is_any(&["amend", "remove"]))),
        Guess::new(here, format!("bonus {}", token.text), "this does not say what kind of thing it changes")
            .filter(|_| is_word && before.is_some_and(|before| before.is_any(&["amend", "remove"]))),
        line.get(found + 1).filter(|_| before.is_some_and(|before| before.is_any(&["replace"]))).and_then(
            |next| {
                let run = &line[found..=found + usize::from(next.is_any(&["with"]))];
                Guess::new(run, format!("{}:", token.text), "a colon follows a clause's label")
            },
        ),
        Guess::new(here, format!("= {}", token.text), "")
            .filter(|_| line[0].is_any(&["amend", "value"]) && !is_word),
        Guess::new(here, format!(".{}", token.text), "a dot joins a thing to what belongs to it").filter(
            |_| is_word && before.is_some_and(|before| before.is_any(&["unit", "side", "enemy", "fighter"])),
        ),
    ]
}
