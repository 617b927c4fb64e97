//! Reads a combat from TOML, JSON or an example, and checks it against a ruleset's facts.
//!
//! There are two stages, so that one file can be run under several rulesets:
//!
//! 1. A [`Draft`] is the combat as written, and needs no rules. `document` parses the text, and `draft` or
//!    `example` sorts its keys among sides, units and fighters. `army` merges in the units of army files,
//!    and `setting` overrides keys.
//! 2. [`bind`] turns a draft into a [`Roster`]. `numbering` gives each participant an index, `bind` finds the fact
//!    that each key names, `value` reads it as that fact's type, and `engagement` completes who fights whom.
//!    `special` binds the lists of names, which `listed_name` looks up, and `guest` the characters who join a unit.

mod army;
mod bind;
mod dice;
mod document;
mod draft;
mod engagement;
mod example;
mod guest;
mod listed_name;
mod numbering;
mod roster;
mod setting;
mod slot;
mod special;
mod toml_error;
mod unknown_key;
mod value;

pub use crate::syntax::{fold_key, fold_name};
#[cfg(feature = "web")]
pub use army::JOINED_BY;
pub use army::{ArmyDraft, unique_name};
pub use bind::bind;
pub use dice::DiceAmount;
#[cfg(feature = "web")]
pub use document::normalize_toml;
pub use draft::{Draft, PartyDraft, UnitDraft};
pub use listed_name::{LEFT_OUT, ListedName, NAME_LISTS, Sense, names_in, split_names};
pub use roster::Roster;
pub use setting::Setting;
pub use slot::FactSlot;

/// The key that is set for the unit that charges, if the rules have it.
#[cfg(any(feature = "cli", feature = "web"))]
pub const CHARGED: &str = "charged";
/// The key that gives the points of a unit or a fighter. No rule reads it.
pub const COST: &str = "cost";
/// The key that marks a fighter as one who has joined its unit, as `joined_by` does.
pub const JOINED: &str = "joined";
/// The key that says which round of a combat a file describes.
pub const ROUND_NUMBER: &str = "round_number";
/// The key that says how large a unit or a fighter is, in games that have it.
pub const MODELS: &str = "models";
