//! An example as a combat, under the rules that it is meant for.

pub mod expectation;

use std::sync::Arc;

use crate::combat::{Draft, fold_name};
use crate::diagnostic::words::suggestion;
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::layer::{Origin, Rulebook};
use crate::limits;
use crate::round::Meter;
use crate::run::{Combat, CombatFile, Rules};
use crate::syntax::ast::{Entry, Example, Party};

/// How long a chain of `like` may be.
pub const LIKES: usize = 64;

/// The work of reading one byte of an example.
const READING: u64 = 50;
/// The work of checking one word of the rules.
pub const CHECKING: u64 = 300;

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
pub fn draft(book: &Rulebook, origin: Origin, example: &Example) -> Result<Draft, Diagnostics> {
    metered_draft(book, origin, example, &Meter::default())
}

/// The bytes of a combat in an example, near enough.
fn size(entries: &[Entry], parties: &[Party]) -> usize {
    let own: usize = entries.iter().map(|entry| entry.datum.span.end - entry.key.span.start).sum();
    own + parties.iter().map(|party| 50 + size(&party.entries, &party.members)).sum::<usize>()
}

fn metered_draft(
    book: &Rulebook,
    mut origin: Origin,
    example: &Example,
    meter: &Meter,
) -> Result<Draft, Diagnostics> {
    let mut chain = vec![example];
    while let Some((last, like)) = chain.last().and_then(|last| Some((*last, last.like.as_ref()?))) {
        let in_reach = book
            .examples
            .iter()
            .filter(|(own, it)| book.overrides(origin, *own) && !std::ptr::eq(&**it, last));
        let found = find(in_reach, &like.text, Some(&like.span));
        let is_exact = found.as_ref().is_ok_and(|(_, it)| it.title.text == like.text);
        meter.add(
            book.examples.len() as u64 * if is_exact { 4 } else { READING * like.text.len() as u64 + 1_000 },
        );
        let (own, found) = found?;
        meter.add(READING * size(&found.entries, &found.sides) as u64);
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

/// Fails once a meter is past `times` the limit for a command's examples.
pub fn afford(meter: &Meter, times: u64) -> Result<(), Diagnostic> {
    let limit = limits::EXAMPLES_WORK.saturating_mul(times);
    let message =
        format!("the examples and optional groups take more than the limit of {limit} steps of work");
    let help =
        "the rest were not tried; if the rules are sound, split the pack, or give `test` a higher `--effort`";
    if meter.add(0) <= limit { Ok(()) } else { Err(Diagnostic::error("limit", message).help(help)) }
}

/// Some rules, and the same rules with each group on that they have off. All that is done with them shares one limit.
pub struct Variants {
    pub rules: Rules,
    pub meter: Meter,
    /// Multiplies the limit.
    pub effort: u64,
    /// A group's examples stand together, so only the latest is kept.
    latest: Option<(usize, Result<Rules, Diagnostics>)>,
}

impl Variants {
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), meter: Meter::default(), effort: 1, latest: None }
    }

    /// The rules with a group on.
    pub fn with(&mut self, group: Option<usize>) -> Result<Rules, Diagnostics> {
        afford(&self.meter, self.effort)?;
        let program = self.rules.program();
        let book = &program.book;
        let Some(group) = group.filter(|group| !book.groups[*group].on) else {
            return Ok(self.rules.clone());
        };
        let (_, rules) = self.latest.take().filter(|(latest, _)| *latest == group).unwrap_or_else(|| {
            let rules = self.rules.with(&book.groups[group].syntax.name.text);
            let size =
                rules.as_ref().map_or(program.size + limits::COMPARISONS / 10, |rules| rules.program().size);
            self.meter
                .add(CHECKING * (size + book.groups.len() + book.absent.len() + book.examples.len()) as u64);
            (group, rules)
        });
        self.latest.insert((group, rules)).1.clone()
    }

    /// An example's combat, with its own group on.
    pub fn combat(&mut self, origin: Origin, example: &Example) -> Result<Combat, Diagnostics> {
        let rules = self.with(origin.group)?;
        let book = &rules.program().book;
        self.meter.add(10 * (book.definitions.len() * (4 + example.expectations.len())) as u64);
        let file = CombatFile(metered_draft(book, origin, example, &self.meter)?);
        // Finding the nearest name for each mistake is slow.
        let refused = |errors: &Diagnostics| {
            self.meter.add(1_000_000 * errors.iter().count() as u64);
        };
        let mut combat = rules.combat(&file).inspect_err(refused)?;
        combat.meter = self.meter.clone();
        Ok(combat)
    }
}
