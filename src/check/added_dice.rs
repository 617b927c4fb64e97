//! Blames a pack for the mistakes that its dice cause in the shipped rules, which its author cannot edit.

use indexmap::IndexSet;

use super::checker::Checker;
use super::fresh_dice::rolls;
use crate::diagnostic::words::split_words;
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::DefId;

/// The codes of the mistakes that come of reading a value that rolls dice.
const DICE_CODES: &[&str] = &["rolled_twice", "own_dice", "misplaced_dice"];

impl Checker<'_> {
    /// Points each such diagnostic at the pack's clause. A warning is left out if that clause has one already.
    pub fn blame_added_dice(&mut self) {
        if !self.diagnostics.iter().any(|found| DICE_CODES.contains(&found.code())) {
            return;
        }
        let is_warned_of = |span: &Span| {
            let mut warnings = self.diagnostics.iter().filter(|found| found.code() == "rolled_afresh");
            warnings.any(|warning| warning.labels().first().is_some_and(|(at, _)| at == span))
        };
        let blame = |found: &Diagnostic| {
            let Some((id, cause)) = self.cause_of(found) else { return Some(found.clone()) };
            if !found.is_error() && is_warned_of(cause) {
                return None;
            }
            let label = format!("this makes `{}` random", self.rulebook.definitions[id].key());
            let help = "have a step `set` an outcome to the roll, and read that outcome in your clause";
            Some(found.clone().caused_at(cause, label).help(help))
        };
        let mut blamed = self.diagnostics.clone();
        blamed.filter_map(blame);
        self.diagnostics = blamed;
    }

    /// Returns the nearest clause of a pack that gives dice to what a diagnostic in the shipped rules is about.
    fn cause_of(&self, found: &Diagnostic) -> Option<(DefId, &Span)> {
        let stack = &self.rulebook.stack;
        let is_shipped = |span: &Span| stack.layer_at(span).is_some_and(|layer| stack.layers[layer].shipped);
        if !DICE_CODES.contains(&found.code()) || !found.labels().iter().all(|(span, _)| is_shipped(span)) {
            return None;
        }
        let is_random = |id: &DefId| self.checked[*id].signature.effects.dice.is_some();
        let words: Vec<&str> = found.labels().iter().flat_map(|(span, _)| split_words(span.text())).collect();
        let is_named = |id: &DefId| words.contains(&self.rulebook.definitions[*id].name());
        let mut pending: IndexSet<DefId> = self.rulebook.ids().filter(is_named).filter(is_random).collect();
        let mut next = 0;
        while let Some(&id) = pending.get_index(next) {
            let checked = &self.checked[id];
            let mut added = checked.body.iter().flat_map(|body| {
                let added =
                    body.clauses.iter().filter(|clause| !stack.layers[clause.version.origin.layer].shipped);
                added.filter(move |clause| rolls(body, clause))
            });
            if let Some(clause) = added.next() {
                return Some((id, clause.span()));
            }
            pending.extend(checked.reads.iter().map(|(read, _)| *read).filter(is_random));
            next += 1;
        }
        None
    }
}
