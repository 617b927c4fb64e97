//! Warns of an amendment that makes a value random, when several rules read it and each would get another roll.

use super::checker::Checker;
use super::ir::{Body, Clause, Expr};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::{quoted, split_words};
use crate::layer::{DefId, Definition};
use crate::syntax::ast::Kind;

/// How many readers the warning names.
const MAX_NAMED: usize = 3;

pub fn rolls(body: &Body, clause: &Clause) -> bool {
    matches!(clause.amount, Expr::Lazy(lazy) if body.lazies[lazy].rolls)
}

impl Checker<'_> {
    pub fn fresh_dice_warning(&self, id: DefId) -> Option<Diagnostic> {
        let (definition, body) = (&self.rulebook.definitions[id], self.checked[id].body.as_ref()?);
        let is_added = |clause: &Clause| {
            let layer = clause.version.origin.layer;
            layer != definition.origin.layer && !self.rulebook.stack.layers[layer].shipped
        };
        let mut rolling = body.clauses.iter().filter(|clause| rolls(body, clause));
        let first =
            rolling.clone().next().filter(|_| rolling.all(is_added) && definition.kind() == Kind::Value)?;
        if self.replaces_dice(definition) {
            return None;
        }
        let readers = self.first_shared_readers(id)?;
        let message = format!(
            "this makes `{}` random, and it is rolled afresh each time that a rule reads it",
            definition.key()
        );
        let names =
            readers.iter().take(MAX_NAMED).map(|reader| self.rulebook.definitions[*reader].key().to_string());
        let help = format!(
            "{} would each get a roll of their own\nfor one roll that they all see, have a step `set` an outcome to it, and read the outcome here",
            quoted(names, "and")
        );
        Some(Diagnostic::warning("rolled_afresh", message).at(first.span(), "").help(help))
    }

    /// Whether a clause that has been replaced seems to have rolled dice. It was never checked, so this goes by its words.
    fn replaces_dice(&self, definition: &Definition) -> bool {
        let is_dice = |word: &str| {
            let faces = word.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('d');
            faces.is_some_and(|faces| faces.parse::<u32>().is_ok())
        };
        let is_random = |word: &str| {
            self.rulebook
                .iter()
                .any(|(id, other)| other.name() == word && self.checked[id].signature.effects.dice.is_some())
        };
        let replaced = definition.clauses.iter().filter(|history| history.versions.len() > 1);
        let originals = replaced.filter_map(|history| history.versions[0].clause.amount.as_ref());
        originals
            .map(ToString::to_string)
            .any(|text| split_words(&text).any(|word| is_dice(word) || is_random(word)))
    }

    /// Follows a value up through its only reader, and returns the first readers that share it. Returns `None` on
    /// reaching a value that is meant to be random, since its readers take care to roll it once.
    fn first_shared_readers(&self, mut id: DefId) -> Option<Vec<DefId>> {
        let mut below = None;
        for _ in 0..crate::limits::CHAIN {
            let checked = &self.checked[id];
            let is_random = |(read, _): &(DefId, _)| {
                Some(*read) != below && self.checked[*read].signature.effects.dice.is_some()
            };
            let has_other_dice = below.is_some() && checked.reads.iter().any(is_random);
            if has_other_dice || checked.signature.is_roll || checked.signature.effects.dice_facts {
                return None;
            }
            let reads_it = |reader: &DefId| self.checked[*reader].reads.iter().any(|(read, _)| *read == id);
            let readers: Vec<DefId> = self.rulebook.ids().filter(reads_it).collect();
            let [only] = readers[..] else { return (!readers.is_empty()).then_some(readers) };
            (below, id) = (Some(id), only);
        }
        None
    }
}
