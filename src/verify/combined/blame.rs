//! Finds the packs that change another pack's example.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::example::{Variants, expectation};
use crate::run::{Options, Rules};
use crate::syntax::ast::Example;

/// The most combinations of packs that are loaded, in the search for those that change the examples.
const MAX_COMBINATIONS: usize = 120;

/// Tries an example under fewer packs, to find those that change it.
pub struct Blame<'a> {
    rules: &'a Rules,
    options: &'a Options,
    /// The rules of each set of top layers that has been tried. `None` if they do not load by themselves.
    loaded: FxHashMap<Vec<usize>, Option<Rules>>,
}

impl<'a> Blame<'a> {
    pub fn new(rules: &'a Rules, options: &'a Options) -> Self {
        Self { rules, options, loaded: FxHashMap::default() }
    }

    /// Returns the layers that change one of a pack's examples, or `None` if it fails under that pack alone.
    pub fn culprits(&mut self, pack: usize, example: &Arc<Example>) -> Option<Vec<usize>> {
        let stack = &self.rules.program().rulebook.stack;
        if self.holds(&[pack], example) == Some(false) {
            // A pack for any edition has the one in use among its bases, though it was written for another.
            let default = &stack.layers[pack].any_game.as_ref()?.default.text;
            let game = stack.game_layers().into_iter().rfind(|game| stack.overrides(pack, *game))?;
            return (stack.layers[game].name.text != *default).then(|| vec![game]);
        }
        let others = || (0..stack.layers.len()).filter(|layer| !stack.overrides(pack, *layer));
        let mut culprits = Vec::new();
        for other in others().filter(|other| !stack.roots.contains(other)) {
            let inherits_blame = culprits.iter().any(|culprit| stack.overrides(other, *culprit));
            if !inherits_blame && self.holds(&[pack, other], example) == Some(false) {
                culprits.push(other);
            }
        }
        if !culprits.is_empty() {
            return Some(culprits);
        }
        // No one pack changes it, so it takes several together, or the selected ruleset's own rules.
        let bases: Vec<usize> = others().filter(|other| !stack.roots.contains(other)).chain([pack]).collect();
        if self.holds(&bases, example) == Some(false) {
            let mut is_needed = |other: &usize| {
                let rest: Vec<usize> =
                    bases.iter().copied().filter(|it| !stack.overrides(*it, *other)).collect();
                *other != pack && self.holds(&rest, example) == Some(true)
            };
            return Some(bases.iter().copied().filter(|other| is_needed(other)).collect());
        }
        let is_by_switches = self.holds(&stack.roots, example) == Some(true);
        Some(if is_by_switches { Vec::new() } else { stack.roots.clone() })
    }

    /// Whether an example holds under some layers and their bases. `None` if they cannot be played by themselves.
    fn holds(&mut self, tops: &[usize], example: &Arc<Example>) -> Option<bool> {
        if !self.loaded.contains_key(tops) && self.loaded.len() < MAX_COMBINATIONS {
            self.loaded.insert(tops.to_vec(), self.rules.of_layers(tops).ok());
        }
        let rules = self.loaded.get(tops)?.as_ref()?;
        let (origin, _) =
            rules.program().rulebook.examples.iter().find(|(_, it)| Arc::ptr_eq(it, example))?;
        let combat = Variants::new(rules).with_effort(self.options.effort.into()).combat(*origin, example);
        Some(combat.and_then(|combat| expectation::verify(&combat, example, self.options)).is_ok())
    }
}
