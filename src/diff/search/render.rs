//! Writes a candidate as a combat file.

use super::candidate::{Candidate, KeyPath};
use super::inputs::{Domain, Input, Inputs};
use super::value::{Entity, InputValue};
use crate::syntax::ast::Thing;
use crate::syntax::{DASH_NUMBER, commas};

const SIDE_NAMES: [&str; 2] = ["Red", "Blue"];

impl Candidate {
    /// Returns the combat as TOML, with no `title` or `rules`.
    pub fn to_toml(&self, inputs: &Inputs) -> String {
        let mut text = self.key_lines(Entity::Combat, inputs);
        for side in self.entities(Thing::Side) {
            let keys = self.key_lines(side, inputs);
            if !keys.is_empty() {
                text += &format!("\n[side.{}]\n{keys}", self.quoted_name(side));
            }
        }
        for member in &self.members {
            let name = self.quoted_name(Entity::Member(*member));
            text += &if member.is_troops() {
                format!("\n[[unit]]\nname = {name}\nside = {}\n", self.quoted_name(Entity::Side(member.side)))
            } else {
                format!("\n[[unit.fighter]]\nname = {name}\n")
            };
            text += &self.key_lines(Entity::Member(*member), inputs);
        }
        text
    }

    /// Names an entity by its position, as in `"Red"`, `"Red 2"` and `"Red 2, fighter 1"`.
    fn quoted_name(&self, entity: Entity) -> String {
        let Entity::Member(member) = entity else {
            return format!("\"{}\"", SIDE_NAMES[usize::from(entity == Entity::Side(1))]);
        };
        let allies_so_far = || self.members.range(..=member).filter(|other| other.side == member.side);
        let unit_number = allies_so_far().filter(|ally| ally.is_troops()).count();
        let unit = format!("{} {unit_number}", SIDE_NAMES[member.side]);
        match allies_so_far().filter(|ally| ally.unit == member.unit).count() {
            0 | 1 => format!("\"{unit}\""),
            count => format!("\"{unit}, fighter {}\"", count - 1),
        }
    }

    /// Writes a line for each key of one entity. The values of a `per` fact share a line, as an inline table.
    fn key_lines(&self, owner: Entity, inputs: &Inputs) -> String {
        let facts: Vec<_> = self.facts.iter().filter(|(path, _)| path.owner == owner).collect();
        let mut lines = String::new();
        for entries in facts.chunk_by(|(a, _), (b, _)| a.input == b.input) {
            let (first_path, first_value) = entries[0];
            let input = &inputs.all[first_path.input];
            let table_entry = |(path, value): &(&KeyPath, &InputValue)| {
                Some(format!("{} = {}", self.quoted_name(path.towards?), self.value_text(input, value)))
            };
            let value = match entries.iter().map(table_entry).collect::<Option<Vec<_>>>() {
                Some(table) => format!("{{ {} }}", commas(table)),
                None => self.value_text(input, first_value),
            };
            let quote = if input.name.is_ascii() { "" } else { "\"" };
            lines += &format!("{quote}{}{quote} = {value}\n", input.name);
        }
        lines
    }

    fn value_text(&self, input: &Input, value: &InputValue) -> String {
        let is_target = matches!(input.domain, Domain::Number { is_target: true, .. });
        match value {
            InputValue::Number(DASH_NUMBER) if is_target => "\"-\"".to_owned(),
            InputValue::Number(number) if is_target => format!("\"{number}+\""),
            InputValue::Number(number) => number.to_string(),
            InputValue::Flag(flag) => flag.to_string(),
            InputValue::Option(option) => format!("\"{option}\""),
            InputValue::Entity(entity) => self.quoted_name(*entity),
            InputValue::List(items) => {
                format!("[{}]", commas(items.iter().map(|item| self.value_text(input, item))))
            }
        }
    }
}
