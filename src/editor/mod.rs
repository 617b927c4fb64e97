//! Answers an editor's questions about a rule file that is being typed. Every offset counts bytes of UTF-8.
//!
//! The declaration under the cursor seldom parses, so a question starts from a tree of tokens, which any text has.
//! What those tokens mean comes from the rulebook of everything that does parse, and from the checker's types.

mod completion;
mod document;
mod expected;
mod hover;
mod keywords;
mod outline;
mod references;
mod root;
mod scope;
mod symbol;
mod token_tree;
mod types;
mod view;

pub use completion::{CompletionKind, Completions};
pub use document::Document;
pub use hover::Hover;
pub use outline::{OutlineEntry, outline};
