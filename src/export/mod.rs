//! Writes a combat back out as a file that stands alone, with every key and value in its canonical spelling.
//!
//! `json` turns a combat into the tables of a file, and `toml` prints those.

mod json;
mod toml;

pub use json::{JsonObject, next_round, with_rules};
#[cfg(feature = "web")]
pub use json::{constant_to_json, evaluated, stated};
#[cfg(feature = "web")]
pub use toml::FieldPath;
pub use toml::WrittenToml;
