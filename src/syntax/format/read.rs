//! Turns pest's parse tree into statements and words.
//!
//! Comments, and the symbols that have no rule of their own, such as `(` and `.`, are not in the parse tree. So the
//! reader keeps its position in the text, and tokenizes the gap before each pair to find them.

use pest::Parser as _;

use super::document::{Block, BreakPoint, Comment, LineSharing, Statement, Word};
use super::string::{self, StringStyle};
use super::table;
use crate::diagnostic::{Diagnostics, Source};
use crate::limits;
use crate::syntax::build::keyword;
use crate::syntax::chunk;
use crate::syntax::grammar::{Grammar, Rule};
use crate::syntax::keywords::{self, BreakKind};
use crate::syntax::parse_tree::{Pair, ParseTree};
use crate::syntax::token::{TokenKind, is_blank, tokens};

/// Reads a file, which must have no syntax error.
pub fn file(source: &Source) -> Block {
    let mut reader = StatementReader { text: source.text(), ..StatementReader::default() };
    let mut statements = Vec::new();
    for chunk in chunk::split(source, &mut Diagnostics::default()) {
        reader.chunk_start = chunk.range.start;
        let text = &source.text()[chunk.range];
        let Ok(pairs) = Grammar::parse(Rule::items, text) else { continue };
        let tree = ParseTree::from_pest(text, pairs);
        let items =
            tree.root().into_iter().flat_map(Pair::into_inner).filter(|item| item.as_rule() != Rule::EOI);
        statements.extend(items.map(|item| reader.statement(item)));
    }
    reader.read_gap(source.text().len());
    Block { statements, closer: reader.finish_word(""), is_inline: false }
}

#[derive(Default)]
struct StatementReader<'a> {
    /// The whole file.
    text: &'a str,
    /// Where the text that pest parsed begins.
    chunk_start: usize,
    /// How far the text has been read.
    position: usize,
    /// The words of the current statement so far.
    words: Vec<Word>,
    /// How many brackets are open.
    depth: usize,
    /// The comments, line breaks and break point that have been gathered for the next word.
    pending: Word,
    /// Whether the next word takes no space before it.
    attach_next: bool,
}

impl StatementReader<'_> {
    fn statement(&mut self, pair: Pair<'_>) -> Statement {
        let sharing = match pair.as_rule() {
            Rule::entry => LineSharing::Entry,
            Rule::listed => LineSharing::Step,
            Rule::party | Rule::placement | Rule::omission => LineSharing::AloneWithComma,
            _ => LineSharing::Alone,
        };
        let mut parts = pair.clone().into_inner();
        self.read_words(pair);
        let words = std::mem::take(&mut self.words);
        self.pending.break_point = None;
        self.attach_next = false;
        let brace = parts.find(|part| part.as_rule() == Rule::open_brace);
        let block = brace.map(|brace| self.block(self.start_of(&brace), parts));
        Statement { words, block, sharing }
    }

    /// Reads the pairs that follow an opening brace, which is at `start`.
    fn block<'i>(&mut self, start: usize, parts: impl Iterator<Item = Pair<'i>>) -> Block {
        let mut statements = Vec::new();
        let mut closer = Word::default();
        // A table's rows cannot be aligned until all are read, so each first gets a statement with no text.
        let (mut rows, mut row_statements) = (Vec::new(), Vec::new());
        for part in parts {
            match part.as_rule() {
                Rule::comma => self.skip(&part),
                Rule::close_brace => {
                    self.skip(&part);
                    closer = self.finish_word("}");
                }
                Rule::row => {
                    self.skip(&part);
                    let cells = table::cells(part.as_str());
                    if !cells.is_empty() {
                        rows.push(cells);
                        row_statements.push(statements.len());
                        statements
                            .push(Statement { words: vec![self.finish_word("")], ..Statement::default() });
                    }
                }
                _ => statements.push(limits::ensure_stack(|| self.statement(part))),
            }
        }
        let is_inline = rows.is_empty() && !self.text[start..self.position].contains(['\n', '\r']);
        for (index, line) in row_statements.into_iter().zip(table::align(rows)) {
            statements[index].words[0].text = line;
        }
        Block { statements, closer, is_inline }
    }

    /// Reads a pair's words, as far as the opening brace of its block if it has one.
    fn read_words(&mut self, pair: Pair<'_>) {
        let rule = pair.as_rule();
        let parts: Vec<Pair<'_>> = pair.clone().into_inner().collect();
        if parts.is_empty() || rule == Rule::quantity {
            return self.read_leaf(&pair);
        }
        let style = string_style(rule, &parts);
        if rule == Rule::bracketed {
            // Unlike the bracket of a call, this one has a space before it.
            self.read_gap(self.start_of(&pair));
            self.position += 1;
            self.push_symbol("(");
        }
        let mut parts = parts.into_iter().peekable();
        let mut is_first_datum = true;
        while let Some(part) = parts.next() {
            let following = parts.peek().map(Pair::as_rule);
            // Commas between data are optional, so the author's are dropped and new ones are put in.
            if matches!(rule, Rule::data | Rule::entries) && !is_punctuation(part.as_rule()) {
                if !is_first_datum {
                    self.words.push(Word::attached(","));
                    self.allow_break(BreakKind::Comma);
                }
                is_first_datum = false;
            }
            match part.as_rule() {
                // A trailing comma is dropped too.
                Rule::comma if rule == Rule::data || following.is_none_or(is_punctuation) => self.skip(&part),
                Rule::string => {
                    let has_title = matches!(rule, Rule::declaration | Rule::group | Rule::header);
                    if has_title && style == StringStyle::Unbroken {
                        self.allow_break(BreakKind::Title);
                    }
                    self.read_string(&part, style);
                }
                Rule::word if rule == Rule::type_name => {
                    self.skip(&part);
                    self.push_word(&keyword(&part));
                }
                Rule::open_brace => return self.read_leaf(&part),
                Rule::equals => {
                    self.read_leaf(&part);
                    if following != Some(Rule::options) {
                        self.allow_break(BreakKind::Equals);
                    }
                }
                _ => limits::ensure_stack(|| self.read_words(part)),
            }
        }
    }

    /// Reads a pair that is one word. Names keep their letter case, and all else is put in its standard spelling.
    fn read_leaf(&mut self, pair: &Pair<'_>) {
        self.skip(pair);
        let (rule, typed) = (pair.as_rule(), pair.as_str());
        let text = match rule {
            Rule::word | Rule::name | Rule::shipped | Rule::plain => typed.to_owned(),
            Rule::bounds | Rule::quantity => typed.replace(is_blank, "").to_lowercase().replace("in", " in "),
            _ => keyword(pair),
        };
        if let Some(kind) = break_before(rule, &text) {
            self.allow_break(kind);
        }
        match rule {
            Rule::comma | Rule::colon | Rule::close_round | Rule::close_square => self.attach_symbol(&text),
            Rule::close_brace => self.push_symbol(&text),
            _ => self.push_word(&text),
        }
        match rule {
            Rule::comma => self.allow_break(BreakKind::Comma),
            Rule::prefix => self.attach_next = text == "-",
            // With a symbol after it on the same line, `5+` would read as the start of a sum, so it loses its plus.
            Rule::operator if !text.starts_with(char::is_alphabetic) => {
                if let [.., operand, _operator] = self.words.as_mut_slice()
                    && operand.text.ends_with('+')
                {
                    operand.text.pop();
                }
            }
            _ => {}
        }
    }

    fn read_string(&mut self, pair: &Pair<'_>, style: StringStyle) {
        self.skip(pair);
        let mut pieces = string::split(pair.as_str(), style).into_iter();
        self.push_word(&pieces.next().unwrap_or_default().text);
        self.words.extend(pieces);
    }

    fn start_of(&self, pair: &Pair<'_>) -> usize {
        self.chunk_start + pair.range().start
    }

    /// Reads the gap before a pair, and steps over the pair itself.
    fn skip(&mut self, pair: &Pair<'_>) {
        self.read_gap(self.start_of(pair));
        self.position = self.chunk_start + pair.range().end;
    }

    /// Reads the comments, symbols and line breaks from the current position to `end`.
    fn read_gap(&mut self, end: usize) {
        for token in tokens(self.text, self.position..end) {
            self.count_newlines(token.start);
            if token.kind == TokenKind::Comment {
                let newlines_before = std::mem::take(&mut self.pending.newlines_before);
                self.pending
                    .comments
                    .push(Comment { text: token.text.trim_end().to_owned(), newlines_before });
            } else if matches!(token.text, "[" | "{") {
                self.push_symbol(token.text);
            } else {
                self.attach_symbol(token.text);
            }
            self.position = token.range().end;
        }
        self.count_newlines(end);
        self.position = end;
    }

    /// Records the line breaks between the current position and `end`, whichever line ending the file uses.
    fn count_newlines(&mut self, end: usize) {
        let gap = &self.text[self.position..end];
        let newlines = gap.matches('\n').count().max(gap.matches('\r').count());
        self.pending.newlines_before = self.pending.newlines_before.max(newlines);
    }

    /// Adds a symbol with no space before it.
    fn attach_symbol(&mut self, symbol: &str) {
        self.attach_next = true;
        self.push_symbol(symbol);
    }

    /// Adds a symbol, and keeps count of the open brackets.
    fn push_symbol(&mut self, symbol: &str) {
        if matches!(symbol, ")" | "]" | "}") {
            self.depth = self.depth.saturating_sub(1);
            self.pending.break_point = None;
        }
        let closes_empty_braces = symbol == "}" && self.words.last().is_some_and(|last| last.text == "{");
        self.attach_next |= closes_empty_braces;
        self.push_word(symbol);
        self.attach_next = matches!(symbol, "(" | "[" | ".");
        if matches!(symbol, "(" | "[" | "{") {
            self.depth += 1;
            self.allow_break(BreakKind::Bracket);
        }
    }

    /// Lets a line begin with the next word.
    fn allow_break(&mut self, kind: BreakKind) {
        self.pending.break_point = Some(BreakPoint { kind, depth: self.depth });
    }

    /// Makes a word from its text and all that has been gathered for it.
    fn finish_word(&mut self, text: &str) -> Word {
        let has_space_before = !std::mem::take(&mut self.attach_next);
        Word { text: text.to_owned(), has_space_before, ..std::mem::take(&mut self.pending) }
    }

    fn push_word(&mut self, text: &str) {
        let word = self.finish_word(text);
        // An author's line break after `and`, `+` or the like is moved before it.
        if let Some(last) = self.words.last_mut()
            && last.break_point.is_some_and(BreakPoint::is_at_connective)
            && !word.has_comments()
        {
            last.newlines_before = last.newlines_before.max(word.newlines_before);
        }
        self.words.push(word);
    }
}

/// Returns the style of any string among `parts`, which are the children of a `rule`.
fn string_style(rule: Rule, parts: &[Pair<'_>]) -> StringStyle {
    let is_check = parts.iter().take(2).any(|part| part.as_rule() == Rule::kw_check);
    if is_check || matches!(rule, Rule::clause | Rule::note | Rule::remark | Rule::because) {
        StringStyle::Prose
    } else {
        StringStyle::Unbroken
    }
}

fn is_punctuation(rule: Rule) -> bool {
    matches!(rule, Rule::comma | Rule::close_round | Rule::close_square | Rule::close_brace)
}

/// Returns the kind of line break that may come before a keyword or an operator.
fn break_before(rule: Rule, text: &str) -> Option<BreakKind> {
    match (rule, text) {
        (Rule::operator, "+" | "-") => Some(BreakKind::Sum),
        (Rule::operator, "*" | "/" | "%") => Some(BreakKind::Product),
        (Rule::operator, "<" | "<=" | ">" | ">=") => Some(BreakKind::Comparison),
        _ => keywords::break_before(rule, text),
    }
}
