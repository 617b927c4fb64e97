//! Results as text for a terminal.

#[cfg(feature = "cli")]
pub mod comparison;
mod ending;
mod fight;
mod odds;
pub mod page;
mod sheet;

use std::fmt;

use crate::results::{Fight, Odds, Resolution};
use page::Page;
#[cfg(feature = "cli")]
pub use sheet::signed;

macro_rules! renders {
    ($($result:ty),*) => {$(
        impl $result {
            /// The text that the command prints, wrapped to `width` columns, with or without terminal colours.
            pub fn render(&self, width: usize, colour: bool) -> String {
                Page::of(self, width, colour)
            }
        }

        impl fmt::Display for $result {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.render(page::WIDTH, false))
            }
        }
    )*};
}

renders!(Resolution, Fight, Odds);

/// A chance to one decimal place, which never rounds a small one to "impossible" or a large one to "certain".
pub fn percent(chance: f64) -> String {
    match chance {
        ..=0.0 => "0%".to_owned(),
        0.999_999_999_9.. => "100%".to_owned(),
        ..0.0005 => "<0.1%".to_owned(),
        0.9995.. => ">99.9%".to_owned(),
        _ => format!("{:.1}%", chance * 100.0),
    }
}

/// An average to two decimal places, or whole if it is.
pub fn average(figure: f64) -> String {
    if (figure - figure.round()).abs() < 1e-9 {
        format!("{}", figure.round() + 0.0)
    } else {
        format!("{figure:.2}")
    }
}
