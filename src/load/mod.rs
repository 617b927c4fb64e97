//! Follows `extends` and `include` to a stack of layers, each after all that it extends.

mod ahead;
mod bundle;
mod file;
mod loader;
mod name;
pub mod remote;
pub mod shipped;
mod walk;

pub use loader::Loader;
#[cfg(feature = "cli")]
pub use loader::beside;
pub use name::{relative_path, shipped_name};

use crate::diagnostic::{Diagnostics, Source};
use crate::syntax::ast::{Annotation, Item, Name, StringLiteral};
use crate::syntax::token::is_blank;
use walk::Walk;

/// The ruleset that every other extends.
pub const CORE: &str = "core";

/// One ruleset, with the files that it includes read in place.
#[derive(Clone, Debug)]
pub struct Layer {
    pub name: Name,
    pub title: Option<String>,
    pub version: Option<String>,
    pub notes: Vec<Annotation>,
    /// Its main file, then those that it includes.
    pub files: Vec<Source>,
    pub shipped: bool,
    pub items: Vec<Item>,
    /// Every layer that it extends, directly or not, in rising order.
    pub ancestors: Vec<usize>,
    /// Where each path in its files led.
    pub links: Vec<ResolvedPath>,
    /// The fingerprint that its bundle states, if it is the pack of one.
    pub promised: Option<StringLiteral>,
}

/// A path that one file names, and the file that was read for it.
#[derive(Clone, Debug)]
pub struct ResolvedPath {
    pub from: Source,
    /// From the folder of `from`, or else beginning with the folder of a repository.
    pub path: String,
    pub is_remote: bool,
    pub to: Source,
}

/// The layers in an order that depends on no order in which they were named.
#[derive(Debug)]
pub struct Stack {
    pub layers: Vec<Layer>,
    /// The layers that were asked for.
    pub roots: Vec<usize>,
}

impl Stack {
    /// The first so many layers, as if those that no other extends had been asked for.
    #[cfg(feature = "cli")]
    pub fn lowest(&self, count: usize) -> Self {
        let layers = self.layers[..count].to_vec();
        let roots =
            (0..count).filter(|index| layers.iter().all(|it| !it.ancestors.contains(index))).collect();
        Self { layers, roots }
    }

    /// Whether `upper` is `lower` or extends it, so that it may override it.
    pub fn overrides(&self, upper: usize, lower: usize) -> bool {
        upper == lower || self.layers[upper].ancestors.binary_search(&lower).is_ok()
    }
}

/// Loads rulesets, each a shipped name or a path. Gives nothing if one cannot be found.
pub fn load(names: &[String], loader: &dyn Loader, diagnostics: &mut Diagnostics) -> Option<Stack> {
    load_some(names, true, loader, diagnostics)
}

/// The same, with or without the examples of the shipped files.
pub fn load_some(
    names: &[String],
    examples: bool,
    loader: &dyn Loader,
    diagnostics: &mut Diagnostics,
) -> Option<Stack> {
    let mut walk = Walk::new(loader, examples, diagnostics);
    let roots: Vec<Option<usize>> = names.iter().map(|name| walk.root(name)).collect();
    let roots: Vec<usize> = roots.into_iter().collect::<Option<_>>()?;
    Some(arrange(walk.finish(), &roots))
}

/// A text without what editors and git change unasked: its kind of line break, and its spaces and tabs.
pub fn evened(text: &str) -> String {
    let even =
        |line: &str| line.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    text.replace("\r\n", "\n")
        .split(['\n', '\r'])
        .map(even)
        .collect::<Vec<_>>()
        .join("\n")
        .trim_end()
        .to_owned()
}

/// Sorts by how much each layer extends, which keeps ancestors first, and then by name.
fn arrange(layers: Vec<Layer>, roots: &[usize]) -> Stack {
    let mut layers: Vec<(usize, Layer)> = layers.into_iter().enumerate().collect();
    layers.sort_by_cached_key(|(_, layer)| {
        (
            !layer.shipped && layer.name.text != CORE,
            layer.ancestors.len(),
            layer.name.text.clone(),
            layer.files[0].name().to_owned(),
        )
    });
    let mut moved = vec![0; layers.len()];
    for (new, (old, _)) in layers.iter().enumerate() {
        moved[*old] = new;
    }
    let renumber = |indices: &[usize]| {
        let mut indices: Vec<usize> = indices.iter().map(|&old| moved[old]).collect();
        indices.sort_unstable();
        indices.dedup();
        indices
    };
    let layers = layers
        .into_iter()
        .map(|(_, layer)| Layer { ancestors: renumber(&layer.ancestors), ..layer })
        .collect();
    Stack { layers, roots: renumber(roots) }
}
