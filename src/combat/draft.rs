//! A combat as written, before any ruleset gives meaning to its keys.

use indexmap::IndexMap;

use super::army::Armies;
use super::listed_name::{LEFT_OUT, NAME_LISTS, split_names, strings_under};
use super::{Setting, document, fold_key, fold_name};
use crate::diagnostic::words::suggestion;
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::limits;
use crate::load::Loader;
use crate::syntax::ast::{Data, Datum, KeyValue, StringLiteral};

/// The entries of a table, by their folded keys.
pub type Keys = IndexMap<String, KeyValue>;

/// The structure of a combat, with the keys that describe it still uninterpreted.
#[derive(Clone, Debug)]
pub struct Draft {
    /// What a message about the whole combat points at.
    pub span: Span,
    pub title: Option<String>,
    /// The rulesets that the file asks for.
    pub rules: Vec<StringLiteral>,
    /// The groups that the file asks to have switched on or off.
    pub switches: Vec<(StringLiteral, bool)>,
    /// The combat's own facts.
    pub keys: Keys,
    /// Only the sides that have a table of their own. Which sides exist follows from the units.
    pub sides: Vec<PartyDraft>,
    pub units: Vec<UnitDraft>,
    /// In the order given. Those that name an owner have been applied.
    pub settings: Vec<Setting>,
}

/// The name and facts of a side, unit or fighter.
#[derive(Clone, Debug)]
pub struct PartyDraft {
    pub name: StringLiteral,
    pub keys: Keys,
    /// Whether it is a fighter from `joined_by`, whose keys were written for a unit of its own.
    pub is_guest: bool,
}

impl PartyDraft {
    pub fn new(name: StringLiteral, keys: Keys) -> Self {
        Self { name, keys, is_guest: false }
    }
}

#[derive(Clone, Debug)]
pub struct UnitDraft {
    /// Its keys are those of the unit and of its troops together.
    pub own: PartyDraft,
    pub side: StringLiteral,
    pub fighters: Vec<PartyDraft>,
    /// Its name in the army file that it comes from.
    pub like: Option<String>,
}

impl Draft {
    /// A combat that has nothing but its units.
    pub fn of_units(span: Span, units: Vec<UnitDraft>) -> Self {
        let (rules, switches, sides, settings) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        Self { span, title: None, rules, switches, keys: Keys::new(), sides, units, settings }
    }

    /// Reads a TOML or JSON combat file that names no army file.
    pub fn read(source: &Source) -> Result<Self, Diagnostics> {
        Self::read_with(source, None)
    }

    /// Reads a TOML or JSON combat file, with the army files that it names.
    pub fn read_with(source: &Source, loader: Option<&dyn Loader>) -> Result<Self, Diagnostics> {
        let mut reader = DraftReader::default();
        let mut keys = reader.keys(document::parse(source)?);
        let (title, mut rules) = reader.heading(&mut keys);
        let switches = reader.switches(&mut keys);
        let sides = keys.shift_remove("side").map_or_else(Vec::new, |entry| reader.sides(entry.datum));
        let tables = reader.unit_tables(source, &mut keys);
        if let Some(error) = army_file_error(source, &tables) {
            return Err(error.into());
        }
        let mut armies = Armies::new(loader);
        let mut units = Vec::new();
        for table in tables {
            let unit = reader.unit(table);
            // A combat with more units is refused when it is bound, so their army files need not be read.
            let is_within_limit = units.len() < limits::UNITS;
            units.extend(
                unit.and_then(|it| if is_within_limit { reader.muster(it, &mut armies) } else { Some(it) }),
            );
        }
        if rules.is_empty() {
            rules = reader.ok_or_report(armies.rules()).unwrap_or_default();
        }
        reader.finish()?;
        Ok(Self { span: source.span(0..0), title, rules, switches, keys, sides, units, settings: Vec::new() })
    }
}

/// Returns the members of a list. Any other value counts as a list of one.
pub fn into_list(datum: Datum) -> Vec<Datum> {
    match datum.value {
        Data::List(items) => items,
        _ => vec![datum],
    }
}

/// Removes a key and returns its value as a list, which is empty if the key is missing.
fn take_list(keys: &mut Keys, key: &str) -> Vec<Datum> {
    keys.shift_remove(key).map_or_else(Vec::new, |entry| into_list(entry.datum))
}

/// Reads the parts of a draft, collecting errors as it goes. A method that returns `None` has reported why.
#[derive(Default)]
pub struct DraftReader {
    diagnostics: Diagnostics,
}

impl DraftReader {
    pub fn finish(self) -> Result<(), Diagnostics> {
        self.diagnostics.into_result()?;
        Ok(())
    }

    pub(super) fn report(&mut self, error: Diagnostic) {
        self.diagnostics.push(error);
    }

    pub(super) fn ok_or_report<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    /// Removes the keys that begin a combat or an army, and returns its title and its rulesets.
    pub(super) fn heading(&mut self, keys: &mut Keys) -> (Option<String>, Vec<StringLiteral>) {
        keys.shift_remove("notes");
        keys.shift_remove("$schema");
        let title = keys.shift_remove("title").and_then(|entry| self.text(&entry.key, &entry.datum));
        let rules = keys.shift_remove("rules").map_or_else(Vec::new, |KeyValue { key, datum }| {
            into_list(datum).iter().filter_map(|datum| self.text(&key, datum)).collect()
        });
        (title.map(|title| title.text), rules)
    }

    /// Removes the list of units, which must not be empty.
    pub(super) fn unit_tables(&mut self, source: &Source, keys: &mut Keys) -> Vec<Datum> {
        let units = take_list(keys, "unit");
        if units.is_empty() {
            self.report(no_units_error(source, keys));
        }
        units
    }

    /// Indexes entries by their folded keys, and reports duplicates.
    pub fn keys(&mut self, entries: Vec<KeyValue>) -> Keys {
        let mut keys = Keys::new();
        for entry in entries {
            let folded = fold_key(&entry.key.text);
            if let Some(first) = keys.get(&folded) {
                self.diagnostics.push(given_twice_error(&folded, &entry.key.span, &first.key.span));
            } else {
                keys.insert(folded, entry);
            }
        }
        keys
    }

    /// Reads a value that must be a table. `help` says how to write one.
    fn table(&mut self, datum: Datum, help: &str) -> Option<Keys> {
        if let Data::Table(entries) = datum.value {
            return Some(self.keys(entries));
        }
        let error = Diagnostic::error("bad_value", "a table of keys is needed here");
        self.diagnostics.push(error.at(&datum.span, "").help(help));
        None
    }

    /// Reads the table of a unit or a fighter, without its notes.
    fn model_table(&mut self, datum: Datum, help: &str) -> Option<Keys> {
        let mut keys = self.table(datum, help)?;
        keys.shift_remove("notes");
        for key in NAME_LISTS.into_iter().chain([LEFT_OUT]) {
            let strings = strings_under(&keys, key);
            let size = |string: &StringLiteral| {
                split_names(&string.text).len().max(string.text.len() / limits::NAME_CHARS)
            };
            if strings.iter().map(size).sum::<usize>() > limits::LISTED_NAMES {
                let error = Diagnostic::too_many(format!("this `{key}`"), limits::LISTED_NAMES, "names");
                return self.ok_or_report(Err(error.at(&keys[key].key.span, "")));
            }
        }
        Some(keys)
    }

    /// Reads a name or a title, which must be neither blank nor too long.
    pub(super) fn text(&mut self, key: &StringLiteral, datum: &Datum) -> Option<StringLiteral> {
        let text = match &datum.value {
            Data::Text(text) => text.trim(),
            Data::Number => datum.span.text(),
            _ => "",
        };
        let error = if fold_name(text).is_empty() {
            Diagnostic::error("bad_value", format!("`{}` needs some words in quotes", key.text))
        } else if text.chars().count() > limits::NAME_CHARS {
            Diagnostic::too_many(format!("this `{}`", key.text), limits::NAME_CHARS, "letters")
        } else {
            return Some(StringLiteral { text: text.to_owned(), span: datum.span.clone() });
        };
        self.diagnostics.push(error.at(&datum.span, ""));
        None
    }

    /// Removes a key that every `owner` must have, and reads it as text. `span` is that of the owner's table.
    pub(super) fn take_required(
        &mut self,
        keys: &mut Keys,
        key: &str,
        owner: &str,
        span: &Span,
    ) -> Option<StringLiteral> {
        if let Some(entry) = keys.shift_remove(key) {
            return self.text(&entry.key, &entry.datum);
        }
        let typo = keys.iter().find(|(other, _)| other.len() > 2 && suggestion(other, [key]).is_some());
        let example = if key == "side" { "Blue" } else { "Guards" };
        let error = Diagnostic::error("incomplete", format!("this {owner} has no `{key}`"))
            .at(span, "")
            .maybe_at(typo.map(|(_, entry)| &entry.key.span), format!("did you mean `{key}`?"))
            .help(format!("add a line such as `{key} = \"{example}\"`"));
        self.diagnostics.push(error);
        None
    }

    /// Removes `with` and `without`, each of which names groups in a list, or with commas between them.
    fn switches(&mut self, keys: &mut Keys) -> Vec<(StringLiteral, bool)> {
        let mut switches: Vec<(StringLiteral, bool)> = Vec::new();
        for (key, on) in [("with", true), ("without", false)] {
            let Some(KeyValue { key, datum }) = keys.shift_remove(key) else { continue };
            for datum in into_list(datum) {
                let Some(StringLiteral { text, span }) = self.text(&key, &datum) else { continue };
                for name in text.split(',').map(fold_key).filter(|name| !name.is_empty()) {
                    if switches.len() == limits::ITEMS_OF_A_KIND {
                        self.diagnostics.push(
                            Diagnostic::too_many("this combat", limits::ITEMS_OF_A_KIND, "switches")
                                .at(&span, ""),
                        );
                        return switches;
                    }
                    if let Some((first, _)) =
                        switches.iter().find(|(other, was_on)| other.text == name && *was_on != on)
                    {
                        self.diagnostics.push(given_twice_error(&name, &span, &first.span));
                    }
                    switches.push((StringLiteral { text: name, span: span.clone() }, on));
                }
            }
        }
        switches
    }

    fn sides(&mut self, datum: Datum) -> Vec<PartyDraft> {
        let help =
            "a side's own keys go under `[side.\"Name\"]`; a unit's `side` goes below its line `[[unit]]`";
        let mut sides = Vec::new();
        for KeyValue { key: name, datum } in self.table(datum, help).unwrap_or_default().into_values() {
            if let Some(keys) = self.table(datum, help) {
                sides.push(PartyDraft::new(name, keys));
            }
        }
        sides
    }

    fn unit(&mut self, datum: Datum) -> Option<UnitDraft> {
        let span = datum.span.clone();
        let (mut keys, fighters) = self.unit_keys(datum)?;
        let name = self.take_required(&mut keys, "name", "unit", &span);
        let side = self.take_required(&mut keys, "side", "unit", &span);
        Some(UnitDraft { own: PartyDraft::new(name?, keys), side: side?, fighters, like: None })
    }

    /// Reads a unit's table, and returns its own keys and its fighters.
    pub(super) fn unit_keys(&mut self, datum: Datum) -> Option<(Keys, Vec<PartyDraft>)> {
        let mut keys = self.model_table(datum, "begin each unit with a line `[[unit]]`")?;
        let fighters =
            take_list(&mut keys, "fighter").into_iter().filter_map(|datum| self.fighter(datum)).collect();
        Some((keys, fighters))
    }

    fn fighter(&mut self, datum: Datum) -> Option<PartyDraft> {
        let span = datum.span.clone();
        let mut keys = self.model_table(datum, "begin each fighter with a line `[[unit.fighter]]`")?;
        let name = self.take_required(&mut keys, "name", "fighter", &span)?;
        Some(PartyDraft::new(name, keys))
    }
}

fn no_units_error(source: &Source, keys: &Keys) -> Diagnostic {
    let typo = keys.iter().find(|(key, _)| suggestion(key, ["unit"]).is_some());
    Diagnostic::error("no_units", format!("{} lists no units", source.name()))
        .maybe_at(typo.map(|(_, entry)| &entry.key.span), "this should be `unit`")
        .help("begin each unit with a line `[[unit]]`, then give its `name` and `side`")
}

/// Returns one error for a file that is an army and not a combat: its units have costs, and none has a side.
fn army_file_error(source: &Source, units: &[Datum]) -> Option<Diagnostic> {
    let any_has = |key: &str| {
        let has_key = |entries: &[KeyValue]| entries.iter().any(|entry| fold_key(&entry.key.text) == key);
        units.iter().any(|unit| matches!(&unit.value, Data::Table(entries) if has_key(entries)))
    };
    (any_has("cost") && !any_has("side")).then(|| {
        Diagnostic::error("not_a_combat", format!("{} is an army file, not a combat", source.name()))
            .help("write a combat whose units each have a `name`, a `side`, and `from = \"ARMY.toml\"`")
    })
}

pub fn given_twice_error(key: &str, again: &Span, first: &Span) -> Diagnostic {
    Diagnostic::error("duplicate", format!("`{key}` is given twice"))
        .at(again, "again here")
        .at(first, "first here")
        .help("keep the one that you mean")
}

pub fn too_large_error(span: &Span) -> Diagnostic {
    let things = format!("units or {} fighters, each unit's troops among them", limits::FIGHTERS);
    Diagnostic::too_many("this combat", limits::UNITS, &things).at(span, "")
}
