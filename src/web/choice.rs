//! The rules that the page has chosen, and the one file of its own that it holds.

use std::cell::RefCell;
use std::collections::VecDeque;

use serde::Deserialize;

use crate::diagnostic::{Diagnostics, Source};
use crate::load::{Loader, shipped};
use crate::run::{Rules, Selection};

/// Enough for a pack and its base, each with and without its switches.
const REMEMBERED: usize = 4;

type CachedRules = (Selection, Option<Pack>, Result<Rules, Diagnostics>);

thread_local! {
    /// Every keystroke in the form asks about the same rules.
    static LOADED: RefCell<VecDeque<CachedRules>> = RefCell::default();
}

#[derive(Clone, Deserialize, PartialEq)]
pub struct Pack {
    pub name: String,
    pub text: String,
}

impl Pack {
    pub fn source(&self) -> Source {
        Source::new(&self.name, &self.text)
    }
}

pub struct PackLoader<'a>(pub Option<&'a Pack>);

impl Loader for PackLoader<'_> {
    fn load(&self, path: &str, _: Option<&Source>) -> Result<Source, String> {
        let pack = self.0.filter(|pack| path.rsplit('/').next() == Some(&pack.name));
        let why = "the page holds only the pack on its desk; `rankfile bundle` makes one file of several";
        pack.map(Pack::source).ok_or_else(|| why.to_owned())
    }
}

#[derive(Deserialize)]
pub struct Choice {
    /// Shipped names, or the pack's file name.
    pub names: Vec<String>,
    pub with: Vec<String>,
    pub without: Vec<String>,
    pub pack: Option<Pack>,
}

impl Choice {
    pub fn unswitched(&self) -> Result<Rules, Diagnostics> {
        self.remembered(Selection::new(&self.names))
    }

    /// Switches outlive a change of ruleset, so those for groups that these rules lack are passed over.
    pub fn load(&self) -> Result<Rules, Diagnostics> {
        let plain = self.unswitched()?;
        let has =
            |name: &&String| plain.program().rulebook.groups.iter().any(|it| it.syntax.name.text == **name);
        let selection =
            self.with.iter().filter(has).fold(Selection::new(&self.names), |it, name| it.with(name));
        self.remembered(self.without.iter().filter(has).fold(selection, |it, name| it.without(name)))
    }

    /// The shipped rulesets that these rules build on.
    pub fn base(&self) -> Result<Rules, Diagnostics> {
        let rules = self.unswitched()?;
        let stack = &rules.program().rulebook.stack;
        let shipped = || (0..stack.layers.len()).filter(|layer| stack.layers[*layer].shipped);
        let topmost = shipped()
            .filter(|&layer| !shipped().any(|other| other != layer && stack.overrides(other, layer)));
        self.remembered(Selection::new(topmost.map(|layer| shipped::name_of(&stack.layers[layer].files[0]))))
    }

    fn remembered(&self, selection: Selection) -> Result<Rules, Diagnostics> {
        LOADED.with_borrow_mut(|loaded| {
            if let Some((.., rules)) =
                loaded.iter().find(|(known, pack, _)| *known == selection && *pack == self.pack)
            {
                return rules.clone();
            }
            let rules = Rules::load(&selection, &PackLoader(self.pack.as_ref()));
            loaded.push_front((selection, self.pack.clone(), rules.clone()));
            loaded.truncate(REMEMBERED);
            rules
        })
    }
}
