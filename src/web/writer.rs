//! Writes the page's combat as TOML, as a player would, and remembers which field each line came from.

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

use super::sketch::JsonObject;
use crate::check::Program;
use crate::layer::Space;
use crate::syntax::ast::Thing;

/// A key, and whose it is. With no owner, it is the combat's.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Spot<'a> {
    side: Option<&'a str>,
    unit: Option<usize>,
    fighter: Option<usize>,
    key: &'a str,
}

pub struct Writer<'a> {
    program: &'a Program,
    pub text: String,
    /// The keys that the rules lack.
    pub left_out: IndexSet<String>,
    /// Each with the length of the text once it was written.
    spots: Vec<(usize, Spot<'a>)>,
}

impl<'a> Writer<'a> {
    pub fn of(program: &'a Program, combat: &'a JsonObject) -> Self {
        let mut writer = Self { program, text: String::new(), left_out: IndexSet::new(), spots: Vec::new() };
        let top = Spot::default();
        writer.table(combat, top, &[Thing::Combat], &["rules", "title", "notes"]);
        for (name, side) in combat.get("side").and_then(Value::as_object).into_iter().flatten() {
            if let Some(side) = side.as_object().filter(|side| !side.is_empty()) {
                writer.text.push_str(&format!("\n[side.{}]\n", key(name)));
                writer.table(side, Spot { side: Some(name), ..top }, &[Thing::Side], &[]);
            }
        }
        for (index, unit) in members(combat, "unit") {
            let spot = Spot { unit: Some(index), ..top };
            writer.text.push_str("\n[[unit]]\n");
            writer.table(unit, spot, &[Thing::Unit, Thing::Fighter], &["name", "side", "notes"]);
            for (index, fighter) in members(unit, "fighter") {
                writer.text.push_str("\n[[unit.fighter]]\n");
                writer.table(
                    fighter,
                    Spot { fighter: Some(index), ..spot },
                    &[Thing::Fighter],
                    &["name", "notes"],
                );
            }
        }
        writer
    }

    /// The first key on or after a line, which counts from 1.
    pub fn spot(&self, line: usize) -> Option<Spot<'a>> {
        let start: usize = self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        self.spots.iter().find(|(end, _)| *end > start).map(|(_, spot)| *spot)
    }

    fn table(&mut self, table: &'a JsonObject, spot: Spot<'a>, owners: &[Thing], built_in: &[&str]) {
        for (name, value) in table {
            let is_declared = |thing: &Thing| {
                let id = self.program.rulebook.find(Space::Reading, Some(*thing), name);
                id.is_some_and(|id| self.program.checked[id].stored.is_some())
            };
            if built_in.contains(&name.as_str()) || owners.iter().any(is_declared) {
                self.text
                    .extend(toml::Value::try_from(value).map(|value| format!("{} = {value}\n", key(name))));
                self.spots.push((self.text.len(), Spot { key: name, ..spot }));
            } else if Thing::from_word(name).is_none() {
                self.left_out.insert(name.clone());
            }
        }
    }
}

fn members<'a>(table: &'a JsonObject, key: &str) -> impl Iterator<Item = (usize, &'a JsonObject)> {
    table.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_object).enumerate()
}

fn key(name: &str) -> String {
    let is_bare = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_bare && !name.is_empty() { name.to_owned() } else { Value::from(name).to_string() }
}
