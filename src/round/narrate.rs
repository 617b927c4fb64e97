//! Adds a step's words to the story.

use crate::check::{Body, Clause, Type};
use crate::combat::FactSlot;
use crate::eval::{Evaluator, Frame, Value, slot_owner};
use crate::syntax::ast::{Mark, Thing, Verb};
use crate::tape::NO;

/// Narrates a `say`, if all that its words refer to is known.
pub fn narrate_words<'p>(evaluator: &mut Evaluator<'p>, clause: &'p Clause, frame: Frame<'p>) {
    if let Some(words) = &clause.message
        && let Some(text) = evaluator.interpolate(words, frame)
        && !(clause.version.clause.once
            && evaluator.story.as_ref().is_some_and(|story| story.has_said(&text)))
    {
        say(evaluator, text);
    }
}

/// Narrates a `set` or an `add` in stock words, unless its author gave the step a `say` of their own.
pub fn narrate_write(
    evaluator: &mut Evaluator<'_>,
    body: &Body,
    clause: &Clause,
    slot: FactSlot,
    amount: &Value,
) {
    let outcome = &evaluator.program.rulebook.definitions[slot.id()];
    let outcome_type = evaluator.program.checked[slot.id()].signature.result;
    let is_authors_say =
        |other: &Clause| other.verb() == Verb::Say && other.version.origin == clause.version.origin;
    let is_nothing = amount.term() == NO && (outcome_type == Type::FLAG || clause.verb() == Verb::Add);
    if is_nothing || outcome.has_mark(Mark::Quiet) || body.clauses.iter().any(is_authors_say) {
        return;
    }
    let Some(shown) = evaluator.format_value(amount, outcome_type) else { return };
    let change = if outcome_type == Type::FLAG {
        String::new()
    } else if clause.verb() == Verb::Add && !shown.starts_with('-') {
        format!(" +{shown}")
    } else {
        format!(" {shown}")
    };
    let who = match slot_owner(evaluator.program, slot) {
        (Thing::Combat, _) => String::new(),
        (thing, index) => format!("{}: ", evaluator.roster.name(thing, index)),
    };
    say(evaluator, format!("{who}{}{change}.", outcome.title()));
}

fn say(evaluator: &mut Evaluator<'_>, text: String) {
    if let Some(story) = &mut evaluator.story {
        story.say(text);
    }
}
