//! The `accept` lines, by which a ruleset says that it means to change an example of a pack.

use super::{CombinedExample, Status};
use crate::diagnostic::words::suggestion;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::layer::Rulebook;
use crate::load::Stack;
use crate::syntax::ast::{Item, StringLiteral};

/// One `accept` line.
pub struct Acceptance<'a> {
    pub layer: usize,
    pub title: &'a StringLiteral,
    pub reason: Option<&'a String>,
}

pub fn acceptances(stack: &Stack) -> impl Iterator<Item = Acceptance<'_>> {
    stack.layers.iter().enumerate().flat_map(|(layer, it)| {
        it.items.iter().filter_map(move |item| match item {
            Item::Accept { title, reason } => Some(Acceptance { layer, title, reason: reason.as_ref() }),
            _ => None,
        })
    })
}

/// Warns of each of the selected rulesets' `accept` lines that names no example of a pack.
pub fn check_acceptances(rulebook: &Rulebook, diagnostics: &mut Diagnostics) {
    let stack = &rulebook.stack;
    for Acceptance { layer, title, .. } in acceptances(stack).filter(|it| stack.roots.contains(&it.layer)) {
        let of_bases = rulebook
            .examples
            .iter()
            .filter(|(origin, _)| origin.layer != layer && stack.layers[origin.layer].is_pack());
        let titles = of_bases.map(|(_, example)| &example.title.text);
        if !titles.clone().any(|other| *other == title.text) {
            let message = format!("no pack that this one extends has an example called \"{}\"", title.text);
            let warning = Diagnostic::warning("unknown_example", message).at(&title.span, "");
            diagnostics.push(warning.maybe_help(suggestion(&title.text, titles)));
        }
    }
}

/// Warns of each of the selected rulesets' `accept` lines whose example holds after all.
pub fn check_needless(stack: &Stack, results: &[CombinedExample], diagnostics: &mut Diagnostics) {
    for Acceptance { title, .. } in acceptances(stack).filter(|it| stack.roots.contains(&it.layer)) {
        let mut named = results.iter().filter(|result| result.title == title.text).peekable();
        if named.peek().is_some() && named.all(|result| result.status == Status::Holds) {
            let warning =
                Diagnostic::warning("no_effect", "this example holds, so there is no change to accept");
            diagnostics
                .push(warning.at(&title.span, "").help("take this line out, or it will hide a later change"));
        }
    }
}
