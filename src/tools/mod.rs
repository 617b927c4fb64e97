//! What editors do with rules, other than run a combat. Each tool gives data that is also its JSON.

#[cfg(feature = "cli")]
pub mod book;
#[cfg(feature = "cli")]
pub mod bundle;
pub mod catalogue;
pub mod check;
pub mod coverage;
pub mod diff;
pub mod editor;
#[cfg(feature = "cli")]
mod english;
pub mod example;
pub mod expectation;
#[cfg(feature = "cli")]
pub mod lock;
#[cfg(feature = "cli")]
pub mod schema;
pub mod show;
pub mod starter;
pub mod test;
