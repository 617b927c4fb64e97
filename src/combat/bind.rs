//! Binds each key of a draft to a fact or outcome of a ruleset.

use std::collections::hash_map::Entry;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::draft::{Draft, Keys, given_twice_error, into_list};
use super::guest::GuestKey;
use super::listed_name::{LEFT_OUT, NAME_LISTS, strings_under};
use super::numbering::number_participants;
use super::unknown_key::{KeyContext, UnknownKey};
use super::value::{is_names, scalar_text};
use super::{COST, FactSlot, JOINED, ROUND_NUMBER, Roster, fold_key};
use crate::budget::Budget;
use crate::check::{Program, Scalar, Type};
use crate::diagnostic::words::suggestion_or_list;
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::layer::{DefId, Namespace};
use crate::limits;
use crate::syntax::ast::{Data, Datum, KeyValue, StringLiteral, Thing};

/// Checks a draft against a program. On success, returns the roster and any warnings.
pub fn bind(draft: &Draft, program: &Program) -> Result<(Roster, Diagnostics), Diagnostics> {
    let (roster, diagnostics) = number_participants(draft)?;
    let mut binder = KeyBinder {
        program,
        roster,
        diagnostics,
        combat_file: draft.span.source.clone(),
        pending_relations: Vec::new(),
        bound_names: FxHashSet::default(),
        nested_names: Budget::new(0),
        defaults: Vec::new(),
        guest_keys: Vec::new(),
    };
    binder.bind_draft(draft);
    if binder.roster.sides.len() == 2 {
        binder.complete_engagements(draft);
    }
    if !binder.diagnostics.has_errors() {
        binder.warn_of_unread_flags();
    }
    draft.setting_warnings().for_each(|warning| binder.diagnostics.push(warning));
    binder.diagnostics.sort();
    Ok((binder.roster, binder.diagnostics.into_result()?))
}

impl Program {
    /// Finds the fact or outcome that `key` names, for the first of `owners` that has one.
    pub fn find_stored(&self, key: &str, owners: &[Thing]) -> Option<DefId> {
        let find = |owner: &Thing| self.rulebook.find(Namespace::Readable, Some(*owner), key);
        owners.iter().filter_map(find).find(|id| self.checked[*id].stored.is_some())
    }

    /// Whether a fact or outcome is a flag and not a relation, so that `special` can list it.
    pub fn is_plain_flag(&self, id: DefId) -> bool {
        let signature = &self.checked[id].signature;
        signature.result == Type::FLAG && signature.parameters.is_empty()
    }

    /// Whether the rules have a flag for the unit that charges.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub fn can_charge(&self) -> bool {
        self.find_stored(super::CHARGED, &[Thing::Unit, Thing::Fighter])
            .is_some_and(|id| self.is_plain_flag(id))
    }
}

/// Whether a key belongs to the file format. A ruleset that has a fact of the same name keeps it, except for `special`.
fn is_structural(program: &Program, key: &str, things: &[Thing]) -> bool {
    let belongs_here = match key {
        ROUND_NUMBER => things.contains(&Thing::Combat),
        JOINED => things == [Thing::Fighter] || things == Thing::ALL,
        _ => things.contains(&Thing::Fighter) && [NAME_LISTS[1], LEFT_OUT, COST].contains(&key),
    };
    key == NAME_LISTS[0] || (belongs_here && program.find_stored(key, things).is_none())
}

impl Draft {
    /// The keys of every unit and fighter.
    fn model_tables(&self) -> impl Iterator<Item = &Keys> {
        self.units.iter().flat_map(|unit| [&unit.own].into_iter().chain(&unit.fighters)).map(|it| &it.keys)
    }

    /// Every string in its lists of names.
    pub fn name_lists(&self, program: &Program) -> Vec<String> {
        let keys = NAME_LISTS.into_iter().filter(|key| is_structural(program, key, Thing::ALL));
        let tables = self.model_tables().chain(self.sides.iter().map(|side| &side.keys)).chain([&self.keys]);
        let strings = tables.flat_map(|table| keys.clone().flat_map(|key| strings_under(table, key)));
        strings.map(|string| string.text).collect()
    }

    /// The keys of its units and fighters that mean nothing to a program.
    pub fn unknown_keys(&self, program: &Program) -> Vec<&str> {
        let is_known = |key: &str| {
            program.find_stored(key, Thing::ALL).is_some() || is_structural(program, key, Thing::ALL)
        };
        let keys: IndexSet<&str> = self.model_tables().flat_map(Keys::keys).map(String::as_str).collect();
        keys.into_iter().filter(|key| !is_known(key)).take(limits::ITEMS_OF_A_KIND).collect()
    }
}

/// Fills in a roster's facts. A method that returns `None` has reported why, unless the diagnostics are full.
pub(super) struct KeyBinder<'a> {
    pub program: &'a Program,
    pub roster: Roster,
    pub diagnostics: Diagnostics,
    pub combat_file: Source,
    pub pending_relations: Vec<PendingRelation>,
    /// The loose key of each name that has been bound, with its owner. A name that is listed twice counts once.
    pub bound_names: FxHashSet<(Option<(Thing, usize)>, String)>,
    /// Counts the names that the listed name in hand stands for.
    pub nested_names: Budget,
    /// Values for the slots that nothing else gives.
    pub defaults: Vec<(FactSlot, i64, Span)>,
    pub guest_keys: Vec<GuestKey>,
}

/// What one table of a draft describes.
#[derive(Clone)]
pub(super) struct Table {
    /// The things whose facts it may give. A key goes to the first that has it.
    pub owners: Vec<(Thing, usize)>,
    /// Whether it is a fighter from `joined_by`.
    pub is_guest: bool,
    /// For a unit, its name in the army file that it comes from.
    pub like: Option<String>,
}

impl Table {
    fn new(thing: Thing, index: usize) -> Self {
        Self { owners: vec![(thing, index)], is_guest: false, like: None }
    }

    /// The fighter that it describes. For a unit, that is its troops.
    pub fn fighter(&self) -> Option<usize> {
        self.owners.last().filter(|(thing, _)| *thing == Thing::Fighter).map(|(_, fighter)| *fighter)
    }
}

/// A relation that does not name its far end. It means the unit's only foe, which is known once all keys are read.
pub(super) struct PendingRelation {
    pub id: DefId,
    pub owner: usize,
    pub entry: KeyValue,
}

impl KeyBinder<'_> {
    fn bind_draft(&mut self, draft: &Draft) {
        let mut tables = vec![(&draft.keys, Table::new(Thing::Combat, 0))];
        if let Some(entry) = self.structural_entry(&draft.keys, ROUND_NUMBER, Thing::Combat) {
            self.roster.round = self.read_round_number(&entry.datum).unwrap_or(1);
        }
        for side in &draft.sides {
            let index = self.resolve_name(Thing::Side, &side.name, None);
            tables.extend(index.map(|index| (&side.keys, Table::new(Thing::Side, index))));
        }
        for (unit, unit_draft) in self.roster.in_file_order(Thing::Unit).into_iter().zip(&draft.units) {
            let mut fighters: Vec<usize> = self.roster.units[unit].fighters.clone().collect();
            fighters.sort_by_key(|&fighter| self.roster.fighters[fighter].named.order);
            let (troops, listed) = (fighters[0], &fighters[1..]);
            let owners = vec![(Thing::Unit, unit), (Thing::Fighter, troops)];
            tables.push((
                &unit_draft.own.keys,
                Table { owners, is_guest: false, like: unit_draft.like.clone() },
            ));
            for (&fighter, party) in listed.iter().zip(&unit_draft.fighters) {
                let joined = self.structural_entry(&party.keys, JOINED, Thing::Fighter);
                let is_guest =
                    joined.and_then(|entry| self.read_joined(&entry.datum)).unwrap_or(party.is_guest);
                let table = Table { is_guest, ..Table::new(Thing::Fighter, fighter) };
                tables.push((&party.keys, table));
            }
        }
        tables.iter().for_each(|(keys, table)| self.bind_table(keys, table));
        tables.iter().for_each(|(keys, table)| self.bind_names(keys, table));
        for (_, table) in tables.iter().filter(|(_, table)| table.is_guest) {
            self.settle_guest(table);
        }
        for (slot, value, span) in std::mem::take(&mut self.defaults) {
            if let Entry::Vacant(vacant) = self.roster.given.entry(slot) {
                vacant.insert((value, span));
                self.roster.named.insert(slot);
            }
        }
        self.warn_of_guest_keys();
    }

    /// Ranks where a key was written: a setting overrides the combat, and the combat its army files.
    pub fn precedence(&self, span: &Span) -> usize {
        let setting = self.roster.settings.iter().rposition(|setting| setting.is_from(&span.source));
        setting.map_or(usize::from(span.source == self.combat_file), |index| 2 + index)
    }

    pub fn is_structural(&self, key: &str, table: &Table) -> bool {
        let things: Vec<Thing> = table.owners.iter().map(|(thing, _)| *thing).collect();
        is_structural(self.program, key, &things)
    }

    fn structural_entry<'k>(&self, keys: &'k Keys, key: &str, owner: Thing) -> Option<&'k KeyValue> {
        keys.get(key).filter(|_| is_structural(self.program, key, &[owner]))
    }

    /// Binds each key to the first of the table's owners that has a fact of that name.
    fn bind_table(&mut self, keys: &Keys, table: &Table) {
        for (key, entry) in keys {
            if self.diagnostics.is_full() {
                return;
            }
            if self.is_structural(key, table) {
                if let Some(fighter) = table.fighter().filter(|_| key == COST) {
                    self.roster.fighters[fighter].cost = self.read_cost(&entry.datum);
                }
            } else if let Some((id, owner)) =
                self.resolve_key(&entry.key, &entry.datum, &entry.key.span, table, KeyContext::Table)
            {
                self.bind_entry(id, owner, entry);
            }
        }
    }

    /// Returns the fact or outcome that a key names, and the index of the owner that has it.
    pub fn find_key(&self, key: &str, owners: &[(Thing, usize)]) -> Option<(DefId, usize)> {
        let (program, folded) = (self.program, fold_key(key));
        let candidates = owners
            .iter()
            .filter_map(|&(thing, owner)| Some((program.find_stored(&folded, &[thing])?, owner)));
        // A unit's fact that a later release added must not take the key from a pack's fact for fighters.
        candidates.min_by_key(|(id, _)| program.rulebook.definitions[*id].note("since").is_some())
    }

    /// Like [`find_key`](Self::find_key), but reports a key that does not belong. A guest's key of a whole unit is set
    /// aside, with its value and the `span` that gives it.
    pub fn resolve_key(
        &mut self,
        key: &StringLiteral,
        datum: &Datum,
        span: &Span,
        table: &Table,
        context: KeyContext,
    ) -> Option<(DefId, usize)> {
        let (program, folded, owners) = (self.program, fold_key(&key.text), &table.owners[..]);
        if let Some(fighter) = table.fighter().filter(|_| table.is_guest)
            && program.find_stored(&folded, &[Thing::Fighter]).is_none()
            && let Some(id) = program.find_stored(&folded, &[Thing::Unit])
        {
            self.guest_keys.push(GuestKey { id, fighter, datum: datum.clone(), span: span.clone() });
            return None;
        }
        let best = self.find_key(&folded, owners);
        let Some((id, owner)) = best else {
            // A side's notes are still here, in case the rules have a fact of that name.
            let is_notes = folded == "notes" && context == KeyContext::Table;
            if !is_notes && !self.diagnostics.is_full() {
                self.diagnostics.push(UnknownKey { program, key, owners, context }.diagnostic());
            }
            return None;
        };
        if context == KeyContext::Special && !program.is_plain_flag(id) {
            let message = format!("`{folded}` needs a value, so it cannot stand in `special`");
            let help = format!("give it a line of its own: `{folded} = ...`");
            self.diagnostics.push(Diagnostic::error("bad_value", message).at(&key.span, "").help(help));
            return None;
        }
        Some((id, owner))
    }

    /// Binds one entry. For a relation, the entry is a table with a value for each far end, or else a shorthand.
    fn bind_entry(&mut self, id: DefId, owner: usize, entry: &KeyValue) {
        if id == self.program.core.copies_from {
            return self.bind_copies_from(owner, &entry.datum);
        }
        let Some(far_kind) = self.program.checked[id].stored.and_then(|stored| stored.per) else {
            return self.bind_value(id, owner, 0, &entry.datum);
        };
        match &entry.datum.value {
            Data::Table(entries) => {
                let from_unit = self.owning_unit(id, owner);
                for KeyValue { key, datum } in entries {
                    if let Some(other) = self.resolve_name(far_kind, key, from_unit) {
                        self.bind_value(id, owner, other, datum);
                    }
                }
            }
            _ if id == self.program.core.engages => self.bind_engages_shorthand(owner, &entry.datum),
            _ if self.program.checked[id].signature.result == Type::FLAG && is_names(&entry.datum) => {
                for datum in into_list(entry.datum.clone()) {
                    let name = StringLiteral { text: scalar_text(&datum).to_owned(), span: datum.span };
                    if let Some(other) = self.resolve_name(far_kind, &name, self.owning_unit(id, owner)) {
                        self.store(FactSlot::new(self.program, id, owner, other), 1, &name.span);
                    }
                }
            }
            _ => self.pending_relations.push(PendingRelation { id, owner, entry: entry.clone() }),
        }
    }

    /// Reads a value as the type of the fact `id`, and stores it.
    pub fn bind_value(&mut self, id: DefId, owner: usize, other: usize, datum: &Datum) {
        let slot = FactSlot::new(self.program, id, owner, other);
        // A combat overrides its army file, even under another name for the same key.
        if self.roster.given.get(&slot).is_some_and(|(_, first)| first.source != datum.span.source) {
            self.roster.given.remove(&slot);
            self.roster.dice.remove(&slot);
        }
        if let Some(dice) = self.read_dice(id, datum) {
            self.roster.dice.insert(slot, dice);
            self.store(slot, dice.lowest(), &datum.span);
        } else if let Some(value) = self.read_value(id, datum, self.owning_unit(id, owner)) {
            self.store(slot, value, &datum.span);
        }
    }

    /// Returns the unit that the owner of the fact `id` is, or is in.
    pub fn owning_unit(&self, id: DefId, owner: usize) -> Option<usize> {
        self.roster.unit_of(self.program.checked[id].stored?.owner, owner)
    }

    /// Stores a value. A slot may be given twice only with the same value.
    pub fn store(&mut self, slot: FactSlot, value: i64, span: &Span) {
        let (first_value, first_span) =
            self.roster.given.entry(slot).or_insert_with(|| (value, span.clone()));
        if *first_value != value {
            let key = self.program.rulebook.definitions[slot.id()].name();
            self.diagnostics.push(given_twice_error(key, span, first_span));
        }
    }

    /// Finds a side, unit or fighter by name. If several fighters have it, the enemies of `from_unit` are preferred.
    pub fn resolve_name(
        &mut self,
        thing: Thing,
        name: &StringLiteral,
        from_unit: Option<usize>,
    ) -> Option<usize> {
        let roster = &self.roster;
        let mut matches = roster.find(thing, &name.text);
        if matches.len() > 1
            && let Some(from_unit) = from_unit
        {
            let is_enemy = |fighter: &usize| {
                roster.units[roster.fighters[*fighter].unit].side != roster.units[from_unit].side
            };
            if matches.iter().any(is_enemy) {
                matches.retain(is_enemy);
            }
        }
        let error = match matches.as_slice() {
            [only] => return Some(*only),
            [] if self.diagnostics.is_full() => return None,
            [] => {
                let names: Vec<&str> =
                    (0..roster.count(thing)).map(|index| roster.name(thing, index)).collect();
                let message = format!("this combat has no {thing} called `{}`", name.text);
                Diagnostic::error("unknown_unit", message)
                    .maybe_help(suggestion_or_list(&name.text, &names, "it has"))
            }
            _ => Diagnostic::error("duplicate", format!("several fighters are called `{}`", name.text))
                .help("give them different names"),
        };
        self.diagnostics.push(error.at(&name.span, ""));
        None
    }

    /// Warns about each fact that is a flag, is set, and cannot affect any result.
    fn warn_of_unread_flags(&mut self) {
        let program = self.program;
        let is_read = program.in_play();
        let is_unread_flag = |id: DefId| {
            let definition = &program.checked[id];
            definition.signature.result.scalar == Scalar::Flag
                && !is_read[id]
                // An army rule's flag may be read only by another that this combat does not name.
                && !program.rulebook.stack.layers[program.rulebook.definitions[id].origin.layer].is_army_rules()
                && definition.stored.is_some_and(|stored| !stored.is_outcome)
        };
        let given = self.roster.given.iter();
        let mut unread: Vec<_> =
            given.filter(|(slot, (value, _))| *value == 1 && is_unread_flag(slot.id())).collect();
        unread.sort_by_key(|(slot, _)| **slot);
        for (slot, (_, span)) in unread {
            let key = program.rulebook.definitions[slot.id()].name();
            let message = format!("`{key}` changes nothing, because these rules never read it");
            self.diagnostics.push(Diagnostic::warning("unread_flag", message).at(span, ""));
        }
    }
}
