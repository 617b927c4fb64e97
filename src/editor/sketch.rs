//! The brackets and declarations of a file, found from its tokens alone, so that no mistake hides them.

use std::cell::OnceCell;
use std::ops::Range;

use super::keywords::{BEFORE_NAME, BEGIN_CLAUSE, KINDS};
use crate::diagnostic::{Source, Span};
use crate::layer::Key;
use crate::syntax::DECLARATIONS;
use crate::syntax::ast::{Edit, Kind, Thing};
use crate::syntax::token::{Token, TokenKind, tokens};

const NO_TOKEN: Token<'static> = Token { kind: TokenKind::Sign, text: "", start: 0, starts_line: true };

pub struct TokenTree<'a> {
    pub source: &'a Source,
    /// No comments. A hole in some words follows its string, as tokens between round brackets.
    tokens: Vec<Token<'a>>,
    /// For each token, the bracket that it stands inside. A closing bracket stands inside its partner.
    parents: Vec<Option<usize>>,
    /// In the order written, a group before its members.
    pub nodes: Vec<TokenNode>,
}

/// A declaration, group, example or line of the header.
pub struct TokenNode {
    pub tokens: Range<usize>,
    pub edit: Edit,
    /// What it is, as in `value`, `house rule` or `example`.
    pub word: String,
    pub owner: Option<Thing>,
    /// The token where its name is, or would be.
    pub name: usize,
    /// The group that it is a member of.
    pub group: Option<usize>,
    /// The brace that opens its body.
    pub body: Option<usize>,
    /// Where it introduces parameters, actors and `let`s, once that has been asked.
    pub names: OnceCell<Vec<usize>>,
}

impl TokenNode {
    pub fn kind(&self) -> Option<Kind> {
        Kind::from_word(&self.word)
    }

    pub fn is_group(&self) -> bool {
        super::keywords::GROUPS.contains(&self.word.as_str())
    }
}

impl<'a> TokenTree<'a> {
    /// If there is no word at `cursor`, an empty one stands for what is about to be typed.
    pub fn of(source: &'a Source, cursor: Option<usize>) -> Self {
        let mut sketch = Self { source, tokens: Vec::new(), parents: Vec::new(), nodes: Vec::new() };
        let cursor = cursor.filter(|at| source.text().is_char_boundary(*at));
        sketch.read(0..source.text().len(), cursor);
        sketch.arrange();
        sketch
    }

    fn read(&mut self, range: Range<usize>, cursor: Option<usize>) {
        let text = self.source.text();
        let mut vacant = cursor.filter(|at| (range.start..=range.end).contains(at));
        let mut all = tokens(text, range.clone()).peekable();
        loop {
            if let Some(at) = vacant.take_if(|at| all.peek().is_none_or(|next| is_before(*at, next))) {
                let starts_line = text[self.source.line_at(at).1..at].trim().is_empty();
                self.tokens.push(Token { kind: TokenKind::Word, text: "", start: at, starts_line });
            }
            let Some(token) = all.next() else { return };
            vacant = vacant.filter(|at| !holds(&token, *at));
            let count = self.tokens.len();
            let has_holes = self.is(count.wrapping_sub(1), &["because", "say"])
                || self.is(count.wrapping_sub(2), &["forbid", "warn"]);
            self.tokens.extend((token.kind != TokenKind::Comment).then_some(token));
            if has_holes && range.len() == text.len() && is_string(&token) {
                self.read_holes(&token, cursor);
            }
        }
    }

    fn read_holes(&mut self, string: &Token<'a>, cursor: Option<usize>) {
        let sign = |text, start| Token { text, start, starts_line: false, ..NO_TOKEN };
        for (open, _) in string.text.match_indices('{').filter(|(at, _)| !string.text[..*at].ends_with('\\'))
        {
            let rest = &string.text[open + 1..];
            let start = string.start + open + 1;
            let end = start + rest.find(['{', '}', ':', '"', '”']).unwrap_or(rest.len());
            self.tokens.push(sign("(", start - 1));
            self.read(start..end, cursor);
            self.tokens.push(sign(")", end));
        }
    }

    fn arrange(&mut self) {
        let count = |sign| self.tokens.iter().filter(|token| token.text == sign).count();
        let balanced = count("{") == count("}");
        let mut open: Vec<usize> = Vec::new();
        // The group being read, and its brace.
        let mut group: Option<(usize, usize)> = None;
        let mut current: Option<usize> = None;
        for index in 0..self.tokens.len() {
            let token = self.tokens[index];
            let outermost = open.last().copied() == group.map(|(_, brace)| brace);
            if (outermost || token.starts_line) && self.begins_node(index) {
                let mut node = self.node(index);
                let at_margin = self.source.line_at(token.start).1 == token.start;
                group = group.filter(|_| !node.is_group() && (balanced || !at_margin));
                open = group.iter().map(|(_, brace)| *brace).collect();
                node.group = group.map(|(group, _)| group);
                current = Some(self.nodes.len());
                self.nodes.push(node);
            }
            if token.text == "}" || (token.is_any(BEGIN_CLAUSE) && !self.is(index.wrapping_sub(1), &["."])) {
                while open.pop_if(|last| self.tokens[*last].text != "{").is_some() {}
            }
            self.parents.push(open.last().copied());
            match token.text {
                "(" | "[" | "{" => open.push(index),
                ")" | "]" => drop(open.pop_if(|last| self.tokens[*last].text != "{")),
                "}" => drop(open.pop()),
                _ => {}
            }
            if let Some((node, _)) = group {
                self.nodes[node].tokens.end = index + 1;
                if open.is_empty() {
                    (group, current) = (None, None);
                }
            }
            if let Some(node) = current {
                self.nodes[node].tokens.end = index + 1;
                self.nodes[node].body = self.nodes[node].body.or((token.text == "{").then_some(index));
                if token.text == "{" && group.is_none() && self.nodes[node].is_group() {
                    group = Some((node, index));
                }
            }
        }
    }

    fn begins_node(&self, index: usize) -> bool {
        let (token, next, last) = (self.get(index), self.get(index + 1), self.get(index.wrapping_sub(1)));
        token.is_any(DECLARATIONS)
            && (next.kind != TokenKind::Sign || ["{", ""].contains(&next.text))
            && !next.is_any(&["round"])
            && (!token.is_any(&["house", "special"]) || next.is_any(&["rule"]))
            && (!token.is_any(&["bundled"]) || next.is_any(&["file"]))
            && (!token.is_any(&["odds"]) || next.is_any(&["example"]))
            && (!token.is_any(&["version"]) || is_string(next))
            && !last.is_any(BEFORE_NAME)
            && (token.starts_line || !last.is_any(KINDS))
    }

    fn node(&self, start: usize) -> TokenNode {
        let edit = Edit::from_word(&self.word(start)).unwrap_or(Edit::Declare);
        let mut at = start + usize::from(self.is(start, &["amend", "remove", "optional", "odds"]));
        let mut word = self.word(at);
        if self.is(at, &["house", "special"]) {
            word += " rule";
            at += 1;
        }
        let owner = Thing::from_word(&self.word(at + 1)).filter(|_| self.is(at + 2, &["."]));
        let name = if word == "sequence" { at } else { at + 1 + 2 * usize::from(owner.is_some()) };
        TokenNode {
            tokens: start..start + 1,
            edit,
            word,
            owner,
            name,
            group: None,
            body: None,
            names: OnceCell::new(),
        }
    }

    /// Any index will do: outside the file there is an empty sign.
    pub fn get(&self, index: usize) -> &Token<'a> {
        self.tokens.get(index).unwrap_or(&NO_TOKEN)
    }

    pub fn indices(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    pub fn is(&self, index: usize, words: &[&str]) -> bool {
        self.get(index).is_any(words)
    }

    /// A word in lower case, or what stands between a string's quotation marks.
    pub fn word(&self, index: usize) -> String {
        self.as_typed(index).to_lowercase()
    }

    pub fn as_typed(&self, index: usize) -> &'a str {
        self.get(index).text.trim_matches(['"', '“', '”', '„'])
    }

    pub fn span(&self, index: usize) -> Span {
        self.source.span(self.get(index).range())
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.parents.get(index).copied().flatten()
    }

    /// The brackets around a token, innermost first.
    pub fn around(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(index), |open| self.parent(*open)).take(crate::limits::NESTING)
    }

    /// The tokens directly inside a bracket, its partner last.
    pub fn inside(&self, open: usize) -> impl Iterator<Item = usize> {
        (open + 1..self.tokens.len())
            .take_while(move |index| self.parent(*index) >= Some(open))
            .filter(move |index| self.parent(*index) == Some(open))
    }

    /// The word or string that an offset touches.
    pub fn token_at(&self, offset: usize) -> Option<usize> {
        let begun = &self.tokens[..self.tokens.partition_point(|token| token.start <= offset)];
        begun.iter().rposition(|token| token.kind != TokenKind::Sign && holds(token, offset))
    }

    pub fn node_at(&self, index: usize) -> Option<&TokenNode> {
        let last = self.nodes[..self.nodes.partition_point(|node| node.tokens.start <= index)].last()?;
        Some(last).filter(|node| node.tokens.contains(&index))
    }

    pub fn group_at(&self, index: usize) -> Option<String> {
        Some(self.word(self.nodes[self.node_at(index)?.group?].name))
    }

    pub fn key(&self, node: &TokenNode) -> Option<Key> {
        Some(Key::new(node.kind()?, node.owner, self.word(node.name)))
    }
}

pub fn is_string(token: &Token<'_>) -> bool {
    matches!(token.kind, TokenKind::String | TokenKind::Unclosed)
}

fn is_before(at: usize, token: &Token<'_>) -> bool {
    at <= token.start && !holds(token, at)
}

/// Whether typing at an offset would change this token.
fn holds(token: &Token<'_>, at: usize) -> bool {
    let Range { start, end } = token.range();
    match token.kind {
        TokenKind::Word => (start..=end).contains(&at),
        TokenKind::Comment | TokenKind::Unclosed => start < at && at <= end,
        TokenKind::String => start < at && at < end,
        TokenKind::Sign => false,
    }
}
