//! Completes and checks who engages whom.
//!
//! `engages` is a relation from a unit to the arc of an enemy that it attacks. A file need state it only on the
//! attacker: the defender is then taken to engage the attacker's front.

use super::bind::{KeyBinder, PendingRelation};
use super::draft::{Draft, into_list};
use super::{FactSlot, fold_key, fold_name};
use crate::check::Type;
use crate::diagnostic::words::joined;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{Data, Datum, KeyValue, StringLiteral, Thing};

impl KeyBinder<'_> {
    /// Reads an `engages` that is not a table.
    ///
    /// `"Knights"` and `["Knights", "Guards"]` mean their fronts. `"flank"` is allowed if there is only one enemy.
    pub(super) fn bind_engages_shorthand(&mut self, unit: usize, datum: &Datum) {
        let units = &self.roster.units;
        let enemies: Vec<usize> =
            (0..units.len()).filter(|&other| units[other].side != units[unit].side).collect();
        for datum in into_list(datum.clone()) {
            let text = if let Data::Text(text) = &datum.value { text.as_str() } else { "" };
            let is_arc = self.program.vocabulary.options.contains(&fold_key(text))
                && self.roster.find(Thing::Unit, text).is_empty();
            match enemies.as_slice() {
                [enemy] if is_arc => self.bind_value(self.program.core.engages, unit, *enemy, &datum),
                [enemy, ..] if is_arc || text.is_empty() => {
                    let example = example_line(self.roster.name(Thing::Unit, *enemy));
                    let error = Diagnostic::error("bad_value", "this does not say which unit is engaged")
                        .at(&datum.span, "")
                        .help(format!("name it and its arc, as in `{example}`"));
                    self.diagnostics.push(error);
                }
                _ => {
                    let name = StringLiteral { text: text.to_owned(), span: datum.span.clone() };
                    if let Some(other) = self.resolve_name(Thing::Unit, &name, None) {
                        self.engage_front(unit, other, &datum.span);
                    }
                }
            }
        }
    }

    /// Adds the implied engagements and checks them all. Call it once every key has been bound.
    pub(super) fn complete_engagements(&mut self, draft: &Draft) {
        let count = self.roster.units.len();
        // Two units alone fight front to front, unless the file says otherwise.
        if count == 2 && !self.roster.given.keys().any(|slot| slot.id() == self.program.core.engages) {
            self.engage_front(0, 1, &draft.span);
        }
        for unit in 0..count {
            for other in 0..count {
                if let Err(error) = self.complete_pair(unit, other) {
                    let help = "state `engages` on the attacker only, naming the enemy and the enemy's arc";
                    self.diagnostics.push(error.help(help));
                }
            }
        }
        if !self.diagnostics.has_errors() {
            self.check_connected(draft);
            self.check_bystanders();
            self.bind_pending_relations();
        }
    }

    fn engage_front(&mut self, unit: usize, other: usize, span: &Span) {
        let core = self.program.core;
        self.store(FactSlot::new(self.program, core.engages, unit, other), core.front, span);
    }

    /// If `unit` engages `other`, checks that it can, and makes `other` engage it in return.
    fn complete_pair(&mut self, unit: usize, other: usize) -> Result<(), Diagnostic> {
        let (program, roster) = (self.program, &self.roster);
        let Some((arc, span)) = roster.arc(program, unit, other).cloned() else { return Ok(()) };
        let (name, other_name) = (roster.name(Thing::Unit, unit), roster.name(Thing::Unit, other));
        let error = |message: String| Diagnostic::error("bad_engagement", message).at(&span, "");
        if unit == other {
            return Err(error(format!("{name} cannot engage itself")));
        }
        if roster.units[unit].side == roster.units[other].side {
            return Err(error(format!("{name} cannot engage {other_name}, who are on the same side")));
        }
        let Some((return_arc, return_span)) = roster.arc(program, other, unit) else {
            self.engage_front(other, unit, &span);
            return Ok(());
        };
        // Each pair is visited both ways round, and reported once.
        if unit < other && arc != program.core.front && *return_arc != program.core.front {
            let message = format!("{name} and {other_name} cannot each be in the other's flank or rear");
            return Err(error(message).at(return_span, ""));
        }
        Ok(())
    }

    /// Some units must be engaged, and all those that are must form one connected combat.
    fn check_connected(&mut self, draft: &Draft) {
        let roster = &self.roster;
        let mut engaged = roster.in_file_order(Thing::Unit);
        engaged.retain(|&unit| !roster.foes(self.program, unit).is_empty());
        let Some(&first) = engaged.first() else {
            return self.diagnostics.push(no_engagement_error(draft));
        };
        let connected = self.connected_units(first);
        let separate: Vec<usize> = engaged.into_iter().filter(|unit| !connected.contains(unit)).collect();
        if let Some(&unit) = separate.first() {
            let names =
                |units: &[usize]| joined(units.iter().map(|&unit| roster.name(Thing::Unit, unit)), "and");
            let message = format!("{} are not linked to {}", names(&separate), names(&connected));
            let help = "these are separate combats: put each in a file of its own, or say with `engages` who fights whom";
            let error = Diagnostic::error("separate_combats", message);
            self.diagnostics.push(error.at(&roster.units[unit].named.span, "").help(help));
        }
    }

    /// Returns the units that a chain of engagements links to `start`, in breadth-first order.
    fn connected_units(&self, start: usize) -> Vec<usize> {
        let mut connected = vec![start];
        let mut next = 0;
        while let Some(&unit) = connected.get(next) {
            for foe in self.roster.foes(self.program, unit) {
                if !connected.contains(&foe) {
                    connected.push(foe);
                }
            }
            next += 1;
        }
        connected
    }

    /// Reports a unit that fights nobody but has an outcome such as wounds. Its `engages` was probably forgotten.
    fn check_bystanders(&mut self) {
        let (program, roster) = (self.program, &self.roster);
        let mut given: Vec<_> = roster.given.iter().filter(|(_, (value, _))| *value != 0).collect();
        given.sort_by_key(|(slot, _)| **slot);
        for (slot, (_, span)) in given {
            let definition = &program.checked[slot.id()];
            if definition.stored.is_some_and(|stored| stored.is_outcome)
                && definition.signature.result == Type::NUMBER
                && let Some(unit) = self.owning_unit(slot.id(), slot.owner())
                && roster.foes(program, unit).is_empty()
            {
                let key = program.rulebook.definitions[slot.id()].name();
                let message = format!("{} have `{key}` but fight nobody", roster.name(Thing::Unit, unit));
                let error = Diagnostic::error("no_engagement", message)
                    .at(span, "this happened in the combat")
                    .at(&roster.units[unit].named.span, "this unit")
                    .help("it is missing its `engages`: say which enemy it fights");
                self.diagnostics.push(error);
            }
        }
    }

    fn bind_pending_relations(&mut self) {
        for PendingRelation { id, owner, entry } in std::mem::take(&mut self.pending_relations) {
            let KeyValue { key, datum } = entry;
            let is_directed_at_unit = self.program.checked[id]
                .stored
                .is_some_and(|stored| stored.per == Some(Thing::Unit) && !stored.mutual);
            if is_directed_at_unit
                && let Some(unit) = self.owning_unit(id, owner)
                && let [foe] = self.roster.foes(self.program, unit)[..]
            {
                self.bind_value(id, owner, foe, &datum);
            } else {
                let message = format!("this does not say whom `{}` is about", key.text);
                let help = format!("give it for each by name, as in `{} = {{ \"Name\" = ... }}`", key.text);
                self.diagnostics.push(Diagnostic::error("bad_value", message).at(&datum.span, "").help(help));
            }
        }
    }
}

fn example_line(enemy: &str) -> String {
    format!("engages = {{ \"{enemy}\" = \"front\" }}")
}

fn no_engagement_error(draft: &Draft) -> Diagnostic {
    let first = &draft.units[0];
    let enemy = draft.units.iter().find(|unit| fold_name(&unit.side.text) != fold_name(&first.side.text));
    let example = example_line(enemy.map_or("", |unit| &unit.own.name.text));
    Diagnostic::error("no_engagement", "this combat does not say who fights whom")
        .at(&first.own.name.span, "")
        .help(format!("give each attacker a line such as `{example}`"))
}
