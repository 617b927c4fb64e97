//! Finds the clauses that no example needs, by taking each one out and running the examples again.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;
use serde::Serialize;

use crate::check::{self, Program};
use crate::diagnostic::words::counted;
use crate::diagnostic::{Diagnostics, Span};
use crate::example::expectation;
use crate::example::{self, Variants};
use crate::layer::{DefId, Labelled, Origin, Rulebook};
use crate::parallel::in_parallel;
use crate::report::page::{ACCENT, BOLD, DIM, GOOD, NOTE, PLAIN, Page, Printable, cell};
use crate::run::{Combat, Options, Rules, Selection};
use crate::syntax::ast::{Clause, Declaration, Example, ExprKind, Kind, Mark, Verb};
use crate::syntax::commas;

/// Covering runs the examples many times over, so it may take this many times their limit on work.
const REPEATS: u64 = 10;

#[derive(Serialize)]
pub struct Coverage {
    /// How many clauses need covering. An amendment of a table or of a heading counts as one.
    pub clauses: usize,
    pub covered: usize,
    pub uncovered: Vec<Uncovered>,
    pub groups_without_example: Vec<Unexampled>,
}

#[derive(Serialize)]
pub struct Uncovered {
    /// What it is a clause of, as in `value unit.rank_bonus`.
    pub definition: String,
    pub label: Option<String>,
    pub text: String,
    pub group: Option<String>,
    pub place: String,
}

#[derive(Serialize)]
pub struct Unexampled {
    pub kind: String,
    pub name: String,
    pub title: String,
    pub place: String,
}

/// Something that can be taken out. Rulebooks laid from one stack share their syntax, so its address names it.
enum Removable {
    Clause(Arc<Clause>),
    /// What an amendment does other than by its clauses.
    Amendment(Arc<Declaration>),
}

struct Target {
    piece: Removable,
    origin: Origin,
    span: Span,
    shown: Uncovered,
}

/// An example that passes.
struct PassingExample<'a> {
    origin: Origin,
    example: &'a Example,
    combat: Combat,
    /// For each definition, whether the example could read it, and whether its expectations could.
    may_read: Vec<bool>,
    asks_about: Vec<bool>,
}

/// `passed` says which of the ruleset's own examples pass. The others cover nothing.
pub fn coverage(
    rules: &Rules,
    passed: impl IntoIterator<Item = bool>,
    options: &Options,
) -> Result<Coverage, Diagnostics> {
    let rulebook = &rules.program().rulebook;
    let mut variants = Variants::new(rules);
    variants.effort = options.effort.into();
    let if_off = |group: Option<usize>| group.filter(|group| !rulebook.groups[*group].on);
    let mut benches: IndexMap<Option<usize>, Vec<PassingExample<'_>>> = IndexMap::new();
    for ((origin, example), _) in example::own(rulebook).zip(passed).filter(|(_, passed)| *passed) {
        let witness =
            variants.combat(*origin, example).and_then(|it| PassingExample::new(*origin, example, it));
        benches.entry(if_off(origin.group)).or_default().extend(witness.ok());
    }
    let groups =
        || rulebook.groups.iter().enumerate().filter(|(_, it)| rulebook.stack.roots.contains(&it.layer));
    let mut all = targets(rulebook, |origin| rulebook.stack.roots.contains(&origin.layer));
    for (index, _) in groups().filter(|(_, group)| !group.on) {
        if let Ok(rules) = variants.with(Some(index)) {
            all.extend(targets(&rules.program().rulebook, |origin| origin.group == Some(index)));
        }
    }
    all.sort_by(|a, b| (a.span.source.name(), a.span.start).cmp(&(b.span.source.name(), b.span.start)));

    example::check_budget(&variants.budget, variants.effort)?;
    let check_budget = || example::check_budget(&variants.budget, REPEATS * variants.effort);
    let done = AtomicUsize::new(0);
    let covered = in_parallel(all.len(), |index| {
        let target = &all[index];
        let (own, others): (Vec<_>, Vec<_>) =
            benches.iter().partition(|(group, _)| **group == if_off(target.origin.group));
        let matters = own
            .into_iter()
            .chain(others)
            .any(|(_, bench)| check_budget().is_err() || target.matters_to(bench, options));
        if let Some(progress) = &options.progress {
            progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / all.len() as f64);
        }
        matters
    });
    check_budget()?;
    let clauses = all.len();
    let uncovered: Vec<_> =
        all.into_iter().zip(covered).filter(|(_, covered)| !covered).map(|(it, _)| it.shown).collect();
    let unexampled =
        groups().filter(|(_, group)| group.syntax.examples.is_empty()).map(|(_, group)| Unexampled {
            kind: group.syntax.kind.clone(),
            name: group.syntax.name.text.clone(),
            title: group.title(),
            place: group.syntax.name.span.place(),
        });
    Ok(Coverage {
        clauses,
        covered: clauses - uncovered.len(),
        uncovered,
        groups_without_example: unexampled.collect(),
    })
}

fn targets(rulebook: &Rulebook, wanted: impl Fn(Origin) -> bool) -> Vec<Target> {
    let mut targets = Vec::new();
    for definition in rulebook.definitions.values() {
        let mut add = |piece, origin: Origin, span: &Span, label: Option<&str>, text| {
            let shown = Uncovered {
                definition: format!("{} {}", definition.kind(), definition.key()),
                label: label.map(str::to_owned),
                text,
                group: origin.group.map(|group| rulebook.groups[group].syntax.name.text.clone()),
                place: span.place(),
            };
            targets.push(Target { piece, origin, span: span.clone(), shown });
        };
        for labelled in &definition.clauses {
            for (index, version) in labelled.versions.iter().enumerate().skip(labelled.first_in_force()) {
                if wanted(version.origin) && needs_covering(labelled, index) {
                    let (clause, label) = (&version.clause, labelled.shown_label());
                    add(
                        Removable::Clause(Arc::clone(clause)),
                        version.origin,
                        &clause.span,
                        label,
                        clause.to_string(),
                    );
                }
            }
        }
        for (origin, edit) in definition.amendments.iter().filter(|(origin, _)| wanted(*origin)) {
            let parts = [
                (!edit.cells.is_empty()).then(|| counted(edit.cells.len(), "amended cell")),
                edit.reach.map(|reach| reach.to_string()),
                edit.actors.as_ref().map(|actors| format!("for each {}", commas(actors))),
                edit.keys.as_ref().map(|keys| format!("by {}", commas(keys))),
            ];
            let text = parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
            if !text.is_empty() {
                add(Removable::Amendment(Arc::clone(edit)), *origin, &edit.name.span, None, text);
            }
        }
    }
    targets
}

/// Words decide nothing, so nor does a `replace` that only rewords. A `let` counts through its readers, and a
/// plain default or a `gives` of nothing is only a starting point.
fn needs_covering(labelled: &Labelled, version: usize) -> bool {
    let first = &labelled.versions[0].clause;
    let amount = first.amount.as_ref().map(|amount| &amount.kind);
    let is_nothing = matches!(amount, Some(ExprKind::Number(0) | ExprKind::Flag(false)))
        || matches!(amount, Some(ExprKind::List(items)) if items.is_empty());
    let is_plain = matches!(amount, Some(ExprKind::Number(_) | ExprKind::Flag(_) | ExprKind::Quoted(_)))
        || matches!(amount, Some(ExprKind::Call { arguments, .. }) if arguments.is_empty());
    match first.verb {
        Verb::Say => false,
        _ if version > 0 => {
            let [old, new] = [version - 1, version].map(|at| labelled.versions[at].clause.to_string());
            old != new || crate::diff::words(&new).any(|word| word == "previous")
        }
        Verb::Let => false,
        Verb::Default => !is_nothing && !is_plain,
        Verb::Gives => !(is_nothing && labelled.is_base),
        _ => true,
    }
}

impl<'a> PassingExample<'a> {
    fn new(origin: Origin, example: &'a Example, combat: Combat) -> Result<Self, Diagnostics> {
        let program = combat.rules.program();
        let asked: Vec<DefId> =
            expectation::queries(&combat, example)?.into_iter().flat_map(|it| it.reads).collect();
        let runs = |id: &DefId| {
            let definition = &program.rulebook.definitions[*id];
            match definition.kind() {
                Kind::Step => example.odds || !definition.has(Mark::AtTheTable),
                Kind::Bonus | Kind::Tiebreak | Kind::Forbid | Kind::Warn => true,
                _ => definition.origin.layer == 0,
            }
        };
        let reach = |from: Vec<DefId>| program.reach(from, |id| program.checked[id].partner);
        let may_read = reach(program.rulebook.ids().filter(runs).chain(asked.clone()).collect());
        let asks_about = reach(asked);
        Ok(Self { origin, example, combat, may_read, asks_about })
    }
}

impl Target {
    /// The definition that holds it, and the rulebook without it.
    fn taken_from(&self, program: &Program) -> Option<(DefId, Rulebook)> {
        let mut rulebook = program.rulebook.clone();
        let id = rulebook.definitions.values_mut().position(|definition| match &self.piece {
            Removable::Clause(clause) => {
                let found = definition.clauses.iter_mut().any(|labelled| {
                    let at = labelled.versions.iter().position(|it| Arc::ptr_eq(&it.clause, clause));
                    at.map(|at| labelled.versions.remove(at)).is_some()
                });
                definition.clauses.retain(|labelled| !labelled.versions.is_empty());
                found
            }
            Removable::Amendment(edit) => {
                let at = definition.amendments.iter().position(|(_, it)| Arc::ptr_eq(it, edit));
                at.map(|at| definition.amendments.remove(at)).is_some()
            }
        })?;
        Some((DefId::new(id), rulebook))
    }

    /// Whether one of some examples, which all run under the same rules, fails without it.
    fn matters_to(&self, bench: &[PassingExample<'_>], options: &Options) -> bool {
        let Some((id, rulebook)) = bench.first().and_then(|it| self.taken_from(it.combat.rules.program()))
        else {
            return false;
        };
        bench[0].combat.budget.spend(example::CHECKING * bench[0].combat.rules.program().size as u64);
        let mut witnesses: Vec<_> = bench.iter().filter(|witness| witness.may_read[id]).collect();
        if witnesses.is_empty() {
            return false;
        }
        let Some(program) = check::check(rulebook, &mut Diagnostics::default()) else { return true };
        let rules = Rules::of(program, Selection::default(), Diagnostics::default());
        // The likeliest to fail go first, and then the cheapest.
        witnesses.sort_by_key(|it| {
            let is_own = it.origin == self.origin && it.origin.group.is_some();
            (!is_own, it.example.title.span.source != self.span.source, !it.asks_about[id], it.example.odds)
        });
        witnesses.into_iter().any(|witness| {
            let mut combat = witness.combat.clone();
            combat.rules = rules.clone();
            expectation::judge(&combat, witness.example, options).is_err()
        })
    }
}

impl Printable for Coverage {
    fn write(&self, page: &mut Page) {
        page.gap();
        if !self.uncovered.is_empty() {
            page.say(0, "Every example still passes without any one of these", BOLD);
        }
        for it in &self.uncovered {
            let label = it.label.as_ref().map(|label| format!("{label}: ")).unwrap_or_default();
            page.line(2, &[cell(&it.definition, PLAIN), cell(format!("  {}", it.place), DIM)]);
            page.say(4, label + &it.text, ACCENT);
        }
        page.gap();
        if !self.groups_without_example.is_empty() {
            page.say(0, "These have no example", BOLD);
        }
        for it in &self.groups_without_example {
            page.line(
                2,
                &[cell(format!("{} {}", it.kind, it.name), PLAIN), cell(format!("  {}", it.place), DIM)],
            );
        }
        page.gap();
        let is_full = self.uncovered.is_empty() && self.groups_without_example.is_empty();
        let summary = format!("The examples cover {} of {}.", self.covered, counted(self.clauses, "clause"));
        page.say(0, summary, if is_full { GOOD } else { NOTE });
    }
}
