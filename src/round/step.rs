//! One step: each wave acts on the combat as it was, and then its `set`s and `add`s land together.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::actor::{Actor, Schedule};
use crate::check::{Access, Body, Clause, Moment, Type};
use crate::combat::FactSlot;
use crate::eval::{Evaluator, Fault, Frame, Value, owner};
use crate::layer::DefId;
use crate::syntax::ast::{Mark, Thing, Verb};
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

struct Write<'p> {
    slot: FactSlot,
    part: &'p Clause,
    active: Term,
    /// 0 unless it is active. For a `set`, it is packed.
    amount: Term,
}

/// Plays a step. Gives the terms that must not be faults.
pub fn play(evaluator: &mut Evaluator<'_>, id: DefId) -> Vec<Term> {
    let Some(body) = &evaluator.program.checked[id].body else { return Vec::new() };
    let cast = Schedule::of(evaluator, id, body);
    let mut checks = vec![cast.sound];
    for wave in cast.waves(evaluator) {
        let mut by_slot: IndexMap<FactSlot, Vec<Write<'_>>, FxBuildHasher> = IndexMap::default();
        for (gate, actor) in wave.into_iter().filter(|(gate, _)| *gate != NO) {
            for write in act(evaluator, id, body, gate, actor) {
                checks.extend([write.active, write.amount]);
                by_slot.entry(write.slot).or_default().push(write);
            }
        }
        let settle =
            |(slot, writes): (&FactSlot, &Vec<_>)| (*slot, settle(evaluator, *slot, writes, &mut checks));
        for (slot, term) in by_slot.iter().map(settle).collect::<Vec<_>>() {
            evaluator.write(slot, term);
        }
    }
    if evaluator.graph.interval(cast.sound).may_fail {
        spoil(evaluator, body, cast.sound);
    }
    checks
}

/// One actor's writes. Its dice are sealed into one toss, which is made only if the actor acts.
fn act<'p>(
    evaluator: &mut Evaluator<'p>,
    id: DefId,
    body: &'p Body,
    mut gate: Term,
    actor: &Actor,
) -> Vec<Write<'p>> {
    evaluator.graph.scope += 1;
    let mut writes = actor.enter(evaluator, id, body, |evaluator, frame| {
        let mut passes = evaluator.guards(frame);
        if !evaluator.graph.is_rolled_here(passes) {
            gate = evaluator.graph.and(gate, std::mem::replace(&mut passes, YES));
        }
        if gate == NO { Vec::new() } else { clauses(evaluator, frame, passes, gate) }
    });
    let mut results: Vec<Term> = writes.iter().flat_map(|write| [write.active, write.amount]).collect();
    for result in &mut results {
        if !evaluator.graph.is_rolled_here(*result) {
            *result = evaluator.graph.select(gate, *result, NO);
        }
    }
    let overrun = evaluator.overrun_at(evaluator.program.rulebook.definitions[id].span());
    evaluator.graph.seal(gate, &mut results, overrun);
    for (write, pair) in writes.iter_mut().zip(results.chunks(2)) {
        (write.active, write.amount) = (pair[0], pair[1]);
    }
    if let Some(story) = &mut evaluator.story {
        story.flush();
    }
    writes
}

fn clauses<'p>(evaluator: &mut Evaluator<'p>, frame: Frame<'p>, passes: Term, gate: Term) -> Vec<Write<'p>> {
    let parts = &frame.body.clauses;
    let mut writes = Vec::new();
    // What the file says happened is not told as if it were still to be rolled.
    let mut tells = evaluator.story.is_some() && gate == YES && passes == YES;
    if tells && evaluator.takes_outcomes {
        for (part, place) in parts.iter().filter_map(|part| Some((part, part.place.as_ref()?))) {
            tells &= !slots(evaluator, place, frame).iter().any(|(_, slot)| is_given(evaluator, part, *slot));
        }
    }
    for part in parts.iter().filter(|part| part.place.is_some() || (tells && part.verb() == Verb::Say)) {
        let applies = evaluator.term(&part.applies, frame);
        let applies = evaluator.graph.and(passes, applies);
        let Some(place) = part.place.as_ref().filter(|_| applies != NO) else {
            let words = part.words.as_ref().filter(|_| applies == YES);
            if let Some(words) = words.and_then(|words| evaluator.say(words, frame)) {
                tell(evaluator, words);
            }
            continue;
        };
        let value = evaluator.value(&part.amount, frame);
        let amount = if part.verb() == Verb::Set { evaluator.pack(place.id, &value) } else { value.term() };
        let sets = |other: &Clause| {
            other.verb() == Verb::Set && other.place.as_ref().is_some_and(|other| other.id == place.id)
        };
        let may_be_set = parts.iter().any(sets);
        for (is_it, slot) in slots(evaluator, place, frame) {
            if is_given(evaluator, part, slot) {
                continue;
            }
            let active = evaluator.graph.and(applies, is_it);
            let amount = evaluator.graph.select(active, amount, NO);
            if tells && active == YES {
                tell_write(evaluator, frame.body, part, slot, &value);
            }
            // Whether an `add` happened matters only beside a `set`, and would keep equal states apart.
            writes.push(Write { slot, part, active: if may_be_set { active } else { NO }, amount });
        }
    }
    writes
}

fn is_given(evaluator: &Evaluator<'_>, part: &Clause, slot: FactSlot) -> bool {
    part.verb() == Verb::Set && evaluator.takes_outcomes && evaluator.combat.given.contains_key(&slot)
}

/// The slots that a place may be, each with the test that it is that one.
fn slots<'p>(evaluator: &mut Evaluator<'p>, place: &'p Access, frame: Frame<'p>) -> Vec<(Term, FactSlot)> {
    let Some(stored) = evaluator.program.checked[place.id].stored else { return Vec::new() };
    let owner = evaluator.term(&place.owner, frame);
    let other = place.arguments.first().map_or(NO, |(other, _)| evaluator.term(other, frame));
    let others = evaluator.candidates(stored.per.unwrap_or(Thing::Combat), other);
    let mut slots = Vec::new();
    for (is_owner, owner) in evaluator.candidates(stored.owner, owner) {
        if evaluator.spend(4 * others.len()) {
            slots.extend(others.iter().map(|&(is_other, other)| {
                (
                    evaluator.graph.and(is_owner, is_other),
                    FactSlot::new(evaluator.program, place.id, owner, other),
                )
            }));
        }
    }
    slots
}

fn tell(evaluator: &mut Evaluator<'_>, words: String) {
    if let Some(story) = &mut evaluator.story {
        story.say(words);
    }
}

/// Tells a write whose author gave the step no words of its own.
fn tell_write(evaluator: &mut Evaluator<'_>, body: &Body, part: &Clause, slot: FactSlot, amount: &Value) {
    let outcome = &evaluator.program.rulebook.definitions[slot.id()];
    let of = evaluator.program.checked[slot.id()].signature.result;
    let has_words = |other: &Clause| other.verb() == Verb::Say && other.version.origin == part.version.origin;
    let is_idle = amount.term() == NO && (of == Type::FLAG || part.verb() == Verb::Add);
    if is_idle || outcome.has(Mark::Quiet) || body.clauses.iter().any(has_words) {
        return;
    }
    let Some(shown) = evaluator.show(amount, of) else { return };
    let (thing, index) = owner(evaluator.program, slot);
    let change = match part.verb() {
        _ if of == Type::FLAG => String::new(),
        Verb::Add if !shown.starts_with('-') => format!(" +{shown}"),
        _ => format!(" {shown}"),
    };
    let who = if thing == Thing::Combat {
        String::new()
    } else {
        format!("{}: ", evaluator.combat.name(thing, index))
    };
    tell(evaluator, format!("{who}{}{change}.", outcome.title()));
}

fn current(evaluator: &mut Evaluator<'_>, slot: FactSlot) -> Value {
    let span = evaluator.program.rulebook.definitions[slot.id()].span();
    evaluator.stored(slot.id(), slot.owner(), slot.other(), Moment::Now, span)
}

/// What an outcome becomes once a wave's writes have landed.
fn settle<'p>(
    evaluator: &mut Evaluator<'p>,
    slot: FactSlot,
    writes: &[Write<'p>],
    checks: &mut Vec<Term>,
) -> Term {
    let old = current(evaluator, slot);
    let (sets, adds): (Vec<_>, Vec<_>) = writes.iter().partition(|write| write.part.verb() == Verb::Set);
    let mut new = adds.iter().fold(old.clone(), |sum, add| {
        evaluator.combine(Op::Add, &sum, &Value::One(add.amount), add.part.span())
    });
    if !adds.is_empty() {
        new = limited(evaluator, slot, &old, new);
    }
    let new = evaluator.pack(slot.id(), &new);
    let added = adds.iter().fold(NO, |any, add| evaluator.graph.or(any, add.active));
    let (mut any, mut value) = (NO, NO);
    for set in &sets {
        let differs = evaluator.graph.compare(Op::Differ, value, set.amount);
        let differs = evaluator.graph.and(any, differs);
        let contested = evaluator.graph.or(added, differs);
        let contested = evaluator.graph.and(set.active, contested);
        value = evaluator.graph.select(set.active, set.amount, value);
        if contested != NO {
            let rival = adds.first().unwrap_or(&sets[0]).part.span();
            let fault = evaluator.fail(Fault::Contested(slot, rival, set.part.span()));
            value = evaluator.graph.select(contested, fault, value);
        }
        any = evaluator.graph.or(any, set.active);
    }
    checks.push(value);
    evaluator.graph.select(any, value, new)
}

/// Stops a sum at the outcome's `at most`. What was over the limit already is not cut.
fn limited(evaluator: &mut Evaluator<'_>, slot: FactSlot, old: &Value, sum: Value) -> Value {
    let rule = &evaluator.program.checked[slot.id()];
    let Some(limit) = &rule.limit else { return sum };
    let ends = [slot.owner(), slot.other()].map(|index| Term::Known(index as i64));
    evaluator.with_frame(slot.id(), limit, &ends[..=rule.signature.parameters.len()], |evaluator, frame| {
        limit.clauses.iter().filter(|part| part.verb() == Verb::AtMost).fold(sum, |sum, part| {
            let applies = evaluator.term(&part.applies, frame);
            let cap = evaluator.value(&part.amount, frame);
            let cap = evaluator.combine(Op::Max, &cap, old, part.span());
            let capped = evaluator.combine(Op::Min, &sum, &cap, part.span());
            evaluator.select(applies, capped, sum)
        })
    })
}

/// If it is not known who acts, then nothing that the step could write is known either.
fn spoil(evaluator: &mut Evaluator<'_>, body: &Body, sound: Term) {
    for place in body.clauses.iter().filter_map(|part| part.place.as_ref()) {
        for slot in super::carry::all_slots(evaluator.program, evaluator.combat, place.id) {
            if evaluator.spend(4) && !(evaluator.takes_outcomes && evaluator.combat.given.contains_key(&slot))
            {
                let old = current(evaluator, slot);
                let old = evaluator.pack(slot.id(), &old);
                let spoilt = evaluator.graph.then(sound, old);
                evaluator.write(slot, spoilt);
            }
        }
    }
}
