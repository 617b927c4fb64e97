//! `test --coverage`: finds the clauses that no example needs.
//!
//! It is mutation testing. `mutant` lists each clause that could be taken out, and the examples are run again
//! without it. A clause is covered if one of them then fails, or if the rules no longer check. An example in which
//! the clause had no effect is not run again, or a pack's time would grow with its clauses times its examples.

mod mutant;
mod report;

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::check;
use crate::diagnostic::Diagnostics;
use crate::eval::ClauseLog;
use crate::example::{self, Variants, check_budget, expectation};
use crate::layer::{DefId, Group, Origin, Rulebook};
use crate::parallel::with_progress;
use crate::run::{Combat, Options, Rules, Selection};
use crate::syntax::ast::{Example, Kind, Mark, Verb};
use mutant::{Mutant, mutants};
pub use report::Coverage;
use report::{GroupWithoutExample, Uncovered};

/// Coverage runs the examples many times over, so it may take this many times their limit on work.
const WORK_MULTIPLIER: u64 = 10;

/// The passing examples, by the group that must be switched on for them, and by the address of their program, which
/// differs if they have different printed names.
type Suites<'a> = IndexMap<(Option<usize>, usize), Vec<PassingExample<'a>>>;

struct PassingExample<'a> {
    origin: Origin,
    example: &'a Example,
    combat: Combat,
    /// For each definition, whether running the example could read it.
    may_read: Vec<bool>,
    /// For each definition, whether the example's expectations could read it.
    asks_about: Vec<bool>,
    /// The clauses that had an effect when it was run. `None` if that run failed, as it may near a limit.
    clause_log: Option<ClauseLog>,
}

/// The tested rules, laid over one game.
pub struct GameRun<'a> {
    pub rules: &'a Rules,
    /// The examples that passed under it. The others cover nothing.
    pub passed: &'a [Arc<Example>],
}

/// Measures the coverage of the clauses that `tested` declares itself. A clause is covered if it is under any of `runs`.
pub fn coverage(tested: &Rules, runs: &[GameRun<'_>], options: &Options) -> Result<Coverage, Diagnostics> {
    let rulebook = &tested.program().rulebook;
    let own_names: Vec<&str> =
        rulebook.stack.roots.iter().map(|root| &*rulebook.stack.layers[*root].name.text).collect();
    // Each game has its own copy of the syntax, so a clause is known by its place. `None` means that it is covered.
    let mut found: BTreeMap<(String, usize), Option<Uncovered>> = BTreeMap::new();
    let place = |mutant: &Mutant| (mutant.span.source.name().to_owned(), mutant.span.start);
    for GameRun { rules, passed } in runs {
        let rulebook = &rules.program().rulebook;
        let mut variants = Variants::new(rules).with_effort(WORK_MULTIPLIER * u64::from(options.effort));
        let suites = collect_suites(rulebook, passed, &mut variants, options);
        let is_own = |layer: usize| own_names.contains(&&*rulebook.stack.layers[layer].name.text);
        let mut mutants = own_mutants(rulebook, is_own, &mut variants);
        mutants.retain(|mutant| found.get(&place(mutant)).is_none_or(Option::is_some));
        check_budget(&variants.budget, variants.effort)?;
        let is_covered = run_mutants(rulebook, &mutants, &suites, &variants, options)?;
        for (mutant, is_covered) in mutants.into_iter().zip(is_covered) {
            found.insert(place(&mutant), (!is_covered).then_some(mutant.description));
        }
    }
    let clauses = found.len();
    let uncovered: Vec<_> = found.into_values().flatten().collect();
    let own_groups = rulebook.groups.iter().filter(|group| rulebook.stack.roots.contains(&group.layer));
    let groups_without_example =
        own_groups.filter(|group| group.syntax.examples.is_empty()).map(GroupWithoutExample::new).collect();
    Ok(Coverage { clauses, covered: clauses - uncovered.len(), uncovered, groups_without_example })
}

/// Returns, for each mutant, whether some example fails under it.
fn run_mutants(
    rulebook: &Rulebook,
    mutants: &[Mutant],
    suites: &Suites<'_>,
    variants: &Variants,
    options: &Options,
) -> Result<Vec<bool>, Diagnostics> {
    let check_limit = || check_budget(&variants.budget, variants.effort);
    let is_covered = with_progress(mutants.len(), options.progress.as_deref(), |index| {
        let mutant = &mutants[index];
        // The examples that run under the clause's own rules are the likeliest to need it, so they go first.
        let own_key = group_to_switch_on(rulebook, mutant.origin);
        let (own, others): (Vec<_>, Vec<_>) = suites.iter().partition(|((group, _), _)| *group == own_key);
        // Past the limit the answer is thrown away, so any will do.
        own.into_iter()
            .chain(others)
            .any(|(_, suite)| check_limit().is_err() || detects(suite, mutant, options))
    });
    check_limit()?;
    Ok(is_covered)
}

/// The group of an origin, if it has one that is off.
fn group_to_switch_on(rulebook: &Rulebook, origin: Origin) -> Option<usize> {
    origin.group.filter(|group| !rulebook.groups[*group].on)
}

fn collect_suites<'a>(
    rulebook: &'a Rulebook,
    passed: &[Arc<Example>],
    variants: &mut Variants,
    options: &Options,
) -> Suites<'a> {
    let mut suites = Suites::new();
    let has_passed = |example: &Arc<Example>| passed.iter().any(|other| Arc::ptr_eq(other, example));
    for (origin, example) in example::root_examples(rulebook).filter(|(_, example)| has_passed(example)) {
        let passing = variants
            .combat(*origin, example)
            .and_then(|combat| PassingExample::new(*origin, example, combat, options));
        if let Ok(passing) = passing {
            let address = std::ptr::from_ref(passing.combat.rules.program()).addr();
            suites.entry((group_to_switch_on(rulebook, *origin), address)).or_default().push(passing);
        }
    }
    suites
}

/// The mutants of the layers that `is_own` accepts, including those of their groups that are off.
fn own_mutants(rulebook: &Rulebook, is_own: impl Fn(usize) -> bool, variants: &mut Variants) -> Vec<Mutant> {
    let mut all = mutants(rulebook, |origin| is_own(origin.layer));
    let is_wanted = |group: &Group| is_own(group.layer) && !group.on && !group.is_for_other_games;
    for (index, _) in rulebook.groups.iter().enumerate().filter(|(_, group)| is_wanted(group)) {
        if let Ok(rules) = variants.with_group(Some(index)) {
            all.extend(mutants(&rules.program().rulebook, |origin| origin.group == Some(index)));
        }
    }
    all
}

/// Whether some example of a suite fails under the mutant.
fn detects(suite: &[PassingExample<'_>], mutant: &Mutant, options: &Options) -> bool {
    let Some(first) = suite.first() else { return false };
    let original = first.combat.rules.program();
    let Some(id) = mutant.find_in(&original.rulebook) else { return false };
    let mut affected: Vec<_> = suite.iter().filter(|passing| passing.may_read[id]).collect();
    if affected.is_empty() {
        return false;
    }
    if let Some(clause) = mutant.independent_clause(original, id) {
        affected.retain(|passing| passing.clause_log.as_ref().is_none_or(|log| log.contains(clause)));
        // Only a value's `gives` can have settled a type, and so be needed for the rules to check.
        let settles_type =
            clause.verb == Verb::Gives && original.rulebook.definitions[id].kind() == Kind::Value;
        if affected.is_empty() && !settles_type {
            return false;
        }
    }
    first.combat.budget.spend(example::WORK_PER_TOKEN * original.size as u64);
    let Some(rulebook) = mutant.apply(&original.rulebook) else { return false };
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
    fn new(
        origin: Origin,
        example: &'a Example,
        combat: Combat,
        options: &Options,
    ) -> Result<Self, Diagnostics> {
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
        let log = ClauseLog::default();
        let clause_log =
            expectation::verify_with_log(&combat, example, options, Some(&log)).is_ok().then_some(log);
        Ok(Self { origin, example, combat, may_read, asks_about, clause_log })
    }
}
