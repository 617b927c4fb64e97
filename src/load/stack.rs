//! The result of loading: rulesets as layers, in a canonical order.

use super::game::AnyGame;
use super::{CORE, Release};
use crate::diagnostic::words::title_from;
use crate::diagnostic::{Source, Span};
use crate::syntax::ast::{Annotation, Item, Name, StringLiteral};

/// One ruleset, with the items of its included files spliced in.
#[derive(Clone, Debug)]
pub struct Layer {
    pub name: Name,
    pub title: Option<String>,
    pub version: Option<String>,
    pub notes: Vec<Annotation>,
    /// Its main file, then those that it includes.
    pub files: Vec<Source>,
    /// Whether it is built into the library.
    pub shipped: bool,
    /// Its declarations, groups, examples, and `use` and `withdraw` lines.
    pub items: Vec<Item>,
    /// The index of every layer that it extends, directly or not, in ascending order.
    pub ancestors: Vec<usize>,
    /// Set if it fits any game of a family. Its `ancestors` then include the game that is in use.
    pub any_game: Option<AnyGame>,
    /// How each path in its files was resolved.
    pub links: Vec<ResolvedPath>,
    /// If it is the first ruleset of a bundle, the fingerprint that the bundle's header states.
    pub expected_fingerprint: Option<StringLiteral>,
}

impl Layer {
    /// Its title, or else one made from its name.
    pub fn title(&self) -> String {
        self.title.clone().unwrap_or_else(|| title_from(&self.name.text))
    }

    /// The `since` note of the whole ruleset, which covers all that it declares.
    pub fn since(&self) -> Option<&str> {
        Annotation::find(&self.notes, "since")
    }

    /// Whether it is someone's addition to a game, and not a shipped game or its army rules.
    pub fn is_pack(&self) -> bool {
        !self.shipped || super::shipped::name_of(&self.files[0]).starts_with(super::shipped::COOKBOOK)
    }
}

/// A path in an `extends` or `include`, and the file that it led to.
#[derive(Clone, Debug)]
pub struct ResolvedPath {
    /// The file in which it is written.
    pub from: Source,
    /// Relative to the folder of `from` or, if it is remote, prefixed with its repository's folder.
    pub path: String,
    /// The address of the git repository that it is in, if it is remote.
    pub repository: Option<String>,
    pub to: Source,
}

/// Layers, each after all that it extends. The order in which they were named makes no difference.
#[derive(Clone, Debug)]
pub struct Stack {
    pub layers: Vec<Layer>,
    /// The indices of the layers that were asked for.
    pub roots: Vec<usize>,
    /// The earlier release that the shipped layers come from, unless they are the current ones.
    pub release: Option<&'static Release>,
    /// The files of the edition's army rules, main file first, if it has any that are not among the layers.
    pub(super) unread_armies: Vec<Source>,
}

impl Stack {
    /// Sorts layers into canonical order, and renumbers their `ancestors` and the `roots` to match.
    ///
    /// Layers that rest on no user's file come first. Then they go by their number of ancestors, which puts each after all of its
    /// own, and then by name.
    pub(super) fn sorted(layers: Vec<Layer>, roots: &[usize], release: Option<&'static Release>) -> Self {
        let is_users: Vec<bool> =
            layers.iter().map(|layer| !layer.shipped && layer.name.text != CORE).collect();
        let mut layers: Vec<(usize, Layer)> = layers.into_iter().enumerate().collect();
        layers.sort_by_cached_key(|(index, layer)| {
            (
                is_users[*index] || layer.ancestors.iter().any(|&base| is_users[base]),
                layer.ancestors.len(),
                layer.name.text.clone(),
                layer.files[0].name().to_owned(),
            )
        });
        let mut new_index = vec![0; layers.len()];
        for (new, (old, _)) in layers.iter().enumerate() {
            new_index[*old] = new;
        }
        let renumber = |indices: &[usize]| {
            let mut indices: Vec<usize> = indices.iter().map(|&old| new_index[old]).collect();
            indices.sort_unstable();
            indices.dedup();
            indices
        };
        let layers = layers
            .into_iter()
            .map(|(_, layer)| Layer { ancestors: renumber(&layer.ancestors), ..layer })
            .collect();
        Self { layers, roots: renumber(roots), release, unread_armies: Vec::new() }
    }

    /// Returns a stack of some layers and all that they extend. Its roots are those that none of the others extends.
    pub fn subset(&self, tops: &[usize]) -> Self {
        let kept: Vec<usize> = (0..self.layers.len())
            .filter(|&layer| tops.iter().any(|&top| self.overrides(top, layer)))
            .collect();
        let renumbered = |&old: &usize| {
            let ancestors =
                self.layers[old].ancestors.iter().filter_map(|base| kept.binary_search(base).ok());
            Layer { ancestors: ancestors.collect(), ..self.layers[old].clone() }
        };
        let layers: Vec<Layer> = kept.iter().map(renumbered).collect();
        let is_root = |index: &usize| layers.iter().all(|layer| !layer.ancestors.contains(index));
        let roots = (0..layers.len()).filter(is_root).collect();
        Self { layers, roots, release: self.release, unread_armies: self.unread_armies.clone() }
    }

    /// Returns the index of the first layer whose files hold `span`.
    pub fn layer_at(&self, span: &Span) -> Option<usize> {
        self.layers.iter().position(|layer| layer.files.contains(&span.source))
    }

    /// Returns the index of the first layer with this name.
    pub fn layer_named(&self, name: &str) -> Option<usize> {
        self.layers.iter().position(|layer| layer.name.text == name)
    }

    /// Whether a group or an example that is `for` these games applies here. If it names none, it always does.
    pub fn fits_games(&self, games: &[Name]) -> bool {
        games.is_empty() || games.iter().any(|game| self.layer_named(&game.text).is_some())
    }

    /// Whether `upper` may override `lower`, because it extends it or is the same layer.
    pub fn overrides(&self, upper: usize, lower: usize) -> bool {
        upper == lower || self.layers[upper].ancestors.binary_search(&lower).is_ok()
    }
}
