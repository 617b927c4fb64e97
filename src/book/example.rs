//! The chapter of worked examples: a few combats, each with its result under these rules.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexMap;

use super::BookWriter;
use super::combat::{odds_summary, resolution_summary, stated_facts};
use super::document::{Node, Span};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::example::Variants;
use crate::example::expectation::verify;
use crate::layer::Origin;
use crate::run::{Combat, Options};
use crate::syntax::ast::{Annotation, Claim, Example};

/// The most examples that a book has.
const MAX_EXAMPLES: usize = 4;
/// The most that are tried, in the search for those that hold.
const MAX_TRIED: usize = 24;

impl BookWriter<'_> {
    /// Works out the first few candidates that hold. One that fails is left out, so that the book says nothing untrue,
    /// and gets a warning if it is the selected pack's own.
    pub fn examples(
        &self,
        variants: &mut Variants,
        options: &Options,
        warnings: &mut Diagnostics,
    ) -> Vec<Node> {
        let run_options = Options { progress: None, ..options.clone() };
        let (stack, mut cards) = (&self.rulebook.stack, Vec::new());
        for (origin, example) in self.candidates().take(MAX_TRIED) {
            let combat = variants.combat(*origin, example).ok();
            match combat.filter(|combat| verify(combat, example, &run_options).is_ok()) {
                Some(combat) => cards.extend(self.card(example, &combat, &run_options)),
                // A base's example gets no warning, since a pack may well mean to change how it comes out.
                None if stack.roots.contains(&origin.layer) && stack.layers[origin.layer].is_pack() => {
                    warnings.push(left_out_warning(example))
                }
                None => {}
            }
            options.report_progress(cards.len() as f64 / MAX_EXAMPLES as f64);
            if cards.len() == MAX_EXAMPLES {
                break;
            }
        }
        cards
    }

    /// The examples that have a `text` for players, from the top layer down. So that a pack's book shows its own rules,
    /// the first example of each of its groups that has no such example is a candidate too.
    fn candidates(&self) -> impl Iterator<Item = &(Origin, Arc<Example>)> {
        let stack = &self.rulebook.stack;
        let is_in_force = |(origin, example): &&(Origin, Arc<Example>)| {
            origin.group.is_none_or(|group| self.rulebook.groups[group].on)
                && stack.fits_games(&example.games)
                && !example
                    .expectations
                    .iter()
                    .any(|expectation| matches!(expectation.claim, Claim::Raises(..)))
        };
        let examples = self.rulebook.examples.iter().filter(is_in_force);
        let (mut told, untold): (Vec<_>, Vec<_>) =
            examples.partition(|(_, example)| Annotation::find(&example.notes, "text").is_some());
        told.sort_by_key(|(origin, _)| Reverse((stack.layers[origin.layer].is_pack(), origin.layer)));
        let mut firsts = IndexMap::new();
        for entry @ (origin, _) in
            untold.into_iter().filter(|(origin, _)| stack.layers[origin.layer].is_pack())
        {
            if told.iter().all(|(other, _)| other != origin) {
                firsts.entry(*origin).or_insert(entry);
            }
        }
        // Up to half of the places go to those before the game's own examples are tried.
        let of_game =
            told.split_off(told.partition_point(|(origin, _)| stack.layers[origin.layer].is_pack()));
        let rest = firsts.split_off(firsts.len().min(MAX_EXAMPLES / 2));
        told.into_iter().chain(firsts.into_values()).chain(of_game).chain(rest.into_values())
    }

    fn card(&self, example: &Example, combat: &Combat, options: &Options) -> Option<Node> {
        let note = |kind| Annotation::find(&example.notes, kind);
        let words = note("text").map(|text| self.prose(text)).into_iter();
        let words: Vec<Span> = words.chain(note("source").map(|source| self.source(source))).collect();
        let mut body = Vec::from_iter((!words.is_empty()).then(|| Node::paragraph("words", words)));
        body.extend(stated_facts(combat));
        // An example may give only the facts that its expectations need, and then has no whole result.
        let result = if example.odds {
            combat.odds(options).map(|odds| odds_summary(&odds))
        } else {
            combat.resolve(options).map(|resolution| resolution_summary(&resolution))
        };
        body.extend(result.unwrap_or_default());
        Node::section("card", None, &example.title.text, body)
    }
}

fn left_out_warning(example: &Example) -> Diagnostic {
    Diagnostic::warning("failed_example", "this example fails, so it is left out of the book")
        .at(&example.title.span, "")
        .help("`rankfile test` says why")
}
