//! Completes and checks who engages whom.

use super::bind::KeyBinder;
use super::draft::{Draft, members};
use super::{FactSlot, Roster};
use crate::check::Program;
use crate::diagnostic::words::joined;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{Data, Datum, KeyValue, StringLiteral, Thing};

impl Roster {
    /// The arc of `other` that `unit` attacks as the file has it, and where it says so.
    pub fn arc(&self, program: &Program, unit: usize, other: usize) -> Option<&(i64, Span)> {
        self.given
            .get(&FactSlot::new(program, program.core.engages, unit, other))
            .filter(|(arc, _)| *arc != program.core.none)
    }

    pub fn foes(&self, program: &Program, unit: usize) -> Vec<usize> {
        (0..self.units.len()).filter(|&other| self.arc(program, unit, other).is_some()).collect()
    }
}

impl KeyBinder<'_> {
    /// Reads `engages = "Knights"` and `["Knights", "Guards"]` as fronts, and `"flank"` against a lone enemy.
    pub(super) fn engages_in_short(&mut self, unit: usize, datum: &Datum) {
        let (program, core) = (self.program, self.program.core);
        let units = &self.combat.units;
        let enemies: Vec<usize> =
            (0..units.len()).filter(|&other| units[other].side != units[unit].side).collect();
        for datum in members(datum.clone()) {
            let text = if let Data::Text(text) = &datum.value { text.as_str() } else { "" };
            let is_arc = program.vocabulary.options.contains(&super::fold_key(text))
                && self.combat.find(Thing::Unit, text).is_empty();
            match enemies.as_slice() {
                [enemy] if is_arc => self.state(core.engages, unit, *enemy, &datum),
                [enemy, ..] if is_arc || text.is_empty() => {
                    let form =
                        format!("engages = {{ \"{}\" = \"front\" }}", self.combat.name(Thing::Unit, *enemy));
                    let error = Diagnostic::error("bad_value", "this does not say which unit is engaged")
                        .at(&datum.span, "");
                    self.diagnostics.push(error.help(format!("name it and its arc, as in `{form}`")));
                }
                _ => {
                    if let Some(other) = self.find(
                        Thing::Unit,
                        &StringLiteral { text: text.to_owned(), span: datum.span.clone() },
                        None,
                    ) {
                        self.give(FactSlot::new(program, core.engages, unit, other), core.front, &datum.span);
                    }
                }
            }
        }
    }

    pub(super) fn engagements(&mut self, draft: &Draft) {
        let (program, core) = (self.program, self.program.core);
        let count = self.combat.units.len();
        if count == 2 && !self.combat.given.keys().any(|slot| slot.id() == core.engages) {
            self.give(FactSlot::new(program, core.engages, 0, 1), core.front, &draft.span);
        }
        for (unit, other) in (0..count).flat_map(|unit| (0..count).map(move |other| (unit, other))) {
            let Some((arc, span)) = self.combat.arc(program, unit, other).cloned() else { continue };
            let [name, other_name] = [unit, other].map(|index| self.combat.name(Thing::Unit, index));
            let error = match self.combat.arc(program, other, unit) {
                _ if unit == other => {
                    Diagnostic::error("bad_engagement", format!("{name} cannot engage itself")).at(&span, "")
                }
                _ if self.combat.units[unit].side == self.combat.units[other].side => Diagnostic::error(
                    "bad_engagement",
                    format!("{name} cannot engage {other_name}, who are on the same side"),
                )
                .at(&span, ""),
                Some((back, place)) if unit < other && arc != core.front && *back != core.front => {
                    let message =
                        format!("{name} and {other_name} cannot each be in the other's flank or rear");
                    Diagnostic::error("bad_engagement", message).at(&span, "").at(place, "")
                }
                Some(_) => continue,
                None => {
                    self.give(FactSlot::new(program, core.engages, other, unit), core.front, &span);
                    continue;
                }
            };
            self.diagnostics.push(
                error.help("state `engages` on the attacker only, naming the enemy and the enemy's arc"),
            );
        }
        if !self.diagnostics.has_errors() {
            self.check_linked(draft);
            self.check_bystanders();
            self.aim_relations();
        }
    }

    fn check_linked(&mut self, draft: &Draft) {
        let combat = &self.combat;
        let engaged: Vec<usize> = combat
            .as_listed(Thing::Unit)
            .into_iter()
            .filter(|&unit| !combat.foes(self.program, unit).is_empty())
            .collect();
        let Some(&first) = engaged.first() else {
            let error = Diagnostic::error("no_engagement", "this combat does not say who fights whom");
            let enemy = draft.units.iter().find(|unit| {
                super::fold_name(&unit.side.text) != super::fold_name(&draft.units[0].side.text)
            });
            let form =
                format!("engages = {{ \"{}\" = \"front\" }}", enemy.map_or("", |unit| &unit.own.name.text));
            return self.diagnostics.push(
                error
                    .at(&draft.units[0].own.name.span, "")
                    .help(format!("give each attacker a line such as `{form}`")),
            );
        };
        let mut linked = vec![first];
        let mut next = 0;
        while let Some(&unit) = linked.get(next) {
            let fresh: Vec<usize> =
                combat.foes(self.program, unit).into_iter().filter(|foe| !linked.contains(foe)).collect();
            linked.extend(fresh);
            next += 1;
        }
        let apart: Vec<usize> = engaged.into_iter().filter(|unit| !linked.contains(unit)).collect();
        if let Some(&unit) = apart.first() {
            let names =
                |units: &[usize]| joined(units.iter().map(|&unit| combat.name(Thing::Unit, unit)), "and");
            let error = Diagnostic::error(
                "separate_combats",
                format!("{} are not linked to {}", names(&apart), names(&linked)),
            );
            let help = "these are separate combats: put each in a file of its own, or say with `engages` who fights whom";
            self.diagnostics.push(error.at(&combat.units[unit].named.span, "").help(help));
        }
    }

    /// Something happened to a unit that fights nobody. Most likely its `engages` was forgotten.
    fn check_bystanders(&mut self) {
        let (program, combat) = (self.program, &self.combat);
        let mut given: Vec<_> = combat.given.iter().filter(|(_, (value, _))| *value != 0).collect();
        given.sort_by_key(|(slot, _)| **slot);
        for (slot, (_, span)) in given {
            let outcome = program.checked[slot.id()].stored.filter(|stored| {
                stored.is_outcome && program.checked[slot.id()].signature.result == crate::check::Type::NUMBER
            });
            let Some(unit) = outcome.and_then(|stored| combat.unit_of(stored.owner, slot.owner())) else {
                continue;
            };
            if combat.foes(program, unit).is_empty() {
                let key = program.rulebook.definitions[slot.id()].name();
                let message = format!("{} have `{key}` but fight nobody", combat.name(Thing::Unit, unit));
                let error =
                    Diagnostic::error("no_engagement", message).at(span, "this happened in the combat");
                self.diagnostics.push(
                    error
                        .at(&combat.units[unit].named.span, "this unit")
                        .help("it is missing its `engages`: say which enemy it fights"),
                );
            }
        }
    }

    fn aim_relations(&mut self) {
        for (id, owner, KeyValue { key, datum }) in std::mem::take(&mut self.unaimed) {
            let stored = self.program.checked[id]
                .stored
                .filter(|stored| stored.per == Some(Thing::Unit) && !stored.mutual);
            let unit = stored.and_then(|stored| self.combat.unit_of(stored.owner, owner));
            match unit.map(|unit| self.combat.foes(self.program, unit)).as_deref() {
                Some(&[foe]) => self.state(id, owner, foe, &datum),
                _ => {
                    let error = Diagnostic::error(
                        "bad_value",
                        format!("this does not say whom `{}` is about", key.text),
                    )
                    .at(&datum.span, "");
                    self.diagnostics.push(error.help(format!(
                        "give it for each by name, as in `{} = {{ \"Name\" = ... }}`",
                        key.text
                    )));
                }
            }
        }
    }
}
