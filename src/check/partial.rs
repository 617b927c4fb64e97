//! What can be said of rules that may hold mistakes, for whoever is still typing them.

pub use super::definition::OTHER;
pub use super::function::FUNCTIONS;
use super::name::LINKS;
pub use super::name::built_in;
use super::{Checker, Type, core, vocabulary};
use crate::layer::Rulebook;
use crate::syntax::ast::Thing;

/// The type of each definition, as far as it can be told.
pub fn results(rulebook: &Rulebook) -> Vec<Type> {
    let vocabulary = vocabulary(rulebook);
    let Some(core) = core(rulebook, &vocabulary) else { return Vec::new() };
    let mut checker = Checker::new(rulebook, &vocabulary, core);
    checker.check_all();
    checker.rules.iter().map(|rule| rule.signature.result).collect()
}

/// The type of a built-in member.
pub fn link_type(owner: Thing, name: &str) -> Type {
    LINKS.iter().find(|link| (link.0, link.1) == (owner, name)).map_or(Type::NUMBER, |link| link.3)
}

pub fn describe(of: Type, rulebook: &Rulebook) -> String {
    of.describe(rulebook, &vocabulary(rulebook))
}
