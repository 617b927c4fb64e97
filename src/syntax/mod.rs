//! Text to syntax tree, reporting every broken declaration, and the formatter.
//!
//! pest stops at its first error, so [`mod@file`] parses a file in pieces:
//!
//! 1. [`token`] splits the text into tokens. It accepts any text.
//! 2. [`chunk`] cuts the tokens into top-level items. [`precheck`] and [`nesting`] reject those that pest would
//!    report badly or could not parse safely.
//! 3. [`recovery`] runs pest on each chunk, and again after each error with the broken part blanked out.
//!    [`message`] words each [`failure`], with a correction from [`repair`] if there is one, and [`suppress`]
//!    hides the errors that would only follow from it.
//! 4. [`build`] turns pest's parse tree into the [`ast`].
//!
//! A shipped file is parsed when the crate is built, and its stored [`parse_tree`] goes straight to the last step.
//!
//! All that these steps know about particular words comes from the table in [`keywords`].

pub mod ast;
mod build;
mod chunk;
mod dash;
mod dimensions;
mod failure;
mod file;
mod fold;
mod format;
mod grammar;
pub mod keywords;
mod loose_name;
mod message;
mod nesting;
mod parse_tree;
mod precheck;
mod print;
mod recovery;
mod repair;
mod suppress;
pub mod token;

pub use build::{COMPREHENSION_FUNCTIONS, parse_expression, too_many_cells};
pub use dash::{CANNOT, DASH_NUMBER, is_dash};
pub use dimensions::Dimensions;
pub use file::{Examples, build_items, parse, parse_items};
pub use fold::{fold_key, fold_name};
pub use format::format;
pub use loose_name::{LooseName, fill_placeholder, loose_words};
pub use print::commas;
pub use repair::{LACKS_AMEND, LACKS_KIND};
