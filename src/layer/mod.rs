//! Flattens a stack of layers into one [`Rulebook`], in which every clause remembers where it came from.
//!
//! `flatten` drives the work. `switches` decides which groups are on, and then each declaration, amendment and
//! removal is applied from the lowest layer up: `amend` handles whole definitions, `clauses` their clauses, and
//! `sequence` the order of the steps. `knock_on` finds what else must go when a group is off.
//!
//! A layer may override only the layers that it extends. Two layers of which neither extends the other are
//! *siblings*. Where siblings disagree, neither wins, and the conflict is an error.

mod alias;
mod amend;
mod clauses;
mod counterpart;
mod definition;
mod fingerprint;
mod flatten;
mod groups;
mod headers;
mod holes;
mod id;
mod key;
mod knock_on;
mod missing_kind;
mod printed;
mod rulebook;
mod sequence;
mod shadow;
mod size;
mod switches;

pub use amend::EXTENDS_NOTHING;
pub use definition::{ClauseHistory, ClauseVersion, Definition, Origin};
pub use fingerprint::digest;
pub use flatten::flatten;
pub use groups::Group;
pub use holes::{NoteOwner, Quote};
pub use id::DefId;
pub use key::{Key, Namespace};
pub use knock_on::LeftOut;
pub use printed::{Meaning, PrintedIndex};
pub use rulebook::{Rulebook, SCORE};
pub use size::check_size;
pub use switches::Switch;
