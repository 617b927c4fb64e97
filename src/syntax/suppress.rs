//! Prevents cascades. A broken declaration is left out, so every use of its name would be reported as unknown.

use std::ops::Range;

use super::keywords::{EDITS, KeywordList, OWNED_KINDS, Role};
use super::token::{Token, code_tokens, is_preceded_by};
use crate::diagnostic::{Diagnostics, Source};

const IMPORTS: &[&str] = KeywordList::with_role(Role::Imports).as_slice();

/// Suppresses errors about every name that a broken range of text may have been meant to declare.
pub fn suppress_names(source: &Source, range: Range<usize>, diagnostics: &mut Diagnostics) {
    let tokens: Vec<Token<'_>> = code_tokens(source.text(), range).collect();
    for (index, token) in tokens.iter().enumerate() {
        if token.starts_line && token.is_any(IMPORTS) {
            diagnostics.suppress_all();
        } else if may_be_declared(&tokens, index) {
            diagnostics.suppress(token.text);
        }
    }
}

/// Whether a token may be a name that is being declared. In broken text, most words may be.
fn may_be_declared(tokens: &[Token<'_>], index: usize) -> bool {
    let follows = |distance, words| is_preceded_by(tokens, index, distance, words);
    if follows(1, &["."]) {
        // `value unit.NAME` declares it. `amend value unit.NAME` and a plain `unit.NAME` do not.
        follows(3, OWNED_KINDS) && !follows(4, EDITS)
    } else {
        // `amend bonus NAME` does not.
        !follows(2, EDITS)
    }
}
