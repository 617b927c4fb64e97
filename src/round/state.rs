//! States: all that distinguishes the start of one round of a combat from the start of another.

use std::ops::Index;

use crate::limits;
use crate::tape::Rows;

/// A value that is neither a number nor a fault. In a state, it marks a fact that is as the combat file has it.
pub const UNSET: i64 = limits::NUMBER + 1;

/// The start of a round, as a row of numbers. It has a column for each unit, which is 1 if the unit is still there,
/// and then one for each slot of a fact that has a `next`. [`Carry`](super::Carry) knows which column is which.
pub struct RoundState {
    pub(super) columns: Vec<i64>,
}

/// A borrowed [`RoundState`], usually a row of a table.
#[derive(Clone, Copy)]
pub struct StateRef<'a> {
    pub(super) columns: &'a [i64],
}

impl Index<usize> for RoundState {
    type Output = i64;

    fn index(&self, column: usize) -> &i64 {
        &self.columns[column]
    }
}

impl FromIterator<i64> for RoundState {
    fn from_iter<I: IntoIterator<Item = i64>>(columns: I) -> Self {
        Self { columns: columns.into_iter().collect() }
    }
}

/// A state's place in a [`StateSet`].
#[derive(Clone, Copy)]
pub struct StateId(usize);

impl StateId {
    #[inline]
    pub fn index(self) -> usize {
        self.0
    }
}

/// Distinct states, numbered from 0 in the order in which they were met.
pub struct StateSet(Rows);

impl StateSet {
    pub fn new(first: &RoundState) -> Self {
        Self(Rows::certain(&first.columns))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Estimates the memory that it has allocated.
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// Finds or adds a state.
    pub fn intern(&mut self, state: &RoundState) -> StateId {
        StateId(self.0.add(&state.columns, 0.0))
    }

    pub fn get(&self, id: StateId) -> StateRef<'_> {
        StateRef { columns: self.0.row(id.index()) }
    }

    /// Returns every state but the first `skipped`.
    pub fn ids_after(&self, skipped: usize) -> Vec<StateId> {
        (skipped..self.len()).map(StateId).collect()
    }
}
