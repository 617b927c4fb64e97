//! Binds the names that a table lists: flags, and printed names with the keys that they stand for.

use rustc_hash::FxHashSet;

use super::bind::{KeyBinder, Table};
use super::draft::{Keys, given_twice_error, into_list};
use super::listed_name::{LEFT_OUT, ListedName, NAME_LISTS, Sense, names_in, strings_under};
use super::roster::Listed;
use super::unknown_key::KeyContext;
use super::value::scalar_text;
use super::{FactSlot, fold_key};
use crate::budget::Budget;
use crate::check::Type;
use crate::diagnostic::words::truncated;
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::{DefId, Meaning};
use crate::limits;
use crate::syntax::ast::{Data, Datum, KeyValue, StringLiteral, Thing};
use crate::syntax::{LooseName, fill_placeholder};

/// How deeply one printed name may stand for others.
const MAX_NESTING: usize = 8;

/// Where one listed name is being applied.
struct Use<'a> {
    /// The name as the combat lists it.
    listed: &'a StringLiteral,
    table: &'a Table,
    /// The fighters who would copy the rule, but are not among those that its `only` names.
    excluded: &'a [usize],
    /// How many printed names have led here.
    depth: usize,
}

impl KeyBinder<'_> {
    /// Binds a table's lists of names. Its other keys have been bound already, and override them.
    pub(super) fn bind_names(&mut self, keys: &Keys, table: &Table) {
        let left_out = self.bind_left_out(keys, table);
        for key in NAME_LISTS {
            let Some(entry) = keys.get(key).filter(|_| self.is_structural(key, table)) else { continue };
            self.check_strings(entry);
            for StringLiteral { text, span } in strings_under(keys, key) {
                for name in names_in(&text, &self.program.rulebook.printed) {
                    if self.diagnostics.is_full() {
                        return;
                    }
                    if !left_out.contains(&LooseName::new(name).key) {
                        self.bind_listed(
                            key,
                            &StringLiteral { text: name.to_owned(), span: span.clone() },
                            table,
                        );
                    }
                }
            }
        }
    }

    /// Records a table's `left_out`, and returns the loose keys of its names.
    fn bind_left_out(&mut self, keys: &Keys, table: &Table) -> FxHashSet<String> {
        let mut names = FxHashSet::default();
        let Some(fighter) = table.fighter() else { return names };
        if let Some(entry) = keys.get(LEFT_OUT).filter(|_| self.is_structural(LEFT_OUT, table)) {
            self.check_strings(entry);
            for name in strings_under(keys, LEFT_OUT) {
                self.leave_out(&name.text, table);
                self.keep_listed(LEFT_OUT, &name.text, table);
            }
        }
        for owner in std::iter::once(fighter).chain(self.roster.fighters[fighter].copies_from) {
            names.extend(self.roster.fighters[owner].left_out.iter().map(|name| LooseName::new(name).key));
        }
        names
    }

    fn keep_listed(&mut self, list: &'static str, name: &str, table: &Table) {
        let listed = table.owners.last().map(|&owner| Listed { owner, list, name: name.to_owned() });
        self.roster.listed.extend(listed);
    }

    fn leave_out(&mut self, name: &str, table: &Table) {
        let name = truncated(name.trim(), limits::NAME_CHARS);
        let Some(fighter) = table.fighter().filter(|_| !name.is_empty()) else { return };
        let fighters = &mut self.roster.fighters;
        if fighters[fighter].copies_from.is_none_or(|source| !fighters[source].left_out.contains(&name)) {
            fighters[fighter].left_out.insert(name);
        }
    }

    fn check_strings(&mut self, KeyValue { key, datum }: &KeyValue) {
        for datum in into_list(datum.clone()).iter().filter(|datum| !matches!(datum.value, Data::Text(_))) {
            let key = fold_key(&key.text);
            let error = Diagnostic::error("bad_value", format!("`{key}` lists the names of special rules"))
                .at(&datum.span, "")
                .help(format!("write it as in `{key} = [\"one rule\", \"another\"]`"));
            self.diagnostics.push(error);
        }
    }

    /// Binds one name, for its table or else for those whom its `only` names.
    fn bind_listed(&mut self, list: &'static str, listed: &StringLiteral, table: &Table) {
        self.nested_names = Budget::new(limits::LISTED_NAMES as u64);
        let name = ListedName::new(&listed.text, &self.program.rulebook.printed);
        if !name.only.is_empty() || matches!(self.program.sense(&listed.text), Some(Sense::Printed(_))) {
            self.keep_listed(list, &listed.text, table);
        }
        let Some(holder) = table.fighter().filter(|_| !name.only.is_empty()) else {
            return self.bind_name(&name, &Use { listed, table, excluded: &[], depth: 0 });
        };
        let unit = self.roster.fighters[holder].unit;
        let copies_holder = |fighter: &usize| self.roster.fighters[*fighter].copies_from == Some(holder);
        let others: Vec<usize> = self.roster.units[unit].fighters.clone().filter(copies_holder).collect();
        let (named, excluded) = self.split_by_only(&name, holder, &others, table);
        if named.is_empty() {
            let message =
                format!("\"{}\" names nobody in {}", listed.text, self.roster.name(Thing::Fighter, holder));
            let help = "before `only`, give the name of the unit or of one of its fighters";
            return self
                .diagnostics
                .push(Diagnostic::error("unknown_unit", message).at(&listed.span, "").help(help));
        }
        for fighter in named {
            let table = Table { owners: vec![(Thing::Fighter, fighter)], like: None, ..*table };
            let excluded = if fighter == holder { &excluded[..] } else { &[] };
            self.bind_name(&name, &Use { listed, table: &table, excluded, depth: 1 });
        }
    }

    /// Returns the fighters that an `only` names, and then the rest of `others`.
    fn split_by_only(
        &self,
        name: &ListedName,
        holder: usize,
        others: &[usize],
        table: &Table,
    ) -> (Vec<usize>, Vec<usize>) {
        let called = |fighter: usize| self.roster.name(Thing::Fighter, fighter);
        let mut named = Vec::new();
        for part in &name.only {
            let part = ListedName { only: vec![part.clone()], ..name.clone() };
            let other = |in_part| others.iter().copied().find(|&it| part.is_for(called(it), in_part));
            let is_holder = [Some(called(holder)), table.like.as_deref()]
                .iter()
                .flatten()
                .any(|it| part.is_for(it, true));
            named.extend(other(false).or(is_holder.then_some(holder)).or_else(|| other(true)));
        }
        let excluded = others.iter().copied().filter(|other| !named.contains(other)).collect();
        (named, excluded)
    }

    fn bind_name(&mut self, name: &ListedName, at: &Use<'_>) {
        let program = self.program;
        let owner = at.table.owners.last().copied();
        if !self.bound_names.insert((owner, name.loose.key.clone())) {
            return;
        }
        match name.sense(program, &program.rulebook.stack, &program.rulebook.printed) {
            Some(Sense::Printed(meaning)) => self.bind_printed(&meaning, name, at),
            Some(Sense::Flag(key)) => self.bind_flag(key, at),
            None => self.bind_flag(&name.rule, at),
        }
    }

    fn bind_flag(&mut self, key: &str, at: &Use<'_>) {
        let span = &at.listed.span;
        let key = StringLiteral { text: key.to_owned(), span: span.clone() };
        self.bind_named_key(
            &key,
            &Datum { value: Data::Flag(true), span: span.clone() },
            KeyContext::Special,
            at,
        );
    }

    fn bind_printed(&mut self, meaning: &Meaning<'_>, name: &ListedName, at: &Use<'_>) {
        let span = &at.listed.span;
        if meaning.origin.group.is_some_and(|group| !self.program.rulebook.groups[group].on) {
            return self.leave_out(&format!("{}, which is switched off", name.rule), at.table);
        }
        if at.depth > MAX_NESTING {
            let message =
                format!("\"{}\" stands for other names more than {MAX_NESTING} deep", at.listed.text);
            return self.diagnostics.push(Diagnostic::error("limit", message).at(span, ""));
        }
        if let Some(assumption) = &meaning.printed.assumes {
            self.roster.assumptions.entry(assumption.clone()).or_default().insert(name.rule.clone());
        }
        let at = Use { depth: at.depth + 1, ..*at };
        for KeyValue { key, datum } in &meaning.printed.entries {
            let folded = fold_key(&key.text);
            let datum = with_amount(datum, meaning.amount.as_deref(), span);
            if folded == LEFT_OUT {
                into_list(datum).iter().for_each(|name| self.leave_out(scalar_text(name), at.table));
            } else if NAME_LISTS.contains(&folded.as_str()) {
                let names = into_list(datum);
                if self.nested_names.spend(names.len() as u64).is_err() {
                    let error = Diagnostic::too_many(
                        format!("\"{}\"", at.listed.text),
                        limits::LISTED_NAMES,
                        "names in it",
                    );
                    return self.diagnostics.push(error.at(span, ""));
                }
                for name in names {
                    self.bind_name(&ListedName::new(scalar_text(&name), &self.program.rulebook.printed), &at);
                }
            } else {
                self.bind_named_key(key, &datum, KeyContext::Table, &at);
            }
        }
    }

    /// Binds a key that a name stands for. Through a printed name, a fighter may give a key of its unit.
    fn bind_named_key(&mut self, key: &StringLiteral, datum: &Datum, context: KeyContext, at: &Use<'_>) {
        let mut table = at.table.clone();
        if let [(Thing::Fighter, fighter)] = table.owners[..]
            && at.depth > 0
            && self.find_key(&key.text, &table.owners).is_none()
        {
            table.owners.insert(0, (Thing::Unit, self.roster.fighters[fighter].unit));
        }
        let Some((id, owner)) = self.resolve_key(key, datum, &at.listed.span, &table, context) else {
            return;
        };
        if self.program.checked[id].stored.is_some_and(|stored| stored.per.is_some()) {
            let message = format!("a printed name cannot give `{}`, which names other units", key.text);
            return self.diagnostics.push(Diagnostic::error("bad_value", message).at(&key.span, ""));
        }
        let slot = FactSlot::new(self.program, id, owner, 0);
        let span = &at.listed.span;
        let earlier = self.roster.given.remove(&slot);
        let earlier_dice = self.roster.dice.remove(&slot);
        self.bind_value(id, owner, 0, datum);
        let Some((value, _)) = self.roster.given.remove(&slot) else { return };
        let kept = match earlier {
            None => {
                self.roster.named.insert(slot);
                (value, span.clone())
            }
            Some(earlier) => self.settle(slot, earlier, earlier_dice, value, at),
        };
        self.roster.given.insert(slot, kept);
        if at.depth == 0 {
            self.roster.flagged.insert(slot);
        }
        self.exclude(id, at.excluded, span);
    }

    /// Decides between what a slot held and what a name has just given it. A list gains the new members, a stated
    /// key stays, and two names must agree.
    fn settle(
        &mut self,
        slot: FactSlot,
        (old, old_span): (i64, Span),
        old_dice: Option<super::DiceAmount>,
        new: i64,
        at: &Use<'_>,
    ) -> (i64, Span) {
        let new_dice = self.roster.dice.remove(&slot);
        self.roster.dice.extend(old_dice.map(|dice| (slot, dice)));
        let (is_named, span) = (self.roster.named.contains(&slot), &at.listed.span);
        if self.program.checked[slot.id()].signature.result.list {
            if is_named {
                let added = std::mem::take(&mut self.roster.lists[new as usize]);
                self.roster.lists[old as usize].extend(added);
                self.roster.lists[old as usize].sort_unstable();
            }
        } else if (old, old_dice) != (new, new_dice) {
            if old_span.source == span.source && (is_named || at.depth == 0) {
                let key = self.program.rulebook.definitions[slot.id()].name();
                let (first, again) =
                    if old_span.start < span.start { (&old_span, span) } else { (span, &old_span) };
                self.diagnostics.push(given_twice_error(key, again, first));
            } else if self.precedence(span) > self.precedence(&old_span) {
                self.roster.dice.remove(&slot);
                self.roster.dice.extend(new_dice.map(|dice| (slot, dice)));
                return (new, span.clone());
            }
        }
        (old, old_span)
    }

    /// Stops some fighters from copying a flag or a number, by giving them its lowest value.
    fn exclude(&mut self, id: DefId, fighters: &[usize], span: &Span) {
        let checked = &self.program.checked[id];
        let Some(stored) = checked.stored.filter(|it| it.owner == Thing::Fighter && !it.is_target) else {
            return;
        };
        if [Type::FLAG, Type::NUMBER].contains(&checked.signature.result) {
            let none = 0.clamp(*stored.range().start(), *stored.range().end().max(stored.range().start()));
            for &fighter in fighters {
                self.defaults.push((FactSlot::new(self.program, id, fighter, 0), none, span.clone()));
            }
        }
    }
}

/// Puts a name's amount in place of each `X` in a value. Such a value then points at the name.
fn with_amount(datum: &Datum, amount: Option<&str>, name: &Span) -> Datum {
    let value = match (&datum.value, amount) {
        (Data::List(items), _) => {
            Data::List(items.iter().map(|item| with_amount(item, amount, name)).collect())
        }
        (Data::Text(text), Some(amount)) if fill_placeholder(text, amount) != *text => {
            return Datum { value: Data::Text(fill_placeholder(text, amount)), span: name.clone() };
        }
        (other, _) => other.clone(),
    };
    Datum { value, span: datum.span.clone() }
}
