//! The parser that pest generates from `grammar/rules.pest`. [`Rule`] has a variant for each of its rules.

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/rules.pest"]
pub struct Grammar;

/// A node of pest's parse tree: a rule, and the text that it matched.
pub type Pair<'i> = pest::iterators::Pair<'i, Rule>;
