//! Gives each key of a draft its meaning under a ruleset.

use super::draft::{Draft, Keys, members};
use super::{Combat, Fighter, Named, Slot, Unit, fold_key, fold_name};
use crate::check::{Id, Program, Scalar, Type};
use crate::diagnostic::words::{counted, joined, nearest, suggestion};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::layer::Space;
use crate::limits;
use crate::syntax::ast::{Data, Datum, Edit, Entry, Kind, Name, Text, Thing};

/// Gives the combat, with its warnings.
pub fn bind(draft: &Draft, program: &Program) -> Result<(Combat, Diagnostics), Diagnostics> {
    let mut binder =
        Binder { program, combat: roster(draft)?, diagnostics: Diagnostics::default(), unaimed: Vec::new() };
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
    if !binder.diagnostics.has_errors() {
        binder.engagements(draft);
        binder.note_unread_flags();
    }
    binder.diagnostics.sort();
    Ok((binder.combat, binder.diagnostics.checked()?))
}

pub(super) fn given_twice(key: &str, again: &Span, first: &Span) -> Diagnostic {
    let error = Diagnostic::error("duplicate", format!("`{key}` is given twice"));
    error.at(again, "again here").at(first, "first here").help("keep the one that you mean")
}

/// Numbers the sides, units and fighters.
fn roster(draft: &Draft) -> Result<Combat, Diagnostics> {
    let fighters: usize = draft.units.iter().map(|unit| 1 + unit.fighters.len()).sum();
    if draft.units.len() > limits::UNITS || fighters > limits::FIGHTERS {
        let has = format!("{} and {}", counted(draft.units.len(), "unit"), counted(fighters, "fighter"));
        let message = format!(
            "this combat has {has}, and the limit is {} units and {} fighters",
            limits::UNITS,
            limits::FIGHTERS
        );
        return Err(Diagnostic::error("limit", message).at(&draft.span, "").into());
    }
    let mut order = 0;
    let mut named = |name: &Text| {
        order += 1;
        Named { name: name.text.clone(), folded: fold_name(&name.text), span: name.span.clone(), order }
    };
    let mut sides: Vec<Named> = Vec::new();
    let mut units = Vec::new();
    for unit in &draft.units {
        let side = named(&unit.side);
        let fighters: Vec<Named> =
            std::iter::once(&unit.own).chain(&unit.fighters).map(|member| named(&member.name)).collect();
        units.push((side.folded.clone(), fighters));
        if !sides.iter().any(|known| known.folded == side.folded) {
            sides.push(side);
        }
    }
    let mut diagnostics = Diagnostics::default();
    if sides.len() != 2 {
        diagnostics.push(not_two_sides(draft, &sides));
    }
    sides.sort_by(|a, b| a.folded.cmp(&b.folded));
    units.sort_by(|a, b| a.1[0].folded.cmp(&b.1[0].folded));
    check_distinct(units.iter().map(|(_, fighters)| &fighters[0]), "units", &mut diagnostics);
    let (given, lists) = Default::default();
    let mut combat =
        Combat { title: draft.title.clone(), sides, units: Vec::new(), fighters: Vec::new(), given, lists };
    for (unit, (side, mut fighters)) in units.into_iter().enumerate() {
        fighters[1..].sort_by(|a, b| a.folded.cmp(&b.folded));
        check_distinct(&fighters[1..], "fighters of one unit", &mut diagnostics);
        let side = combat.sides.iter().position(|known| known.folded == side).unwrap_or_default();
        let first = combat.fighters.len();
        combat.units.push(Unit { named: fighters[0].clone(), side, fighters: first..first + fighters.len() });
        combat.fighters.extend(fighters.into_iter().map(|named| Fighter { named, unit }));
    }
    diagnostics.checked().map(|_| combat)
}

fn check_distinct<'a>(
    sorted: impl IntoIterator<Item = &'a Named>,
    what: &str,
    diagnostics: &mut Diagnostics,
) {
    let sorted: Vec<&Named> = sorted.into_iter().collect();
    for pair in sorted.windows(2).filter(|pair| pair[0].folded == pair[1].folded) {
        let error = Diagnostic::error("duplicate", format!("two {what} are called `{}`", pair[0].name));
        let error = error.at(&pair[1].span, "the second").at(&pair[0].span, "the first");
        diagnostics.push(error.help(format!("tell them apart, as in \"{} 2\"", pair[0].name)));
    }
}

fn not_two_sides(draft: &Draft, sides: &[Named]) -> Diagnostic {
    let mut error =
        Diagnostic::error("not_two_sides", format!("a combat has two sides, but this has {}", sides.len()));
    let mut help = Vec::new();
    for side in sides {
        let units = draft.units.iter().filter(|unit| fold_name(&unit.side.text) == side.folded);
        help.push(format!("{}: {}", side.name, joined(units.map(|unit| &unit.own.name.text), "and")));
        let earlier = sides.iter().filter(|other| other.order < side.order).map(|other| &other.name);
        error = error.at(&side.span, suggestion(&side.name, earlier).unwrap_or_default());
    }
    help.push("allies share one side name, and their enemies share another".to_owned());
    error.maybe_at(sides.is_empty().then_some(&draft.span), "").help(help.join("\n"))
}

pub(super) struct Binder<'a> {
    pub program: &'a Program,
    pub combat: Combat,
    pub diagnostics: Diagnostics,
    /// Relations that name no far end. Their unit's one enemy is meant, once that is known.
    pub unaimed: Vec<(Id, usize, Entry)>,
}

impl Binder<'_> {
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

    fn special(&mut self, entry: &Entry, owners: &[(Thing, usize)]) {
        for datum in members(entry.datum.clone()) {
            let Data::Text(text) = &datum.value else {
                let error = Diagnostic::error("bad_value", "`special` lists the names of special rules")
                    .at(&datum.span, "");
                self.diagnostics.push(error.help("write it as in `special = [\"one rule\", \"another\"]`"));
                continue;
            };
            for name in text.split(',').filter(|name| !name.trim().is_empty()) {
                let name = Text { text: name.trim().to_owned(), span: datum.span.clone() };
                if let Some((id, owner)) = self.meaning(&name, owners, true) {
                    self.give(Slot::new(self.program, id, owner, 0), 1, &datum.span);
                }
            }
        }
    }

    fn meaning(&mut self, key: &Text, owners: &[(Thing, usize)], flags_only: bool) -> Option<(Id, usize)> {
        let program = self.program;
        let folded = fold_key(&key.text);
        let is_flag = |id: Id| {
            program.rules[id].signature.result == Type::FLAG
                && program.rules[id].signature.parameters.is_empty()
        };
        let stored = |thing| {
            program
                .book
                .find(Space::Reading, Some(thing), &folded)
                .filter(|&id| program.rules[id].stored.is_some())
        };
        match owners.iter().find_map(|&(thing, owner)| Some((stored(thing)?, owner))) {
            Some((id, _)) if flags_only && !is_flag(id) => {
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
            None => {
                let elsewhere = [Thing::Unit, Thing::Fighter, Thing::Side, Thing::Combat]
                    .into_iter()
                    .find(|&thing| stored(thing).is_some());
                let candidates =
                    program.of_kind(&[Kind::Fact, Kind::Outcome]).filter(|&id| !flags_only || is_flag(id));
                let error = self.unknown_key(key, owners, elsewhere, candidates, flags_only);
                self.diagnostics.push(error);
            }
        }
        None
    }

    fn unknown_key(
        &self,
        key: &Text,
        owners: &[(Thing, usize)],
        elsewhere: Option<Thing>,
        ids: impl Iterator<Item = Id>,
        special: bool,
    ) -> Diagnostic {
        let book = &self.program.book;
        let name = Name { text: fold_key(&key.text), span: key.span.clone() };
        let text = name.text.as_str();
        let here = owners[0].0;
        let elsewhere = elsewhere.or(match text {
            "title" | "rules" => Some(Thing::Combat),
            "name" | "side" | "fighter" => Some(Thing::Unit),
            _ => None,
        });
        if let Some(thing) = elsewhere {
            let place = match thing {
                Thing::Combat => "at the top of the file, above the first `[[unit]]`",
                Thing::Side => "under a line `[side.\"Name\"]`",
                _ if here == Thing::Fighter => "on the unit, above its first `[[unit.fighter]]`",
                _ => "under its unit's line `[[unit]]`",
            };
            let error = Diagnostic::error(
                "misplaced_key",
                format!("`{text}` belongs to the {thing}, not to this {here}"),
            );
            return error.at(&key.span, "").help(format!("write it {place}"));
        }
        let is_stored = |kind| matches!(kind, Kind::Fact | Kind::Outcome);
        book.why_absent(&name, |it| is_stored(it.kind) && it.edit != Edit::Amend && it.name.text == text).unwrap_or_else(|| {
            let own: Vec<_> = ids.map(|id| &book.definitions[id]).filter(|it| owners.iter().any(|(thing, _)| it.owner() == Some(*thing))).collect();
            // Players write a title, such as "Leadership", as readily as a key.
            let titles: Vec<String> = own.iter().map(|it| fold_key(&it.title())).collect();
            let titled = |title: &str| own.iter().zip(&titles).find(|(_, own)| *own == title).map(|(it, _)| format!("did you mean `{}`?", it.name()));
            let names = own.iter().map(|it| it.name()).chain(["special", "fighter", "title", "notes", "rules"]);
            let derived = owners.iter().any(|(thing, _)| book.find(Space::Reading, Some(*thing), text).is_some());
            let help = titled(text)
                .or_else(|| derived.then(|| "the rules work this out, so a combat file cannot give it".to_owned()))
                .or_else(|| suggestion(text, names))
                .or_else(|| titled(nearest(text, &titles).first()?))
                .unwrap_or_else(|| "`rankfile show RULES fact` lists the keys; if a pack declares this one, name the pack with `--rules`".to_owned());
            let what = if special { "special rule".to_owned() } else { format!("key for a {here}") };
            Diagnostic::error("unknown_key", format!("these rules have no {what} called `{}`", key.text)).at(&key.span, "").help(help)
        })
    }

    fn entry(&mut self, id: Id, owner: usize, entry: &Entry) {
        let Some((stored, per)) =
            self.program.rules[id].stored.and_then(|stored| Some((stored, stored.per?)))
        else {
            return self.state(id, owner, 0, &entry.datum);
        };
        let from = self.combat.unit_of(stored.owner, owner);
        match &entry.datum.value {
            Data::Table(entries) => {
                for Entry { key, datum } in entries {
                    if let Some(other) = self.find(per, key, from) {
                        self.state(id, owner, other, datum);
                    }
                }
            }
            _ if id == self.program.core.engages => self.engages_in_short(owner, &entry.datum),
            _ => self.unaimed.push((id, owner, entry.clone())),
        }
    }

    pub fn state(&mut self, id: Id, owner: usize, other: usize, datum: &Datum) {
        let from = self.program.rules[id].stored.and_then(|stored| self.combat.unit_of(stored.owner, owner));
        if let Some(value) = self.value(id, datum, from) {
            self.give(Slot::new(self.program, id, owner, other), value, &datum.span);
        }
    }

    pub fn give(&mut self, slot: Slot, value: i64, span: &Span) {
        let (first, place) = self.combat.given.entry(slot).or_insert_with(|| (value, span.clone()));
        if *first != value {
            self.diagnostics.push(given_twice(self.program.book.definitions[slot.id()].name(), span, place));
        }
    }

    /// Finds a thing by name. Of several fighters with one name, a unit means the enemy's.
    pub fn find(&mut self, thing: Thing, name: &Text, from: Option<usize>) -> Option<usize> {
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
        let is_root = |id: &Id| {
            let definition = &program.book.definitions[*id];
            let acts = matches!(
                definition.kind(),
                Kind::Bonus | Kind::Tiebreak | Kind::Step | Kind::Forbid | Kind::Warn
            );
            acts || definition.origin.layer == 0 || definition.has(crate::syntax::ast::Mark::Reported)
        };
        let read = program.reach((0..program.rules.len()).filter(is_root), |id| program.rules[id].partner);
        let mut unread: Vec<_> = self
            .combat
            .given
            .iter()
            .filter(|(slot, (value, _))| {
                let rule = &program.rules[slot.id()];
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
                program.book.definitions[slot.id()].name()
            );
            self.diagnostics.push(Diagnostic::warning("unread_flag", message).at(span, ""));
        }
    }
}
