//! Loads the rules that the page has selected: shipped ones, and the visitor's packs.

use std::cell::RefCell;
use std::collections::VecDeque;

use serde::Deserialize;

use crate::diagnostic::{Diagnostics, Source};
use crate::load::{Layer, Loader, shipped};
use crate::run::{Rules, Selection};

/// Enough for some packs and their base, each with and without its switches, and for one pack alone.
const CACHE_SIZE: usize = 6;

struct CachedRules {
    selection: Selection,
    packs: Vec<TextFile>,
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

/// Supplies the visitor's packs and armies, each for any path that ends in its name.
pub struct PackLoader<'a> {
    pub files: &'a [TextFile],
}

impl PackLoader<'_> {
    /// Supplies only the shipped rules.
    pub const EMPTY: Self = Self { files: &[] };
}

impl Loader for PackLoader<'_> {
    fn load(&self, path: &str, _from: Option<&Source>) -> Result<Source, String> {
        let file = self.files.iter().find(|file| file.name == file_name(path));
        file.map(TextFile::to_source).ok_or_else(|| "it is not in your library\nopen that file, restore it from the bin, or switch it off under House rules".into())
    }

    fn fetched(&self, _: &str, _: &str, _: &Source, _: &Source) -> Result<Vec<Source>, String> {
        Err("this page cannot reach git repositories\nask the pack's author for a bundle, and open that"
            .into())
    }
}

/// Returns the last part of a path. The page has no folders.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Names the rulesets that make the game itself: an edition or its FAQ, or the visitor's own game.
pub fn game_names(rules: &Rules) -> Vec<String> {
    let stack = &rules.program().rulebook.stack;
    let mut layers = stack.game_layers();
    layers.retain(|&layer| !stack.layers[layer].is_army_rules());
    let is_extended = |layer| layers.iter().any(|&other| other != layer && stack.overrides(other, layer));
    let topmost = layers.iter().filter(|&&layer| !is_extended(layer)).map(|&layer| &stack.layers[layer]);
    let name = |layer: &Layer| {
        if layer.shipped { shipped::name_of(&layer.files[0]) } else { layer.files[0].name().to_owned() }
    };
    topmost.map(name).collect()
}

#[derive(Clone, Deserialize)]
pub struct RuleSelection {
    /// Shipped names, or the file names of packs.
    pub names: Vec<String>,
    /// The groups that the visitor has switched on.
    pub with: Vec<String>,
    /// The groups that the visitor has switched off.
    pub without: Vec<String>,
    /// The packs that are named, and those that they name.
    pub packs: Vec<TextFile>,
}

impl RuleSelection {
    pub fn loader(&self) -> PackLoader<'_> {
        PackLoader { files: &self.packs }
    }

    /// Selects other rulesets, and a pack on top of them in place of any that has its name.
    pub fn with_pack(&self, names: &[String], pack: &TextFile) -> Self {
        let mut selection = Self { names: names.to_vec(), ..self.clone() };
        selection.names.retain(|name| *name != pack.name);
        selection.names.push(pack.name.clone());
        selection.packs.retain(|file| file.name != pack.name);
        selection.packs.push(pack.clone());
        selection
    }

    /// Loads the rules with their switches. A group may have gone from a pack since it was switched, so the switches
    /// for groups that these rules lack are ignored.
    pub fn load(&self) -> Result<Rules, Diagnostics> {
        let unswitched = self.load_unswitched()?;
        let has = |rules: &Rules, name: &str| rules.program().rulebook.has_group(name);
        let exists = |name: &&String| {
            has(&unswitched, name) || unswitched.for_names(&[]).is_ok_and(|it| has(&it, name))
        };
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

    /// Loads the rules or, if they have errors, the shipped ones among them. So a broken pack does not empty the form.
    pub fn load_what_works(&self) -> Result<Rules, Diagnostics> {
        self.load().or_else(|errors| {
            let names: Vec<&String> = self.names.iter().filter(|name| shipped::is_name(name)).collect();
            if names.is_empty() { Err(errors) } else { self.load_cached(Selection::new(names)) }
        })
    }

    /// Loads the game without its packs, and with the same switches.
    pub fn load_base(&self) -> Result<Rules, Diagnostics> {
        let mut names = game_names(&self.load_unswitched()?);
        // A game of one's own may be inside a bundle, where it cannot be named.
        names.retain(|name| shipped::is_name(name) || self.packs.iter().any(|pack| pack.name == *name));
        if names.is_empty() {
            return self.load();
        }
        // The cache then serves however the packs are edited.
        let packs =
            if names.iter().all(|name| shipped::is_name(name)) { Vec::new() } else { self.packs.clone() };
        Self { names, with: self.with.clone(), without: self.without.clone(), packs }.load()
    }

    fn load_cached(&self, selection: Selection) -> Result<Rules, Diagnostics> {
        CACHE.with_borrow_mut(|cache| {
            let hit = cache.iter().find(|cached| cached.selection == selection && cached.packs == self.packs);
            if let Some(cached) = hit {
                return cached.rules.clone();
            }
            let rules = Rules::load(&selection, &self.loader());
            cache.push_front(CachedRules { selection, packs: self.packs.clone(), rules: rules.clone() });
            cache.truncate(CACHE_SIZE);
            rules
        })
    }
}

/// The name that the editions of the rules' game share, as `extends any` takes it.
pub fn family(rules: &Rules) -> &str {
    let stack = &rules.program().rulebook.stack;
    stack.roots.first().map_or("", |root| stack.family_of(*root))
}
