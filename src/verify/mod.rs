//! Checks a ruleset for its author: finds the mistakes that loading misses, and measures its examples' coverage.

pub mod combined;
pub mod coverage;
pub mod mistakes;
