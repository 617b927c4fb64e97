//! Random choices, drawn from a seeded stream of dice.

use crate::tape::Dice;

/// Every method draws exactly once, even when there is nothing to choose from.
pub struct Random(Dice);

impl Random {
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Dice::new(seed, stream))
    }

    /// Returns a number in `1..=faces`.
    pub fn roll(&mut self, faces: i64) -> i64 {
        self.0.roll(faces)
    }

    /// Returns a number in `0..count`, or 0 if `count` is 0.
    pub fn below(&mut self, count: usize) -> usize {
        self.roll(count.max(1) as i64) as usize - 1
    }

    /// Returns true `percent` times in a hundred.
    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    /// Chooses an item uniformly.
    pub fn choose<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).cloned()
    }

    /// Chooses an item with a probability that is proportional to its weight.
    pub fn choose_weighted<T>(&mut self, items: impl IntoIterator<Item = (T, f64)>) -> Option<T> {
        let items: Vec<(T, f64)> = items.into_iter().filter(|(_, weight)| *weight > 0.0).collect();
        let mut remaining = self.0.fraction() * items.iter().map(|(_, weight)| weight).sum::<f64>();
        for (item, weight) in items {
            remaining -= weight;
            if remaining <= 0.0 {
                return Some(item);
            }
        }
        None
    }
}
