//! Draws the values that the search gives to keys.

use super::dials::{Input, Shape};
use super::sketch::{Candidate, InputValue, KeyPath};
use super::vary::Varier;

impl Varier<'_> {
    pub(super) fn below(&mut self, count: usize) -> usize {
        self.dice.roll(count.max(1) as i64) as usize - 1
    }

    pub(super) fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub(super) fn any<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).cloned()
    }

    pub(super) fn weighted<T>(&mut self, items: impl IntoIterator<Item = (T, f64)>) -> Option<T> {
        let items: Vec<(T, f64)> = items.into_iter().filter(|(_, weight)| *weight > 0.0).collect();
        let mut left = self.dice.fraction() * items.iter().map(|(_, weight)| weight).sum::<f64>();
        let reached = |(_, weight): &(T, f64)| {
            left -= weight;
            left <= 0.0
        };
        items.into_iter().find(reached).map(|(item, _)| item)
    }

    /// How much a dial is worth turning.
    pub(super) fn interest(&self, dial: usize) -> f64 {
        self.guide.heat[dial].powi(2) + if self.dials.all[dial].is_common { 0.04 } else { 0.002 }
    }

    /// `place` is where it is to stand, if its neighbours are to be gone by.
    pub(super) fn value(
        &mut self,
        sketch: &Candidate,
        dial: &Input,
        place: Option<KeyPath>,
    ) -> Option<InputValue> {
        if !dial.is_list {
            return self.scalar(sketch, dial, place);
        }
        Some(InputValue::List((0..self.below(4)).filter_map(|_| self.scalar(sketch, dial, None)).collect()))
    }

    fn scalar(&mut self, sketch: &Candidate, dial: &Input, place: Option<KeyPath>) -> Option<InputValue> {
        let warmth = |word: &String| self.guide.words.get(word).map_or(0.0, |heat| heat * heat);
        Some(match &dial.shape {
            Shape::Flag => InputValue::Flag(self.percent(85)),
            Shape::Thing(thing) => InputValue::Thing(self.any(&sketch.all(*thing))?),
            Shape::Choice(options) => {
                let options: Vec<_> = options.iter().map(|it| (it.clone(), 0.05 + warmth(it))).collect();
                InputValue::Option(self.weighted(options)?)
            }
            Shape::Number { low, high, .. } => {
                let number = |value: &InputValue| {
                    if let InputValue::Number(number) = value { Some(*number) } else { None }
                };
                let now = place.and_then(|it| sketch.facts.get(&it)).and_then(number).unwrap_or(*low.max(&0));
                let others = sketch.facts.iter().filter(|(other, _)| Some(**other) != place).filter_map(
                    |(other, value)| {
                        let nearness = if place.is_some_and(|it| it.who == other.who) { 1.0 } else { 0.2 };
                        Some((number(value)?, nearness * self.interest(other.dial)))
                    },
                );
                let other = self.weighted(others.collect::<Vec<_>>()).unwrap_or(1);
                // A number beyond the bounds says nothing about the key, so it is drawn again.
                let mut draws = (0..4).map(|_| self.number(dial, [now, other], (*low, *high)));
                InputValue::Number(
                    draws.find(|it| (*low..=*high).contains(it)).unwrap_or(*high.min(&now).max(low)),
                )
            }
        })
    }

    /// Rules compare a number with one of their own, or with some multiple of `other`, another in the combat.
    fn number(&mut self, dial: &Input, [now, other]: [i64; 2], (low, high): (i64, i64)) -> i64 {
        let nudge = self.below(3) as i64 - 1;
        match self.below(100) {
            0..18 => self.mentioned() + nudge,
            18..24 => self.mentioned() * (self.mentioned() + nudge.abs()),
            24..32 => other + nudge,
            32..42 => other * (self.mentioned() + self.below(3) as i64),
            42..52 => other * self.dice.roll(10),
            52..60 => match self.any(&dial.seen.keys().collect::<Vec<_>>()) {
                Some(InputValue::Number(seen)) => *seen,
                _ => now + 1,
            },
            60..68 => now + nudge * self.dice.roll(3),
            68..72 => now * 2,
            72..88 => low.max(-5) + self.below(11) as i64,
            88..97 => low.max(0) + self.dice.roll(12) * self.dice.roll(10),
            _ if high - low <= 100 => high,
            _ => low,
        }
    }

    /// A number that a warm clause holds.
    fn mentioned(&mut self) -> i64 {
        let words = self.guide.words.iter();
        let numbers = words.filter_map(|(word, heat)| Some((word.parse::<i32>().ok()?.into(), heat * heat)));
        self.weighted(numbers).unwrap_or(1)
    }
}
