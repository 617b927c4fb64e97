//! Renders results as text for a terminal. It reads only the types in `results`, and never the rules.
//!
//! `resolution`, `fight`, `odds`, `comparison` and `variation` each lay out one whole report on a [`Page`]. The other modules
//! are sections that they share.

#[cfg(feature = "cli")]
pub mod comparison;
mod ending;
mod fates;
mod fight;
mod footnotes;
mod heading;
pub mod markdown;
mod number;
mod odds;
pub mod page;
mod resolution;
mod sheet;
mod step;
#[cfg(feature = "cli")]
pub mod variation;

use std::fmt;

use crate::results::{Fight, Odds, Resolution};
pub(crate) use ending::rounds_covered;
pub(crate) use heading::write_settings;
pub use number::signed;
pub use number::{average, percent};
pub(crate) use odds::bar;
use page::Page;

/// Gives each public result type its `render` method and `Display`.
macro_rules! impl_render {
    ($($result:ty),*) => {$(
        impl $result {
            /// The text that the command prints, wrapped to `width` columns, with or without terminal colours.
            pub fn render(&self, width: usize, colour: bool) -> String {
                Page::render(self, width, colour)
            }
        }

        impl fmt::Display for $result {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.render(page::WIDTH, false))
            }
        }
    )*};
}

impl_render!(Resolution, Fight, Odds);
