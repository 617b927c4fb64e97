//! Runs every `forbid` and `warn` on a combat.

use super::Setting;
use super::actor::Cast;
use crate::check::{Id, Scalar};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::syntax::ast::Kind;
use crate::tape::YES;

/// The rules that refuse or query the combat, each with what it says. One that lacks a fact says nothing.
pub fn raised(setting: Setting<'_>) -> Result<Vec<(Id, Diagnostic)>, Diagnostics> {
    let Setting { program, combat, .. } = setting;
    let mut walker = setting.first();
    let (mut raised, mut faults) = (Vec::new(), Vec::new());
    for id in program.of_kind(&[Kind::Forbid, Kind::Warn]) {
        let Some(body) = &program.rules[id].body else { continue };
        let definition = &program.book.definitions[id];
        let cast = Cast::of(&mut walker, id, body);
        faults.extend(cast.sound.fault());
        for actor in
            cast.actors.iter().take_while(|_| faults.len() < crate::limits::DIAGNOSTICS).collect::<Vec<_>>()
        {
            let words = actor.enter(&mut walker, id, body, |walker, frame| {
                let fires = walker.work_out(frame).term();
                faults.extend(fires.fault());
                (fires == YES).then(|| body.message.as_ref().and_then(|message| walker.say(message, frame)))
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
            walker.spend(100);
        }
        faults.retain(|fault| walker.faults.missing(*fault).is_none());
    }
    setting.meter.add(super::meter::WALKING * walker.work());
    walker.within_limits()?;
    walker.faults.report(faults, program, combat).checked()?;
    Ok(raised)
}
