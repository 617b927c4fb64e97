//! Refuses a ruleset that has more of something than the later phases can take.

use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::load::Stack;
use crate::syntax::ast::{Declaration, Edit, Item, Kind};

/// What is counted, with the most that there may be.
const LIMITS: [(&str, usize); 5] = [
    ("declarations, amendments, groups and examples", limits::DECLARATIONS),
    ("bonuses", limits::KIND),
    ("steps", limits::KIND),
    ("places in its sequence", limits::KIND),
    ("options", limits::KIND),
];
const OTHER: [usize; 5] = [1, 0, 0, 0, 0];

fn counts(it: &Declaration) -> ([usize; 5], &Span) {
    let declares = |kinds: &[Kind]| usize::from(it.edit == Edit::Declare && kinds.contains(&it.kind));
    let (bonuses, steps) = (declares(&[Kind::Bonus, Kind::Tiebreak]), declares(&[Kind::Step]));
    ([1, bonuses, steps, it.placements.len(), it.options.len()], &it.name.span)
}

/// Groups count whether or not they are on.
pub fn check_size(stack: &Stack) -> Result<(), Diagnostic> {
    let mut totals = [0; 5];
    let mut count = |(counts, span): ([usize; 5], &Span)| {
        for ((total, count), (things, most)) in totals.iter_mut().zip(counts).zip(LIMITS) {
            *total += count;
            if *total > most {
                return Err(Diagnostic::too_many("this ruleset", most, things).at(span, "this goes past it"));
            }
        }
        Ok(())
    };
    stack.layers.iter().flat_map(|layer| &layer.items).try_for_each(|item| match item {
        Item::Declaration(declaration) => count(counts(declaration)),
        Item::Example(example) => count((OTHER, &example.title.span)),
        Item::Group(group) => {
            count((OTHER, &group.name.span))?;
            group.declarations.iter().try_for_each(|declaration| count(counts(declaration)))?;
            group.examples.iter().try_for_each(|example| count((OTHER, &example.title.span)))
        }
        _ => Ok(()),
    })
}
