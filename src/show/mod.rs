//! Describes the rules in force, each clause with its origin, for `show` and for the editors' hovers.

mod describe;
mod printed;
mod query;
mod text;

pub use describe::{
    HeadingDetail, ShownClause, ShownDefinition, definition, group, group_notes, heading, notes, rows,
};
pub use query::{Shown, look_up};
