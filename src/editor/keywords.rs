//! The editor's lists of keywords, derived from the table in [`crate::syntax::keywords`].

#[cfg(test)]
mod generated;
#[cfg(test)]
mod tests;

use crate::syntax::keywords::{CLAUSE_KEYWORDS, KeywordList, Role};

/// Words that an operand follows.
pub const BEFORE_OPERAND: &[&str] = KeywordList::with_role(Role::TakesOperand).last_words().as_slice();

/// Words that a string with holes follows.
pub const BEFORE_TEMPLATE: &[&str] = KeywordList::with_role(Role::Template).last_words().as_slice();

/// Tokens after which a word is only a name, even if it is spelt like the start of an item. `the` is here for
/// `at the table`.
pub const BEFORE_NAME: &[&str] =
    KeywordList::with_role(Role::TakesName).last_words().and(&[".", ",", "odds", "the"]).as_slice();

/// Words that no round or square bracket stays open past. `at` is left out, because it also begins `at start`.
pub const CLOSE_BRACKETS: &[&str] = KeywordList::of(CLAUSE_KEYWORDS).first_words().except(&["at"]).as_slice();
