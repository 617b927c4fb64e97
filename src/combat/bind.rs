//! Gives each key of a draft its meaning under a ruleset.

use super::draft::{Draft, Keys, members};
use super::roster::roster;
use super::unknown::Unknown;
use super::{FactSlot, Roster, fold_key};
use crate::check::{Program, Scalar, Type};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::layer::{DefId, Space};
use crate::syntax::ast::{Data, Datum, KeyValue, StringLiteral, Thing};

/// Gives the combat, with its warnings.
pub fn bind(draft: &Draft, program: &Program) -> Result<(Roster, Diagnostics), Diagnostics> {
    let (combat, diagnostics) = roster(draft)?;
    let mut binder = KeyBinder { program, combat, diagnostics, unaimed: Vec::new() };
    binder.keys(&draft.keys, &[(Thing::Combat, 0)]);
    for side in &draft.sides {
        if let Some(index) = binder.find(Thing::Side, &side.name, None) {
            binder.keys(&side.keys, &[(Thing::Side, index)]);
        }
    }
    for (index, written) in binder.combat.as_listed(Thing::Unit).into_iter().zip(&draft.units) {
        let mut fighters: Vec<usize> = binder.combat.units[index].fighters.clone().collect();
        fighters.sort_by_key(|&fighter| binder.combat.fighters[fighter].named.order);
        binder.keys(&written.own.keys, &[(Thing::Unit, index), (Thing::Fighter, fighters[0])]);
        for (&fighter, written) in fighters[1..].iter().zip(&written.fighters) {
            binder.keys(&written.keys, &[(Thing::Fighter, fighter)]);
        }
    }
    if binder.combat.sides.len() == 2 {
        binder.engagements(draft);
    }
    if !binder.diagnostics.has_errors() {
        binder.note_unread_flags();
    }
    binder.diagnostics.sort();
    Ok((binder.combat, binder.diagnostics.checked()?))
}

impl Program {
    /// Whether `special` can name a fact or outcome.
    pub fn is_plain_flag(&self, id: DefId) -> bool {
        self.checked[id].signature.result == Type::FLAG && self.checked[id].signature.parameters.is_empty()
    }
}

pub(super) fn given_twice(key: &str, again: &Span, first: &Span) -> Diagnostic {
    let error = Diagnostic::error("duplicate", format!("`{key}` is given twice"));
    error.at(again, "again here").at(first, "first here").help("keep the one that you mean")
}

pub(super) struct KeyBinder<'a> {
    pub program: &'a Program,
    pub combat: Roster,
    pub diagnostics: Diagnostics,
    /// Relations that name no far end. Their unit's one enemy is meant, once that is known.
    pub unaimed: Vec<(DefId, usize, KeyValue)>,
}

impl KeyBinder<'_> {
    /// Reads a table whose keys belong to the first of `owners` that has them.
    fn keys(&mut self, keys: &Keys, owners: &[(Thing, usize)]) {
        for (key, entry) in keys {
            if self.diagnostics.is_full() {
                return;
            }
            if key == "special" {
                self.special(entry, owners);
            } else if let Some((id, owner)) = self.meaning(&entry.key, owners, false) {
                self.entry(id, owner, entry);
            }
        }
    }

    fn special(&mut self, entry: &KeyValue, owners: &[(Thing, usize)]) {
        for datum in members(entry.datum.clone()) {
            let Data::Text(text) = &datum.value else {
                let error = Diagnostic::error("bad_value", "`special` lists the names of special rules")
                    .at(&datum.span, "");
                self.diagnostics.push(error.help("write it as in `special = [\"one rule\", \"another\"]`"));
                continue;
            };
            for name in text.split(',').filter(|name| !name.trim().is_empty()) {
                let name = StringLiteral { text: name.trim().to_owned(), span: datum.span.clone() };
                if let Some((id, owner)) = self.meaning(&name, owners, true) {
                    self.give(FactSlot::new(self.program, id, owner, 0), 1, &datum.span);
                }
            }
        }
    }

    fn meaning(
        &mut self,
        key: &StringLiteral,
        owners: &[(Thing, usize)],
        flags_only: bool,
    ) -> Option<(DefId, usize)> {
        let program = self.program;
        let folded = fold_key(&key.text);
        let stored = |thing| {
            program
                .rulebook
                .find(Space::Reading, Some(thing), &folded)
                .filter(|&id| program.checked[id].stored.is_some())
        };
        let meanings = owners.iter().filter_map(|&(thing, owner)| Some((stored(thing)?, owner)));
        // A key that a unit has gained does not take the place of a pack's key for its troops.
        match meanings.min_by_key(|(id, _)| program.rulebook.definitions[*id].note("since").is_some()) {
            Some((id, _)) if flags_only && !program.is_plain_flag(id) => {
                let error = Diagnostic::error(
                    "bad_value",
                    format!("`{folded}` needs a value, so it cannot stand in `special`"),
                );
                self.diagnostics.push(
                    error.at(&key.span, "").help(format!("give it a line of its own: `{folded} = ...`")),
                );
            }
            Some(found) => return Some(found),
            None if self.diagnostics.is_full() => {}
            None => self.diagnostics.push(Unknown { program, key, owners, flags_only }.explain()),
        }
        None
    }

    fn entry(&mut self, id: DefId, owner: usize, entry: &KeyValue) {
        let Some((stored, per)) =
            self.program.checked[id].stored.and_then(|stored| Some((stored, stored.per?)))
        else {
            return self.state(id, owner, 0, &entry.datum);
        };
        let from = self.combat.unit_of(stored.owner, owner);
        match &entry.datum.value {
            Data::Table(entries) => {
                for KeyValue { key, datum } in entries {
                    if let Some(other) = self.find(per, key, from) {
                        self.state(id, owner, other, datum);
                    }
                }
            }
            _ if id == self.program.core.engages => self.engages_in_short(owner, &entry.datum),
            _ => self.unaimed.push((id, owner, entry.clone())),
        }
    }

    pub fn state(&mut self, id: DefId, owner: usize, other: usize, datum: &Datum) {
        let from =
            self.program.checked[id].stored.and_then(|stored| self.combat.unit_of(stored.owner, owner));
        if let Some(value) = self.value(id, datum, from) {
            self.give(FactSlot::new(self.program, id, owner, other), value, &datum.span);
        }
    }

    pub fn give(&mut self, slot: FactSlot, value: i64, span: &Span) {
        let (first, place) = self.combat.given.entry(slot).or_insert_with(|| (value, span.clone()));
        if *first != value {
            self.diagnostics.push(given_twice(
                self.program.rulebook.definitions[slot.id()].name(),
                span,
                place,
            ));
        }
    }

    /// Finds a thing by name. Of several fighters with one name, a unit means the enemy's.
    pub fn find(&mut self, thing: Thing, name: &StringLiteral, from: Option<usize>) -> Option<usize> {
        let combat = &self.combat;
        let mut found = combat.find(thing, &name.text);
        if let (Some(from), [_, _, ..]) = (from, found.as_slice()) {
            found.retain(|&fighter| {
                combat.units[combat.fighters[fighter].unit].side != combat.units[from].side
            });
            found.extend(if found.is_empty() { combat.find(thing, &name.text) } else { Vec::new() });
        }
        let error = match found.as_slice() {
            [one] => return Some(*one),
            [] if self.diagnostics.is_full() => return None,
            [] => {
                let names: Vec<&str> =
                    (0..combat.count(thing)).map(|index| combat.name(thing, index)).collect();
                let help = crate::diagnostic::words::suggestion_or_list(&name.text, &names, "it has");
                Diagnostic::error(
                    "unknown_unit",
                    format!("this combat has no {thing} called `{}`", name.text),
                )
                .maybe_help(help)
            }
            _ => Diagnostic::error("duplicate", format!("several fighters are called `{}`", name.text))
                .help("give them different names"),
        };
        self.diagnostics.push(error.at(&name.span, ""));
        None
    }

    fn note_unread_flags(&mut self) {
        let program = self.program;
        let read = program.in_play();
        let mut unread: Vec<_> = self
            .combat
            .given
            .iter()
            .filter(|(slot, (value, _))| {
                let rule = &program.checked[slot.id()];
                *value == 1
                    && rule.signature.result.scalar == Scalar::Flag
                    && !read[slot.id()]
                    && rule.stored.is_some_and(|it| !it.is_outcome)
            })
            .collect();
        unread.sort_by_key(|(slot, _)| **slot);
        for (slot, (_, span)) in unread {
            let message = format!(
                "`{}` changes nothing, because these rules never read it",
                program.rulebook.definitions[slot.id()].name()
            );
            self.diagnostics.push(Diagnostic::warning("unread_flag", message).at(span, ""));
        }
    }
}
