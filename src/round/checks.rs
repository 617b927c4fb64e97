//! Runs every `forbid` and `warn` on a combat.

use super::RunContext;
use super::actor::Schedule;
use crate::check::Scalar;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::layer::DefId;
use crate::syntax::ast::Kind;
use crate::tape::YES;

/// The rules that refuse or query the combat, each with what it says. One that lacks a fact says nothing.
pub fn raised(context: RunContext<'_>) -> Result<Vec<(DefId, Diagnostic)>, Diagnostics> {
    let RunContext { program, combat, .. } = context;
    let mut evaluator = context.first();
    let (mut raised, mut faults) = (Vec::new(), Vec::new());
    for id in program.of_kind(&[Kind::Forbid, Kind::Warn]) {
        let Some(body) = &program.checked[id].body else { continue };
        let definition = &program.rulebook.definitions[id];
        let cast = Schedule::of(&mut evaluator, id, body);
        faults.extend(cast.sound.fault());
        for actor in
            cast.actors.iter().take_while(|_| faults.len() < crate::limits::DIAGNOSTICS).collect::<Vec<_>>()
        {
            let words = actor.enter(&mut evaluator, id, body, |evaluator, frame| {
                let fires = evaluator.work_out(frame).term();
                faults.extend(fires.fault());
                (fires == YES)
                    .then(|| body.message.as_ref().and_then(|message| evaluator.say(message, frame)))
            });
            let Some(words) = words.filter(|_| {
                raised.len() <= 2 * crate::limits::DIAGNOSTICS || definition.kind() == Kind::Forbid
            }) else {
                continue;
            };
            let words = words.unwrap_or_else(|| definition.title());
            let whom = body.actors.iter().zip(&actor.bound).find_map(|(binder, bound)| match binder.of {
                Scalar::Thing(thing) => combat.named(thing, bound.value.number()? as usize),
                _ => None,
            });
            let diagnostic = match definition.kind() {
                Kind::Forbid => Diagnostic::error("forbidden", words),
                _ => Diagnostic::warning("queried", words),
            };
            let rule = format!(
                "this is the rule `{} {}`, at {}",
                definition.kind(),
                definition.name(),
                definition.span().place()
            );
            raised.push((id, diagnostic.maybe_at(whom.map(|named| &named.span), "").help(rule)));
            evaluator.spend(100);
        }
        faults.retain(|fault| evaluator.faults.missing(*fault).is_none());
    }
    context.budget.spend(super::EVALUATOR_STEP_COST * evaluator.work());
    evaluator.within_limits()?;
    evaluator.faults.report(faults, program, combat).checked()?;
    Ok(raised)
}
