//! `test --coverage`: finds the clauses that no example needs.
//!
//! It is mutation testing. `mutant` lists each clause that could be taken out, and the examples are run again
//! without it. A clause is covered if one of them then fails, or if the rules no longer check.

mod mutant;
mod report;

use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;

use crate::check;
use crate::diagnostic::Diagnostics;
use crate::example::{self, Variants, check_budget, expectation};
use crate::layer::{DefId, Group, Origin, Rulebook};
use crate::parallel::in_parallel;
use crate::run::{Combat, Options, Rules, Selection};
use crate::syntax::ast::{Example, Kind, Mark};
use mutant::{Mutant, mutants};
pub use report::Coverage;
use report::GroupWithoutExample;

/// Coverage runs the examples many times over, so it may take this many times their limit on work.
const WORK_MULTIPLIER: u64 = 10;

/// The passing examples, by the group that must be switched on for them. Those under one key share their rules.
type Suites<'a> = IndexMap<Option<usize>, Vec<PassingExample<'a>>>;

struct PassingExample<'a> {
    origin: Origin,
    example: &'a Example,
    combat: Combat,
    /// For each definition, whether running the example could read it.
    may_read: Vec<bool>,
    /// For each definition, whether the example's expectations could read it.
    asks_about: Vec<bool>,
}

/// Measures the coverage of the selected rulesets' own clauses.
///
/// `passed` says which of their own examples pass, in order. The others cover nothing.
pub fn coverage(
    rules: &Rules,
    passed: impl IntoIterator<Item = bool>,
    options: &Options,
) -> Result<Coverage, Diagnostics> {
    let rulebook = &rules.program().rulebook;
    let mut variants = Variants::new(rules);
    variants.effort = options.effort.into();
    let suites = collect_suites(rulebook, passed, &mut variants);
    let mutants = own_mutants(rulebook, &mut variants);
    check_budget(&variants.budget, variants.effort)?;

    let check_limit = || check_budget(&variants.budget, WORK_MULTIPLIER * variants.effort);
    let done = AtomicUsize::new(0);
    let is_covered = in_parallel(mutants.len(), |index| {
        let mutant = &mutants[index];
        // The examples that run under the clause's own rules are the likeliest to need it, so they go first.
        let own_key = group_to_switch_on(rulebook, mutant.origin);
        let (own, others): (Vec<_>, Vec<_>) = suites.iter().partition(|(key, _)| **key == own_key);
        // Past the limit the answer is thrown away, so any will do.
        let is_covered = own
            .into_iter()
            .chain(others)
            .any(|(_, suite)| check_limit().is_err() || detects(suite, mutant, options));
        options.report_progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / mutants.len() as f64);
        is_covered
    });
    check_limit()?;

    let clauses = mutants.len();
    let survivors = mutants.into_iter().zip(is_covered).filter(|(_, is_covered)| !is_covered);
    let uncovered: Vec<_> = survivors.map(|(mutant, _)| mutant.description).collect();
    let groups_without_example = own_groups(rulebook)
        .filter(|(_, group)| group.syntax.examples.is_empty())
        .map(|(_, group)| GroupWithoutExample::new(group))
        .collect();
    Ok(Coverage { clauses, covered: clauses - uncovered.len(), uncovered, groups_without_example })
}

/// The group of an origin, if it has one that is off.
fn group_to_switch_on(rulebook: &Rulebook, origin: Origin) -> Option<usize> {
    origin.group.filter(|group| !rulebook.groups[*group].on)
}

/// The groups that the selected rulesets declare themselves, with their indices.
fn own_groups(rulebook: &Rulebook) -> impl Iterator<Item = (usize, &Group)> {
    rulebook.groups.iter().enumerate().filter(|(_, group)| rulebook.stack.roots.contains(&group.layer))
}

fn collect_suites<'a>(
    rulebook: &'a Rulebook,
    passed: impl IntoIterator<Item = bool>,
    variants: &mut Variants,
) -> Suites<'a> {
    let mut suites = Suites::new();
    for ((origin, example), _) in example::root_examples(rulebook).zip(passed).filter(|(_, passed)| *passed) {
        let passing = variants
            .combat(*origin, example)
            .and_then(|combat| PassingExample::new(*origin, example, combat));
        suites.entry(group_to_switch_on(rulebook, *origin)).or_default().extend(passing.ok());
    }
    suites
}

/// The mutants of the selected rulesets, including those of their groups that are off, in the order of the files.
fn own_mutants(rulebook: &Rulebook, variants: &mut Variants) -> Vec<Mutant> {
    let mut all = mutants(rulebook, |origin| rulebook.stack.roots.contains(&origin.layer));
    for (index, _) in own_groups(rulebook).filter(|(_, group)| !group.on) {
        if let Ok(rules) = variants.with_group(Some(index)) {
            all.extend(mutants(&rules.program().rulebook, |origin| origin.group == Some(index)));
        }
    }
    all.sort_by(|a, b| (a.span.source.name(), a.span.start).cmp(&(b.span.source.name(), b.span.start)));
    all
}

/// Whether some example of a suite fails under the mutant.
fn detects(suite: &[PassingExample<'_>], mutant: &Mutant, options: &Options) -> bool {
    let Some(first) = suite.first() else { return false };
    let original = first.combat.rules.program();
    let Some((id, rulebook)) = mutant.apply(&original.rulebook) else { return false };
    first.combat.budget.spend(example::WORK_PER_TOKEN * original.size as u64);
    let mut affected: Vec<_> = suite.iter().filter(|passing| passing.may_read[id]).collect();
    if affected.is_empty() {
        return false;
    }
    let Some(program) = check::check(rulebook, &mut Diagnostics::default()) else { return true };
    let rules = Rules::from_program(program, Selection::default(), Diagnostics::default());
    // The likeliest to fail go first, and then the cheapest.
    affected.sort_by_key(|passing| {
        let is_in_same_group = passing.origin == mutant.origin && passing.origin.group.is_some();
        let is_in_same_file = passing.example.title.span.source == mutant.span.source;
        (!is_in_same_group, !is_in_same_file, !passing.asks_about[id], passing.example.odds)
    });
    // Taking out a clause renumbers nothing, so a combat that was checked against the original still fits.
    affected.into_iter().any(|passing| {
        let mut combat = passing.combat.clone();
        combat.rules = rules.clone();
        expectation::verify(&combat, passing.example, options).is_err()
    })
}

impl<'a> PassingExample<'a> {
    fn new(origin: Origin, example: &'a Example, combat: Combat) -> Result<Self, Diagnostics> {
        let program = combat.rules.program();
        let queries = expectation::queries(&combat, example)?;
        let asked: Vec<DefId> = queries.into_iter().flat_map(|query| query.reads).collect();
        let is_always_run = |id: &DefId| {
            let definition = &program.rulebook.definitions[*id];
            match definition.kind() {
                Kind::Step => example.odds || !definition.has_mark(Mark::AtTheTable),
                Kind::Bonus | Kind::Tiebreak | Kind::Forbid | Kind::Warn => true,
                // Layer 0 is `core`, whose names the interpreter reads itself.
                _ => definition.origin.layer == 0,
            }
        };
        let reachable_from =
            |roots: Vec<DefId>| program.reachable_from(roots, |id| program.checked[id].partner);
        let may_read =
            reachable_from(program.rulebook.ids().filter(is_always_run).chain(asked.clone()).collect());
        let asks_about = reachable_from(asked);
        Ok(Self { origin, example, combat, may_read, asks_about })
    }
}
