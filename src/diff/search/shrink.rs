//! Makes a combat smaller for as long as the rulesets still decide it differently.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::dials::{Inputs, Shape};
use super::probe::{Prober, Witness};
use super::sketch::{Candidate, InputValue, KeyPath, Who};

/// How many smaller combats are tried, and the work that they may take together.
const TRIES: usize = 1_200;
const WORK: u64 = 400_000_000;

struct Shrinker<'a> {
    prober: &'a Prober<'a>,
    best: Witness,
    tried: FxHashSet<Candidate>,
    work: u64,
}

/// Lower is better: the most telling, with the fewest warnings, and then the smallest.
pub fn rank(witness: &Witness, dials: &Inputs) -> impl Ord + use<> {
    let Candidate { members, facts, rounds } = &witness.sketch;
    let units = members.iter().filter(|member| member.fighter == 0).count();
    let distance: i64 = numbers(&witness.sketch, dials).map(|(_, now, goal)| (now - goal).abs()).sum();
    (Reverse(witness.difference), witness.warnings, units, members.len(), *rounds, facts.len(), distance)
}

/// Each number with what it is and where it should head: a key that must be given for its usual value, and any
/// other for nothing.
fn numbers<'a>(sketch: &'a Candidate, dials: &'a Inputs) -> impl Iterator<Item = (KeyPath, i64, i64)> + 'a {
    sketch.facts.iter().filter_map(|(place, value)| {
        let dial = &dials.all[place.dial];
        let (InputValue::Number(now), Shape::Number { low, high, is_target }) = (value, &dial.shape) else {
            return None;
        };
        let goal = match dial.typical() {
            Some(InputValue::Number(typical)) if dial.is_needed || *is_target => typical,
            _ => 0.clamp(*low, *high),
        };
        Some((*place, *now, goal)).filter(|_| *now != goal)
    })
}

/// Numbers on the way to a goal, the nearest to it first.
fn towards(now: i64, goal: i64) -> impl Iterator<Item = i64> {
    let leaps = std::iter::successors(Some(goal - now), |gap| Some(gap / 2)).take_while(|gap| gap.abs() > 6);
    let steps = (1..=(goal - now).abs().min(6)).rev().map(move |step| step * (goal - now).signum());
    leaps.chain(steps).map(move |gap| now + gap)
}

pub fn shrink(prober: &Prober<'_>, witness: Witness) -> Witness {
    let mut shrinker = Shrinker { prober, best: witness, tried: FxHashSet::default(), work: 0 };
    let dials = prober.dials;
    loop {
        let before = shrinker.best.sketch.clone();
        shrinker.shorten();
        shrinker.dismiss();
        shrinker.erase(|place| {
            !dials.all[place.dial].is_needed || matches!(place.who, Who::Member(it) if it.fighter > 0)
        });
        shrinker.lower();
        shrinker.simplify();
        if shrinker.best.sketch == before && !shrinker.lower_pairs() && !shrinker.trade() {
            break;
        }
    }
    // Keys with no default go last, because each of the other changes may bring them into play.
    shrinker.tried.clear();
    shrinker.work = 0;
    shrinker.erase(|_| true);
    shrinker.best
}

impl Shrinker<'_> {
    /// Keeps a change if it leaves a combat that is as telling.
    fn attempt(&mut self, change: impl FnOnce(&mut Candidate)) -> bool {
        let mut sketch = self.best.sketch.clone();
        change(&mut sketch);
        let is_spent = self.tried.len() >= TRIES || self.work >= WORK * u64::from(self.prober.options.effort);
        if is_spent || sketch == self.best.sketch || !self.tried.insert(sketch.clone()) {
            return false;
        }
        let is_as_good =
            |it: &Witness| it.difference >= self.best.difference && it.warnings <= self.best.warnings;
        let smaller = self.prober.probe(sketch, &mut self.work).filter(is_as_good);
        smaller.map(|smaller| self.best = smaller).is_some()
    }

    fn shorten(&mut self) {
        (0..self.best.sketch.rounds).any(|rounds| self.attempt(|sketch| sketch.rounds = rounds));
    }

    fn dismiss(&mut self) {
        let mut members: Vec<_> = self.best.sketch.members.iter().copied().collect();
        members.sort_by_key(|member| member.fighter);
        for member in members {
            self.attempt(|sketch| sketch.dismiss(member));
            // A listed fighter may matter only for its numbers, which its troops can have instead.
            self.attempt(|sketch| {
                let own = sketch.facts.iter().filter(|(place, value)| {
                    place.who == Who::Member(member) && matches!(value, InputValue::Number(_))
                });
                let who = Who::Member(member.troops());
                let moved: Vec<_> = own.map(|(place, it)| (KeyPath { who, ..*place }, it.clone())).collect();
                sketch.facts.extend(moved);
                sketch.dismiss(member);
            });
        }
    }

    /// Takes out a key wherever it stands, since it may cancel itself, and then from one place at a time.
    fn erase(&mut self, may_go: impl Fn(&KeyPath) -> bool) {
        let places: Vec<KeyPath> = self.best.sketch.facts.keys().rev().copied().filter(&may_go).collect();
        for place in &places {
            self.attempt(|sketch| sketch.facts.retain(|other, _| other.dial != place.dial || !may_go(other)));
        }
        for place in &places {
            self.attempt(|sketch| drop(sketch.facts.remove(place)));
            if let Some(InputValue::List(items)) = self.best.sketch.facts.get(place).cloned() {
                let less = |at| InputValue::List([&items[..at], &items[at + 1..]].concat());
                (0..items.len()).any(|at| self.attempt(|sketch| drop(sketch.facts.insert(*place, less(at)))));
            }
        }
    }

    fn set(&mut self, numbers: &[(KeyPath, i64)]) -> bool {
        self.attempt(|sketch| {
            sketch.facts.extend(numbers.iter().map(|(place, it)| (*place, InputValue::Number(*it))))
        })
    }

    fn lower(&mut self) {
        for (place, now, goal) in numbers(&self.best.sketch, self.prober.dials).collect::<Vec<_>>() {
            towards(now, goal).any(|number| self.set(&[(place, number)]));
        }
    }

    /// Puts the usual option in place of one that makes no difference.
    fn simplify(&mut self) {
        let dials = self.prober.dials;
        for (place, value) in self.best.sketch.facts.clone() {
            let usual = if place.dial == dials.engages {
                Some(InputValue::front())
            } else {
                dials.all[place.dial].typical()
            };
            if let (InputValue::Option(_), Some(usual)) = (value, usual) {
                self.attempt(|sketch| drop(sketch.facts.insert(place, usual)));
            }
        }
    }

    /// Gives up a member or a key in return for a larger number elsewhere.
    fn trade(&mut self) -> bool {
        let (sketch, dials) = (self.best.sketch.clone(), self.prober.dials);
        let less = |change: &dyn Fn(&mut Candidate)| {
            let mut less = sketch.clone();
            change(&mut less);
            less
        };
        let members = sketch.members.iter().map(|member| less(&|it| it.dismiss(*member)));
        let keys = sketch.facts.keys().filter(|place| !dials.all[place.dial].is_needed);
        let mut lesser = members.chain(keys.map(|place| less(&|it| drop(it.facts.remove(place)))));
        lesser.any(|less| {
            let optional = numbers(&less, dials).filter(|(place, ..)| !dials.all[place.dial].is_needed);
            let mut raised = optional.flat_map(|(place, now, _)| [(place, now + 1), (place, now * 3)]);
            raised.any(|(place, number)| {
                self.attempt(|sketch| {
                    sketch.clone_from(&less);
                    sketch.facts.insert(place, InputValue::Number(number));
                })
            })
        })
    }

    /// Two numbers may hold each other up, as a product or a comparison does.
    fn lower_pairs(&mut self) -> bool {
        let all: Vec<_> = numbers(&self.best.sketch, self.prober.dials).collect();
        all.iter().any(|&(first, now, goal)| {
            let step = (first, now + (goal - now).signum());
            let mut others = all.iter().filter(|(second, ..)| *second != first);
            others.any(|&(second, now, goal)| {
                towards(now, goal).any(|number| self.set(&[step, (second, number)]))
            })
        })
    }
}
