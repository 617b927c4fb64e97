//! An example as a combat, under the rules that it is meant for.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::combat::{Draft, fold_name};
use crate::diagnostic::words::suggestion;
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::layer::{Origin, Rulebook};
use crate::run::{Combat, CombatFile, Rules};
use crate::syntax::ast::Example;

/// How long a chain of `like` may be.
pub const LIKES: usize = 64;

/// The examples that the rulesets which were asked for declare themselves.
pub fn own(book: &Rulebook) -> impl Iterator<Item = &(Origin, Arc<Example>)> {
    book.examples.iter().filter(|(origin, _)| book.stack.roots.contains(&origin.layer))
}

/// The last of some examples that has a title, which messages point to at `span`.
fn find<'a>(
    examples: impl DoubleEndedIterator<Item = &'a (Origin, Arc<Example>)> + Clone,
    title: &str,
    span: Option<&Span>,
) -> Result<&'a (Origin, Arc<Example>), Diagnostic> {
    let folded = fold_name(title);
    let exact = examples.clone().rfind(|(_, it)| it.title.text == title);
    exact.or_else(|| examples.clone().rfind(|(_, it)| fold_name(&it.title.text) == folded)).ok_or_else(|| {
        let error = Diagnostic::error("unknown_example", format!("there is no example called \"{title}\""));
        error.maybe_at(span, "").maybe_help(suggestion(title, examples.map(|(_, it)| &it.title.text)))
    })
}

/// The combat of the example with a title, and the rules with that example's group on.
pub fn titled(rules: &Rules, title: &str) -> Result<(CombatFile, Rules), Diagnostics> {
    let book = &rules.program().book;
    let (origin, example) = find(book.examples.iter(), title, None)?;
    Ok((CombatFile(draft(book, *origin, example)?), Variants::new(rules).with(origin.group)?))
}

/// An example's combat, with all that it is `like`.
pub fn draft(book: &Rulebook, mut origin: Origin, example: &Example) -> Result<Draft, Diagnostics> {
    let mut chain = vec![example];
    while let Some((last, like)) = chain.last().and_then(|last| Some((*last, last.like.as_ref()?))) {
        let in_reach = book
            .examples
            .iter()
            .filter(|(own, it)| book.overrides(origin, *own) && !std::ptr::eq(&**it, last));
        let (own, found) = find(in_reach, &like.text, Some(&like.span))?;
        if chain.len() > LIKES || chain.iter().any(|seen| std::ptr::eq(*seen, &**found)) {
            let message =
                format!("these examples are `like` each other in a circle, or more than {LIKES} deep");
            return Err(Diagnostic::error("cycle", message)
                .at(&like.span, "")
                .help("give one of them a combat of its own")
                .into());
        }
        origin = *own;
        chain.push(found);
    }
    let like =
        chain[1..].iter().rev().try_fold(None, |like, example| Draft::of_example(example, like).map(Some))?;
    Draft::of_example(example, like)
}

/// Some rules, and the same rules with each group on that they have off.
pub struct Variants {
    pub rules: Rules,
    by_group: IndexMap<usize, Result<Rules, Diagnostics>>,
}

impl Variants {
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), by_group: IndexMap::new() }
    }

    /// The rules with a group on.
    pub fn with(&mut self, group: Option<usize>) -> Result<Rules, Diagnostics> {
        let groups = &self.rules.program().book.groups;
        match group.filter(|group| !groups[*group].on) {
            Some(group) => self
                .by_group
                .entry(group)
                .or_insert_with(|| self.rules.with(&groups[group].syntax.name.text))
                .clone(),
            None => Ok(self.rules.clone()),
        }
    }

    /// An example's combat, with its own group on.
    pub fn combat(&mut self, origin: Origin, example: &Example) -> Result<Combat, Diagnostics> {
        let file = CombatFile(draft(&self.rules.program().book, origin, example)?);
        self.with(origin.group)?.combat(&file)
    }
}
