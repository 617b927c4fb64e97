//! Loads the rules that the page has selected: shipped ones, and the one pack that the visitor is editing.

use std::cell::RefCell;
use std::collections::VecDeque;

use serde::Deserialize;

use crate::diagnostic::{Diagnostics, Source};
use crate::load::{Loader, shipped};
use crate::run::{Rules, Selection};

/// Enough for a pack and its base, each with and without its switches.
const CACHE_SIZE: usize = 4;

struct CachedRules {
    selection: Selection,
    pack: Option<TextFile>,
    rules: Result<Rules, Diagnostics>,
}

thread_local! {
    /// The rules that were loaded last, newest first. Every keystroke in the form needs the same rules again.
    static CACHE: RefCell<VecDeque<CachedRules>> = RefCell::default();
}

#[derive(Clone, Deserialize, PartialEq)]
pub struct TextFile {
    pub name: String,
    pub text: String,
}

impl TextFile {
    pub fn to_source(&self) -> Source {
        Source::new(&self.name, &self.text)
    }
}

/// Supplies the visitor's pack, for any path that ends in its name.
pub struct PackLoader<'a> {
    pub pack: Option<&'a TextFile>,
}

impl PackLoader<'_> {
    /// Supplies only the shipped rules.
    pub const EMPTY: Self = Self { pack: None };
}

impl Loader for PackLoader<'_> {
    fn load(&self, path: &str, _from: Option<&Source>) -> Result<Source, String> {
        match self.pack {
            Some(pack) if file_name(path) == pack.name => Ok(pack.to_source()),
            _ => Err("the page holds only the pack on its desk; `rankfile bundle` makes one file of several"
                .into()),
        }
    }
}

/// Returns the last part of a path. The page has no folders.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[derive(Deserialize)]
pub struct RuleSelection {
    /// Shipped names, or the pack's file name.
    pub names: Vec<String>,
    /// The groups that the visitor has switched on.
    pub with: Vec<String>,
    /// The groups that the visitor has switched off.
    pub without: Vec<String>,
    pub pack: Option<TextFile>,
}

impl RuleSelection {
    /// Loads the rules with their switches. The page keeps its switches when the ruleset changes, so those for
    /// groups that these rules lack are ignored.
    pub fn load(&self) -> Result<Rules, Diagnostics> {
        let unswitched = self.load_unswitched()?;
        let groups = &unswitched.program().rulebook.groups;
        let exists = |name: &&String| groups.iter().any(|group| group.is_called(name));
        let mut selection = Selection::new(&self.names);
        for name in self.with.iter().filter(exists) {
            selection = selection.with(name);
        }
        for name in self.without.iter().filter(exists) {
            selection = selection.without(name);
        }
        self.load_cached(selection)
    }

    /// Loads the rules with every group as its author left it.
    pub fn load_unswitched(&self) -> Result<Rules, Diagnostics> {
        self.load_cached(Selection::new(&self.names))
    }

    /// Loads the shipped rulesets that these rules build on.
    pub fn load_base(&self) -> Result<Rules, Diagnostics> {
        let rules = self.load_unswitched()?;
        let stack = &rules.program().rulebook.stack;
        let layers: Vec<usize> =
            (0..stack.layers.len()).filter(|&layer| stack.layers[layer].shipped).collect();
        let is_extended = |layer| layers.iter().any(|&other| other != layer && stack.overrides(other, layer));
        let topmost = layers.iter().filter(|&&layer| !is_extended(layer));
        self.load_cached(Selection::new(
            topmost.map(|&layer| shipped::name_of(&stack.layers[layer].files[0])),
        ))
    }

    fn load_cached(&self, selection: Selection) -> Result<Rules, Diagnostics> {
        CACHE.with_borrow_mut(|cache| {
            let hit = cache.iter().find(|cached| cached.selection == selection && cached.pack == self.pack);
            if let Some(cached) = hit {
                return cached.rules.clone();
            }
            let rules = Rules::load(&selection, &PackLoader { pack: self.pack.as_ref() });
            cache.push_front(CachedRules { selection, pack: self.pack.clone(), rules: rules.clone() });
            cache.truncate(CACHE_SIZE);
            rules
        })
    }
}
