//! What the probes of a round's circuit mean. `observe.rs` makes them, and `tally.rs` adds them up.

/// The meaning of one probe. [`UNSET`](super::state::UNSET) is the value of one that does not apply to a roll.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Probe {
    /// A number whose average is wanted, with the index of its [`sum`].
    Sum(usize),
    /// How the round ends. Its value is the index of the [`sum`] that counts such endings.
    Ending,
    /// The margin by which a side wins.
    Margin(usize),
    /// The answer to one of the query's questions.
    Answer(usize),
    /// The same answer, but only where the combat ends in this round.
    FinalAnswer(usize),
    /// A term of a stage that must not be a fault.
    Check(usize),
    /// Whether names decide a tie, with its index among the ties that have been met.
    Tie(usize),
}

/// Indices into a tally's sums. They are plain numbers, because the circuit computes one for [`Probe::Ending`].
pub mod sum {
    use crate::round::query::OddsQuery;

    pub const GOES_ON: usize = 0;
    /// The first of two, one for each side.
    pub const PREVAILS: usize = 1;
    pub const PARTED: usize = 3;
    pub const DRAW: usize = 4;
    /// The first of two, one for each side.
    pub const SCORES: usize = 5;
    /// The first of the query's measures.
    pub const MEASURES: usize = 7;

    /// The two sums for what is left of a unit or a fighter: where this is its last round, and where it fights on.
    /// The units come first, and then the query's fighters.
    pub fn left(query: &OddsQuery<'_>, index: usize) -> [usize; 2] {
        let first = MEASURES + query.measures.len() + 2 * index;
        [first, first + 1]
    }

    pub fn count(query: &OddsQuery<'_>) -> usize {
        MEASURES + query.measures.len() + 2 * (query.context.roster.units.len() + query.left_fighters.len())
    }
}
