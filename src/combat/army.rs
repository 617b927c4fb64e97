//! Reads army files, and merges their units into a combat that takes them with `from`, `like` and `joined_by`.
//!
//! Every key keeps its span, so an error points at the file in which the key was written.

use indexmap::IndexMap;

use super::draft::{DraftReader, Keys, PartyDraft, UnitDraft, into_list, too_large_error};
use super::listed_name::{LEFT_OUT, NAME_LISTS};
use super::value::scalar_text;
use super::{MODELS, document, fold_name};
use crate::diagnostic::words::{joined, suggestion_or_list};
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::limits;
use crate::load::Loader;
use crate::syntax::LooseName;
use crate::syntax::ast::{Data, Datum, KeyValue, StringLiteral};

/// The key by which `core` says whose facts a fighter copies.
const COPIES_FROM: &str = "copies_from";
/// It is also the printed name that rules may declare, to give keys to whoever joins a unit.
pub const JOINED_BY: &str = "joined_by";

/// An army file as written.
#[derive(Clone, Debug)]
pub struct ArmyDraft {
    pub source: Source,
    pub title: Option<String>,
    pub rules: Vec<StringLiteral>,
    pub units: Vec<ArmyUnit>,
}

#[derive(Clone, Debug)]
pub struct ArmyUnit {
    /// Its keys are those of the unit and of its troops together.
    pub own: PartyDraft,
    pub fighters: Vec<PartyDraft>,
}

impl ArmyDraft {
    pub fn read(source: &Source) -> Result<Self, Diagnostics> {
        let mut reader = DraftReader::default();
        let mut keys = reader.keys(document::parse(source)?);
        let (title, rules) = reader.heading(&mut keys);
        let tables = reader.unit_tables(source, &mut keys);
        if tables.len() > limits::ARMY_UNITS {
            return Err(Diagnostic::too_many(source.name(), limits::ARMY_UNITS, "units").into());
        }
        let units: Vec<_> = tables.into_iter().filter_map(|datum| reader.army_unit(datum)).collect();
        for entry in keys.values() {
            reader.report(not_for_an_army_error(&entry.key));
        }
        let mut seen: IndexMap<String, &Span> = IndexMap::new();
        for StringLiteral { text, span } in units.iter().map(|unit| &unit.own.name) {
            if let Some(first) = seen.insert(fold_name(text), span) {
                let error = Diagnostic::error("duplicate", format!("two units are called `{text}`"));
                let help = format!("tell them apart, as in \"{text} 2\"");
                reader.report(error.at(span, "the second").at(first, "the first").help(help));
            }
        }
        reader.finish()?;
        Ok(Self { source: source.clone(), title, rules, units })
    }

    /// Returns its units as they are written, with nobody joined to them.
    pub fn to_units(&self, side: &StringLiteral) -> impl Iterator<Item = UnitDraft> {
        let unit = |ArmyUnit { own, fighters }: ArmyUnit| UnitDraft {
            own,
            side: side.clone(),
            fighters,
            like: None,
        };
        self.units.iter().cloned().map(unit)
    }

    /// Adds the characters who join each of `units`. They must have come from [`to_units`](Self::to_units), and may
    /// have been edited or renamed since.
    pub fn join_units(&self, units: &mut [UnitDraft]) -> Result<(), Diagnostics> {
        let edit = |(original, unit): (&ArmyUnit, &UnitDraft)| ArmyUnit {
            own: PartyDraft::new(original.own.name.clone(), unit.own.keys.clone()),
            fighters: unit.fighters.clone(),
        };
        let edited = Self { units: self.units.iter().zip(&*units).map(edit).collect(), ..self.clone() };
        let mut reader = DraftReader::default();
        for (unit, original) in units.iter_mut().zip(&edited.units) {
            let own = PartyDraft::new(unit.own.name.clone(), Keys::new());
            let bare = UnitDraft { own, side: unit.side.clone(), fighters: Vec::new(), like: None };
            if let Some(joined) = reader.lay_over(bare, original, &edited) {
                *unit = joined;
            }
        }
        reader.finish()
    }

    /// Returns the rulesets that some armies name. They must agree, and `help` says what to do if they do not.
    pub fn common_rules<'a>(
        armies: impl Iterator<Item = &'a Self>,
        help: &str,
    ) -> Result<Vec<StringLiteral>, Diagnostic> {
        let mut named = armies.map(|army| &army.rules).filter(|rules| !rules.is_empty());
        let Some(first) = named.next() else { return Ok(Vec::new()) };
        let folded = |rules: &[StringLiteral]| rules.iter().map(|it| fold_name(&it.text)).collect::<Vec<_>>();
        let Some(other) = named.find(|other| folded(other) != folded(first)) else {
            return Ok(first.clone());
        };
        let names = |rules: &[StringLiteral]| joined(rules.iter().map(|it| format!("`{}`", it.text)), "with");
        let message = format!("one army is for {}, and another is for {}", names(first), names(other));
        Err(Diagnostic::error("two_games", message).at(&first[0].span, "").at(&other[0].span, "").help(help))
    }

    pub fn find(&self, name: &StringLiteral) -> Result<&ArmyUnit, Diagnostic> {
        let folded = fold_name(&name.text);
        self.units.iter().find(|unit| fold_name(&unit.own.name.text) == folded).ok_or_else(|| {
            let names: Vec<&str> = self.units.iter().map(|unit| unit.own.name.text.as_str()).collect();
            let message = format!("{} has no unit called `{}`", self.source.name(), name.text);
            let hint = suggestion_or_list(&name.text, &names, "it has").unwrap_or_default();
            Diagnostic::error("unknown_unit", message).at(&name.span, "").help(hint)
        })
    }
}

fn not_for_an_army_error(key: &StringLiteral) -> Diagnostic {
    Diagnostic::error("misplaced_key", format!("`{}` has no place in an army file", key.text))
        .at(&key.span, "")
        .help(
            "an army file has a `title`, its `rules`, and units with no `side`; the rest goes in the combat",
        )
}

/// The army files that one combat has named so far.
pub struct Armies<'a> {
    /// Without one, no army file can be read.
    loader: Option<&'a dyn Loader>,
    /// By the path as it is written. `None` is a file whose errors have been reported.
    files: IndexMap<String, Option<ArmyDraft>>,
}

impl<'a> Armies<'a> {
    pub fn new(loader: Option<&'a dyn Loader>) -> Self {
        Self { loader, files: IndexMap::new() }
    }

    fn open(&mut self, path: &StringLiteral, reader: &mut DraftReader) -> Option<&ArmyDraft> {
        let loader = self.loader;
        let read = || match read_army(path, loader) {
            Ok(army) => Some(army),
            Err(errors) => {
                errors.iter().for_each(|error| reader.report(error.clone()));
                None
            }
        };
        self.files.entry(path.text.clone()).or_insert_with(read).as_ref()
    }

    /// Returns the rulesets that the armies name. They must agree.
    pub fn rules(&self) -> Result<Vec<StringLiteral>, Diagnostic> {
        let help = "say which to use, with a line `rules = ...` at the top of the combat";
        ArmyDraft::common_rules(self.files.values().flatten(), help)
    }
}

fn read_army(path: &StringLiteral, loader: Option<&dyn Loader>) -> Result<ArmyDraft, Diagnostics> {
    let text = path.text.replace('\\', "/");
    let lower = text.to_lowercase();
    let is_list = [".ros", ".rosz", ".owb.json"].iter().any(|ending| lower.ends_with(ending));
    let is_army = [".toml", ".json"].iter().any(|ending| lower.ends_with(ending));
    if text.starts_with('/') || text.contains(':') || is_list || !is_army {
        let help = if is_list {
            "this is an army list: make an army file of it with `rankfile import LIST -o army.toml`"
        } else {
            "write a path from this file's own folder, such as \"empire.toml\" or \"../armies/orcs.toml\""
        };
        let error =
            Diagnostic::error("bad_path", "`from` names a `.toml` or `.json` army file, by relative path");
        return Err(error.at(&path.span, "").help(help).into());
    }
    let loaded = loader.map_or_else(
        || Err("army files cannot be opened here".to_owned()),
        |loader| loader.army(&text, &path.span.source),
    );
    let source = loaded.map_err(|reason| {
        Diagnostic::error("unreadable", format!("cannot read {text}: {reason}")).at(&path.span, "named here")
    })?;
    ArmyDraft::read(&source)
}

impl DraftReader {
    fn army_unit(&mut self, datum: Datum) -> Option<ArmyUnit> {
        let span = datum.span.clone();
        let (mut keys, fighters) = self.unit_keys(datum)?;
        for entry in ["side", "engages", "from", "like"].into_iter().filter_map(|key| keys.get(key)) {
            self.report(not_for_an_army_error(&entry.key));
        }
        let name = self.take_required(&mut keys, "name", "unit", &span)?;
        Some(ArmyUnit { own: PartyDraft::new(name, keys), fighters })
    }

    /// Lays a unit of a combat over the one that its `from` names. A unit with no `from` is returned as it is.
    pub(super) fn muster(&mut self, mut unit: UnitDraft, armies: &mut Armies<'_>) -> Option<UnitDraft> {
        // A pack may have a fact called `from`. No value of a fact has a dot before a letter.
        let is_path = |entry: &KeyValue| {
            scalar_text(&entry.datum)
                .rsplit_once('.')
                .is_some_and(|(_, end)| end.starts_with(char::is_alphabetic))
        };
        if !unit.own.keys.get("from").is_some_and(is_path) {
            return Some(unit);
        }
        let mut take_text = |key| unit.own.keys.shift_remove(key).map(|it| self.text(&it.key, &it.datum));
        let (path, like) = (take_text("from")?, take_text("like"));
        let army = armies.open(&path?, self)?;
        let original = self.ok_or_report(army.find(&like.unwrap_or(Some(unit.own.name.clone()))?))?;
        self.lay_over(unit, original, army)
    }

    /// Lays a unit of a combat over one of an army, and adds the characters who join it.
    fn lay_over(&mut self, unit: UnitDraft, original: &ArmyUnit, army: &ArmyDraft) -> Option<UnitDraft> {
        let mut keys = original.own.keys.clone();
        override_keys(&mut keys, unit.own.keys);
        let mut fighters = original.fighters.clone();
        if let Some(KeyValue { key, datum }) = keys.shift_remove(JOINED_BY) {
            for datum in into_list(datum) {
                let character = self.text(&key, &datum).and_then(|name| self.ok_or_report(army.find(&name)));
                character.into_iter().for_each(|character| join(&mut fighters, character, &datum.span));
                if fighters.len() + unit.fighters.len() > limits::FIGHTERS {
                    return self.ok_or_report(Err(too_large_error(&datum.span)));
                }
            }
        }
        self.ok_or_report(override_fighters(&mut fighters, unit.fighters))?;
        let like = Some(original.own.name.text.clone());
        Some(UnitDraft { own: PartyDraft::new(unit.own.name, keys), side: unit.side, fighters, like })
    }
}

/// Lays a combat's keys over an army's. The lists of names are added to, and every other key is replaced.
pub(super) fn override_keys(keys: &mut Keys, overrides: Keys) {
    let loose = |datum: &Datum| LooseName::new(scalar_text(datum)).key;
    let named = NAME_LISTS.iter().filter_map(|key| overrides.get(*key));
    let restored: Vec<String> =
        named.flat_map(|it| into_list(it.datum.clone())).map(|it| loose(&it)).collect();
    if let Some(Data::List(left_out)) = keys.get_mut(LEFT_OUT).map(|entry| &mut entry.datum.value) {
        left_out.retain(|name| !restored.contains(&loose(name)));
    }
    for (key, mut entry) in overrides {
        let is_list = key == LEFT_OUT || NAME_LISTS.contains(&key.as_str());
        if let Some(old) = keys.shift_remove(&key).filter(|_| is_list) {
            entry.datum.value = Data::List([into_list(old.datum), into_list(entry.datum.clone())].concat());
        }
        keys.insert(key, entry);
    }
}

/// Overrides the fighters that have the same names, and adds the rest. `models = 0` takes one out, with all who copy it.
pub(super) fn override_fighters(
    fighters: &mut Vec<PartyDraft>,
    overrides: Vec<PartyDraft>,
) -> Result<(), Diagnostic> {
    let mut added = Vec::new();
    for fighter in overrides {
        let name = fold_name(&fighter.name.text);
        let is_named = |other: &PartyDraft| fold_name(&other.name.text) == name;
        let is_slain = fighter.keys.get(MODELS).is_some_and(|models| scalar_text(&models.datum) == "0");
        let Some(index) = fighters.iter().position(is_named) else {
            if is_slain {
                let names: Vec<&str> = fighters.iter().map(|other| other.name.text.as_str()).collect();
                let message = format!("this unit has no fighter called `{}` to take out", fighter.name.text);
                let hint = suggestion_or_list(&fighter.name.text, &names, "it has");
                return Err(Diagnostic::error("unknown_unit", message)
                    .at(&fighter.name.span, "")
                    .maybe_help(hint));
            }
            added.push(fighter);
            continue;
        };
        if is_slain {
            let copies_it = |it: &KeyValue| fold_name(scalar_text(&it.datum)) == name;
            fighters.retain(|other| !is_named(other) && !other.keys.get(COPIES_FROM).is_some_and(copies_it));
        } else {
            override_keys(&mut fighters[index].keys, fighter.keys);
        }
    }
    fighters.append(&mut added);
    Ok(())
}

/// Adds a character, and the fighters of his own unit, to the fighters of another. `span` is where he is named.
fn join(fighters: &mut Vec<PartyDraft>, character: &ArmyUnit, span: &Span) {
    let name = &character.own.name.text;
    let guest = |party: &PartyDraft, copies_from: Data| {
        let mut guest = PartyDraft { is_guest: true, ..party.clone() };
        let key = StringLiteral { text: COPIES_FROM.to_owned(), span: span.clone() };
        let datum = Datum { value: copies_from, span: span.clone() };
        guest.keys.shift_remove(JOINED_BY);
        guest.keys.entry(key.text.clone()).or_insert(KeyValue { key, datum });
        guest
    };
    let mut leader = guest(&character.own, Data::List(Vec::new()));
    leader.name.span = span.clone();
    fighters.push(leader);
    for companion in &character.fighters {
        let mut companion = guest(companion, Data::Text(name.clone()));
        let folded = fold_name(&companion.name.text);
        if fighters.iter().any(|other| fold_name(&other.name.text) == folded) {
            companion.name.text = format!("{name}'s {}", companion.name.text);
        }
        fighters.push(companion);
    }
}

/// Returns a name with a number after it, if it is among those that are taken.
pub fn unique_name<'a>(name: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let taken: Vec<String> = taken.map(fold_name).collect();
    let mut candidates =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name} {number}")));
    candidates.find(|candidate| !taken.contains(&fold_name(candidate))).unwrap_or_default()
}
