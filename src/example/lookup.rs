//! Finds examples in a rulebook.

use std::sync::Arc;

use crate::combat::fold_name;
use crate::diagnostic::words::suggestion;
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::{Origin, Rulebook};
use crate::syntax::ast::Example;

/// Returns the examples of the rulesets that were selected, without those of the rulesets that they extend, or
/// those that are only for games which are not in use.
pub fn root_examples(rulebook: &Rulebook) -> impl Iterator<Item = &(Origin, Arc<Example>)> {
    let is_root = |origin: &Origin| rulebook.stack.roots.contains(&origin.layer);
    rulebook
        .examples
        .iter()
        .filter(move |(origin, example)| is_root(origin) && rulebook.stack.fits_games(&example.games))
}

/// Finds the last of `examples` with exactly this title, or else the last whose title folds to the same name.
///
/// `span` is where the title was written, if that was in a file.
pub fn find_by_title<'a>(
    examples: impl DoubleEndedIterator<Item = &'a (Origin, Arc<Example>)> + Clone,
    title: &str,
    span: Option<&Span>,
) -> Result<&'a (Origin, Arc<Example>), Diagnostic> {
    let folded = fold_name(title);
    let exact = examples.clone().rfind(|(_, example)| example.title.text == title);
    let found =
        exact.or_else(|| examples.clone().rfind(|(_, example)| fold_name(&example.title.text) == folded));
    found.ok_or_else(|| {
        let titles = examples.map(|(_, example)| &example.title.text);
        Diagnostic::error("unknown_example", format!("there is no example called \"{title}\""))
            .maybe_at(span, "")
            .maybe_help(suggestion(title, titles))
    })
}
