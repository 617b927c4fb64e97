//! Discrete probability distributions, with exact fractions.

use std::cell::Cell;
use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::One;

thread_local! {
    /// How many more outcomes may be visited. At 0, the rest are dropped.
    pub static BUDGET: Cell<u64> = const { Cell::new(0) };
}

/// Takes one from the budget. Returns false if it was already used up.
fn spend() -> bool {
    BUDGET.replace(BUDGET.get().saturating_sub(1)) > 0
}

#[derive(Clone)]
pub struct Distribution<T> {
    pub chances: BTreeMap<T, BigRational>,
}

impl<T: Ord + Clone> Distribution<T> {
    fn empty() -> Self {
        Self { chances: BTreeMap::new() }
    }

    pub fn certain(outcome: T) -> Self {
        Self { chances: [(outcome, BigRational::one())].into() }
    }

    pub fn uniform(outcomes: Vec<T>) -> Self {
        let each = BigRational::new(1.into(), outcomes.len().into());
        let mut all = Self::empty();
        for outcome in outcomes {
            all.add(outcome, each.clone());
        }
        all
    }

    fn add(&mut self, outcome: T, chance: BigRational) {
        self.chances.entry(outcome).and_modify(|sum| *sum += &chance).or_insert(chance);
    }

    /// Replaces each outcome with the distribution that `next` gives for it, whose dice are independent.
    pub fn flat_map<U: Ord + Clone>(&self, mut next: impl FnMut(&T) -> Distribution<U>) -> Distribution<U> {
        let mut all = Distribution::empty();
        for (outcome, chance) in self.chances.iter().take_while(|_| spend()) {
            if chance.is_one() {
                return next(outcome);
            }
            for (result, share) in next(outcome).chances.into_iter().take_while(|_| spend()) {
                all.add(result, chance * share);
            }
        }
        all
    }

    pub fn map<U: Ord + Clone>(&self, change: impl Fn(&T) -> U) -> Distribution<U> {
        let mut all = Distribution::empty();
        for (outcome, chance) in self.chances.iter().take_while(|_| spend()) {
            all.add(change(outcome), chance.clone());
        }
        all
    }

    /// The joint distribution of independent parts, in their order.
    pub fn joint(parts: impl IntoIterator<Item = Self>) -> Distribution<Vec<T>> {
        parts.into_iter().fold(Distribution::certain(Vec::new()), |so_far, part| {
            so_far.flat_map(|earlier| part.map(|outcome| earlier.iter().chain([outcome]).cloned().collect()))
        })
    }

    /// The only outcome of a distribution with no dice, or the default if the budget ran out.
    pub fn into_certain(self) -> T
    where
        T: Default,
    {
        assert!(self.chances.len() <= 1);
        self.chances.into_keys().next().unwrap_or_default()
    }
}
