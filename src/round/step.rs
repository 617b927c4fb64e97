//! Plays one step. Everyone in a wave acts on the combat as the wave found it, and then their writes land together.
//!
//! A write depends on four conditions, each a term that may be unknown until the dice are rolled:
//!
//! - `gate`: the actor acts in this wave, as far as can be told without the actor's own dice.
//! - `passes`: the guards that do need those dice pass.
//! - `applies`: `passes` holds, and so does the clause's own `when`.
//! - `active`: `applies` holds, and this slot is the one that the clause writes to.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::narrate::{narrate_words, narrate_write};
use super::schedule::{Schedule, Turn};
use super::write::{OutcomeWrite, is_given, merge_writes, packed_value, propagate_fault};
use crate::check::{Access, Body, Clause};
use crate::combat::FactSlot;
use crate::eval::{Evaluator, Frame};
use crate::layer::DefId;
use crate::syntax::ast::{Mark, Thing, Verb};
use crate::tape::{NO, Term, YES};

/// Whether a step is left to the players, whose results the combat file gives.
pub fn is_skipped(evaluator: &Evaluator<'_>, id: DefId) -> bool {
    evaluator.takes_outcomes && evaluator.program.rulebook.definitions[id].has_mark(Mark::AtTheTable)
}

/// Plays a step, and after each wave those that run during it. Returns the terms that must not be faults.
pub fn play_step(evaluator: &mut Evaluator<'_>, id: DefId) -> Vec<Term> {
    play_step_if(evaluator, id, YES)
}

/// Plays a step that happens only where `happens` holds.
fn play_step_if(evaluator: &mut Evaluator<'_>, id: DefId, happens: Term) -> Vec<Term> {
    let program = evaluator.program;
    let Some(body) = program.checked[id].body.as_ref().filter(|_| !is_skipped(evaluator, id)) else {
        return Vec::new();
    };
    let schedule = Schedule::new(evaluator, id, body, happens);
    let guests: Vec<DefId> =
        program.hosts.iter().filter(|(_, host)| *host == id).map(|(guest, _)| *guest).collect();
    let mut checks = vec![schedule.check];
    // For a step that happens `once`, whether anyone has acted yet.
    let mut has_acted = program.rulebook.definitions[id].has_mark(Mark::Once).then_some(NO);
    for wave in schedule.waves(evaluator) {
        // A wave that turns out to be empty must not be followed by the steps that run during this one.
        let gates = wave.iter().map(|turn| turn.gate).filter(|_| !guests.is_empty());
        let has_actor = gates.fold(NO, |any, gate| evaluator.graph.or(any, gate));
        let mut by_slot: IndexMap<FactSlot, Vec<OutcomeWrite<'_>>, FxBuildHasher> = IndexMap::default();
        for turn in wave.into_iter().filter(|turn| turn.gate != NO) {
            for write in play_turn(evaluator, id, body, turn, &mut has_acted) {
                checks.extend([write.active, write.amount]);
                by_slot.entry(write.slot).or_default().push(write);
            }
        }
        // An outcome's limit may read other outcomes, so none is written until all have been computed.
        let new_values: Vec<(FactSlot, Term)> = by_slot
            .iter()
            .map(|(&slot, writes)| (slot, merge_writes(evaluator, slot, writes, &mut checks)))
            .collect();
        let may_be_empty = matches!(has_actor, Term::Node(_));
        let old_values: Vec<(FactSlot, Term)> = by_slot
            .keys()
            .filter(|_| may_be_empty)
            .map(|&slot| (slot, packed_value(evaluator, slot)))
            .collect();
        for (slot, term) in new_values {
            evaluator.write(slot, term);
        }
        for &guest in guests.iter().filter(|_| has_actor != NO) {
            checks.extend(play_step_if(evaluator, guest, has_actor));
        }
        // An outcome that those steps have put back is as it was, whether or not the wave was empty. The graph cannot see
        // that by itself, and later waves are much cheaper for it.
        for (slot, old) in old_values {
            let now = packed_value(evaluator, slot);
            if evaluator.graph.select(has_actor, now, old) == old {
                evaluator.write(slot, old);
            }
        }
    }
    if evaluator.graph.may_fail(schedule.check) {
        propagate_fault(evaluator, body, schedule.check);
    }
    checks
}

/// Returns one actor's writes. Its dice are sealed as a block, which runs only if the actor acts. The rest of the
/// round therefore sees what it wrote, and not what it rolled.
fn play_turn<'p>(
    evaluator: &mut Evaluator<'p>,
    id: DefId,
    body: &'p Body,
    turn: Turn<'_>,
    has_acted: &mut Option<Term>,
) -> Vec<OutcomeWrite<'p>> {
    let Turn { actor, mut gate } = turn;
    evaluator.graph.open_scope();
    let mut writes = actor.enter(evaluator, id, body, |evaluator, frame| {
        let mut passes = evaluator.eval_guards(frame);
        // Guards that need none of the actor's dice can decide whether the block runs at all.
        if !evaluator.graph.depends_on_open_scope(passes) {
            gate = evaluator.graph.and(gate, passes);
            passes = YES;
        }
        if let Some(has_acted) = has_acted {
            // If the gate can be a fault, the graph cannot drop it. But the first actor has reported that already.
            gate = if gate == *has_acted { NO } else { evaluator.graph.select(*has_acted, NO, gate) };
            *has_acted = evaluator.graph.or(*has_acted, gate);
        }
        if gate == NO { Vec::new() } else { play_clauses(evaluator, frame, passes, gate) }
    });
    // Sealing applies the gate to the results that depend on the actor's dice. The others need it here.
    let mut results: Vec<Term> = writes.iter().flat_map(|write| [write.active, write.amount]).collect();
    for result in &mut results {
        if !evaluator.graph.depends_on_open_scope(*result) {
            *result = evaluator.graph.select(gate, *result, NO);
        }
    }
    let overrun = evaluator.overrun_fault(evaluator.program.rulebook.definitions[id].span());
    evaluator.graph.seal(gate, &mut results, overrun);
    for (write, pair) in writes.iter_mut().zip(results.chunks(2)) {
        (write.active, write.amount) = (pair[0], pair[1]);
    }
    if let Some(story) = &mut evaluator.story {
        story.end_turn();
    }
    writes
}

/// Evaluates one actor's `set`s, `add`s and `say`s. `passes` is whether the guards that are not in `gate` pass.
fn play_clauses<'p>(
    evaluator: &mut Evaluator<'p>,
    frame: Frame<'p>,
    passes: Term,
    gate: Term,
) -> Vec<OutcomeWrite<'p>> {
    let clauses = &frame.body.clauses;
    // What the combat file says has happened is not narrated as if it were still to be rolled.
    let narrates =
        evaluator.story.is_some() && gate == YES && passes == YES && !sets_given_outcome(evaluator, frame);
    let mut writes = Vec::new();
    for clause in
        clauses.iter().filter(|clause| clause.place.is_some() || (narrates && clause.verb() == Verb::Say))
    {
        let applies = evaluator.eval_term(&clause.applies, frame);
        let applies = evaluator.graph.and(passes, applies);
        if applies == NO {
            continue;
        }
        let Some(place) = &clause.place else {
            if applies == YES {
                narrate_words(evaluator, clause, frame);
            }
            continue;
        };
        let is_set = clause.verb() == Verb::Set;
        let value = evaluator.eval(&clause.amount, frame);
        let amount = if is_set { evaluator.pack(place.id, &value) } else { value.term() };
        let may_be_set = clauses.iter().any(|other| is_set_of(other, place.id));
        for (is_this_slot, slot) in candidate_slots(evaluator, place, frame) {
            if is_set && is_given(evaluator, slot) {
                continue;
            }
            let active = evaluator.graph.and(applies, is_this_slot);
            let amount = evaluator.graph.select(active, amount, NO);
            if narrates && active == YES {
                narrate_write(evaluator, frame.body, clause, slot, &value);
            }
            // `active` is needed only if the step may also `set` this outcome. Keeping it in any other case would
            // stop equal states from merging.
            writes.push(OutcomeWrite { slot, clause, active: if may_be_set { active } else { NO }, amount });
        }
    }
    writes
}

fn is_set_of(clause: &Clause, outcome: DefId) -> bool {
    clause.verb() == Verb::Set && clause.place.as_ref().is_some_and(|place| place.id == outcome)
}

/// Whether any `set` of the frame's actor may be of an outcome that the combat file gives.
fn sets_given_outcome<'p>(evaluator: &mut Evaluator<'p>, frame: Frame<'p>) -> bool {
    if !evaluator.takes_outcomes {
        return false;
    }
    let mut found = false;
    for clause in &frame.body.clauses {
        let Some(place) = &clause.place else { continue };
        let slots = candidate_slots(evaluator, place, frame);
        found |= clause.verb() == Verb::Set && slots.iter().any(|(_, slot)| is_given(evaluator, *slot));
    }
    found
}

/// Returns each slot that a clause may write to, after the test that it is that one.
fn candidate_slots<'p>(
    evaluator: &mut Evaluator<'p>,
    place: &'p Access,
    frame: Frame<'p>,
) -> Vec<(Term, FactSlot)> {
    let Some(stored) = evaluator.program.checked[place.id].stored else { return Vec::new() };
    let owner = evaluator.eval_term(&place.owner, frame);
    let other = place.arguments.first().map_or(NO, |other| evaluator.eval_term(&other.expr, frame));
    let others = evaluator.candidates(stored.per.unwrap_or(Thing::Combat), other);
    let mut slots = Vec::new();
    for (is_owner, owner) in evaluator.candidates(stored.owner, owner) {
        if evaluator.spend(4 * others.len()) {
            for &(is_other, other) in &others {
                let is_this_slot = evaluator.graph.and(is_owner, is_other);
                slots.push((is_this_slot, FactSlot::new(evaluator.program, place.id, owner, other)));
            }
        }
    }
    slots
}
