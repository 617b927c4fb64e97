//! The parser that pest generates from `grammar/rules.pest`. [`Rule`] has a variant for each of its rules.

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/rules.pest"]
pub struct Grammar;
