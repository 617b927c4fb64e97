//! Writes an army as TOML for a person to edit.

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::Army;
use super::list::tidy;
use super::shape::Table;
use crate::share::seal::seal;

pub const FIGHTER_HEADING: &str = "[[unit.fighter]]";
/// Longer lists are wrapped.
const LINE_CHARS: usize = 100;

pub fn toml(army: &Army) -> String {
    let rules = match &army.rules[..] {
        [name] => string(name),
        names => format!("[{}]", names.iter().map(|name| string(name)).collect::<Vec<_>>().join(", ")),
    };
    let text = format!(
        "# An army of {} points. A combat takes a unit from it with `from`, and characters with `joined_by`.\n\
         # `models` counts the rank and file, so champions are extra. `left_out` lists what is not modelled.\n\n\
         title = {}\nrules = {rules}\n{}\n",
        (army.cost() * 100.0).round() / 100.0,
        string(&army.title),
        units(&army.units),
    );
    format!("{text}# {}\n", seal("import", &text))
}

pub fn units(units: &[Table]) -> String {
    let mut text = String::new();
    for unit in units {
        write_table(&mut text, "[[unit]]", unit);
        unit.fighters.iter().for_each(|fighter| write_table(&mut text, FIGHTER_HEADING, fighter));
    }
    text
}

fn write_table(text: &mut String, heading: &str, table: &Table) {
    let mut lines = vec![String::new(), heading.to_owned()];
    let guesses_about =
        |key| table.guesses.iter().filter(move |(about, _)| *about == key).map(|(_, guess)| tidy(guess));
    for (key, value) in &table.keys {
        let value = value.as_str().map_or_else(|| Value::to_string(value), string);
        let comments: String = guesses_about(Some(*key)).map(|guess| format!("  # {guess}")).collect();
        lines.push(format!("{key} = {value}{comments}"));
    }
    for (key, names) in
        [("equipment", &table.equipment), ("special", &table.special), ("left_out", &table.left_out)]
    {
        lines.extend(list(key, names));
    }
    lines.extend(guesses_about(None).map(|guess| format!("# {guess}")));
    *text += &(lines.join("\n") + "\n");
}

/// Returns the lines of a list of names, which are none if it is empty.
fn list(key: &str, names: &[String]) -> Vec<String> {
    let names: Vec<String> = names.iter().map(|name| string(name)).collect();
    let one_line = format!("{key} = [{}]", names.join(", "));
    if one_line.chars().count() <= LINE_CHARS {
        return if names.is_empty() { Vec::new() } else { vec![one_line] };
    }
    let mut lines = vec![format!("{key} = ["), " ".to_owned()];
    for name in names {
        if lines.last().is_some_and(|line| {
            line.len() > 1 && line.chars().count() + name.chars().count() + 2 > LINE_CHARS
        }) {
            lines.push(" ".to_owned());
        }
        lines.last_mut().into_iter().for_each(|line| *line += &format!(" {name},"));
    }
    lines.push("]".to_owned());
    lines
}

/// Quotes a text. A JSON string is a TOML string too, and is always on one line.
pub fn string(text: &str) -> String {
    Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

pub fn one_or_many<S: Serializer>(names: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    if let [name] = names { name.serialize(serializer) } else { names.serialize(serializer) }
}

/// JSON has no comments, so a unit's guesses become its `notes`.
pub fn notes<S: Serializer>(guesses: &[(Option<&str>, String)], serializer: S) -> Result<S::Ok, S::Error> {
    let sentence = |(key, guess): &(Option<&str>, String)| {
        key.map_or_else(|| guess.clone(), |key| format!("{key}: {guess}"))
    };
    guesses.iter().map(sentence).collect::<Vec<_>>().join(" ").serialize(serializer)
}
