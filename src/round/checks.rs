//! Runs every `forbid` and `warn` on a combat.

use super::context::{EVALUATOR_STEP_COST, RunContext};
use super::schedule::{Actor, Schedule};
use crate::check::{Body, Scalar};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::layer::DefId;
use crate::limits;
use crate::syntax::ast::Kind;
use crate::tape::YES;

/// The work that is counted for each diagnostic. It bounds their memory.
const DIAGNOSTIC_COST: usize = 100;

/// Returns each `forbid` and `warn` that fires, with its diagnostic. A rule that needs a missing fact does not fire.
pub fn run_checks(context: RunContext<'_>) -> Result<Vec<(DefId, Diagnostic)>, Diagnostics> {
    let RunContext { program, roster, .. } = context;
    let mut evaluator = context.first_round();
    let mut raised = Vec::new();
    let mut faults = Vec::new();
    for id in program.of_kind(&[Kind::Forbid, Kind::Warn]) {
        let Some(body) = &program.checked[id].body else { continue };
        let definition = &program.rulebook.definitions[id];
        let schedule = Schedule::new(&mut evaluator, id, body, YES);
        faults.extend(schedule.check.fault());
        let actors = if faults.len() < limits::DIAGNOSTICS { schedule.actors.as_slice() } else { &[] };
        for actor in actors {
            let (fires, message) = actor.enter(&mut evaluator, id, body, |evaluator, frame| {
                let fires = evaluator.eval_body(frame).term();
                match &body.message {
                    Some(message) if fires == YES => (fires, evaluator.interpolate(message, frame)),
                    _ => (fires, None),
                }
            });
            faults.extend(fires.fault());
            // No number of warnings may crowd out a refusal.
            let has_room = raised.len() <= 2 * limits::DIAGNOSTICS || definition.kind() == Kind::Forbid;
            if fires == YES && has_room {
                let message = message.unwrap_or_else(|| definition.title());
                raised.push((id, diagnostic(context, id, body, actor, message)));
                evaluator.spend(DIAGNOSTIC_COST);
            }
        }
        faults.retain(|fault| evaluator.faults.missing(*fault).is_none());
    }
    context.budget.spend(EVALUATOR_STEP_COST * evaluator.work());
    evaluator.check_budget()?;
    evaluator.faults.report(faults, program, roster).into_result()?;
    Ok(raised)
}

/// The diagnostic points at the first side, unit or fighter that the rule's `for each` has bound.
fn diagnostic(context: RunContext<'_>, id: DefId, body: &Body, actor: &Actor, message: String) -> Diagnostic {
    let definition = &context.program.rulebook.definitions[id];
    let subject = body.actors.iter().zip(&actor.bindings).find_map(|(binder, item)| match binder.element {
        Scalar::Thing(thing) => context.roster.named(thing, item.value.number()? as usize),
        _ => None,
    });
    let diagnostic = match definition.kind() {
        Kind::Forbid => Diagnostic::error("forbidden", message),
        _ => Diagnostic::warning("queried", message),
    };
    let help = format!(
        "this is the rule `{} {}`, at {}",
        definition.kind(),
        definition.name(),
        definition.span().file_and_line()
    );
    diagnostic.maybe_at(subject.map(|named| &named.span), "").help(help)
}
