//! A rule language and interpreter for close combat in rank-and-file wargames.
//!
//! Load some [`Rules`], read a [`CombatFile`] under them, and then resolve the [`Combat`], fight it, or ask
//! for its odds. The library opens no file: the shipped rulesets are built in, and a [`Loader`] supplies others.
//!
//! ```
//! use rankfile::{CombatFile, Options, Rules, Source};
//!
//! let text = r#"
//!     unit = [
//!       { name = "Knights", side = "Empire", type = "cavalry", models = 5, wounds_taken = 1 },
//!       { name = "Orcs", side = "Greenskins", models = 20, width = 5, wounds_taken = 2 },
//!     ]
//! "#;
//! let file = CombatFile::read(&Source::new("combat.toml", text))?;
//! let result = Rules::shipped("whfb6")?.combat(&file)?.resolve(&Options::default())?;
//! assert_eq!(result.sheet.winner.as_deref(), Some("Greenskins"));
//! println!("{result}");
//! # Ok::<(), rankfile::Diagnostics>(())
//! ```
//!
//! [`CombatFile::builder`] makes a combat with no TOML. The commands that work on rules are here too:
//!
//! | Command | Method | Result |
//! |---|---|---|
//! | `check` | [`Selection::check`], [`Rules::check`] | [`CheckReport`] |
//! | `test` | [`Rules::test`] | [`TestReport`] |
//! | `show` | [`Rules::show`] | [`ShowReport`] |
//! | `diff` | [`Rules::diff`] | [`DiffReport`] |
//! | `bundle` | [`Rules::bundle`] | [`Bundle`] |
//! | `import` | `Army::import`, with the `import` feature | `Army` |
//! | `book` | `Rules::book`, with the `book` feature | `Book` |
//!
//! `docs/library.md` in the repository has an example of each.

#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "only the command uses it, as the default build checks")
)]

// Each module imports only those above it.
mod limits;

mod budget;

mod parallel;

mod diagnostic;

mod syntax;

mod load;

mod layer;

mod check;

mod combat;

mod tape;

mod eval;

mod round;

pub mod results;

mod run;

#[cfg(any(feature = "cli", feature = "web"))]
mod export;

mod report;

mod example;

mod passage;

mod verify;

mod show;

mod catalogue;

#[cfg(any(feature = "cli", feature = "web"))]
mod wrong_game;

mod starter;

#[cfg(feature = "cli")]
mod schema;

mod share;

#[cfg(feature = "import")]
mod import;

#[cfg(feature = "cli")]
mod matchups;

mod english;

mod diff;

#[cfg(feature = "book")]
mod book;

mod api;

mod editor;

#[cfg(feature = "web")]
#[doc(hidden)]
pub mod web;

#[cfg(feature = "cli")]
mod disk;

#[cfg(feature = "cli")]
mod lsp;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "book")]
pub use api::{Book, BookOptions};
pub use api::{
    Bundle, ChangeAction, CheckReport, CombatBuilder, DiffOptions, DiffReport, ExampleResult, FactValue,
    FighterBuilder, RuleChange, ShowReport, TestOptions, TestReport, UnitBuilder,
};
pub use diagnostic::{Diagnostic, Diagnostics, Severity, Source};
#[cfg(feature = "import")]
pub use import::{Army, ImportOptions};
pub use load::Loader;
pub use run::{Combat, CombatFile, Options, Rounds, Rules, Scorer, Selection};
