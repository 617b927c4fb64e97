//! What an editor asks about a rule file that is being typed. Every offset counts bytes of UTF-8.
//!
//! The declaration under the cursor seldom parses, so its words are read from a [`sketch`] of the tokens.
//! What those words mean comes from the rulebook of whatever does parse.

mod completion;
mod hover;
mod keywords;
mod outline;
mod reach;
mod root;
mod sketch;
mod slot;
mod symbol;
mod view;

use std::sync::Arc;

pub use completion::{Completions, Sort};
pub use hover::Hover;
pub use outline::{OutlineEntry, outline};

use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::load::{Loader, shipped};
use crate::run::Selection;
use symbol::Symbol;
use view::{Site, View};

/// A rule file, with the ruleset that it is part of.
pub struct Document<'a> {
    loader: &'a dyn Loader,
    others: &'a [String],
    source: Source,
    /// The ruleset's main file, or its name if it is shipped.
    root: String,
}

impl<'a> Document<'a> {
    /// `file` is a path for the loader, or the name of a shipped source. `others` are the paths of the rule
    /// files around it, which may include it or refer to what it declares.
    pub fn open(loader: &'a dyn Loader, file: &str, others: &'a [String]) -> Result<Self, Diagnostics> {
        match root::find(loader, file, others) {
            Ok((source, root)) => Ok(Self { loader, others, source, root }),
            Err(why) => (file.strip_prefix(shipped::FOLDER))
                .and_then(|path| Self::shipped(loader, path, others))
                .ok_or_else(|| Diagnostic::error("unreadable", format!("cannot read {file}: {why}")).into()),
        }
    }

    /// A shipped file, by its path under `rules/`.
    pub fn shipped(loader: &'a dyn Loader, path: &str, others: &'a [String]) -> Option<Self> {
        let holds = |name: &&str| path.strip_prefix(name).is_some_and(|rest| rest.starts_with(['.', '/']));
        let root = shipped::names().find(holds)?.to_owned();
        Some(Self { loader, others, source: loader.shipped(path)?, root })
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

    /// What may be written at a place. The editor narrows it by the letters typed so far.
    pub fn completions(&self, offset: usize) -> Completions {
        self.ask(offset, true, completion::at).unwrap_or_default()
    }

    /// What the name at a place means under these rules.
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        self.ask(offset, false, hover::at)
    }

    /// Where the name at a place is declared.
    pub fn definition(&self, offset: usize) -> Vec<Span> {
        self.ask(offset, false, |site| Some(site.view.declarations(&site.symbol()?))).unwrap_or_default()
    }

    /// Every mention of the name at a place, here and in the other rulesets that share its declaration.
    pub fn references(&self, offset: usize) -> Vec<Span> {
        let find = |site: Site<'_>| {
            let (view, symbol) = (site.view, site.symbol()?);
            let (declared, mut found) = (view.declarations(&symbol), view.mentions(&symbol));
            let is_unread = |other: &&String| {
                self.loader.load(other, None).is_ok_and(|file| {
                    view.sketch(file.name()).is_none() && !matches!(symbol, Symbol::Local(_))
                })
            };
            for other in self.others.iter().filter(is_unread) {
                let Some(stack) = root::stack(self.loader, other) else { continue };
                let stack = Arc::new(stack);
                let theirs = View::new(&stack, None, None);
                if theirs.declarations(&symbol).iter().any(|it| declared.contains(it)) {
                    found.extend(theirs.mentions(&symbol));
                }
            }
            found.sort_by_cached_key(|span| (span.source.name().to_owned(), span.start));
            found.dedup();
            Some(found)
        };
        self.ask(offset, false, find).unwrap_or_default()
    }

    fn ask<T>(&self, offset: usize, typing: bool, question: impl FnOnce(Site<'_>) -> Option<T>) -> Option<T> {
        let sketch = sketch::TokenTree::of(&self.source, Some(offset).filter(|_| typing));
        let index = sketch.token_at(offset)?;
        let stack = Arc::new(
            root::stack(self.loader, &self.root).or_else(|| root::stand_in(self.loader, &self.source))?,
        );
        let group = sketch.group_at(index);
        let view = View::new(&stack, Some(sketch), group);
        question(view.site(view.sketch(self.source.name())?, index))
    }
}
