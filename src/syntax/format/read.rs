//! Turns pest's pairs into statements. Comments and unnamed signs are found in the gaps between pairs.

use pest::Parser as _;

use super::statement::{At, Block, Comment, Joint, LineSharing, Statement, Word};
use super::{string, table};
use crate::diagnostic::{Diagnostics, Source};
use crate::limits;
use crate::syntax::build::{Pair, keyword};
use crate::syntax::token::{TokenKind, is_blank, tokens};
use crate::syntax::{Grammar, Rule, outline};

/// Reads a file that has no syntax error.
pub fn file(source: &Source) -> Block {
    let mut reader = StatementReader { text: source.text(), ..StatementReader::default() };
    let mut statements = Vec::new();
    for chunk in outline::chunks(source, &mut Diagnostics::default()) {
        reader.offset = chunk.range.start;
        let items = Grammar::parse(Rule::items, &source.text()[chunk.range]).into_iter().flatten();
        let items = items.flat_map(Pair::into_inner).filter(|item| item.as_rule() != Rule::EOI);
        statements.extend(items.map(|item| reader.statement(item)));
    }
    reader.advance(source.text().len());
    Block { statements, closer: reader.word(""), is_short: false }
}

#[derive(Default)]
struct StatementReader<'a> {
    text: &'a str,
    /// Where the text that pest parsed begins.
    offset: usize,
    /// How far the text has been read.
    at: usize,
    /// The statement so far.
    words: Vec<Word>,
    depth: usize,
    /// What is known of the next word.
    next: Word,
    /// Whether the next word is joined to the last.
    tight: bool,
}

impl StatementReader<'_> {
    fn statement(&mut self, pair: Pair<'_>) -> Statement {
        let rule = pair.as_rule();
        let company = match rule {
            Rule::entry => LineSharing::Entry,
            Rule::listed => LineSharing::Listed,
            Rule::party | Rule::placement | Rule::omission => LineSharing::Apart,
            _ => LineSharing::Alone,
        };
        let mut parts = pair.clone().into_inner();
        let is_block = parts.clone().any(|part| part.as_rule() == Rule::open_brace);
        self.head(pair);
        let words = std::mem::take(&mut self.words);
        (self.next.joint, self.tight) = (None, false);
        let brace = parts.find(|part| is_block && part.as_rule() == Rule::open_brace);
        let block = brace.map(|brace| self.block(self.offset + brace.as_span().start(), parts));
        Statement { words, block, company }
    }

    fn block<'i>(&mut self, start: usize, parts: impl Iterator<Item = Pair<'i>>) -> Block {
        let mut statements = Vec::new();
        let (mut rows, mut places) = (Vec::new(), Vec::new());
        let mut closer = Word::default();
        for part in parts {
            match part.as_rule() {
                Rule::comma => self.pass(&part),
                Rule::close_brace => {
                    self.pass(&part);
                    closer = self.word("}");
                }
                Rule::row => {
                    self.pass(&part);
                    let cells = table::cells(part.as_str());
                    if !cells.is_empty() {
                        rows.push(cells);
                        places.push(statements.len());
                        statements.push(Statement { words: vec![self.word("")], ..Statement::default() });
                    }
                }
                _ => statements.push(limits::deeper(|| self.statement(part))),
            }
        }
        let is_short = rows.is_empty() && !self.text[start..self.at].contains(['\n', '\r']);
        for (place, line) in places.into_iter().zip(table::aligned(rows)) {
            statements[place].words[0].text = line;
        }
        Block { statements, closer, is_short }
    }

    /// Reads a pair's words, as far as the brace of its block.
    fn head(&mut self, pair: Pair<'_>) {
        let rule = pair.as_rule();
        let parts: Vec<Pair<'_>> = pair.clone().into_inner().collect();
        if parts.is_empty() || rule == Rule::quantity {
            return self.leaf(&pair);
        }
        let first = parts[0].as_rule();
        let is_check = parts.iter().take(2).any(|part| part.as_rule() == Rule::kw_check);
        let is_prose = is_check || rule == Rule::clause || matches!(first, Rule::kw_note | Rule::kw_because);
        if rule == Rule::bracketed {
            self.advance(self.offset + pair.as_span().start());
            self.at += 1;
            self.sign("(", true);
        }
        let mut parts = parts.into_iter().peekable();
        let mut members = 0;
        while let Some(part) = parts.next() {
            let following = parts.peek().map(Pair::as_rule);
            // Commas in data are optional, so they are put in afresh.
            if matches!(rule, Rule::data | Rule::entries) && !is_punctuation(part.as_rule()) {
                members += 1;
                if members > 1 {
                    self.words.push(Word::plain(",", false));
                    self.joint(At::Comma);
                }
            }
            match part.as_rule() {
                Rule::comma if rule == Rule::data || following.is_none_or(is_punctuation) => self.pass(&part),
                Rule::string => {
                    if !is_prose && matches!(rule, Rule::declaration | Rule::group | Rule::header) {
                        self.joint(At::Title);
                    }
                    self.string(&part, is_prose);
                }
                Rule::word if rule == Rule::type_name => {
                    self.pass(&part);
                    self.push(&keyword(&part));
                }
                Rule::open_brace => return self.leaf(&part),
                Rule::equals => {
                    self.leaf(&part);
                    if following != Some(Rule::options) {
                        self.joint(At::Equals);
                    }
                }
                _ => limits::deeper(|| self.head(part)),
            }
        }
    }

    fn leaf(&mut self, pair: &Pair<'_>) {
        self.pass(pair);
        let (rule, typed) = (pair.as_rule(), pair.as_str());
        let text = match rule {
            Rule::word | Rule::name | Rule::shipped | Rule::plain => typed.to_owned(),
            Rule::bounds | Rule::quantity => typed.replace(is_blank, "").to_lowercase().replace("in", " in "),
            _ => keyword(pair),
        };
        if let Some(at) = joint_before(rule, &text) {
            self.joint(at);
        }
        match rule {
            Rule::comma | Rule::colon | Rule::close_round | Rule::close_square => self.sign(&text, false),
            Rule::close_brace => self.sign(&text, true),
            _ => self.push(&text),
        }
        match rule {
            Rule::comma => self.joint(At::Comma),
            Rule::prefix => self.tight = text == "-",
            // `5+` followed by a sign on the same line would read as a sum.
            Rule::operator if !text.starts_with(char::is_alphabetic) => {
                let number = self.words.iter_mut().nth_back(1).filter(|word| word.text.ends_with('+'));
                number.into_iter().for_each(|number| number.text.truncate(number.text.len() - 1));
            }
            _ => {}
        }
    }

    fn string(&mut self, pair: &Pair<'_>, is_prose: bool) {
        self.pass(pair);
        let mut pieces = string::pieces(pair.as_str(), is_prose).into_iter();
        self.push(&pieces.next().unwrap_or_default().text);
        self.words.extend(pieces);
    }

    /// Reads up to a pair and steps over it.
    fn pass(&mut self, pair: &Pair<'_>) {
        self.advance(self.offset + pair.as_span().start());
        self.at = self.offset + pair.as_span().end();
    }

    fn advance(&mut self, to: usize) {
        for token in tokens(self.text, self.at..to) {
            self.count_breaks(token.start);
            if token.kind == TokenKind::Comment {
                let breaks = std::mem::take(&mut self.next.breaks);
                self.next.comments.push(Comment { text: token.text.trim_end().to_owned(), breaks });
            } else {
                self.sign(token.text, matches!(token.text, "[" | "{"));
            }
            self.at = token.range().end;
        }
        self.count_breaks(to);
        self.at = to;
    }

    fn count_breaks(&mut self, to: usize) {
        let gap = &self.text[self.at..to];
        let breaks = gap.matches('\n').count().max(gap.matches('\r').count());
        self.next.breaks = self.next.breaks.max(breaks);
    }

    fn sign(&mut self, sign: &str, spaced: bool) {
        if matches!(sign, ")" | "]" | "}") {
            self.depth = self.depth.saturating_sub(1);
            self.next.joint = None;
        }
        self.tight |= !spaced || (sign == "}" && self.words.last().is_some_and(|last| last.text == "{"));
        self.push(sign);
        self.tight = matches!(sign, "(" | "[" | ".");
        if matches!(sign, "(" | "[" | "{") {
            self.depth += 1;
            self.joint(At::Bracket);
        }
    }

    fn joint(&mut self, at: At) {
        self.next.joint = Some(Joint { at, depth: self.depth });
    }

    fn word(&mut self, text: &str) -> Word {
        let spaced = !std::mem::take(&mut self.tight);
        Word { text: text.to_owned(), spaced, ..std::mem::take(&mut self.next) }
    }

    fn push(&mut self, text: &str) {
        let word = self.word(text);
        // A break after `and`, `+` or the like is moved before it.
        let is_link = |last: &&mut Word| last.joint.is_some_and(|joint| joint.at.is_link());
        if let Some(last) = self.words.last_mut().filter(is_link)
            && word.comments.is_empty()
        {
            last.breaks = last.breaks.max(word.breaks);
        }
        self.words.push(word);
    }
}

fn is_punctuation(rule: Rule) -> bool {
    matches!(rule, Rule::comma | Rule::close_round | Rule::close_square | Rule::close_brace)
}

fn joint_before(rule: Rule, text: &str) -> Option<At> {
    Some(match (rule, text) {
        (
            Rule::kw_for_each | Rule::reach | Rule::kw_by | Rule::kw_because | Rule::kw_like | Rule::kw_from,
            _,
        ) => At::Part,
        (Rule::kw_when, _) => At::When,
        (Rule::kw_for | Rule::kw_where | Rule::kw_to, _) => At::Phrase,
        (Rule::kw_else, _) => At::Else,
        (Rule::kw_then, _) => At::Then,
        (Rule::operator, "or") => At::Or,
        (Rule::operator, "and") => At::And,
        (Rule::operator, "+" | "-") => At::Sum,
        (Rule::operator, "*" | "/" | "%") => At::Product,
        (Rule::operator, _) => At::Comparison,
        _ => return None,
    })
}
