//! One step: each wave acts on the combat as it was, and then its `set`s and `add`s land together.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::actor::{Actor, Cast};
use crate::check::{Access, Body, Id, Moment, Part, Type};
use crate::combat::Slot;
use crate::eval::{Fault, Frame, Value, Walker, owner};
use crate::syntax::ast::{Mark, Thing, Verb};
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

struct Write<'p> {
    slot: Slot,
    part: &'p Part,
    active: Term,
    /// 0 unless it is active. For a `set`, it is packed.
    amount: Term,
}

/// Plays a step. Gives the terms that must not be faults.
pub fn play(walker: &mut Walker<'_>, id: Id) -> Vec<Term> {
    let Some(body) = &walker.program.rules[id].body else { return Vec::new() };
    let cast = Cast::of(walker, id, body);
    let mut checks = vec![cast.sound];
    for wave in cast.waves(walker) {
        let mut by_slot: IndexMap<Slot, Vec<Write<'_>>, FxBuildHasher> = IndexMap::default();
        for (gate, actor) in wave.into_iter().filter(|(gate, _)| *gate != NO) {
            for write in act(walker, id, body, gate, actor) {
                checks.extend([write.active, write.amount]);
                by_slot.entry(write.slot).or_default().push(write);
            }
        }
        let settle = |(slot, writes): (&Slot, &Vec<_>)| (*slot, settle(walker, *slot, writes, &mut checks));
        for (slot, term) in by_slot.iter().map(settle).collect::<Vec<_>>() {
            walker.write(slot, term);
        }
    }
    if walker.graph.extent(cast.sound).may_fail {
        spoil(walker, body, cast.sound);
    }
    checks
}

/// One actor's writes. Its dice are sealed into one toss, which is made only if the actor acts.
fn act<'p>(walker: &mut Walker<'p>, id: Id, body: &'p Body, mut gate: Term, actor: &Actor) -> Vec<Write<'p>> {
    walker.graph.scope += 1;
    let mut writes = actor.enter(walker, id, body, |walker, frame| {
        let mut passes = walker.guards(frame);
        if !walker.graph.is_rolled_here(passes) {
            gate = walker.graph.and(gate, std::mem::replace(&mut passes, YES));
        }
        if gate == NO { Vec::new() } else { clauses(walker, frame, passes, gate) }
    });
    let mut results: Vec<Term> = writes.iter().flat_map(|write| [write.active, write.amount]).collect();
    for result in &mut results {
        if !walker.graph.is_rolled_here(*result) {
            *result = walker.graph.select(gate, *result, NO);
        }
    }
    let overrun = walker.overrun_at(walker.program.book.definitions[id].span());
    walker.graph.seal(gate, &mut results, overrun);
    for (write, pair) in writes.iter_mut().zip(results.chunks(2)) {
        (write.active, write.amount) = (pair[0], pair[1]);
    }
    if let Some(story) = &mut walker.story {
        story.flush();
    }
    writes
}

fn clauses<'p>(walker: &mut Walker<'p>, frame: Frame<'p>, passes: Term, gate: Term) -> Vec<Write<'p>> {
    let parts = &frame.body.parts;
    let mut writes = Vec::new();
    // What the file says happened is not told as if it were still to be rolled.
    let mut tells = walker.story.is_some() && gate == YES && passes == YES;
    if tells && walker.takes_outcomes {
        for (part, place) in parts.iter().filter_map(|part| Some((part, part.place.as_ref()?))) {
            tells &= !slots(walker, place, frame).iter().any(|(_, slot)| is_given(walker, part, *slot));
        }
    }
    for part in parts.iter().filter(|part| part.place.is_some() || (tells && part.verb() == Verb::Say)) {
        let applies = walker.term(&part.applies, frame);
        let applies = walker.graph.and(passes, applies);
        let Some(place) = part.place.as_ref().filter(|_| applies != NO) else {
            let words = part.words.as_ref().filter(|_| applies == YES);
            if let Some(words) = words.and_then(|words| walker.say(words, frame)) {
                tell(walker, words);
            }
            continue;
        };
        let value = walker.value(&part.amount, frame);
        let amount = if part.verb() == Verb::Set { walker.pack(place.id, &value) } else { value.term() };
        let sets = |other: &Part| {
            other.verb() == Verb::Set && other.place.as_ref().is_some_and(|other| other.id == place.id)
        };
        let may_be_set = parts.iter().any(sets);
        for (is_it, slot) in slots(walker, place, frame) {
            if is_given(walker, part, slot) {
                continue;
            }
            let active = walker.graph.and(applies, is_it);
            let amount = walker.graph.select(active, amount, NO);
            if tells && active == YES {
                tell_write(walker, frame.body, part, slot, &value);
            }
            // Whether an `add` happened matters only beside a `set`, and would keep equal states apart.
            writes.push(Write { slot, part, active: if may_be_set { active } else { NO }, amount });
        }
    }
    writes
}

fn is_given(walker: &Walker<'_>, part: &Part, slot: Slot) -> bool {
    part.verb() == Verb::Set && walker.takes_outcomes && walker.combat.given.contains_key(&slot)
}

/// The slots that a place may be, each with the test that it is that one.
fn slots<'p>(walker: &mut Walker<'p>, place: &'p Access, frame: Frame<'p>) -> Vec<(Term, Slot)> {
    let Some(stored) = walker.program.rules[place.id].stored else { return Vec::new() };
    let owner = walker.term(&place.owner, frame);
    let other = place.arguments.first().map_or(NO, |(other, _)| walker.term(other, frame));
    let others = walker.candidates(stored.per.unwrap_or(Thing::Combat), other);
    let mut slots = Vec::new();
    for (is_owner, owner) in walker.candidates(stored.owner, owner) {
        if walker.spend(4 * others.len()) {
            slots.extend(others.iter().map(|&(is_other, other)| {
                (walker.graph.and(is_owner, is_other), Slot::new(walker.program, place.id, owner, other))
            }));
        }
    }
    slots
}

fn tell(walker: &mut Walker<'_>, words: String) {
    if let Some(story) = &mut walker.story {
        story.say(words);
    }
}

/// Tells a write whose author gave the step no words of its own.
fn tell_write(walker: &mut Walker<'_>, body: &Body, part: &Part, slot: Slot, amount: &Value) {
    let outcome = &walker.program.book.definitions[slot.id()];
    let of = walker.program.rules[slot.id()].signature.result;
    let has_words = |other: &Part| other.verb() == Verb::Say && other.version.origin == part.version.origin;
    let is_idle = amount.term() == NO && (of == Type::FLAG || part.verb() == Verb::Add);
    if is_idle || outcome.has(Mark::Quiet) || body.parts.iter().any(has_words) {
        return;
    }
    let Some(shown) = walker.show(amount, of) else { return };
    let (thing, index) = owner(walker.program, slot);
    let change = match part.verb() {
        _ if of == Type::FLAG => String::new(),
        Verb::Add if !shown.starts_with('-') => format!(" +{shown}"),
        _ => format!(" {shown}"),
    };
    let who = if thing == Thing::Combat {
        String::new()
    } else {
        format!("{}: ", walker.combat.name(thing, index))
    };
    tell(walker, format!("{who}{}{change}.", outcome.title()));
}

fn current(walker: &mut Walker<'_>, slot: Slot) -> Value {
    let span = walker.program.book.definitions[slot.id()].span();
    walker.stored(slot.id(), slot.owner(), slot.other(), Moment::Now, span)
}

/// What an outcome becomes once a wave's writes have landed.
fn settle<'p>(walker: &mut Walker<'p>, slot: Slot, writes: &[Write<'p>], checks: &mut Vec<Term>) -> Term {
    let old = current(walker, slot);
    let (sets, adds): (Vec<_>, Vec<_>) = writes.iter().partition(|write| write.part.verb() == Verb::Set);
    let mut new = adds.iter().fold(old.clone(), |sum, add| {
        walker.combine(Op::Add, &sum, &Value::One(add.amount), add.part.span())
    });
    if !adds.is_empty() {
        new = limited(walker, slot, &old, new);
    }
    let new = walker.pack(slot.id(), &new);
    let added = adds.iter().fold(NO, |any, add| walker.graph.or(any, add.active));
    let (mut any, mut value) = (NO, NO);
    for set in &sets {
        let differs = walker.graph.compare(Op::Differ, value, set.amount);
        let differs = walker.graph.and(any, differs);
        let contested = walker.graph.or(added, differs);
        let contested = walker.graph.and(set.active, contested);
        value = walker.graph.select(set.active, set.amount, value);
        if contested != NO {
            let rival = adds.first().unwrap_or(&sets[0]).part.span();
            let fault = walker.fail(Fault::Contested(slot, rival, set.part.span()));
            value = walker.graph.select(contested, fault, value);
        }
        any = walker.graph.or(any, set.active);
    }
    checks.push(value);
    walker.graph.select(any, value, new)
}

/// Stops a sum at the outcome's `at most`. What was over the limit already is not cut.
fn limited(walker: &mut Walker<'_>, slot: Slot, old: &Value, sum: Value) -> Value {
    let rule = &walker.program.rules[slot.id()];
    let Some(limit) = &rule.limit else { return sum };
    let ends = [slot.owner(), slot.other()].map(|index| Term::Known(index as i64));
    walker.with_frame(slot.id(), limit, &ends[..=rule.signature.parameters.len()], |walker, frame| {
        limit.parts.iter().filter(|part| part.verb() == Verb::AtMost).fold(sum, |sum, part| {
            let applies = walker.term(&part.applies, frame);
            let cap = walker.value(&part.amount, frame);
            let cap = walker.combine(Op::Max, &cap, old, part.span());
            let capped = walker.combine(Op::Min, &sum, &cap, part.span());
            walker.select(applies, capped, sum)
        })
    })
}

/// If it is not known who acts, then nothing that the step could write is known either.
fn spoil(walker: &mut Walker<'_>, body: &Body, sound: Term) {
    for place in body.parts.iter().filter_map(|part| part.place.as_ref()) {
        for slot in super::carry::all_slots(walker.program, walker.combat, place.id) {
            if walker.spend(4) && !(walker.takes_outcomes && walker.combat.given.contains_key(&slot)) {
                let old = current(walker, slot);
                let old = walker.pack(slot.id(), &old);
                let spoilt = walker.graph.then(sound, old);
                walker.write(slot, spoilt);
            }
        }
    }
}
