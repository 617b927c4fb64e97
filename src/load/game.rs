//! Finds the game that a pack is laid over, when the pack `extends DEFAULT or any FAMILY`.

use super::{Layer, Stack};
use crate::diagnostic::words::quoted;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{Annotation, Item, Kind, Name};

/// A pack's `extends DEFAULT or any FAMILY`.
#[derive(Clone, Debug)]
pub struct AnyGame {
    pub default: Name,
    pub family: Name,
}

impl Layer {
    /// Whether it cites a book. That marks a game, as against a ruleset that exists only to be extended.
    pub fn cites_a_book(&self) -> bool {
        Annotation::find(&self.notes, "source").is_some()
    }
}

/// Whether a layer is a game in its own right, and not an addition to one.
fn is_edition(layers: &[Layer], layer: &Layer) -> bool {
    layer.cites_a_book() && !layer.ancestors.iter().any(|&base| layers[base].cites_a_book())
}

/// Returns the games of a family among some layers: the shipped ones or, if there are none, the user's own.
pub(super) fn hosts(layers: &[Layer], family: &Name) -> Vec<usize> {
    let of_family = |layer: &Layer| {
        let bases = || layer.ancestors.iter().map(|&base| &layers[base]);
        bases().any(|base| base.name.text == family.text)
            && bases().chain([layer]).all(|it| it.any_game.is_none())
    };
    let find = |is_host: &dyn Fn(&Layer) -> bool| -> Vec<usize> {
        (0..layers.len()).filter(|&index| of_family(&layers[index]) && is_host(&layers[index])).collect()
    };
    let shipped = find(&|layer| layer.shipped && layer.cites_a_book());
    if shipped.is_empty() { find(&|layer| is_edition(layers, layer)) } else { shipped }
}

/// Makes `pack`, and every layer that extends it, extend `host` too.
pub(super) fn lay_over(layers: &mut [Layer], pack: usize, host: usize) {
    let bases = layers[host].ancestors.clone();
    for (index, layer) in layers.iter_mut().enumerate() {
        if index == pack || layer.ancestors.contains(&pack) {
            layer.ancestors.extend(bases.iter().chain([&host]));
            layer.ancestors.sort_unstable();
            layer.ancestors.dedup();
        }
    }
}

impl Stack {
    /// Names the lowest ruleset above `core` that a layer builds on, which may be the layer itself.
    pub fn family_of(&self, layer: usize) -> &str {
        let lowest = self.layers[layer].ancestors.iter().copied().filter(|&base| base > 0).min();
        &self.layers[lowest.unwrap_or(layer)].name.text
    }

    /// Returns the edition that a layer is laid over.
    pub fn edition_under(&self, layer: usize) -> Option<&Layer> {
        let mut bases = self.layers[layer].ancestors.iter().map(|&base| &self.layers[base]);
        bases.find(|base| is_edition(&self.layers, base))
    }

    /// Returns the layers that make the game itself, as against the packs that are laid over it: the shipped edition
    /// with its FAQ or, in a game of one's own, the lowest ruleset that cites a book or has a round to play.
    pub fn game_layers(&self) -> Vec<usize> {
        let indices = || 0..self.layers.len();
        let is_shipped_game =
            |layer: &Layer| !layer.is_pack() && (layer.cites_a_book() || layer.is_army_rules());
        let shipped: Vec<usize> = indices().filter(|&index| is_shipped_game(&self.layers[index])).collect();
        if !shipped.is_empty() {
            return shipped;
        }
        let has_round = |layer: &Layer| {
            let mut edits = layer.items.iter().flat_map(Item::declarations);
            edits.any(|edit| matches!(edit.kind, Kind::Sequence | Kind::Bonus))
        };
        let is_own_game = |layer: &Layer| !layer.shipped && (layer.cites_a_book() || has_round(layer));
        indices().find(|&index| is_own_game(&self.layers[index])).into_iter().collect()
    }

    /// The name of the edition that is played, if there is one.
    pub fn edition(&self) -> Option<&str> {
        let edition = self.layers.iter().find(|layer| layer.shipped && is_edition(&self.layers, layer))?;
        Some(&edition.name.text)
    }

    /// Fails if two shipped editions are combined, which would make a game that nobody plays.
    pub fn check_one_edition(&self) -> Result<(), Diagnostic> {
        let is_shipped_edition = |layer: &&Layer| layer.shipped && is_edition(&self.layers, layer);
        let editions: Vec<&Name> = self.layers.iter().filter(is_shipped_edition).map(|it| &it.name).collect();
        if editions.len() < 2 {
            return Ok(());
        }
        let names = quoted(editions.iter().map(|name| &name.text), "and");
        let mut error = Diagnostic::error(
            "two_games",
            format!("{names} are different games, so they cannot be combined"),
        )
        .help("name one of them; `--compare` puts several side by side");
        for (index, pack) in self.layers.iter().enumerate().filter(|(_, layer)| !layer.cites_a_book()) {
            let Some(edition) = self.edition_under(index).map(|edition| &edition.name.text) else { continue };
            let span: &Span = &pack.name.span;
            error = match &pack.any_game {
                Some(_) => error.at(span, format!("alone, this means `{edition}`")),
                None => error.at(span, format!("this extends `{edition}`")).help(format!(
                    "name one of them; a pack fits several if its line is `extends {edition} or any FAMILY`, where FAMILY is a ruleset that they all extend"
                )),
            };
        }
        Err(error)
    }
}
