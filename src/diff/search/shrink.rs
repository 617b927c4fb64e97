//! Minimises a witness: applies one simplification after another, and keeps each that preserves the difference.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::candidate::{Candidate, KeyPath};
use super::inputs::{Domain, Inputs};
use super::probe::{Prober, Witness};
use super::value::{Entity, InputValue};
use crate::budget::Budget;

/// How many smaller combats one phase of shrinking may probe.
const MAX_PROBES: u64 = 1_200;
/// The work that those probes may take together.
const MAX_WORK: u64 = 400_000_000;
/// Moves of a number up to this size are all tried. Larger ones are tried by halving.
const SMALL_MOVE: i64 = 6;

/// Returns a sort key that is lower for a better witness: the clearest difference, then the fewest warnings, and then
/// the smallest combat.
pub fn rank(witness: &Witness, inputs: &Inputs) -> impl Ord + use<> {
    let Candidate { members, facts, rounds } = &witness.candidate;
    let units = members.iter().filter(|member| member.is_troops()).count();
    let distance: i64 =
        shrinkable_numbers(&witness.candidate, inputs).map(|number| (number.value - number.goal).abs()).sum();
    (Reverse(witness.difference), witness.warnings, units, members.len(), *rounds, facts.len(), distance)
}

/// Shrinks a witness until nothing more helps, or the budgets run out.
pub fn shrink(prober: &Prober<'_>, witness: Witness) -> Witness {
    // A listed fighter inherits the required keys from its troops, so it can do without them.
    let is_optional = |path: &KeyPath| {
        !prober.inputs.all[path.input].is_required
            || matches!(path.owner, Entity::Member(member) if !member.is_troops())
    };
    let mut shrinker = Shrinker::new(prober, witness);
    loop {
        let before = shrinker.best.candidate.clone();
        shrinker.reduce_rounds();
        shrinker.remove_members();
        shrinker.remove_keys(is_optional);
        shrinker.shrink_numbers();
        shrinker.normalize_options();
        // The two costly passes run only when the cheap ones are stuck.
        if shrinker.best.candidate == before
            && !shrinker.shrink_number_pairs()
            && !shrinker.trade_for_number()
        {
            break;
        }
    }
    // Required keys go last, with new budgets, because any of the other changes may bring them into play.
    let mut shrinker = Shrinker::new(prober, shrinker.best);
    shrinker.remove_keys(|_| true);
    shrinker.best
}

/// A number in a candidate that is not yet as simple as it could be.
#[derive(Clone, Copy)]
struct ShrinkableNumber {
    path: KeyPath,
    value: i64,
    goal: i64,
}

/// The goal of a required key or a target number is its typical value. Any other number's is as near 0 as it can be.
fn shrinkable_numbers(candidate: &Candidate, inputs: &Inputs) -> impl Iterator<Item = ShrinkableNumber> {
    candidate.facts.iter().filter_map(|(path, value)| {
        let input = &inputs.all[path.input];
        let value = value.as_number()?;
        let Domain::Number { low, high, is_target } = input.domain else { return None };
        let goal = match input.typical() {
            Some(InputValue::Number(typical)) if input.is_required || is_target => typical,
            _ => 0.clamp(low, high),
        };
        (value != goal).then_some(ShrinkableNumber { path: *path, value, goal })
    })
}

impl ShrinkableNumber {
    /// The values to try, from the goal back towards the present value.
    fn simpler_values(self) -> impl Iterator<Item = i64> {
        let gap = self.goal - self.value;
        let large_moves = std::iter::successors(Some(gap), |size| Some(size / 2))
            .take_while(|size| size.abs() > SMALL_MOVE);
        let small_moves = (1..=gap.abs().min(SMALL_MOVE)).rev().map(move |size| size * gap.signum());
        large_moves.chain(small_moves).map(move |size| self.value + size)
    }
}

struct Shrinker<'a> {
    prober: &'a Prober<'a>,
    best: Witness,
    /// The candidates that have been probed, none of which is probed again.
    seen: FxHashSet<Candidate>,
    probes: Budget,
    work: Budget,
}

impl<'a> Shrinker<'a> {
    fn new(prober: &'a Prober<'a>, best: Witness) -> Self {
        let work = Budget::new(MAX_WORK * u64::from(prober.options.effort));
        Self { prober, best, seen: FxHashSet::default(), probes: Budget::new(MAX_PROBES), work }
    }

    /// Applies a change to the best witness, and keeps it if the difference is as clear and there are no more
    /// warnings. Returns whether it was kept.
    fn attempt(&mut self, change: impl FnOnce(&mut Candidate)) -> bool {
        let mut candidate = self.best.candidate.clone();
        change(&mut candidate);
        let is_repeat = candidate == self.best.candidate || self.seen.contains(&candidate);
        if is_repeat || self.work.remaining() == 0 || self.probes.spend(1).is_err() {
            return false;
        }
        self.seen.insert(candidate.clone());
        let Some(witness) = self.prober.probe(candidate).charge_to(&mut self.work) else { return false };
        let is_as_good = witness.difference >= self.best.difference && witness.warnings <= self.best.warnings;
        if is_as_good {
            self.best = witness;
        }
        is_as_good
    }

    fn reduce_rounds(&mut self) {
        for rounds in 0..self.best.candidate.rounds {
            if self.attempt(|candidate| candidate.rounds = rounds) {
                break;
            }
        }
    }

    /// Tries to remove each unit, and then each listed fighter.
    fn remove_members(&mut self) {
        let mut members: Vec<_> = self.best.candidate.members.iter().copied().collect();
        members.sort_by_key(|member| member.fighter);
        for member in members {
            self.attempt(|candidate| candidate.remove_member(member));
            // A listed fighter may matter only for its numbers, which its troops can have instead.
            self.attempt(|candidate| {
                let owner = Entity::Member(member.troops());
                let moved: Vec<_> = candidate
                    .facts
                    .iter()
                    .filter(|(path, value)| {
                        path.owner == Entity::Member(member) && value.as_number().is_some()
                    })
                    .map(|(path, value)| (KeyPath { owner, ..*path }, value.clone()))
                    .collect();
                candidate.facts.extend(moved);
                candidate.remove_member(member);
            });
        }
    }

    /// Tries to remove each key from all its owners at once, since its values may cancel out, and then from one owner
    /// at a time. Of a list that has to stay, it tries to remove one item.
    fn remove_keys(&mut self, is_removable: impl Fn(&KeyPath) -> bool) {
        let paths: Vec<KeyPath> =
            self.best.candidate.facts.keys().rev().copied().filter(&is_removable).collect();
        for path in &paths {
            self.attempt(|candidate| {
                candidate.facts.retain(|other, _| other.input != path.input || !is_removable(other));
            });
        }
        for path in paths {
            self.attempt(|candidate| candidate.unset(path));
            let Some(InputValue::List(items)) = self.best.candidate.facts.get(&path).cloned() else {
                continue;
            };
            for index in 0..items.len() {
                let shorter = InputValue::List([&items[..index], &items[index + 1..]].concat());
                if self.attempt(|candidate| candidate.set(path, shorter)) {
                    break;
                }
            }
        }
    }

    fn shrink_numbers(&mut self) {
        let numbers: Vec<_> = shrinkable_numbers(&self.best.candidate, self.prober.inputs).collect();
        for number in numbers {
            for value in number.simpler_values() {
                if self.attempt(|candidate| candidate.set(number.path, InputValue::Number(value))) {
                    break;
                }
            }
        }
    }

    /// Tries the typical option in place of each chosen one.
    fn normalize_options(&mut self) {
        let inputs = self.prober.inputs;
        for (path, value) in self.best.candidate.facts.clone() {
            let typical = if path.input == inputs.engages {
                Some(InputValue::front_arc())
            } else {
                inputs.all[path.input].typical()
            };
            if let (InputValue::Option(_), Some(typical)) = (value, typical) {
                self.attempt(|candidate| candidate.set(path, typical));
            }
        }
    }

    /// Tries to shrink two numbers together, since a product or a comparison may stop either from moving alone.
    /// Returns true at the first success.
    fn shrink_number_pairs(&mut self) -> bool {
        let numbers: Vec<_> = shrinkable_numbers(&self.best.candidate, self.prober.inputs).collect();
        for first in &numbers {
            let first_value = first.value + (first.goal - first.value).signum();
            for second in numbers.iter().filter(|second| second.path != first.path) {
                for second_value in second.simpler_values() {
                    let shrink_both = |candidate: &mut Candidate| {
                        candidate.set(first.path, InputValue::Number(first_value));
                        candidate.set(second.path, InputValue::Number(second_value));
                    };
                    if self.attempt(shrink_both) {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Tries to remove a member or an optional key, in return for a larger number elsewhere. Returns true at the
    /// first success.
    fn trade_for_number(&mut self) -> bool {
        let original = self.best.candidate.clone();
        for member in &original.members {
            let mut smaller = original.clone();
            smaller.remove_member(*member);
            if self.attempt_with_larger_number(&smaller) {
                return true;
            }
        }
        let inputs = self.prober.inputs;
        for path in original.facts.keys().filter(|path| !inputs.all[path.input].is_required) {
            let mut smaller = original.clone();
            smaller.unset(*path);
            if self.attempt_with_larger_number(&smaller) {
                return true;
            }
        }
        false
    }

    /// Attempts `base` with each of its optional numbers raised in turn. Returns true at the first success.
    fn attempt_with_larger_number(&mut self, base: &Candidate) -> bool {
        let inputs = self.prober.inputs;
        for number in
            shrinkable_numbers(base, inputs).filter(|number| !inputs.all[number.path.input].is_required)
        {
            for value in [number.value + 1, number.value * 3] {
                let raise = |candidate: &mut Candidate| {
                    candidate.clone_from(base);
                    candidate.set(number.path, InputValue::Number(value));
                };
                if self.attempt(raise) {
                    return true;
                }
            }
        }
        false
    }
}
