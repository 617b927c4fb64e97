//! Everything that one question may draw on, and a cursor for walking its tokens.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::token_tree::{TokenNode, TokenTree};
use crate::check::{Analysis, Type};
use crate::combat::fold_name;
use crate::diagnostic::Diagnostics;
use crate::layer::{self, Definition, Key, LeftOut, Rulebook, Switch};
use crate::load::Stack;
use crate::syntax::ast::Edit;
use crate::syntax::token::Token;

/// A ruleset that may have mistakes: its rulebook, its types, and the tokens of each file.
pub struct View<'a> {
    pub rulebook: Rulebook,
    pub analysis: Analysis,
    pub trees: Vec<TokenTree<'a>>,
    /// What any file declares, even where it does not parse or its group is off.
    pub declared: IndexSet<Key>,
    /// The examples, by their folded titles.
    examples: FxHashMap<String, Vec<TitleToken>>,
}

/// Where an example's title is.
#[derive(Clone, Copy)]
struct TitleToken {
    file: usize,
    index: usize,
}

/// One token of one file. Moving off either end of the file gives an empty token.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub view: &'a View<'a>,
    pub tree: &'a TokenTree<'a>,
    pub index: usize,
}

impl<'a> View<'a> {
    /// `edited` stands in for the file of the same name, and `group` is switched on.
    pub fn new(stack: &'a Arc<Stack>, edited: Option<TokenTree<'a>>, group: Option<String>) -> Self {
        let switches: Vec<Switch> = group.into_iter().map(|name| Switch { name, on: true }).collect();
        let rulebook =
            layer::flatten(Arc::clone(stack), &switches, &LeftOut::default(), &mut Diagnostics::default());
        let mut trees: Vec<TokenTree<'a>> = edited.into_iter().collect();
        for file in stack.layers.iter().flat_map(|layer| &layer.files) {
            if trees.iter().all(|known| known.source.name() != file.name()) {
                trees.push(TokenTree::of(file, None));
            }
        }
        let mut declared = IndexSet::new();
        let mut examples: FxHashMap<String, Vec<TitleToken>> = FxHashMap::default();
        for (file, tree) in trees.iter().enumerate() {
            for node in &tree.nodes {
                if node.edit == Edit::Declare {
                    declared.extend(tree.key(node));
                }
                if node.word == "example" {
                    let title = fold_name(&tree.word(node.name));
                    examples.entry(title).or_default().push(TitleToken { file, index: node.name });
                }
            }
        }
        Self { analysis: Analysis::new(&rulebook), rulebook, trees, declared, examples }
    }

    pub fn tree(&self, file: &str) -> Option<&TokenTree<'a>> {
        self.trees.iter().find(|tree| tree.source.name() == file)
    }

    pub fn site(&'a self, tree: &'a TokenTree<'a>, index: usize) -> Site<'a> {
        Site { view: self, tree, index }
    }

    /// The type that a definition gives.
    pub fn type_of(&self, key: &Key) -> Type {
        self.rulebook.id_of(key).map_or(Type::UNKNOWN, |id| self.analysis.result_type(id))
    }

    /// Finds the example that another is `like`. The two may have the same title.
    pub fn example(&'a self, title: &str, other_than: &TokenNode) -> Option<(Site<'a>, &'a TokenNode)> {
        let mut found = self.examples.get(&fold_name(title))?.iter().filter_map(|title| {
            let site = self.site(&self.trees[title.file], title.index);
            Some((site, site.node()?))
        });
        found.find(|(_, node)| !std::ptr::eq(*node, other_than))
    }
}

impl<'a> Site<'a> {
    /// Another token of the same file.
    pub fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub fn back(self, count: usize) -> Self {
        self.at(self.index.wrapping_sub(count))
    }

    pub fn next(self) -> Self {
        self.at(self.index.wrapping_add(1))
    }

    pub fn token(self) -> &'a Token<'a> {
        self.tree.get(self.index)
    }

    /// Whether the token is one of `words`, in any letter case.
    pub fn is(self, words: &[&str]) -> bool {
        self.token().is_any(words)
    }

    /// Like [`is`](Self::is), but false for a member or a label that is spelt like a keyword.
    pub fn is_keyword(self, words: &[&str]) -> bool {
        self.is(words) && !self.back(1).is(&["."]) && !self.next().is(&[":"])
    }

    /// The token's text in lower case, without any quotation marks.
    pub fn word(self) -> String {
        self.tree.word(self.index)
    }

    /// The innermost opening bracket around this token. A closing bracket is inside its partner.
    pub fn parent(self) -> Option<Self> {
        self.tree.parent(self.index).map(|open| self.at(open))
    }

    /// The item that this token is part of.
    pub fn node(self) -> Option<&'a TokenNode> {
        self.tree.node_at(self.index)
    }

    /// Every token of the item that this token is part of.
    pub fn item_tokens(self) -> impl Iterator<Item = Self> {
        self.node().map_or(0..0, |node| node.tokens.clone()).map(move |index| self.at(index))
    }

    /// What the item around this token declares or amends.
    pub fn key(self) -> Option<Key> {
        self.tree.key(self.node()?)
    }

    pub fn definition(self) -> Option<&'a Definition> {
        self.view.rulebook.definitions.get(&self.key()?)
    }
}
