//! Describes the rules in force, each clause with its origin, for `show` and for the editors' hovers.
//!
//! `query` answers `show`. It finds the matches with `search`, which orders those of plain words with `rank` and
//! `terms`. `amendment` and `clause` then write the text to paste for the best. `pick` does the same for the page.

mod amendment;
mod clause;
mod describe;
#[cfg(feature = "web")]
pub mod pick;
mod printed;
mod query;
mod rank;
mod search;
mod terms;
mod text;

pub use describe::{
    HeadingDetail, ShownClause, ShownDefinition, definition, group, group_notes, heading, notes, rows,
};
pub use query::{Shown, look_up};
