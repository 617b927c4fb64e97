//! Checks a ruleset as its author would: finds its mistakes, runs its examples and measures their coverage.

pub mod coverage;
pub mod mistakes;
pub mod test;
