//! Checks the words that the grammar takes for ordinary names against the checker, which gives them their meaning.

use std::collections::BTreeSet;

use crate::check::{Function, OTHER, built_in_names};
use crate::syntax::COMPREHENSION_FUNCTIONS;
use crate::syntax::keywords::{Highlight, KEYWORDS};

#[test]
fn the_tables_subjects_are_the_checkers() {
    let subjects = KEYWORDS.iter().filter(|keyword| keyword.highlight == Highlight::Subject);
    let in_table: BTreeSet<&str> = subjects.map(|keyword| keyword.phrase).collect();
    assert_eq!(in_table, built_in_names(None).into_iter().chain([OTHER]).collect());
}

/// The parser comes before the checker, so it has its own list of the functions that take a comprehension.
#[test]
fn the_parser_knows_which_functions_take_a_comprehension() {
    for name in COMPREHENSION_FUNCTIONS {
        assert!(Function::from_name(name).is_some(), "`{name}` is not a built-in function");
    }
    for function in Function::all().filter(|function| function.example().contains(" in ")) {
        let name = function.name();
        assert!(
            COMPREHENSION_FUNCTIONS.contains(&name),
            "add `{name}` to the list in src/syntax/build/expression.rs"
        );
    }
}
