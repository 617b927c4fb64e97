//! Rules and combats as callers hold them, and the three ways to run one under the other.

mod combat;
mod explain;
mod fight;
mod odds;
mod options;
mod resolve;
mod rules;
mod scorer;
mod sheet;
mod ties;

pub use combat::{Combat, CombatFile};
pub use options::{Options, Rounds};
pub use rules::{Rules, Selection};
pub use scorer::Scorer;
