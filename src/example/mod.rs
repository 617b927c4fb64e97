//! An example as a combat, under the rules that it is meant for.

pub mod expectation;

use std::sync::Arc;

use crate::budget::SharedBudget;
use crate::combat::{Draft, fold_name};
use crate::diagnostic::words::suggestion;
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::layer::{Origin, Rulebook};
use crate::limits;
use crate::run::{Combat, CombatFile, Rules};
use crate::syntax::ast::{Example, KeyValue, Party};

/// How long a chain of `like` may be.
pub const LIKES: usize = 64;

/// The work of reading one byte of an example.
const READING: u64 = 50;
/// The work of checking one word of the rules.
pub const CHECKING: u64 = 300;

/// The examples that the rulesets which were asked for declare themselves.
pub fn own(rulebook: &Rulebook) -> impl Iterator<Item = &(Origin, Arc<Example>)> {
    rulebook.examples.iter().filter(|(origin, _)| rulebook.stack.roots.contains(&origin.layer))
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
    let rulebook = &rules.program().rulebook;
    let (origin, example) = find(rulebook.examples.iter(), title, None)?;
    Ok((CombatFile(draft(rulebook, *origin, example)?), Variants::new(rules).with(origin.group)?))
}

/// An example's combat, with all that it is `like`.
pub fn draft(rulebook: &Rulebook, origin: Origin, example: &Example) -> Result<Draft, Diagnostics> {
    metered_draft(rulebook, origin, example, &SharedBudget::default())
}

/// The bytes of a combat in an example, near enough.
fn size(entries: &[KeyValue], parties: &[Party]) -> usize {
    let own: usize = entries.iter().map(|entry| entry.datum.span.end - entry.key.span.start).sum();
    own + parties.iter().map(|party| 50 + size(&party.entries, &party.members)).sum::<usize>()
}

fn metered_draft(
    rulebook: &Rulebook,
    mut origin: Origin,
    example: &Example,
    budget: &SharedBudget,
) -> Result<Draft, Diagnostics> {
    let mut chain = vec![example];
    while let Some((last, like)) = chain.last().and_then(|last| Some((*last, last.like.as_ref()?))) {
        let in_reach = rulebook
            .examples
            .iter()
            .filter(|(own, it)| rulebook.overrides(origin, *own) && !std::ptr::eq(&**it, last));
        let found = find(in_reach, &like.text, Some(&like.span));
        let is_exact = found.as_ref().is_ok_and(|(_, it)| it.title.text == like.text);
        budget.spend(
            rulebook.examples.len() as u64
                * if is_exact { 4 } else { READING * like.text.len() as u64 + 1_000 },
        );
        let (own, found) = found?;
        budget.spend(READING * size(&found.entries, &found.sides) as u64);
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

/// Fails once a budget is past `times` the limit for a command's examples.
pub fn check_budget(budget: &SharedBudget, times: u64) -> Result<(), Diagnostic> {
    let limit = limits::EXAMPLES_WORK.saturating_mul(times);
    let message =
        format!("the examples and optional groups take more than the limit of {limit} steps of work");
    let help =
        "the rest were not tried; if the rules are sound, split the pack, or give `test` a higher `--effort`";
    if budget.spent() <= limit { Ok(()) } else { Err(Diagnostic::error("limit", message).help(help)) }
}

/// Some rules, and the same rules with each group on that they have off. All that is done with them shares one limit.
pub struct Variants {
    pub rules: Rules,
    pub budget: SharedBudget,
    /// Multiplies the limit.
    pub effort: u64,
    /// A group's examples stand together, so only the latest is kept.
    latest: Option<(usize, Result<Rules, Diagnostics>)>,
}

impl Variants {
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), budget: SharedBudget::default(), effort: 1, latest: None }
    }

    /// The rules with a group on.
    pub fn with(&mut self, group: Option<usize>) -> Result<Rules, Diagnostics> {
        check_budget(&self.budget, self.effort)?;
        let program = self.rules.program();
        let rulebook = &program.rulebook;
        let Some(group) = group.filter(|group| !rulebook.groups[*group].on) else {
            return Ok(self.rules.clone());
        };
        let (_, rules) = self.latest.take().filter(|(latest, _)| *latest == group).unwrap_or_else(|| {
            let rules = self.rules.with(&rulebook.groups[group].syntax.name.text);
            let size =
                rules.as_ref().map_or(program.size + limits::COMPARISONS / 10, |rules| rules.program().size);
            self.budget.spend(
                CHECKING
                    * (size + rulebook.groups.len() + rulebook.absent.len() + rulebook.examples.len()) as u64,
            );
            (group, rules)
        });
        self.latest.insert((group, rules)).1.clone()
    }

    /// An example's combat, with its own group on.
    pub fn combat(&mut self, origin: Origin, example: &Example) -> Result<Combat, Diagnostics> {
        let rules = self.with(origin.group)?;
        let rulebook = &rules.program().rulebook;
        self.budget.spend(10 * (rulebook.definitions.len() * (4 + example.expectations.len())) as u64);
        let file = CombatFile(metered_draft(rulebook, origin, example, &self.budget)?);
        // Finding the nearest name for each mistake is slow.
        let refused = |errors: &Diagnostics| {
            self.budget.spend(1_000_000 * errors.iter().count() as u64);
        };
        let mut combat = rules.combat(&file).inspect_err(refused)?;
        combat.budget = self.budget.clone();
        Ok(combat)
    }
}
