//! Generates random values for keys, favouring those that the changed clauses are likely to test for.

use std::ops::RangeInclusive;

use super::candidate::{Candidate, KeyPath};
use super::inputs::{Domain, Input};
use super::mutate::Mutator;
use super::value::InputValue;

/// How many times a number is drawn before one within its bounds is given up on.
const MAX_DRAWS: usize = 4;

/// What a new number may be derived from.
struct NumberHints {
    bounds: RangeInclusive<i64>,
    /// The key's present value.
    current: i64,
    /// Some other number in the same combat.
    other: i64,
}

impl Mutator<'_> {
    /// Returns a value for an input. If `path` says where it will go, a number is biased towards those around it.
    pub(super) fn random_value(
        &mut self,
        candidate: &Candidate,
        input: &Input,
        path: Option<KeyPath>,
    ) -> Option<InputValue> {
        if !input.is_list {
            return self.random_scalar(candidate, input, path);
        }
        let length = self.random.below(4);
        Some(InputValue::List(
            (0..length).filter_map(|_| self.random_scalar(candidate, input, None)).collect(),
        ))
    }

    fn random_scalar(
        &mut self,
        candidate: &Candidate,
        input: &Input,
        path: Option<KeyPath>,
    ) -> Option<InputValue> {
        match &input.domain {
            Domain::Flag => Some(InputValue::Flag(self.random.chance(85))),
            Domain::Thing(thing) => self.random.choose(&candidate.entities(*thing)).map(InputValue::Entity),
            Domain::Choice(options) => {
                let weighted = options.iter().map(|option| {
                    let relevance = self.guide.word_relevance(option);
                    (option, 0.05 + relevance * relevance)
                });
                self.random.choose_weighted(weighted).cloned().map(InputValue::Option)
            }
            &Domain::Number { low, high, .. } => {
                let current =
                    path.and_then(|path| candidate.facts.get(&path)?.as_number()).unwrap_or(low.max(0));
                let other = self.choose_other_number(candidate, path);
                let hints = NumberHints { bounds: low..=high, current, other };
                // Clamping would only pile draws up on the bounds, so a number outside them is drawn again.
                let mut draws = (0..MAX_DRAWS).map(|_| self.random_number(input, &hints));
                let number = draws.find(|number| hints.bounds.contains(number));
                Some(InputValue::Number(number.unwrap_or(current.min(high).max(low))))
            }
        }
    }

    /// Chooses a number of the candidate other than the one at `path`, favouring those with the same owner.
    fn choose_other_number(&mut self, candidate: &Candidate, path: Option<KeyPath>) -> i64 {
        let others = candidate.facts.iter().filter(|(other, _)| Some(**other) != path);
        let weighted: Vec<(i64, f64)> = others
            .filter_map(|(other, value)| {
                let closeness = if path.is_some_and(|path| path.owner == other.owner) { 1.0 } else { 0.2 };
                Some((value.as_number()?, closeness * self.input_weight(other.input)))
            })
            .collect();
        self.random.choose_weighted(weighted).unwrap_or(1)
    }

    /// Draws a number, which may be out of bounds. Rules compare a number with a constant, or with a multiple of
    /// another number, so most draws land on or beside such a threshold.
    fn random_number(&mut self, input: &Input, hints: &NumberHints) -> i64 {
        let NumberHints { current, other, .. } = *hints;
        let (low, high) = (*hints.bounds.start(), *hints.bounds.end());
        let nudge = self.random.below(3) as i64 - 1;
        match self.random.below(100) {
            // Near a constant of the rules, or a product of two.
            0..18 => self.choose_constant() + nudge,
            18..24 => self.choose_constant() * (self.choose_constant() + nudge.abs()),
            // Near the other number, or a multiple of it.
            24..32 => other + nudge,
            32..42 => other * (self.choose_constant() + self.random.below(3) as i64),
            42..52 => other * self.random.roll(10),
            // A value from an example.
            52..60 => {
                let examples: Vec<&InputValue> = input.example_values.keys().collect();
                self.random.choose(&examples).and_then(InputValue::as_number).unwrap_or(current + 1)
            }
            // Near the present value, or double it.
            60..68 => current + nudge * self.random.roll(3),
            68..72 => current * 2,
            // Any small number, any middling one, or a bound.
            72..88 => low.max(-5) + self.random.below(11) as i64,
            88..97 => low.max(0) + self.random.roll(12) * self.random.roll(10),
            _ if high - low <= 100 => high,
            _ => low,
        }
    }

    /// Chooses a number that occurs in a relevant clause.
    fn choose_constant(&mut self) -> i64 {
        let constants = self.guide.words.iter().filter_map(|(word, relevance)| {
            Some((i64::from(word.parse::<i32>().ok()?), relevance * relevance))
        });
        self.random.choose_weighted(constants).unwrap_or(1)
    }
}
