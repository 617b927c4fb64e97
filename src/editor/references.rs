//! Finds where a symbol is declared, and where it is mentioned.

use super::symbol::Symbol;
use super::view::{Site, View};
use crate::combat::fold_key;
use crate::diagnostic::Span;
use crate::layer::Key;
use crate::load::shipped;
use crate::syntax::ast::{Edit, Kind};
use crate::syntax::token::TokenKind;

impl<'a> View<'a> {
    pub fn mentions(&'a self, symbol: &Symbol) -> Vec<Span> {
        self.mentions_where(symbol, |_| true)
    }

    pub fn declarations(&'a self, symbol: &Symbol) -> Vec<Span> {
        let layers = self.rulebook.stack.layers.iter();
        let written = || self.mentions_where(symbol, |site| site.declares(symbol));
        match symbol {
            Symbol::Local(span) | Symbol::Participant(_, span) => vec![span.clone()],
            Symbol::Shipped(name) => {
                let file = format!("{}{}.rules", shipped::FOLDER, name.replace('-', "_"));
                let named = layers.filter(|layer| layer.shipped && layer.files[0].name() == file);
                named.map(|layer| layer.name.span.clone()).collect()
            }
            Symbol::File { path, from } => {
                let mut links = layers.flat_map(|layer| &layer.links).filter(|link| link.from.name() == from);
                let link = links.find(|link| {
                    link.path == *path || (link.repository.is_some() && link.path.ends_with(path))
                });
                link.map(|link| link.to.span(0..0)).into_iter().collect()
            }
            Symbol::Label(key, label) => {
                let found = written();
                if found.is_empty() { self.implicitly_labelled(key, label) } else { found }
            }
            _ => written(),
        }
    }

    /// The clauses that `base` or `default` refers to. Those labels are never written out.
    fn implicitly_labelled(&self, key: &Key, label: &str) -> Vec<Span> {
        let clauses =
            self.rulebook.definitions.get(key).into_iter().flat_map(|definition| &definition.clauses);
        let labelled = clauses.filter(|clause| clause.has_label(label));
        labelled.map(|clause| clause.versions[0].clause.span.clone()).collect()
    }

    fn mentions_where(&'a self, symbol: &Symbol, is_wanted: impl Fn(Site<'a>) -> bool) -> Vec<Span> {
        let name = fold_key(match symbol {
            Symbol::Definition(key) => &key.name,
            Symbol::Local(span) | Symbol::Participant(_, span) => span.text().trim_matches('"'),
            Symbol::Function(function) => function.name(),
            Symbol::Subject(_) => return Vec::new(),
            Symbol::Label(_, name)
            | Symbol::Option(name)
            | Symbol::Group(name)
            | Symbol::Example(name)
            | Symbol::BuiltIn(_, name)
            | Symbol::Shipped(name)
            | Symbol::File { path: name, .. } => name,
        });
        let sites = self.trees.iter().flat_map(|tree| tree.indices().map(|index| self.site(tree, index)));
        // Resolving is slow, so the spelling is compared first.
        sites
            .filter(|site| site.token().kind != TokenKind::Symbol && fold_key(&site.word()) == name)
            .filter(|site| is_wanted(*site) && site.symbol().as_ref() == Some(symbol))
            .map(|site| site.tree.span(site.index))
            .collect()
    }
}

impl Site<'_> {
    /// Whether this mention of a symbol is its declaration.
    fn declares(self, symbol: &Symbol) -> bool {
        let Some(node) = self.node() else { return false };
        let previous = self.back(1);
        match symbol {
            Symbol::Definition(key) => {
                self.index == node.name && node.edit == Edit::Declare && self.key().as_ref() == Some(key)
            }
            Symbol::Group(_) => node.is_group(),
            Symbol::Example(_) => self.index == node.name,
            Symbol::Label(..) if previous.is(&["let"]) => !self.back(2).is(&["replace"]),
            Symbol::Label(..) => self.next().is(&[":"]) && !previous.is(&["replace"]),
            Symbol::Option(_) => {
                let mut earlier = (node.name..self.index).rev().map(|index| self.at(index));
                let is_dropped =
                    earlier.find(|site| site.is(&["add", "drop"])).is_some_and(|verb| verb.is(&["drop"]));
                node.kind() == Some(Kind::Choice) && !is_dropped
            }
            _ => false,
        }
    }
}
