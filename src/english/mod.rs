//! Writes rules in plain English, for readers who will never see their source. It knows grammar, and no game.
//!
//! A [`definition`] becomes one sentence for each [`clause`]. Within a sentence, an expression that gives a flag
//! becomes a [`statement`], and any other becomes a [`noun`] phrase. Types come from the checker's table.

mod clause;
mod comparison;
mod definition;
mod environment;
mod function;
mod lists;
mod noun;
mod phrase;
mod predication;
mod reference;
mod revision;
mod statement;
mod title;
mod verb;
mod writer;

pub use definition::range;
use phrase::Phrase;
pub use revision::Revision;
pub use writer::English;
