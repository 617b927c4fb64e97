//! The public [`Rules`] and [`Combat`], and the ways to run a combat: `resolve`, `fight`, `odds` and [`Scorer`].
//!
//! The work is done by `round` and `eval`. This module drives them, and converts what they return to `results`.

mod aftermath;
mod armies;
mod attribution;
mod combat;
mod compile;
mod convert;
mod explain;
mod fight;
mod heading;
mod odds;
mod options;
mod outdated;
pub mod points;
mod questions;
mod reasons;
mod resolve;
mod rules;
mod scorer;
mod sheet;
mod ties;

pub use aftermath::{Aftermath, Sequel};
pub(crate) use combat::OutcomeSource;
pub use combat::{Combat, CombatFile};
pub use options::{Options, Rounds};
pub use questions::Question;
pub(crate) use rules::LoadOptions;
pub use rules::{Rules, Selection};
pub use scorer::Scorer;
