//! All that one question may draw on: the rulebook, its types, and a sketch of each file.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::sketch::{TokenNode, TokenTree};
use crate::check::{Type, partial};
use crate::combat::fold_name;
use crate::diagnostic::Diagnostics;
use crate::layer::{self, Definition, Key, Rulebook, Switch};
use crate::load::Stack;
use crate::syntax::ast::Edit;
use crate::syntax::token::Token;

pub struct View<'a> {
    pub rulebook: Rulebook,
    pub sketches: Vec<TokenTree<'a>>,
    /// What any file declares, even where it does not parse or its group is off.
    pub declared: IndexSet<Key>,
    types: Vec<Type>,
    /// The sketches and tokens at which each folded title stands.
    examples: FxHashMap<String, Vec<(usize, usize)>>,
}

/// One token of one file.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub view: &'a View<'a>,
    pub sketch: &'a TokenTree<'a>,
    pub index: usize,
}

impl<'a> View<'a> {
    /// `own` stands for the file of its name, and `group` is switched on.
    pub fn new(stack: &'a Arc<Stack>, own: Option<TokenTree<'a>>, group: Option<String>) -> Self {
        let switches: Vec<Switch> = group.into_iter().map(|name| Switch { name, on: true }).collect();
        let rulebook = layer::lay(Arc::clone(stack), &switches, &mut Diagnostics::default());
        let mut sketches: Vec<TokenTree<'a>> = own.into_iter().collect();
        for file in stack.layers.iter().flat_map(|layer| &layer.files) {
            if sketches.iter().all(|known| known.source.name() != file.name()) {
                sketches.push(TokenTree::of(file, None));
            }
        }
        let keys = |sketch: &TokenTree<'_>| -> Vec<Key> {
            let nodes = sketch.nodes.iter().filter(|node| node.edit == Edit::Declare);
            nodes.filter_map(|node| sketch.key(node)).collect()
        };
        let declared = sketches.iter().flat_map(keys).collect();
        let mut examples: FxHashMap<String, Vec<_>> = FxHashMap::default();
        for (index, sketch) in sketches.iter().enumerate() {
            for node in sketch.nodes.iter().filter(|node| node.word == "example") {
                examples.entry(fold_name(&sketch.word(node.name))).or_default().push((index, node.name));
            }
        }
        Self { types: partial::results(&rulebook), rulebook, sketches, declared, examples }
    }

    pub fn sketch(&self, file: &str) -> Option<&TokenTree<'a>> {
        self.sketches.iter().find(|sketch| sketch.source.name() == file)
    }

    pub fn site(&'a self, sketch: &'a TokenTree<'a>, index: usize) -> Site<'a> {
        Site { view: self, sketch, index }
    }

    pub fn type_of(&self, key: &Key) -> Type {
        let id = self.rulebook.id_of(key);
        id.and_then(|id| self.types.get(id.index()).copied()).unwrap_or_default()
    }

    /// The example with a title, other than the one that is `like` it.
    pub fn example(&'a self, title: &str, other_than: &TokenNode) -> Option<(Site<'a>, &'a TokenNode)> {
        let mut found = self.examples.get(&fold_name(title))?.iter().filter_map(|&(sketch, name)| {
            let site = self.site(&self.sketches[sketch], name);
            Some((site, site.node()?))
        });
        found.find(|(_, node)| !std::ptr::eq(*node, other_than))
    }
}

impl<'a> Site<'a> {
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
        self.sketch.get(self.index)
    }

    pub fn is(self, words: &[&str]) -> bool {
        self.token().is_any(words)
    }

    /// As `is`, but not for a name that only looks like one of them.
    pub fn is_keyword(self, words: &[&str]) -> bool {
        self.is(words) && !self.back(1).is(&["."]) && !self.next().is(&[":"])
    }

    pub fn word(self) -> String {
        self.sketch.word(self.index)
    }

    pub fn parent(self) -> Option<Self> {
        self.sketch.parent(self.index).map(|open| self.at(open))
    }

    pub fn node(self) -> Option<&'a TokenNode> {
        self.sketch.node_at(self.index)
    }

    /// What the declaration around this token declares or amends.
    pub fn key(self) -> Option<Key> {
        self.sketch.key(self.node()?)
    }

    pub fn definition(self) -> Option<&'a Definition> {
        self.view.rulebook.definitions.get(&self.key()?)
    }
}
