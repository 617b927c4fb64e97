//! The public [`Rules`] and [`Combat`], and the ways to run a combat: `resolve`, `fight`, `odds` and [`Scorer`].
//!
//! The work is done by `round` and `eval`. This module drives them, and converts what they return to `results`.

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
mod reasons;
mod resolve;
mod rules;
mod scorer;
mod sheet;
mod ties;

pub(crate) use combat::OutcomeSource;
pub use combat::{Combat, CombatFile};
pub use options::{Options, Rounds};
pub(crate) use rules::LoadOptions;
pub use rules::{Rules, Selection};
pub use scorer::Scorer;
