//! Builds an example's combat. An example that is `like` another starts from that one's combat, and overrides it.

use super::lookup::find_by_title;
use super::work::WORK_PER_BYTE;
use crate::budget::SharedBudget;
use crate::combat::Draft;
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::layer::{Origin, Rulebook};
use crate::syntax::ast::{Example, KeyValue, Party};

/// How long a chain of `like` may be.
pub const MAX_LIKE_DEPTH: usize = 64;

/// Returns an example's combat, including everything that it inherits through `like`.
pub fn draft(rulebook: &Rulebook, origin: Origin, example: &Example) -> Result<Draft, Diagnostics> {
    draft_with_budget(rulebook, origin, example, &SharedBudget::default())
}

/// Like [`draft`], and charges `budget` for following `like`.
pub fn draft_with_budget(
    rulebook: &Rulebook,
    origin: Origin,
    example: &Example,
    budget: &SharedBudget,
) -> Result<Draft, Diagnostics> {
    let mut inherited = None;
    for ancestor in ancestors(rulebook, origin, example, budget)?.into_iter().rev() {
        inherited = Some(Draft::from_example(ancestor, inherited)?);
    }
    Draft::from_example(example, inherited)
}

/// Returns the example that this one is `like`, then the one that that is `like`, and so on.
fn ancestors<'a>(
    rulebook: &'a Rulebook,
    mut origin: Origin,
    example: &'a Example,
    budget: &SharedBudget,
) -> Result<Vec<&'a Example>, Diagnostic> {
    let mut ancestors: Vec<&Example> = Vec::new();
    let mut current = example;
    while let Some(like) = &current.like {
        // An example may be like one in its own ruleset, or in any that its ruleset extends.
        let in_scope = rulebook.examples.iter().filter(|(other_origin, other)| {
            rulebook.overrides(origin, *other_origin) && !std::ptr::eq(&**other, current)
        });
        let found = find_by_title(in_scope, &like.text, Some(&like.span));
        // Without an exact match, the lookup folds every title and may compare each for a suggestion.
        let is_exact = found.as_ref().is_ok_and(|(_, parent)| parent.title.text == like.text);
        let work_per_title = if is_exact { 4 } else { WORK_PER_BYTE * like.text.len() as u64 + 1_000 };
        budget.spend(rulebook.examples.len() as u64 * work_per_title);

        let (parent_origin, parent) = found?;
        let parent: &Example = parent;
        budget.spend(WORK_PER_BYTE * approximate_bytes(&parent.entries, &parent.sides) as u64);
        let is_cycle = ancestors.iter().chain([&example]).any(|seen| std::ptr::eq(*seen, parent));
        if is_cycle || ancestors.len() >= MAX_LIKE_DEPTH {
            return Err(cycle_error(&like.span));
        }
        ancestors.push(parent);
        origin = *parent_origin;
        current = parent;
    }
    Ok(ancestors)
}

/// Estimates the length of the text that states some keys, and some sides, units or fighters.
fn approximate_bytes(entries: &[KeyValue], parties: &[Party]) -> usize {
    const BYTES_PER_HEADING: usize = 50;
    let entry_bytes = |entry: &KeyValue| entry.datum.span.end - entry.key.span.start;
    let party_bytes = |party: &Party| BYTES_PER_HEADING + approximate_bytes(&party.entries, &party.members);
    entries.iter().map(entry_bytes).chain(parties.iter().map(party_bytes)).sum()
}

fn cycle_error(span: &Span) -> Diagnostic {
    let message =
        format!("these examples are `like` each other in a circle, or more than {MAX_LIKE_DEPTH} deep");
    Diagnostic::error("cycle", message).at(span, "").help("give one of them a combat of its own")
}
