//! Builds the score sheet: for each side and bonus, a line with the points, the reasons for them, and the patches
//! that changed them.

use super::attribution::Attribution;
use super::explain::Explainer;
use super::reasons::{BONUS_KINDS, reasons};
use super::{Options, Rules};
use crate::diagnostic::Diagnostics;
use crate::eval::Evaluator;
use crate::eval::trace::Trace;
use crate::layer::DefId;
use crate::results::{Line, Reason, Sheet, Side};
use crate::round::RunContext;
use crate::syntax::ast::{Reach, Thing};

/// Builds the sheet for `played`, an evaluator that has just reached the score.
///
/// The score is evaluated again from the same state, this time with a trace.
pub fn score_sheet(
    rules: &Rules,
    context: RunContext<'_>,
    played: &Evaluator<'_>,
    options: &Options,
) -> Result<Sheet, Diagnostics> {
    let RunContext { program, roster, .. } = context;
    let mut evaluator = context.evaluator_at(played);
    evaluator.trace = Some(Trace::default());
    evaluator.freeze_score();
    let (winner, margin) = evaluator.verdict();
    evaluator.check_budget()?;
    let trace = evaluator.trace.take().unwrap_or_default();
    let attribution = Attribution::new(rules, context, played, &trace);
    let mut explainer = Explainer::new(context, &trace);
    let mut sides = Vec::new();
    for side in roster.in_file_order(Thing::Side) {
        let mut lines = Vec::new();
        for (position, bonus) in program.of_kind(BONUS_KINDS).enumerate() {
            let mut line = bonus_line(&mut evaluator, &trace, bonus, side);
            line.changed_by = attribution.changes(side, position, bonus, line.points);
            if options.explain
                && let Some(node) = evaluator.trace_node_of_points(bonus, Thing::Side, side)
            {
                line.explanation = explainer.explain(node);
            }
            lines.push(line);
        }
        let score = evaluator.score(side).number().unwrap_or(0);
        sides.push(Side { name: roster.name(Thing::Side, side).to_owned(), score, lines });
    }
    let winner = winner.number().and_then(|side| roster.sides.get(usize::try_from(side).ok()?));
    Ok(Sheet {
        scored: program.is_scored(),
        sides,
        winner: winner.map(|side| side.name.clone()),
        margin: margin.number().unwrap_or(0),
        untried_patches: attribution.untried,
    })
}

/// One side's points for one bonus, with the units that earned them and the reasons.
fn bonus_line(evaluator: &mut Evaluator<'_>, trace: &Trace<'_>, bonus: DefId, side: usize) -> Line {
    let (program, roster) = (evaluator.program, evaluator.roster);
    let definition = &program.rulebook.definitions[bonus];
    let mut line = Line {
        bonus: definition.name().to_owned(),
        title: definition.title(),
        points: evaluator.points(bonus, Thing::Side, side).number().unwrap_or(0),
        source: definition.note("source").map(str::to_owned),
        place: definition.span().file_and_line(),
        units: Vec::new(),
        reasons: Vec::new(),
        changed_by: Vec::new(),
        explanation: Vec::new(),
    };
    let units = roster.in_file_order(Thing::Unit).into_iter().filter(|unit| roster.units[*unit].side == side);
    let earners: Vec<(Thing, usize)> = match definition.reach() {
        Reach::Side => vec![(Thing::Side, side)],
        _ => units.map(|unit| (Thing::Unit, unit)).collect(),
    };
    let unrivalled = definition.rivals().map(|_| evaluator.unrivalled_units(bonus, side));
    for (thing, earner) in earners {
        let earned = evaluator.points(bonus, thing, earner).number().unwrap_or(0);
        // Where only the best unit counts, the first to reach the side's points is credited with them.
        let is_first_best = earned == line.points && line.units.is_empty();
        let is_best = unrivalled.as_ref().map_or(is_first_best, |units| units.contains(&earner));
        let contributes = earned != 0 && (definition.reach() != Reach::BestUnit || is_best);
        let unit = (thing == Thing::Unit).then(|| roster.name(thing, earner).to_owned());
        if contributes {
            line.units.extend(unit.clone());
        }
        let Some(node) = evaluator.trace_node_of_points(bonus, thing, earner) else { continue };
        for reason in reasons(program, trace, node) {
            if contributes || (earned == 0 && reason.denied) {
                line.reasons.push(Reason { unit: unit.clone(), ..reason });
            }
        }
    }
    line
}
