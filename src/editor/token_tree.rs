//! The brackets and items of a file, found from its tokens alone, so that no syntax error hides them.

use std::cell::OnceCell;
use std::ops::Range;

use super::keywords::{BEFORE_NAME, BEFORE_TEMPLATE, CLOSE_BRACKETS};
use crate::diagnostic::{Source, Span};
use crate::layer::Key;
use crate::limits;
use crate::syntax::ast::{Edit, Kind, Thing};
use crate::syntax::keywords::{self, CHECKS, Continuation, GROUPS, ITEM_PREFIXES, ITEM_STARTS, KINDS};
use crate::syntax::token::{Token, TokenKind, has_balanced_braces, tokens};

/// Stands for any token outside the file, so that looking back or ahead needs no bounds check.
const NO_TOKEN: Token<'static> = Token { kind: TokenKind::Symbol, text: "", start: 0, starts_line: true };

/// A file's tokens, with how they nest and where its items are. A token is referred to by its index.
pub struct TokenTree<'a> {
    pub source: &'a Source,
    /// There are no comments. Each hole of a string follows that string, as tokens between round brackets.
    tokens: Vec<Token<'a>>,
    /// For each token, the opening bracket that it is inside. A closing bracket is inside its partner.
    parents: Vec<Option<usize>>,
    /// In source order, so a group comes before its members.
    pub nodes: Vec<TokenNode>,
}

/// An item: a declaration, a group, an example or a line of the header.
pub struct TokenNode {
    pub tokens: Range<usize>,
    pub edit: Edit,
    /// The keyword that says what it is, such as `value`, `house rule` or `example`.
    pub word: String,
    pub owner: Option<Thing>,
    /// The token where its name is, or would be.
    pub name: usize,
    /// The index in [`TokenTree::nodes`] of the group that it is a member of.
    pub group: Option<usize>,
    /// The brace that opens its body.
    pub body: Option<usize>,
    /// Caches the tokens that introduce its parameters, actors and `let`s.
    pub names: OnceCell<Vec<usize>>,
}

impl TokenNode {
    /// Returns its kind, if it is a declaration.
    pub fn kind(&self) -> Option<Kind> {
        Kind::from_word(&self.word)
    }

    pub fn is_group(&self) -> bool {
        GROUPS.contains(&self.word.as_str())
    }
}

/// The group whose body is being read.
#[derive(Clone, Copy)]
struct OpenGroup {
    node: usize,
    brace: usize,
}

/// Construction.
impl<'a> TokenTree<'a> {
    /// If `cursor` touches no word, string or comment, an empty word is put there, for what is about to be typed.
    pub fn of(source: &'a Source, cursor: Option<usize>) -> Self {
        let mut tree = Self { source, tokens: Vec::new(), parents: Vec::new(), nodes: Vec::new() };
        let cursor = cursor.filter(|offset| source.text().is_char_boundary(*offset));
        tree.tokenize(0..source.text().len(), cursor);
        tree.find_structure();
        tree
    }

    /// Appends the tokens in a range, which is the whole file or one hole of a string.
    fn tokenize(&mut self, range: Range<usize>, cursor: Option<usize>) {
        let text = self.source.text();
        let is_whole_file = range.len() == text.len();
        // The cursor, until a token has been found or made for it.
        let mut unplaced = cursor.filter(|offset| (range.start..=range.end).contains(offset));
        for token in tokens(text, range) {
            if let Some(offset) = unplaced {
                if touches(&token, offset) {
                    unplaced = None;
                } else if offset <= token.start {
                    self.push_placeholder(offset);
                    unplaced = None;
                }
            }
            if token.kind == TokenKind::Comment {
                continue;
            }
            let index = self.tokens.len();
            self.tokens.push(token);
            if is_whole_file && is_string(&token) && self.is_template(index) {
                self.tokenize_holes(&token, cursor);
            }
        }
        if let Some(offset) = unplaced {
            self.push_placeholder(offset);
        }
    }

    fn push_placeholder(&mut self, offset: usize) {
        let (_, line_start) = self.source.line_at(offset);
        let starts_line = self.source.text()[line_start..offset].trim().is_empty();
        self.tokens.push(Token { kind: TokenKind::Word, text: "", start: offset, starts_line });
    }

    /// Whether the string at an index may have holes, as in `because "..."` or `warn NAME "..."`.
    fn is_template(&self, index: usize) -> bool {
        self.is(index.wrapping_sub(1), BEFORE_TEMPLATE) || self.is(index.wrapping_sub(2), CHECKS)
    }

    fn tokenize_holes(&mut self, string: &Token<'a>, cursor: Option<usize>) {
        let bracket = |text, start| Token { text, start, starts_line: false, ..NO_TOKEN };
        for (brace, _) in string.text.match_indices('{') {
            if string.text[..brace].ends_with('\\') {
                continue;
            }
            let rest = &string.text[brace + 1..];
            let start = string.start + brace + 1;
            // The hole that is being typed may not be closed yet.
            let end = start + rest.find(['{', '}', ':', '"', '”']).unwrap_or(rest.len());
            self.tokens.push(bracket("(", start - 1));
            self.tokenize(start..end, cursor);
            self.tokens.push(bracket(")", end));
        }
    }

    /// Fills in `parents` and `nodes`.
    ///
    /// A bracket that is left open must not swallow the rest of the file. So a new clause closes any round and square
    /// brackets, and a new item closes all but the brace of its group.
    fn find_structure(&mut self) {
        let is_balanced = has_balanced_braces(&self.tokens);
        let mut open_brackets: Vec<usize> = Vec::new();
        let mut open_group: Option<OpenGroup> = None;
        let mut current_node: Option<usize> = None;
        for index in 0..self.tokens.len() {
            let token = self.tokens[index];
            let is_between_items = open_brackets.last().copied() == open_group.map(|group| group.brace);
            if (is_between_items || token.starts_line) && self.begins_node(index) {
                let mut node = self.node_starting_at(index);
                // Groups do not nest. If braces do not balance, an item at the margin is outside the group too.
                let (_, line_start) = self.source.line_at(token.start);
                if node.is_group() || (!is_balanced && token.start == line_start) {
                    open_group = None;
                }
                open_brackets = open_group.iter().map(|group| group.brace).collect();
                node.group = open_group.map(|group| group.node);
                current_node = Some(self.nodes.len());
                self.nodes.push(node);
            }

            self.record_parent(index, &mut open_brackets);

            if let Some(group) = open_group {
                self.nodes[group.node].tokens.end = index + 1;
                if open_brackets.is_empty() {
                    (open_group, current_node) = (None, None);
                }
            }
            if let Some(current) = current_node {
                let node = &mut self.nodes[current];
                node.tokens.end = index + 1;
                if token.text == "{" {
                    node.body.get_or_insert(index);
                    if open_group.is_none() && node.is_group() {
                        open_group = Some(OpenGroup { node: current, brace: index });
                    }
                }
            }
        }
    }

    /// Records which bracket a token is inside, and updates the stack of open brackets.
    fn record_parent(&mut self, index: usize, open_brackets: &mut Vec<usize>) {
        let token = self.tokens[index];
        let is_round_or_square = |bracket: &mut usize| self.tokens[*bracket].text != "{";
        let begins_clause = token.is_any(CLOSE_BRACKETS) && !self.is(index.wrapping_sub(1), &["."]);
        if token.text == "}" || begins_clause {
            while open_brackets.pop_if(is_round_or_square).is_some() {}
        }
        let parent = open_brackets.last().copied();
        match token.text {
            "(" | "[" | "{" => open_brackets.push(index),
            ")" | "]" => {
                open_brackets.pop_if(is_round_or_square);
            }
            "}" => {
                open_brackets.pop();
            }
            _ => {}
        }
        self.parents.push(parent);
    }

    /// Whether a token is the first keyword of an item, and not a name that is spelt the same.
    fn begins_node(&self, index: usize) -> bool {
        let (previous, token, next) = (self.get(index.wrapping_sub(1)), self.get(index), self.get(index + 1));
        if !token.is_any(ITEM_STARTS) {
            return false;
        }
        let is_whole_keyword = match keywords::continuation(token.text) {
            None => true,
            Some(Continuation::Word(word)) => next.is_any(&[word]),
            Some(Continuation::String) => is_string(next),
        };
        let is_before_symbol = next.kind == TokenKind::Symbol && !matches!(next.text, "{" | "");
        let is_name = previous.is_any(BEFORE_NAME) || (previous.is_any(KINDS) && !token.starts_line);
        // `next round` is a suffix.
        is_whole_keyword && !is_before_symbol && !is_name && !next.is_any(&["round"])
    }

    /// Reads the start of an item, as far as its name.
    fn node_starting_at(&self, start: usize) -> TokenNode {
        let edit = Edit::from_word(&self.word(start)).unwrap_or(Edit::Declare);
        let mut keyword_end = if self.is(start, ITEM_PREFIXES) { start + 1 } else { start };
        let mut word = self.word(keyword_end);
        let begins_with_word = |group: &&&str| group.split_once(' ').is_some_and(|(first, _)| first == word);
        if let Some(&group) = GROUPS.iter().find(begins_with_word) {
            word = group.to_owned();
            keyword_end += 1;
        }
        let owner = if self.is(keyword_end + 2, &["."]) {
            Thing::from_word(&self.word(keyword_end + 1))
        } else {
            None
        };
        let name = match owner {
            // There is only one sequence, so its keyword serves as its name.
            _ if word == "sequence" => keyword_end,
            Some(_) => keyword_end + 3,
            None => keyword_end + 1,
        };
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
}

/// Queries.
impl<'a> TokenTree<'a> {
    /// Returns a token. An index outside the file, even one that has wrapped below zero, gives an empty token.
    pub fn get(&self, index: usize) -> &Token<'a> {
        self.tokens.get(index).unwrap_or(&NO_TOKEN)
    }

    pub fn indices(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    /// Whether a token is one of `words`, in any letter case.
    pub fn is(&self, index: usize, words: &[&str]) -> bool {
        self.get(index).is_any(words)
    }

    /// Returns a token's text in lower case, without any quotation marks.
    pub fn word(&self, index: usize) -> String {
        self.as_typed(index).to_lowercase()
    }

    /// Returns a token's text without any quotation marks.
    pub fn as_typed(&self, index: usize) -> &'a str {
        self.get(index).text.trim_matches(['"', '“', '”', '„'])
    }

    pub fn span(&self, index: usize) -> Span {
        self.source.span(self.get(index).range())
    }

    /// Returns the innermost opening bracket around a token.
    pub fn parent(&self, index: usize) -> Option<usize> {
        self.parents.get(index).copied().flatten()
    }

    /// Returns the opening brackets around a token, innermost first.
    pub fn around(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(index), |bracket| self.parent(*bracket)).take(limits::NESTING)
    }

    /// Returns the tokens directly inside an opening bracket. The last is its partner, if it has one.
    pub fn inside(&self, bracket: usize) -> impl Iterator<Item = usize> {
        (bracket + 1..self.tokens.len())
            .take_while(move |index| self.parent(*index) >= Some(bracket))
            .filter(move |index| self.parent(*index) == Some(bracket))
    }

    /// Returns the word or string that a byte offset touches. A word in a hole is preferred to its string.
    pub fn token_at(&self, offset: usize) -> Option<usize> {
        let begun = &self.tokens[..self.tokens.partition_point(|token| token.start <= offset)];
        begun.iter().rposition(|token| touches(token, offset))
    }

    /// Returns the last item to begin at or before a token, if the token is part of it.
    pub fn node_at(&self, index: usize) -> Option<&TokenNode> {
        let begun = &self.nodes[..self.nodes.partition_point(|node| node.tokens.start <= index)];
        begun.last().filter(|node| node.tokens.contains(&index))
    }

    /// Returns the name of the group, if the item around a token is a member of one.
    pub fn group_at(&self, index: usize) -> Option<String> {
        let group = &self.nodes[self.node_at(index)?.group?];
        Some(self.word(group.name))
    }

    /// Returns the key of the definition that an item declares or edits.
    pub fn key(&self, node: &TokenNode) -> Option<Key> {
        Some(Key::new(node.kind()?, node.owner, self.word(node.name)))
    }
}

/// Whether a token is a string, closed or not.
pub fn is_string(token: &Token<'_>) -> bool {
    matches!(token.kind, TokenKind::String | TokenKind::Unclosed)
}

/// Whether typing a letter at a byte offset would change this token.
fn touches(token: &Token<'_>, offset: usize) -> bool {
    let Range { start, end } = token.range();
    match token.kind {
        TokenKind::Word => start <= offset && offset <= end,
        TokenKind::Comment | TokenKind::Unclosed => start < offset && offset <= end,
        TokenKind::String => start < offset && offset < end,
        TokenKind::Symbol => false,
    }
}
