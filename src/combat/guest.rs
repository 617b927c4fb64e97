//! Settles whose facts each fighter copies, and keeps a character from `joined_by` apart from the unit that he joins.

use super::army::JOINED_BY;
use super::bind::{KeyBinder, Table};
use super::draft::into_list;
use super::roster::Listed;
use super::value::scalar_text;
use super::{FactSlot, NAME_LISTS, fold_name};
use crate::check::Type;
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::{DefId, Namespace};
use crate::syntax::LooseName;
use crate::syntax::ast::{Datum, KeyValue, Mark, Thing};

/// A key of a whole unit, which a character had when he was a unit by himself.
pub(super) struct GuestKey {
    pub id: DefId,
    pub fighter: usize,
    pub datum: Datum,
    /// The key, or the name that stands for it.
    pub span: Span,
}

impl KeyBinder<'_> {
    /// Binds `copies_from`, which names nobody or one other fighter of the same unit.
    pub(super) fn bind_copies_from(&mut self, fighter: usize, datum: &Datum) {
        let unit = &self.roster.units[self.roster.fighters[fighter].unit];
        let find = |datum: &Datum| {
            let name = fold_name(scalar_text(datum));
            unit.fighters.clone().rfind(|&it| it != fighter && self.roster.fighters[it].named.folded == name)
        };
        let sources: Option<Vec<usize>> = into_list(datum.clone()).iter().map(find).collect();
        let leads_back = |source: &usize| {
            std::iter::successors(Some(*source), |&it| self.roster.fighters[it].copies_from)
                .any(|it| it == fighter)
        };
        let Some(sources) = sources.filter(|it| it.len() < 2 && !it.iter().any(leads_back)) else {
            let error =
                Diagnostic::error("bad_value", "`copies_from` names one other fighter of the same unit");
            let help = "write `[]` for nobody; two fighters cannot copy each other";
            return self.diagnostics.push(error.at(&datum.span, "").help(help));
        };
        self.roster.fighters[fighter].copies_from = sources.first().copied();
        self.roster.lists.push(sources.into_iter().map(|source| source as i64).collect());
        let slot = FactSlot::new(self.program, self.program.core.copies_from, fighter, 0);
        self.store(slot, self.roster.lists.len() as i64 - 1, &datum.span);
    }

    /// Completes a fighter from `joined_by`, once every table has been bound.
    pub(super) fn settle_guest(&mut self, table: &Table) {
        let Some(guest) = table.fighter() else { return };
        self.roster.fighters[guest].is_guest = true;
        self.withhold_unit_flags(guest);
        let (program, fighter) = (self.program, &self.roster.fighters[guest]);
        let joining = program.rulebook.printed.find(&LooseName::new(JOINED_BY));
        let span = fighter.named.span.clone();
        let entries = joining.filter(|_| fighter.copies_from.is_none()).map(|it| &it.printed.entries[..]);
        for KeyValue { key, datum } in entries.unwrap_or_default() {
            if let Some((id, _)) = self.find_key(&key.text, &table.owners)
                && let Some(value) = self.read_value(id, datum, None)
            {
                self.defaults.push((FactSlot::new(program, id, guest, 0), value, span.clone()));
            }
        }
    }

    /// A flag of a unit may be the default for a fighter's flag of the same name. This denies a guest each of those.
    fn withhold_unit_flags(&mut self, guest: usize) {
        let (program, fighter) = (self.program, &self.roster.fighters[guest]);
        for (slot, (_, span)) in self.roster.given.iter().filter(|(_, (value, _))| *value == 1) {
            let flag = &program.rulebook.definitions[slot.id()];
            if flag.owner() != Some(Thing::Unit) || slot.owner() != fighter.unit {
                continue;
            }
            let Some(twin) = program.rulebook.find(Namespace::Readable, Some(Thing::Fighter), flag.name())
            else {
                continue;
            };
            let source = fighter.copies_from.map(|source| FactSlot::new(program, twin, source, 0));
            let has_it_too =
                source.and_then(|it| self.roster.given.get(&it)).is_some_and(|(value, _)| *value == 1);
            if program.checked[twin].stored.is_some() && program.is_plain_flag(twin) && !has_it_too {
                self.defaults.push((FactSlot::new(program, twin, guest, 0), 0, span.clone()));
            }
        }
    }

    /// Warns of each key of a whole unit in which a guest differs from the unit that he has joined.
    pub(super) fn warn_of_guest_keys(&mut self) {
        for GuestKey { id, fighter, datum, span } in std::mem::take(&mut self.guest_keys) {
            let (fact, checked) = (&self.program.rulebook.definitions[id], &self.program.checked[id]);
            // Such as his own width, which he has no use for.
            if fact.has_mark(Mark::Common) && checked.signature.result == Type::NUMBER {
                continue;
            }
            let unit = self.roster.fighters[fighter].unit;
            let hosts =
                self.roster.given.get(&FactSlot::new(self.program, id, unit, 0)).map(|(value, _)| *value);
            let is_plain = checked.signature.parameters.is_empty() && !checked.signature.result.list;
            let own = if is_plain { self.read_value(id, &datum, Some(unit)) } else { None };
            let is_unset_flag = checked.signature.result == Type::FLAG && own == Some(0) && hosts.is_none();
            if (own.is_some() && own == hosts) || is_unset_flag {
                continue;
            }
            if checked.signature.result == Type::FLAG && own == Some(1) && datum.span.source == span.source {
                let (owner, name) = ((Thing::Fighter, fighter), fact.name().to_owned());
                self.roster.listed.push(Listed { owner, list: NAME_LISTS[0], name });
            }
            let (guest, host) =
                (self.roster.name(Thing::Fighter, fighter), self.roster.name(Thing::Unit, unit));
            let message =
                format!("`{}` describes a whole unit, so it is ignored for {guest} in {host}", fact.name());
            let help = format!("if it should hold for all of {host}, give it to them in the combat");
            self.diagnostics.push(Diagnostic::warning("ignored_key", message).at(&span, "").help(help));
        }
    }
}
