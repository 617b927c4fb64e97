//! The examples that a pack has `for` games other than the one in use.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::diagnostic::Diagnostics;
use crate::layer::Origin;
use crate::load::{self, Loader};
use crate::run::{Rules, Selection};
use crate::syntax::ast::{Example, Name};

/// A game that some of the selected rulesets' examples are for, and that is not in use.
pub struct OtherGame<'a> {
    pub name: &'a Name,
    pub examples: Vec<&'a (Origin, Arc<Example>)>,
}

/// Returns each such game, in the order in which the examples first name them.
pub fn other_games(rules: &Rules) -> Vec<OtherGame<'_>> {
    let rulebook = &rules.program().rulebook;
    let mut games: IndexMap<&str, OtherGame<'_>> = IndexMap::new();
    for entry in rulebook.examples.iter().filter(|(origin, _)| rulebook.stack.roots.contains(&origin.layer)) {
        for name in entry.1.games.iter().filter(|name| rulebook.stack.layer_named(&name.text).is_none()) {
            games
                .entry(&name.text)
                .or_insert_with(|| OtherGame { name, examples: Vec::new() })
                .examples
                .push(entry);
        }
    }
    games.into_values().collect()
}

impl OtherGame<'_> {
    /// Loads the same packs over this game. It keeps the switches that the packs' own groups have.
    pub fn load(&self, rules: &Rules, loader: &dyn Loader) -> Result<Rules, Diagnostics> {
        let game = load::shipped_name(&self.name.text, Some(&self.name.span), loader)?;
        let (rulebook, mut selection): (_, Selection) =
            (&rules.program().rulebook, rules.selection().clone());
        let is_packs_own = |name: &str| {
            rulebook
                .groups
                .iter()
                .any(|group| group.is_called(name) && rulebook.stack.roots.contains(&group.layer))
        };
        selection.switches.retain(|switch| is_packs_own(&switch.name));
        selection.names.push(game);
        Rules::load(&selection, loader)
    }

    /// Returns the same examples as `loaded` has them.
    pub fn examples_in<'r>(&self, loaded: &'r Rules) -> impl Iterator<Item = &'r (Origin, Arc<Example>)> {
        let is_wanted =
            |example: &Example| self.examples.iter().any(|(_, other)| other.title.span == example.title.span);
        loaded.program().rulebook.examples.iter().filter(move |(_, example)| is_wanted(example))
    }
}
