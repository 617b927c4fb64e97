//! An open rule file, and the questions that an editor may ask about it.

use std::sync::Arc;

use super::completion::{self, Completions};
use super::hover::{self, Hover};
use super::root;
use super::symbol::Symbol;
use super::token_tree::TokenTree;
use super::view::{Site, View};
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::load::{Loader, shipped};
use crate::run::Selection;

/// A rule file, with the ruleset that it is part of.
pub struct Document<'a> {
    loader: &'a dyn Loader,
    neighbours: &'a [String],
    source: Source,
    /// The ruleset's main file, or its name if it is shipped.
    root: String,
}

impl<'a> Document<'a> {
    /// `file` is a path for the loader, or the name of a shipped source. `neighbours` are the paths of the rule
    /// files around it, which may include it or refer to what it declares.
    pub fn open(loader: &'a dyn Loader, file: &str, neighbours: &'a [String]) -> Result<Self, Diagnostics> {
        match root::find(loader, file, neighbours) {
            Ok((source, root)) => Ok(Self { loader, neighbours, source, root }),
            Err(why) => file
                .strip_prefix(shipped::FOLDER)
                .and_then(|path| Self::shipped(loader, path, neighbours))
                .ok_or_else(|| Diagnostic::error("unreadable", format!("cannot read {file}: {why}")).into()),
        }
    }

    /// Opens a shipped file, by its path under `rules/`.
    pub fn shipped(loader: &'a dyn Loader, path: &str, neighbours: &'a [String]) -> Option<Self> {
        let has_file = |name: &&str| path.strip_prefix(name).is_some_and(|rest| rest.starts_with(['.', '/']));
        let root = shipped::names().find(has_file)?.to_owned();
        Some(Self { loader, neighbours, source: loader.shipped(path)?, root })
    }

    pub fn root(&self) -> &str {
        &self.root
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// What `check` says of the whole ruleset, in whichever file.
    pub fn diagnostics(&self) -> Diagnostics {
        crate::verify::mistakes::load_and_check(&Selection::new([&self.root]), self.loader)
    }

    /// What may be written at an offset. The editor narrows it by the letters typed so far.
    pub fn completions(&self, offset: usize) -> Completions {
        self.with_site(TokenTree::of(&self.source, Some(offset)), offset, completion::at).unwrap_or_default()
    }

    /// What the name at an offset means under these rules.
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        self.with_name(offset, hover::at)
    }

    /// Where the name at an offset is declared.
    pub fn definition(&self, offset: usize) -> Vec<Span> {
        self.with_name(offset, |site| Some(site.view.declarations(&site.symbol()?))).unwrap_or_default()
    }

    /// Every mention of the name at an offset, here and in the other rulesets that share its declaration.
    pub fn references(&self, offset: usize) -> Vec<Span> {
        let find = |site: Site<'_>| {
            let symbol = site.symbol()?;
            let mut found = site.view.mentions(&symbol);
            if !matches!(symbol, Symbol::Local(_)) {
                found.extend(self.mentions_in_neighbours(site.view, &symbol));
            }
            found.sort_by_cached_key(|span| (span.source.name().to_owned(), span.start));
            found.dedup();
            Some(found)
        };
        self.with_name(offset, find).unwrap_or_default()
    }

    /// Looks in the rulesets that `view` does not cover, such as a pack that extends this one.
    fn mentions_in_neighbours<'v>(&self, view: &'v View<'v>, symbol: &Symbol) -> Vec<Span> {
        let declarations = view.declarations(symbol);
        let is_outside_view =
            |path: &&String| self.loader.load(path, None).is_ok_and(|file| view.tree(file.name()).is_none());
        let mut found = Vec::new();
        for path in self.neighbours.iter().filter(is_outside_view) {
            let Some(stack) = root::stack(self.loader, path).map(Arc::new) else { continue };
            let neighbour = View::new(&stack, None, None);
            // A neighbour that does not share the declaration means something else by the same name.
            if neighbour.declarations(symbol).iter().any(|span| declarations.contains(span)) {
                found.extend(neighbour.mentions(symbol));
            }
        }
        found
    }

    fn with_name<T>(&self, offset: usize, answer: impl FnOnce(Site<'_>) -> Option<T>) -> Option<T> {
        self.with_site(TokenTree::of(&self.source, None), offset, answer)
    }

    /// Loads the ruleset afresh, and calls `answer` with the token of `tree` at an offset.
    fn with_site<T>(
        &self,
        tree: TokenTree<'_>,
        offset: usize,
        answer: impl FnOnce(Site<'_>) -> Option<T>,
    ) -> Option<T> {
        let index = tree.token_at(offset)?;
        let stack =
            root::stack(self.loader, &self.root).or_else(|| root::default_stack(self.loader, &self.source));
        let stack = Arc::new(stack?);
        let group = tree.group_at(index);
        let view = View::new(&stack, Some(tree), group);
        answer(view.site(view.tree(self.source.name())?, index))
    }
}
