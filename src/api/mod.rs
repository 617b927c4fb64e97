//! The public facade over the tools: `check`, `test`, `show`, `diff`, `book` and `bundle`, and a builder of
//! combats. The command and the page call the tools through it.
//!
//! Whatever is public here is promised to every later release, so no signature names an internal type or a
//! dependency's, and every struct and enum is opaque or `#[non_exhaustive]`.

#[cfg(feature = "book")]
mod book;
mod builder;
mod bundle;
mod check;
mod diff;
mod show;
mod test;

use std::fmt;
use std::sync::Arc;

#[cfg(feature = "book")]
pub use book::{Book, BookOptions};
pub use builder::{CombatBuilder, FactValue, FighterBuilder, UnitBuilder};
pub use bundle::Bundle;
pub use check::CheckReport;
pub use diff::{ChangeAction, DiffOptions, DiffReport, RuleChange};
pub use show::ShowReport;
pub use test::{ExampleResult, TestOptions, TestReport};

use crate::load::shipped;
use crate::report::page::{Page, WIDTH};
use crate::run::Rules;

/// A callback that is told how much of a long job is done, from 0 to 1.
pub(crate) type ProgressCallback = Arc<dyn Fn(f64) + Send + Sync>;

/// Adds `render`, `Display` and `Debug` to reports that are `Printable`.
macro_rules! impl_text {
    ($($report:ty),*) => {$(
        impl $report {
            /// Returns the command's text, wrapped to `width` columns, with or without terminal colours.
            pub fn render(&self, width: usize, colour: bool) -> String {
                Page::render(self, width, colour)
            }
        }

        impl fmt::Display for $report {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.render(WIDTH, false))
            }
        }

        impl fmt::Debug for $report {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}

impl_text!(CheckReport, TestReport, ShowReport, DiffReport);

/// Returns the shipped name or file name that selects these rules, unless they combine several rulesets.
fn selector(rules: &Rules) -> Option<String> {
    let stack = &rules.program().rulebook.stack;
    let [root] = stack.roots[..] else { return None };
    let layer = &stack.layers[root];
    let main_file = &layer.files[0];
    Some(if layer.shipped { shipped::name_of(main_file) } else { main_file.name().to_owned() })
}

/// Returns what a report calls these rules: as on a command line if it can, or else by their declared names.
fn display_name(rules: &Rules) -> String {
    selector(rules).unwrap_or_else(|| rules.identity().name)
}
