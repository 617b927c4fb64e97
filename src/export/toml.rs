//! Prints the tables of a combat as TOML, and records which key each line came from.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::JsonObject;
use crate::syntax::ast::Thing;

/// A key, and its owner. With no side, unit or fighter, it is a key of the whole combat.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct FieldPath {
    pub side: Option<String>,
    /// An index into the combat's units.
    pub unit: Option<usize>,
    /// An index into that unit's fighters.
    pub fighter: Option<usize>,
    pub key: String,
}

#[derive(Default)]
pub struct WrittenToml {
    pub text: String,
    /// Each key, after the line on which it begins. Lines count from 1.
    pub fields: Vec<(usize, FieldPath)>,
    line_count: usize,
}

impl WrittenToml {
    pub fn new(combat: &JsonObject) -> Self {
        let (mut toml, top) = (Self::default(), FieldPath::default());
        toml.write_keys(combat, &top);
        for (name, side) in combat.get("side").and_then(Value::as_object).into_iter().flatten() {
            if let Some(side) = side.as_object().filter(|side| !side.is_empty()) {
                toml.write(&format!("\n[side.{}]\n", quote_key(name)));
                toml.write_keys(side, &FieldPath { side: Some(name.clone()), ..top.clone() });
            }
        }
        for (index, unit) in objects_under(combat, "unit").enumerate() {
            let path = FieldPath { unit: Some(index), ..top.clone() };
            toml.write("\n[[unit]]\n");
            toml.write_keys(unit, &path);
            for (index, fighter) in objects_under(unit, "fighter").enumerate() {
                toml.write("\n[[unit.fighter]]\n");
                toml.write_keys(fighter, &FieldPath { fighter: Some(index), ..path.clone() });
            }
        }
        toml
    }

    fn write(&mut self, lines: &str) {
        self.line_count += lines.matches('\n').count();
        self.text += lines;
    }

    /// Writes a table's own keys, and not the tables within it.
    fn write_keys(&mut self, table: &JsonObject, owner: &FieldPath) {
        let holds_tables = |key: &str, value: &Value| Thing::from_word(key).is_some() && !value.is_string();
        for (key, value) in table.iter().filter(|(key, value)| !holds_tables(key, value)) {
            // TOML has no null, so a null is not written.
            if let Ok(value) = toml::Value::try_from(value) {
                self.fields.push((self.line_count + 1, FieldPath { key: key.clone(), ..owner.clone() }));
                self.write(&format!("{} = {value}\n", quote_key(key)));
            }
        }
    }

    /// Returns the key that a line belongs to.
    #[cfg(feature = "web")]
    pub fn field_at(&self, line: usize) -> Option<&FieldPath> {
        self.fields.iter().rfind(|(start, _)| *start <= line).map(|(_, path)| path)
    }
}

/// Returns the objects in the array that a table has under a key.
fn objects_under<'a>(table: &'a JsonObject, key: &str) -> impl Iterator<Item = &'a JsonObject> {
    table.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_object)
}

fn quote_key(key: &str) -> String {
    let is_bare = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_bare { key.to_owned() } else { Value::from(key).to_string() }
}
