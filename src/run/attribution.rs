//! Finds the patches that changed each line of a score sheet.
//!
//! A patch is a group, or a pack that extends a scored game. Each patch that the score's trace touches is taken
//! out in turn, and the round is scored again. A line whose points then differ was changed by that patch.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::Rules;
use super::reasons::BONUS_KINDS;
use crate::check::Program;
use crate::diagnostic::Diagnostic;
use crate::eval::Evaluator;
use crate::eval::trace::{Subject, Trace};
use crate::layer::{DefId, Origin};
use crate::results::{Change, Sheet};
use crate::round::RunContext;
use crate::syntax::ast::{Annotation, Thing};

/// The most patches that are tried. Taking one out means checking the rules again.
const MAX_PATCHES: usize = 40;

/// What one round would have scored without each patch.
pub struct Attribution<'p> {
    program: &'p Program,
    counterfactuals: Vec<Counterfactual>,
    /// How many patches were past the limit, and so were not tried.
    pub untried: usize,
}

struct Counterfactual {
    patch: Origin,
    /// Each side's points without the patch, by the position of the bonus on the sheet.
    points: [Vec<i64>; 2],
}

impl<'p> Attribution<'p> {
    /// `played` has just reached the score, and `trace` is the trace of that score.
    pub fn new(rules: &Rules, context: RunContext<'p>, played: &Evaluator<'_>, trace: &Trace<'_>) -> Self {
        let mut patches = traced_patches(context.program, trace);
        let untried = patches.len().saturating_sub(MAX_PATCHES);
        patches.truncate(MAX_PATCHES);
        patches.sort_unstable();
        let counterfactuals =
            patches.into_iter().filter_map(|patch| score_without(rules, context, played, patch)).collect();
        Self { program: context.program, counterfactuals, untried }
    }

    /// Returns the patches without which `side` would not have `points` for the bonus at `position` on the sheet.
    /// The patch that declares the bonus, if any, comes first.
    pub fn changes(&self, side: usize, position: usize, bonus: DefId, points: i64) -> Vec<Change> {
        let origin = self.program.rulebook.definitions[bonus].origin;
        let declaring_patch = is_patch(self.program, origin).then_some(origin);
        let mut changes = Vec::new();
        if declaring_patch.is_some() && points != 0 {
            changes.push(Change { added: true, ..describe(self.program, origin, 0) });
        }
        for counterfactual in &self.counterfactuals {
            let points_without = counterfactual.points[side][position];
            if Some(counterfactual.patch) != declaring_patch && points_without != points {
                changes.push(describe(self.program, counterfactual.patch, points_without));
            }
        }
        changes
    }
}

impl<'p> RunContext<'p> {
    /// Returns a new evaluator in the state that `played` has reached. The two may have different programs.
    pub(super) fn evaluator_at(&self, played: &Evaluator<'_>) -> Evaluator<'p> {
        let mut evaluator = self.evaluator(played.lineup.clone());
        for (slot, term) in played.written() {
            evaluator.write(slot, term);
        }
        evaluator
    }
}

/// Whether an origin is a group other than a basic rule, or a user's layer on top of one that declares a bonus.
fn is_patch(program: &Program, origin: Origin) -> bool {
    let declares_bonus = |layer: &usize| {
        program.of_kind(BONUS_KINDS).any(|bonus| program.rulebook.definitions[bonus].origin.layer == *layer)
    };
    let layer = &program.rulebook.stack.layers[origin.layer];
    let is_change = |group: usize| !program.rulebook.groups[group].is_basic();
    origin.group.is_some_and(is_change) || (!layer.shipped && layer.ancestors.iter().any(declares_bonus))
}

/// Returns the patches that amend something in the trace, the likeliest to matter first: those with a clause
/// that applied, and then the topmost.
fn traced_patches(program: &Program, trace: &Trace<'_>) -> Vec<Origin> {
    let mut origins = IndexSet::new();
    let mut applied = FxHashSet::default();
    let mut visited = FxHashSet::default();
    for node in &trace.nodes {
        match &node.subject {
            Subject::Clause { id, clause, .. }
                if clause.version.origin != program.rulebook.definitions[*id].origin =>
            {
                origins.insert(clause.version.origin);
                applied.insert(clause.version.origin);
            }
            // An amendment that changes a heading or a table, or replaces or drops a clause, may leave no clause
            // of its own in the trace.
            Subject::Reading { id, .. } if visited.insert(*id) => {
                let definition = &program.rulebook.definitions[*id];
                for (origin, amendment) in &definition.amendments {
                    if amendment.reach.is_some() || !amendment.cells.is_empty() {
                        origins.insert(*origin);
                    }
                }
                let later_versions = definition.clauses.iter().flat_map(|history| &history.versions[1..]);
                origins.extend(later_versions.map(|version| version.origin));
            }
            _ => {}
        }
    }
    origins.retain(|origin| is_patch(program, *origin));
    let mut origins: Vec<Origin> = origins.into_iter().collect();
    origins.sort_unstable_by_key(|origin| Reverse((applied.contains(origin), *origin)));
    origins
}

/// Returns the warning for sheets that may not name every patch that changed them.
pub fn untried_warning<'a>(sheets: impl IntoIterator<Item = &'a Sheet>) -> Option<Diagnostic> {
    let untried = sheets.into_iter().map(|sheet| sheet.untried_patches).max().filter(|most| *most > 0)?;
    let message = format!(
        "{} rules amend this score, and only {MAX_PATCHES} were tried, so the sheet may not name all that changed it",
        MAX_PATCHES + untried
    );
    let help = "the points are right; `--explain` shows every clause that counted";
    Some(Diagnostic::warning("unnamed_rules", message).help(help))
}

/// Scores the round as if `patch` amended nothing. Returns `None` if the rules go wrong without it.
fn score_without(
    rules: &Rules,
    context: RunContext<'_>,
    played: &Evaluator<'_>,
    patch: Origin,
) -> Option<Counterfactual> {
    let program = rules.without_patch(patch)?;
    let mut evaluator = RunContext { program: &program, ..context }.evaluator_at(played);
    let mut points_of = |side| {
        let bonuses = program.of_kind(BONUS_KINDS);
        bonuses.map(|bonus| evaluator.points(bonus, Thing::Side, side).number()).collect::<Option<_>>()
    };
    let points = [points_of(0)?, points_of(1)?];
    evaluator.check_budget().ok()?;
    Some(Counterfactual { patch, points })
}

fn describe(program: &Program, patch: Origin, points_without: i64) -> Change {
    let (kind, name, title, source) = match patch.group {
        Some(group) => {
            let group = &program.rulebook.groups[group];
            let source = program.rulebook.filled_group_note(group, "source");
            (group.syntax.kind.as_str(), &group.syntax.name, group.title(), source)
        }
        None => {
            let layer = &program.rulebook.stack.layers[patch.layer];
            let title = layer.title.clone().unwrap_or_else(|| layer.name.text.clone());
            ("ruleset", &layer.name, title, Annotation::find(&layer.notes, "source").map(str::to_owned))
        }
    };
    Change {
        kind: kind.to_owned(),
        name: name.text.clone(),
        title,
        source,
        place: name.span.file_and_line(),
        points_without,
        added: false,
    }
}
