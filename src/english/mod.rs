//! Rules in plain English, for readers who will never see their source. It knows grammar, and no game.

mod clause;
mod comparison;
mod lists;
mod noun;
mod phrase;
mod rule;
mod scope;
mod statement;
mod title;

pub(super) use phrase::phrase;
pub use phrase::{Phrase, TextRun};
pub use rule::{Sentence, range};
pub use scope::English;
