//! Every way that something can come out, each with its chance as a fraction.

use std::cell::Cell;
use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::One;

thread_local! {
    /// The outcomes that may still be gone through. At 0, the rest are dropped.
    pub static BUDGET: Cell<u64> = const { Cell::new(0) };
}

fn spend() -> bool {
    BUDGET.replace(BUDGET.get().saturating_sub(1)) > 0
}

#[derive(Clone)]
pub struct Chances<T>(pub BTreeMap<T, BigRational>);

impl<T: Ord + Clone> Chances<T> {
    pub fn certain(outcome: T) -> Self {
        Self([(outcome, BigRational::one())].into())
    }

    pub fn evenly(outcomes: Vec<T>) -> Self {
        let (mut all, each) = (Self(BTreeMap::new()), BigRational::new(1.into(), outcomes.len().into()));
        outcomes.into_iter().for_each(|outcome| all.add(outcome, each.clone()));
        all
    }

    fn add(&mut self, outcome: T, chance: BigRational) {
        self.0.entry(outcome).and_modify(|sum| *sum += &chance).or_insert(chance);
    }

    /// What follows from each outcome, with fresh dice.
    pub fn then<U: Ord + Clone>(&self, mut next: impl FnMut(&T) -> Chances<U>) -> Chances<U> {
        let mut all = Chances(BTreeMap::new());
        for (outcome, chance) in self.0.iter().take_while(|_| spend()) {
            if chance.is_one() {
                return next(outcome);
            }
            for (result, share) in next(outcome).0.into_iter().take_while(|_| spend()) {
                all.add(result, chance * share);
            }
        }
        all
    }

    pub fn map<U: Ord + Clone>(&self, change: impl Fn(&T) -> U) -> Chances<U> {
        let mut all = Chances(BTreeMap::new());
        self.0
            .iter()
            .take_while(|_| spend())
            .for_each(|(outcome, chance)| all.add(change(outcome), chance.clone()));
        all
    }

    /// Every way that independent things can come out together, in their order.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Chances<Vec<T>> {
        parts.into_iter().fold(Chances::certain(Vec::new()), |so_far, part| {
            so_far.then(|earlier| part.map(|outcome| earlier.iter().chain([outcome]).cloned().collect()))
        })
    }

    /// The one outcome of something with no dice.
    pub fn only(self) -> T
    where
        T: Default,
    {
        assert!(self.0.len() <= 1);
        self.0.into_keys().next().unwrap_or_default()
    }
}
