//! A combat as written, before any ruleset gives meaning to its keys.

use indexmap::IndexMap;

use super::{document, fold_key, fold_name};
use crate::diagnostic::words::suggestion;
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::limits;
use crate::syntax::ast::{Data, Datum, Example, KeyValue, Party, StringLiteral};

/// A table's entries, by their folded keys.
pub type Keys = IndexMap<String, KeyValue>;

#[derive(Clone, Debug)]
pub struct Draft {
    /// What a message about the whole combat points at.
    pub span: Span,
    pub title: Option<String>,
    pub rules: Vec<StringLiteral>,
    pub keys: Keys,
    pub sides: Vec<FighterDraft>,
    pub units: Vec<UnitDraft>,
}

#[derive(Clone, Debug)]
pub struct FighterDraft {
    pub name: StringLiteral,
    pub keys: Keys,
}

#[derive(Clone, Debug)]
pub struct UnitDraft {
    pub own: FighterDraft,
    pub side: StringLiteral,
    pub fighters: Vec<FighterDraft>,
}

impl Draft {
    pub fn read(source: &Source) -> Result<Self, Diagnostics> {
        let mut reader = DraftReader(Diagnostics::default());
        let mut keys = reader.keys(document::read(source)?);
        keys.shift_remove("notes");
        keys.shift_remove("$schema");
        let title = keys.shift_remove("title").and_then(|entry| reader.text(&entry.key, &entry.datum));
        let rules = keys.shift_remove("rules").map_or_else(Vec::new, |KeyValue { key, datum }| {
            members(datum).iter().filter_map(|datum| reader.text(&key, datum)).collect()
        });
        let sides = keys.shift_remove("side").map_or_else(Vec::new, |entry| reader.sides(entry.datum));
        let units = keys.shift_remove("unit").map_or_else(Vec::new, |entry| members(entry.datum));
        if units.is_empty() {
            let near = keys.iter().find(|(key, _)| suggestion(key, ["unit"]).is_some());
            let error = Diagnostic::error("no_units", format!("{} lists no units", source.name()));
            let error = error.maybe_at(near.map(|(_, entry)| &entry.key.span), "this should be `unit`");
            reader
                .0
                .push(error.help("begin each unit with a line `[[unit]]`, then give its `name` and `side`"));
        }
        let units = units.into_iter().filter_map(|unit| reader.unit(unit)).collect();
        reader.0.checked()?;
        Ok(Self { span: source.span(0..0), title: title.map(|title| title.text), rules, keys, sides, units })
    }

    /// The combat of an example, laid over that of the example that it is `like`.
    pub fn of_example(example: &Example, like: Option<Self>) -> Result<Self, Diagnostics> {
        let (keys, sides, units) = like.map(|like| (like.keys, like.sides, like.units)).unwrap_or_default();
        let (span, title) = (example.title.span.clone(), Some(example.title.text.clone()));
        let mut draft = Self { span, title, rules: Vec::new(), keys, sides, units };
        let parties = example
            .sides
            .iter()
            .map(|side| 1 + side.members.iter().map(|unit| 1 + unit.members.len()).sum::<usize>());
        if parties.sum::<usize>().max(draft.units.len()) > 2 * limits::FIGHTERS {
            return Err(super::roster::too_large(&draft.span).into());
        }
        let mut reader = DraftReader(Diagnostics::default());
        draft.keys.extend(reader.keys(example.entries.clone()));
        for side in &example.sides {
            reader.merge(&mut draft.sides, side, &example.title.span);
            for unit in &side.members {
                let known =
                    draft.units.iter().position(|old| is_inherited(&old.own, unit, &example.title.span));
                if known.is_none() {
                    let own = FighterDraft { name: unit.name.clone(), keys: Keys::new() };
                    draft.units.push(UnitDraft { own, side: side.name.clone(), fighters: Vec::new() });
                }
                let index = known.unwrap_or(draft.units.len() - 1);
                let merged = &mut draft.units[index];
                (merged.own.name, merged.side) = (unit.name.clone(), side.name.clone());
                merged.own.keys.extend(reader.keys(unit.entries.clone()));
                unit.members
                    .iter()
                    .for_each(|fighter| reader.merge(&mut merged.fighters, fighter, &example.title.span));
            }
        }
        // A side that only holds its units' names need not outlive them.
        draft.sides.retain(|side| !side.keys.is_empty());
        reader.0.checked()?;
        Ok(draft)
    }
}

/// Whether `old` has the party's name, and comes from another example than the one whose title is at `title`.
fn is_inherited(old: &FighterDraft, party: &Party, title: &Span) -> bool {
    let span = &old.name.span;
    let own = span.source == title.source && (title.start..party.name.span.start).contains(&span.start);
    !own && fold_name(&old.name.text) == fold_name(&party.name.text)
}

/// The members of a list. Anything else is a list of one.
pub fn members(datum: Datum) -> Vec<Datum> {
    match datum.value {
        Data::List(items) => items,
        _ => vec![datum],
    }
}

struct DraftReader(Diagnostics);

impl DraftReader {
    fn keys(&mut self, entries: Vec<KeyValue>) -> Keys {
        let mut keys = Keys::new();
        for entry in entries {
            let folded = fold_key(&entry.key.text);
            match keys.get(&folded) {
                Some(first) => {
                    self.0.push(super::bind::given_twice(&folded, &entry.key.span, &first.key.span))
                }
                None => drop(keys.insert(folded, entry)),
            }
        }
        keys
    }

    fn merge(&mut self, members: &mut Vec<FighterDraft>, party: &Party, title: &Span) {
        let keys = self.keys(party.entries.clone());
        match members.iter_mut().find(|old| is_inherited(old, party, title)) {
            Some(old) => old.keys.extend(keys),
            None => members.push(FighterDraft { name: party.name.clone(), keys }),
        }
    }

    fn table(&mut self, datum: Datum, form: &str) -> Option<Keys> {
        if let Data::Table(entries) = datum.value {
            return Some(self.keys(entries));
        }
        self.0.push(
            Diagnostic::error("bad_value", "a table of keys is needed here").at(&datum.span, "").help(form),
        );
        None
    }

    fn text(&mut self, key: &StringLiteral, datum: &Datum) -> Option<StringLiteral> {
        let text = match &datum.value {
            Data::Text(text) => text.trim(),
            Data::Number => datum.span.text(),
            _ => "",
        };
        if fold_name(text).is_empty() {
            let error = Diagnostic::error("bad_value", format!("`{}` needs some words in quotes", key.text));
            self.0.push(error.at(&datum.span, ""));
            return None;
        }
        if text.chars().count() > limits::NAME_LETTERS {
            self.0.push(
                Diagnostic::too_many(format!("this `{}`", key.text), limits::NAME_LETTERS, "letters")
                    .at(&datum.span, ""),
            );
            return None;
        }
        Some(StringLiteral { text: text.to_owned(), span: datum.span.clone() })
    }

    fn required(&mut self, keys: &mut Keys, key: &str, owner: &str, span: &Span) -> Option<StringLiteral> {
        if let Some(entry) = keys.shift_remove(key) {
            return self.text(&entry.key, &entry.datum);
        }
        let near = keys.iter().find(|(other, _)| other.len() > 2 && suggestion(other, [key]).is_some());
        let error = Diagnostic::error("incomplete", format!("this {owner} has no `{key}`")).at(span, "");
        let error = error.maybe_at(near.map(|(_, entry)| &entry.key.span), format!("did you mean `{key}`?"));
        self.0.push(error.help(format!(
            "add a line such as `{key} = \"{}\"`",
            if key == "side" { "Blue" } else { "Guards" }
        )));
        None
    }

    fn sides(&mut self, datum: Datum) -> Vec<FighterDraft> {
        let form =
            "a side's own keys go under `[side.\"Name\"]`; a unit's `side` goes below its line `[[unit]]`";
        let sides = self.table(datum, form).unwrap_or_default().into_values();
        sides
            .filter_map(|KeyValue { key, datum }| {
                Some(FighterDraft { name: key, keys: self.table(datum, form)? })
            })
            .collect()
    }

    fn unit(&mut self, datum: Datum) -> Option<UnitDraft> {
        let span = datum.span.clone();
        let mut keys = self.table(datum, "begin each unit with a line `[[unit]]`")?;
        keys.shift_remove("notes");
        let (name, side) = (
            self.required(&mut keys, "name", "unit", &span),
            self.required(&mut keys, "side", "unit", &span),
        );
        let fighters = keys.shift_remove("fighter").map_or_else(Vec::new, |entry| members(entry.datum));
        let fighter = |datum: Datum| {
            let span = datum.span.clone();
            let mut keys = self.table(datum, "begin each fighter with a line `[[unit.fighter]]`")?;
            keys.shift_remove("notes");
            Some(FighterDraft { name: self.required(&mut keys, "name", "fighter", &span)?, keys })
        };
        let fighters = fighters.into_iter().filter_map(fighter).collect();
        Some(UnitDraft { own: FighterDraft { name: name?, keys }, side: side?, fighters })
    }
}
